/** @file
 *  A video as the recognizer sees it: fed one frame at a time, and kept as compact features. */
#ifndef NLDS_CLIP_H
#define NLDS_CLIP_H

#include <nlds/recognizer.h>
#include <nlds/view.h>

/** The most frames in a clip: 11 hours at 25 a second. A scanner has no such limit. */
#define NLDS_CLIP_MAX_FRAMES 1000000
/** The most channels in the caller's own features. */
#define NLDS_CLIP_MAX_CHANNELS 65536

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

/** Says which pixels count in the frames that follow, until it is set again. What is masked, such
 *  as a screen or a street outside a window, has no effect on the clip.
 *  @param mask Of the frames' size, above 0 where pixels count; NULL for all. Copied.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE
 *          (finished), #NLDS_ERROR_MEMORY.
 *  @threads Needs the clip to itself. */
NLDS_API nlds_status nlds_clip_set_mask(nlds_clip *clip, const nlds_image *mask);

/** Records how the clip's flow is computed. A recognizer that records no flow takes this over when
 *  the clip is added; see nlds_recognizer_set_flow_description().
 *  @param description At most #NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION bytes; the recognizer's unless
 *                     set. Copied.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the clip to itself. */
NLDS_API nlds_status nlds_clip_set_flow_description(nlds_clip *clip, const char *description);

/** The recorded description of the flow; NULL for NULL. Cannot fail.
 *  @return Text that lives as long as the clip, and changes when it is set.
 *  @threads May share the clip. */
NLDS_API const char *nlds_clip_get_flow_description(const nlds_clip *clip);

/** Adds the next frame as it is; a [feed](@ref feed.h) prepares frames and their flow for you. The
 * clip keeps no pointer into either view.
 *  @param frame Grey pixels, of the same size throughout the clip.
 *  @param flow  The flow from the previous frame to this one, on the previous frame's pixels. With
 *               the first frame it is not read, and may be NULL.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_STATE (finished), #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads Needs the clip to itself. */
NLDS_API nlds_status nlds_clip_add_frame(nlds_clip *clip, nlds_context *context,
                                         const nlds_image *frame, const nlds_flow *flow);

/** Adds the caller's own vectors for the next frames: joints, sensor readings, embeddings. A clip
 *  may hold these alone. If it also has pixels, it needs one vector for each frame by the time it
 *  is finished.
 *  @param features      `frame_count` x `channel_count` numbers. Copied. NaN is a missing value,
 *                       and rows of NaN at either end are padding.
 *  @param channel_count 1 to #NLDS_CLIP_MAX_CHANNELS, the same throughout the clip.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_STATE (finished, or the cue is off), #NLDS_ERROR_MEMORY.
 *  @threads Needs the clip to itself. */
NLDS_API nlds_status nlds_clip_add_features(nlds_clip *clip, const double *features,
                                            size_t frame_count, size_t channel_count);

/** Ends the clip and frees its working frames. Finishing twice is harmless.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH (features for another number of frames),
 *          #NLDS_ERROR_DATA (nothing but NaN), #NLDS_ERROR_MEMORY.
 *  @threads Needs the clip to itself. */
NLDS_API nlds_status nlds_clip_finish(nlds_clip *clip, nlds_context *context);

/** The number of frames added; 0 for NULL. Cannot fail.
 *  @threads May share the clip. */
NLDS_API size_t nlds_clip_get_frame_count(const nlds_clip *clip);

/** Whether a finished clip shows motion or has features; false for NULL. A still clip can be
 *  classified only by a model that had still clips in training. Cannot fail.
 *  @threads May share the clip. */
NLDS_API bool nlds_clip_has_motion(const nlds_clip *clip);

/** The bytes that nlds_clip_save() writes; 0 for NULL or an unfinished clip. Cannot fail.
 *  @threads May share the clip. */
NLDS_API size_t nlds_clip_get_saved_size(const nlds_clip *clip);

/** Writes a finished clip, with the options that shaped it, into the caller's buffer of `capacity`
 *  bytes.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE, #NLDS_ERROR_CAPACITY.
 *  @threads May share the clip. */
NLDS_API nlds_status nlds_clip_save(const nlds_clip *clip, void *buffer, size_t capacity);

/** Reads what nlds_clip_save() wrote, and keeps no pointer into the buffer. The clip trains and is
 *  predicted exactly as the one that was saved.
 *  @param[out] out The finished clip, for nlds_clip_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FORMAT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_clip_load(const void *buffer, size_t size, nlds_clip **out);

NLDS_END_DECLARATIONS

#endif
