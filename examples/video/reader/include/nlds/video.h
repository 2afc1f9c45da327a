/** @file
 *  libnlds-video: video files into clips and scanners, with FFmpeg's decoding and OpenCV's flow.
 *
 *  It is a second, optional library: link it with `pkg-config nlds-video` or CMake's `nlds::video`.
 *  It follows libnlds's conventions, and leaves its sentences in nlds_last_error(). It catches no
 *  signal and changes no setting of OpenCV's. See nlds_video_set_ffmpeg_log() for FFmpeg's log. */
#ifndef NLDS_VIDEO_H
#define NLDS_VIDEO_H

#include <nlds/nlds.h>

#include <stdarg.h>

NLDS_BEGIN_DECLARATIONS

/** A video file, a folder of numbered pictures or a pipe, with the settings for reading it. */
typedef struct nlds_video nlds_video;

/** A method of optical flow, with its buffers. */
typedef struct nlds_video_flow nlds_video_flow;

/** A picture that says which part of the view counts. */
typedef struct nlds_video_mask nlds_video_mask;

/** Opens a video, and decodes its first frames to learn its size and rate. A file may then be read
 *  any number of times. A pipe is left alone until it is read, which it can be once.
 *  @param path     A file, a folder of numbered pictures, a named pipe, or "-" for standard input.
 *                  Never an address: nothing but this path is opened.
 *  @param[out] out The video, for nlds_video_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FILE, #NLDS_ERROR_FORMAT (it is no video of two frames
 *          or more), #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_video_open(const char *path, nlds_video **out);

/** Frees a video. NULL is harmless. Cannot fail.
 *  @threads Needs the video to itself. */
NLDS_API void nlds_video_destroy(nlds_video *video);

/** Limits reading to the frames that a player shows from one second until before another.
 *  @param start 0 or more; 0 unless set.
 *  @param end   Above the start; `INFINITY` unless set.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the video to itself. */
NLDS_API nlds_status nlds_video_set_part(nlds_video *video, double start, double end);

/** States the frames a second at which the video was filmed. This sets the clock of pictures and of
 *  a bare stream. Any other video is slow or fast motion, and its seconds stay the player's.
 *  @param rate 0.001 to 100,000; or 0, as unless set, for what the video states. If it states
 *              nothing, pictures get the recognizer's rate, and a bare stream 25 and a note.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the video to itself. */
NLDS_API nlds_status nlds_video_set_source_rate(nlds_video *video, double rate);

/** Says which pixels count, as nlds_feed_set_mask() does.
 *  @param mask Copied; NULL for all, as unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Needs the video to itself. */
NLDS_API nlds_status nlds_video_set_mask(nlds_video *video, const nlds_image *mask);

/** Chooses another flow than the one that the recognizer records.
 *  @param description As for nlds_video_flow_create(); "files" for ready-made .flo files; "none",
 *                     which is all zeros, for nlds_video_play() alone; or NULL for the
 *                     recognizer's, as unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Needs the video to itself. */
NLDS_API nlds_status nlds_video_set_flow(nlds_video *video, const char *description);

/** Says where the numbered .flo files are, if the flow is "files".
 *  @param folder NULL for the usual place, as unless set: a folder of pictures holds its own, and a
 *                video's are in the folder of its name without the extension.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Needs the video to itself. */
NLDS_API nlds_status nlds_video_set_flow_folder(nlds_video *video, const char *folder);

/** Sets who hears of each working frame, with its seconds on the player's clock; NULL for nobody,
 *  as unless set. Of the video, the listener may call the getters and nlds_video_stop(); other
 *  calls then fail with #NLDS_ERROR_STATE.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the video to itself. */
NLDS_API nlds_status nlds_video_set_listener(nlds_video *video, nlds_frame_listener *listener,
                                             void *user_data);

/** Reads the video into a finished clip, under the recognizer's options and with its flow. The clip
 *  records that flow. The context's progress callback hears of the stage "reading video", in whole
 *  seconds of which the total is 0 if unknown, also while a pipe is silent, and can cancel. Up to
 *  three of the context's threads share the work, with the results of one, and every callback runs
 *  on the calling thread. Readings that share a context at one time divide its threads.
 *  @param recognizer Trained or not.
 *  @param[out] out   The clip, for nlds_clip_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FILE, #NLDS_ERROR_FORMAT (also if damage costs a tenth
 *          of the frames), #NLDS_ERROR_DATA (under two working frames), #NLDS_ERROR_MISMATCH (the
 *          recognizer's flow is unknown here), #NLDS_ERROR_STATE (a pipe that was read),
 *          #NLDS_ERROR_CANCELLED, and those of nlds_feed_add_frame().
 *  @threads Needs the video to itself, and may share the recognizer. */
