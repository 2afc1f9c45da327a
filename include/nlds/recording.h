/** @file
 *  Learning from whole recordings, in which a few intervals are marked and all else is background.
 *
 *  A recording is a clip that keeps all of its time, stillness included. It is filled, finished,
 *  saved and loaded as any clip is, and holds no labels. Add recordings to a recognizer with their
 *  intervals, train it, and scan with it: its spans leave out the background.
 *
 *  Times are in seconds: those that a feed was given, or else the frame's number over the
 *  recognizer's frame rate. */
#ifndef NLDS_RECORDING_H
#define NLDS_RECORDING_H

#include <nlds/clip.h>
#include <nlds/intervals.h>
#include <nlds/scanner.h>

/** The most frames of video in one recording: 55 hours at 25 a second. */
#define NLDS_RECORDING_MAX_FRAMES 5000000
/** The most rows of features in one recording: 11 days at 100 a second. */
#define NLDS_RECORDING_MAX_ROWS 100000000
/** The most classes in a recognizer of recordings. */
#define NLDS_RECORDING_MAX_CLASSES 255

NLDS_BEGIN_DECLARATIONS

/** As nlds_clip_create(), for a recording of video, of the caller's features, or of both.
 *  @param[out] out The recording, for nlds_clip_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_clip_create_recording(const nlds_recognizer *recognizer, nlds_clip **out);

/** Whether a clip is a recording; false for NULL. Cannot fail.
 *  @threads May share the clip. */
NLDS_API bool nlds_clip_is_recording(const nlds_clip *clip);

/** When a recording's first frame is shown; 0 for NULL and for other clips. Cannot fail.
 *  @threads May share the clip. */
NLDS_API double nlds_clip_get_start_seconds(const nlds_clip *recording);

/** When a recording's last frame ends; 0 for NULL and for other clips. Cannot fail.
 *  @threads May share the clip. */
NLDS_API double nlds_clip_get_end_seconds(const nlds_clip *recording);

/** Adds a recording to train on. A recognizer learns from recordings or from clips, never both. It
 *  copies what it needs, and past 1 GB keeps a sample that favours rare classes. Classes are
 *  numbered as their labels first appear; the background is none of them, and one is enough.
 *  @param recording Finished, made with the same options as this recognizer has, and with the same
 *                   kinds of input as earlier ones.
 *  @param intervals All that happens in it; NULL if nothing does. They are cut to the recording's
 *                   time, and one that lies wholly outside it is refused.
 *  @param group     Such as its animal or camera, as in nlds_recognizer_add_clip_in_group(). Give
 *                   each recording a number of its own if there are no groups.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_STATE, #NLDS_ERROR_MEMORY.
 *  @threads Needs the recognizer to itself; may share the recording and the intervals. */
NLDS_API nlds_status nlds_recognizer_add_recording(nlds_recognizer *recognizer,
                                                   const nlds_clip *recording,
                                                   const nlds_intervals *intervals, uint64_t group);

/** The number of recordings that a recognizer learns or learnt from; 0 for NULL. If there are any,
 *  it scans whole scenes with windows of its own choice, and does not predict clips. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_recording_count(const nlds_recognizer *recognizer);

/** Scans a finished recording in place of frames, and finishes the scanner. The spans and the trace
 *  are those that the frames would give, unless it kept only a sample of its motion, as it does
 *  past an hour of that. After a failure it may be called again.
 *  @param scanner Of a recognizer that learnt from recordings, and without frames so far.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_STATE, #NLDS_ERROR_NUMERIC,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads Needs the scanner to itself; may share the recording. */
NLDS_API nlds_status nlds_scanner_scan_recording(nlds_scanner *scanner, nlds_context *context,
                                                 const nlds_clip *recording);

NLDS_END_DECLARATIONS

#endif
