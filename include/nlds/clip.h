/** @file
 *  A video as the recognizer sees it: fed one frame at a time, and kept as compact features. */
#ifndef NLDS_CLIP_H
#define NLDS_CLIP_H

#include <nlds/recognizer.h>
#include <nlds/view.h>

/** The most frames in a clip: 11 hours at 25 a second. A scanner has no such limit. */
#define NLDS_CLIP_MAX_FRAMES 1000000

NLDS_BEGIN_DECLARATIONS

/** Creates an empty clip. It copies the options that shape features, and suits any recognizer that
 *  has the same ones, trained or not.
 *  @param[out] out The clip, for nlds_clip_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_clip_create(const nlds_recognizer *recognizer, nlds_clip **out);

/** Frees a clip. NULL is harmless. Cannot fail.
 *  @threads Needs the clip to itself. */
NLDS_API void nlds_clip_destroy(nlds_clip *clip);

/** Adds the next frame. The clip keeps no pointer into either view.
 *  @param frame Grey pixels, of the same size throughout the clip.
 *  @param flow  The flow from the previous frame to this one, on the previous frame's pixels. With
 *               the first frame it is not read, and may be NULL.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_STATE (finished), #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads Needs the clip to itself. */
NLDS_API nlds_status nlds_clip_add_frame(nlds_clip *clip, nlds_context *context,
                                         const nlds_image *frame, const nlds_flow *flow);

/** Ends the clip and frees its working frames. Finishing twice is harmless.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Needs the clip to itself. */
NLDS_API nlds_status nlds_clip_finish(nlds_clip *clip, nlds_context *context);

/** The number of frames added; 0 for NULL. Cannot fail.
 *  @threads May share the clip. */
NLDS_API size_t nlds_clip_get_frame_count(const nlds_clip *clip);

/** Whether a finished clip shows motion, without which it can be neither learnt nor classified;
 *  false for NULL. Cannot fail.
 *  @threads May share the clip. */
NLDS_API bool nlds_clip_has_motion(const nlds_clip *clip);

NLDS_END_DECLARATIONS

#endif