NLDS_API nlds_status nlds_video_read_clip(nlds_video *video, nlds_context *context,
                                          const nlds_recognizer *recognizer, nlds_clip **out);

/** As nlds_video_read_clip(), into a recording for nlds_recognizer_add_recording(). Its seconds are
 *  the player's.
 *  @param[out] out The recording, for nlds_clip_destroy(); NULL on failure.
 *  @errors As for nlds_video_read_clip().
 *  @threads Needs the video to itself, and may share the recognizer. */
NLDS_API nlds_status nlds_video_read_recording(nlds_video *video, nlds_context *context,
                                               const nlds_recognizer *recognizer, nlds_clip **out);

/** Reads the video into a scanner, and finishes that. Its spans' seconds are the player's, and its
 *  boxes and foreground are in the video's pixels. No amount of damage is a failure.
 *  @param recognizer The one that the scanner was made from.
 *  @param scanner    Without frames so far. After a failure it keeps those that it has taken.
 *  @errors As for nlds_video_read_clip().
 *  @threads Needs the video and the scanner to themselves, and may share the recognizer. */
NLDS_API nlds_status nlds_video_scan(nlds_video *video, nlds_context *context,
                                     const nlds_recognizer *recognizer, nlds_scanner *scanner);

/** Reads the video for its listener alone, through a feed as nlds_feed_create() makes it.
 *  @errors As for nlds_video_read_clip().
 *  @threads Needs the video to itself, and may share the recognizer. */
NLDS_API nlds_status nlds_video_play(nlds_video *video, nlds_context *context,
                                     const nlds_recognizer *recognizer);

/** Makes the reading that is under way, or else the next, end as if the video ended there: for a
 *  listener, at the frame that it hears of. NULL is harmless. Cannot fail.
 *  @threads Any, and a signal handler may call it. */
NLDS_API void nlds_video_stop(nlds_video *video);

/** The width of the first frame as it is shown: upright, cropped and in square pixels. 0 for NULL,
 *  and for a pipe until its first frame. Cannot fail.
 *  @threads May share the video. */
NLDS_API size_t nlds_video_get_width(const nlds_video *video);

/** The height, as for nlds_video_get_width(). Cannot fail.
 *  @threads May share the video. */
NLDS_API size_t nlds_video_get_height(const nlds_video *video);

/** The frames a second on the player's clock. 0 for NULL, for pictures without a source rate, and
 *  for a pipe until its first frame. Cannot fail.
 *  @threads May share the video. */
NLDS_API double nlds_video_get_frame_rate(const nlds_video *video);

/** The whole video's length: the true one if the latest reading met the end, and otherwise what its
 *  header states, which may be wrong. 0 for NULL or if it is unknown. Cannot fail.
 *  @threads May share the video. */
NLDS_API double nlds_video_get_seconds(const nlds_video *video);

/** For a listener: the source's picture that is nearest in time to the working frame, in colour.
 *  @param width    It is scaled to this size, with black bars if its proportions differ.
 *  @param[out] rgb Height x width x 3 bytes, packed: red, green and blue.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE (no
 *          listener is being called), #NLDS_ERROR_MEMORY.
 *  @threads Needs the video to itself. */
NLDS_API nlds_status nlds_video_get_picture(nlds_video *video, size_t width, size_t height,
                                            unsigned char *rgb, size_t capacity);

/** The working frames of the latest reading so far; 0 for NULL. Cannot fail.
 *  @threads May share the video. */
NLDS_API size_t nlds_video_get_frame_count(const nlds_video *video);

/** What a user should know of the latest reading so far, as a sentence: that a rate was assumed,
 *  and the notes of nlds_feed_get_note(). Cannot fail.
 *  @param index From 0.
 *  @return Text that lives until more of the video is read; NULL past the last note.
 *  @threads May share the video. */
