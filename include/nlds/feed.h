/** @file
 *  The one way in for footage: timed frames as they come, and a function that computes their flow.
 *
 *  A feed shrinks frames, evens out their levels, noise and flicker, brings them to the model's
 *  rate, and asks for flow only where it is worth computing. All that it does is set by a
 *  recognizer's options and stored in its model, so a video has the same features by every route.
 *  What it makes are *working frames*, which go to a clip or a scanner a few frames late. */
#ifndef NLDS_FEED_H
#define NLDS_FEED_H

#include <nlds/clip.h>
#include <nlds/scanner.h>

NLDS_BEGIN_DECLARATIONS

/** Turns one video into working frames and their flow. */
typedef struct nlds_feed nlds_feed;

/** Computes dense optical flow, on the thread that adds frames. It must not call the feed.
 *  @param earlier   8-bit pixels that follow without a gap within a row. The size may change from
 *                   call to call, and may be very small.
 *  @param later     Likewise, and of the same size.
 *  @param[out] flow Height x width pairs (u, v), packed, on the earlier frame's pixels.
 *  @return #NLDS_OK, or a failure that the feed passes on; see nlds_set_last_error(). */
typedef nlds_status nlds_flow_function(void *user_data, const nlds_image *earlier,
                                       const nlds_image *later, float *flow);

/** Hears of a working frame once the clip or scanner, if any, has taken it. It must not add frames.
 *  @param frame   8-bit pixels. In a large video their size changes between wide views and
 *                 close-ups, unless the feed was made by nlds_feed_create().
 *  @param flow    From the working frame before; NULL for the first.
 *  @param mask    Of the frame's size; NULL if none is set.
 *  @param seconds On the caller's clock.
 *  @return #NLDS_OK, or a failure that the feed passes on. */
typedef nlds_status nlds_frame_listener(void *user_data, const nlds_image *frame,
                                        const nlds_flow *flow, const nlds_image *mask,
                                        double seconds);

/** Creates a feed that fills an empty clip, under the clip's options.
 *  @param clip     Outlives the feed. nlds_feed_finish() finishes it.
 *  @param function NULL if every frame comes with its flow.
 *  @param[out] out The feed, for nlds_feed_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (it has frames), #NLDS_ERROR_MEMORY.
 *  @threads The feed's calls need the clip to themselves. */
NLDS_API nlds_status nlds_feed_create_for_clip(nlds_clip *clip, nlds_flow_function *function,
                                               void *user_data, nlds_feed **out);

/** As nlds_feed_create_for_clip(), for a scanner whose options are set. Its boxes and foreground
 *  are then in the pixels of the first frame that the feed is given, and its spans' seconds on the
 *  caller's clock.
 *  @param[out] out The feed, for nlds_feed_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (it has frames), #NLDS_ERROR_MEMORY.
 *  @threads The feed's calls need the scanner to themselves. */
NLDS_API nlds_status nlds_feed_create_for_scanner(nlds_scanner *scanner,
                                                  nlds_flow_function *function, void *user_data,
                                                  nlds_feed **out);

/** Creates a feed for a listener alone, such as one that runs the papers' methods. It copies the
 *  recognizer's options, never keeps a wide view above the working height, and computes flow all
 * over.
 *  @param[out] out The feed, for nlds_feed_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_feed_create(const nlds_recognizer *recognizer,
                                      nlds_flow_function *function, void *user_data,
                                      nlds_feed **out);

/** Frees a feed, and drops any frames that it holds back. NULL is harmless. Cannot fail.
 *  @threads Needs the feed to itself. */
NLDS_API void nlds_feed_destroy(nlds_feed *feed);