NLDS_API const char *nlds_video_get_note(const nlds_video *video, size_t index);

/** The damage that the latest reading found, once it has ended, in words that follow the video's
 *  name: "is damaged from 1.92 to 2.00 s, which costs 2 of its 60 frames". Cannot fail.
 *  @return Text that lives until the video is next read; NULL if there was none.
 *  @threads May share the video. */
NLDS_API const char *nlds_video_get_damage_note(const nlds_video *video);

/** The stretches of missing or patched frames that the latest reading has found so far; 0 for NULL.
 *  Cannot fail.
 *  @threads May share the video. */
NLDS_API size_t nlds_video_get_damage_count(const nlds_video *video);

/** The seconds at which one of those stretches starts and ends.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads May share the video. */
NLDS_API nlds_status nlds_video_get_damage(const nlds_video *video, size_t index, double *start,
                                           double *end);

/** Creates the flow for callers who give their own frames to a feed.
 *  @param recognizer  Gives the working height.
 *  @param description "dis" or "farneback", with any settings, as in "dis finest=2". NULL for what
 *                     the recognizer records. If that is nothing, an untrained recognizer gets
 *                     "dis", and a trained one "farneback", as models of format 1 mean.
 *  @param[out] out    The flow, for nlds_video_flow_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH (the recognizer's flow is "files", or unknown
 *          here), #NLDS_ERROR_MEMORY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_video_flow_create(const nlds_recognizer *recognizer,
                                            const char *description, nlds_video_flow **out);

/** Frees a flow. NULL is harmless. Cannot fail.
 *  @threads Needs the flow to itself. */
NLDS_API void nlds_video_flow_destroy(nlds_video_flow *flow);

/** The method with every setting, for nlds_clip_set_flow_description(); "" for NULL. Cannot fail.
 *  @return Text that lives as long as the flow.
 *  @threads May share the flow. */
NLDS_API const char *nlds_video_flow_get_description(const nlds_video_flow *flow);

/** Gives a feed what the flow's settings say of its frames, such as `deflicker=0`. Call it on every
 *  feed that is to use the flow, before the first frame.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads May share the flow, and needs the feed to itself. */
NLDS_API nlds_status nlds_video_flow_prepare_feed(const nlds_video_flow *flow, nlds_feed *feed);

/** An #nlds_flow_function, whose user data is an #nlds_video_flow.
 *  @param[out] pairs Height x width pairs (u, v), packed.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH (the sizes differ), #NLDS_ERROR_MEMORY.
 *  @threads Needs the flow to itself. */
NLDS_API nlds_status nlds_video_flow_compute(void *flow, const nlds_image *earlier,
                                             const nlds_image *later, float *pairs);

/** Reads a mask from a picture file. Light pixels count; dark and transparent ones do not.
 *  @param[out] out The mask, for nlds_video_mask_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FILE, #NLDS_ERROR_FORMAT, #NLDS_ERROR_DATA (no pixel
 *          counts), #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_video_mask_load_file(const char *path, nlds_video_mask **out);

/** Frees a mask. NULL is harmless. Cannot fail.
 *  @threads Needs the mask to itself. */
NLDS_API void nlds_video_mask_destroy(nlds_video_mask *mask);

/** Its pixels, for nlds_video_set_mask() or nlds_feed_set_mask(); NULL for NULL. Cannot fail.
 *  @return Packed bytes of 0 or 255, which live as long as the mask.
 *  @threads May share the mask. */
NLDS_API const nlds_image *nlds_video_mask_get_image(const nlds_video_mask *mask);

/** What FFmpeg's av_log_set_callback() takes. */
typedef void nlds_video_ffmpeg_log(void *speaker, int level, const char *format, va_list values);

/** For a program that logs FFmpeg's messages itself: call this in place of av_log_set_callback().
 *  FFmpeg has one log for the process, and tells of some damage nowhere else. So this library sets
 *  its own callback, once, when it first decodes. That keeps the messages of its own work, and
 *  passes on all others. Cannot fail.
 *  @param log Gets those others; NULL for FFmpeg's default, as unless set.
 *  @threads Any. */
NLDS_API void nlds_video_set_ffmpeg_log(nlds_video_ffmpeg_log *log);

NLDS_END_DECLARATIONS

#endif