/** Sets who hears of each working frame; NULL for nobody, as unless set.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_set_listener(nlds_feed *feed, nlds_frame_listener *listener,
                                            void *user_data);

/** Says which pixels count, before the first frame.
 *  @param mask Above 0 where they do; NULL for all. Of any size: it is stretched over the frames,
 *              and a working pixel counts only if all that it covers does. Copied.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE, #NLDS_ERROR_MEMORY.
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_set_mask(nlds_feed *feed, const nlds_image *mask);

/** Says which values stand for black and white in the frames that follow, as shares of their
 *  type's range: 16 / 255 and 235 / 255 for a video codec's luma. They are 0 and 1 unless set.
 *  Frames that use little of their range, such as 10 bits in 16, need no setting.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_set_range(nlds_feed *feed, double black, double white);

/** Says that the video is slow motion, before the first frame. Seconds stay the caller's.
 *  @param factor The caller's seconds for each true one, 0.001 to 1000; 1 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_set_slow_motion(nlds_feed *feed, double factor);

/** Overrides, before the first frame, the option that takes flicker out before the flow. It is for
 *  callers whose description of the flow records this choice, as nlds-video's does.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_set_deflickering(nlds_feed *feed, bool enabled);

/** Makes working frames wait in a queue for nlds_feed_deliver(), from before the first frame until
 *  the feed is finished. One thread may then add frames, set their range and get the frame count,
 *  while another delivers and gets the notes, with the same results. No call waits: when the queue
 *  is full, adding fails with #NLDS_ERROR_CAPACITY, and the same frame is offered again after a
 *  delivery. The queue holds 2 to 16 frames, fewer the larger they may be.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_set_queueing(nlds_feed *feed, bool enabled);

/** Adds the next frame, and passes on the working frames that are then due. The feed keeps no
 *  pointer into it. After a failure other than a refusal of the arguments, the same frame may be
 *  offered again, and nothing is taken twice.
 *  @param frame   Grey pixels of any type and size. If its size differs from the first frame's, it
 *                 is fitted into that, with black bars if need be.
 *  @param seconds When it is shown: later than the frame before. A gap of over a second is a pause.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE,
 *          #NLDS_ERROR_MEMORY, and those of the callbacks and of adding to the clip or scanner.
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_add_frame(nlds_feed *feed, nlds_context *context,
                                         const nlds_image *frame, double seconds);

/** As nlds_feed_add_frame(), with ready-made flow, for a feed without a flow function. Each frame
 *  becomes one working frame, whatever the rate.
 *  @param flow From the previous frame to this one, over the whole frame but of any size. With the
 *              first frame it is not read, and may be NULL.
 *  @errors As for nlds_feed_add_frame().
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_add_frame_with_flow(nlds_feed *feed, nlds_context *context,
                                                   const nlds_image *frame, const nlds_flow *flow,
                                                   double seconds);

/** Gives the oldest working frame in the queue to the clip or scanner, and to the listener. After a
 *  failure it may be called again, and nothing is taken twice.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (the queue is empty), and those of the listener
 *          and of adding to the clip or scanner.
 *  @threads Needs the feed to itself, but for one thread that adds frames. */
NLDS_API nlds_status nlds_feed_deliver(nlds_feed *feed, nlds_context *context);

/** Passes on the last working frames, and finishes the clip or scanner. After a failure it may be
 *  called again.
 *  @errors As for nlds_feed_add_frame(), and those of finishing the clip or scanner.
 *  @threads Needs the feed to itself. */
NLDS_API nlds_status nlds_feed_finish(nlds_feed *feed, nlds_context *context);

/** The number of working frames that have been passed on or queued; 0 for NULL. Cannot fail.
 *  @threads May share the feed. */
NLDS_API size_t nlds_feed_get_frame_count(const nlds_feed *feed);

/** What a user should know of the frames so far, as a sentence: that they come far slower than the
 *  model's rate, that noise hides what they show, or that they have more actors than a scanner
 *  follows. With a queue, it is as of the latest frame delivered. Cannot fail.
 *  @param index From 0.
 *  @return Text that lives until the feed is next changed; NULL past the last note.
 *  @threads May share the feed. */
NLDS_API const char *nlds_feed_get_note(const nlds_feed *feed, size_t index);

NLDS_END_DECLARATIONS

#endif
