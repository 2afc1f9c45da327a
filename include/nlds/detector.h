/** @file
 *  Dollar's detector of interest points in space and time, fed frame by frame.
 *
 *  Add a clip's frames, finish it, read its points, and reset for the next clip. The detector keeps
 *  a ring of frames, so its memory does not grow with the clip's length. Settings can change only
 *  before a clip's first frame. */
#ifndef NLDS_DETECTOR_H
#define NLDS_DETECTOR_H

#include <nlds/context.h>
#include <nlds/view.h>

NLDS_BEGIN_DECLARATIONS

/** The numbers in one point: x, y, t (the frame, from 0) and strength. */
#define NLDS_POINT_SIZE 4

/** The largest sigma, in pixels, and the largest tau, in frames. */
#define NLDS_DETECTOR_MAX_SCALE 64

/** The most points in one clip. */
#define NLDS_DETECTOR_MAX_POINTS 10000000

/** The most bytes in a ring of frames (8 GiB). Cuboids of 8K video at the default tau fit. */
#define NLDS_DETECTOR_MAX_RING_BYTES 8589934592

/** The detector's settings and the clip it is working on. */
typedef struct nlds_detector nlds_detector;

/** Creates a detector with sigma 2, tau 1.5, at most 100 points and a threshold of 0.01.
 *  @param[out] out The detector, for nlds_detector_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_detector_create(nlds_detector **out);

/** Frees a detector. NULL is harmless. Cannot fail.
 *  @threads Needs the detector to itself. */
NLDS_API void nlds_detector_destroy(nlds_detector *detector);

/** Sets the deviation of the Gaussian that smooths each frame.
 *  @param sigma In pixels, from 0.1 to #NLDS_DETECTOR_MAX_SCALE.
 *  @errors #NLDS_ERROR_ARGUMENT; #NLDS_ERROR_STATE after the first frame.
 *  @threads Needs the detector to itself. */
NLDS_API nlds_status nlds_detector_set_sigma(nlds_detector *detector, double sigma);

/** The spatial scale; 0 for NULL. Cannot fail.
 *  @threads May share the detector. */
NLDS_API double nlds_detector_get_sigma(const nlds_detector *detector);

/** Sets the temporal scale. The filters respond most to a period of 2 tau frames.
 *  @param tau In frames, above 1 and up to #NLDS_DETECTOR_MAX_SCALE.
 *  @errors #NLDS_ERROR_ARGUMENT; #NLDS_ERROR_STATE after the first frame.
 *  @threads Needs the detector to itself. */
NLDS_API nlds_status nlds_detector_set_tau(nlds_detector *detector, double tau);

/** The temporal scale; 0 for NULL. Cannot fail.
 *  @threads May share the detector. */
NLDS_API double nlds_detector_get_tau(const nlds_detector *detector);

/** Sets how many of a clip's strongest points are kept.
 *  @param count 1 to #NLDS_DETECTOR_MAX_POINTS.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT; #NLDS_ERROR_STATE after the first frame.
 *  @threads Needs the detector to itself. */
NLDS_API nlds_status nlds_detector_set_max_points(nlds_detector *detector, size_t count);

/** The most points kept; 0 for NULL. Cannot fail.
 *  @threads May share the detector. */
NLDS_API size_t nlds_detector_get_max_points(const nlds_detector *detector);

/** Sets the share of the strongest point's strength that a point must reach.
 *  @param threshold From 0 to 1.
 *  @errors #NLDS_ERROR_ARGUMENT; #NLDS_ERROR_STATE after the first frame.
 *  @threads Needs the detector to itself. */
NLDS_API nlds_status nlds_detector_set_threshold(nlds_detector *detector, double threshold);

/** The threshold; 0 for NULL. Cannot fail.
 *  @threads May share the detector. */
NLDS_API double nlds_detector_get_threshold(const nlds_detector *detector);

/** Adds the clip's next frame. The work is done on the calling thread.
 *  @param frame Of the same size as the clip's first frame. Copied.
 *  @param mask  Where points may lie in this frame, of the frame's size; NULL for anywhere. Copied.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY;
 *          #NLDS_ERROR_DATA for float pixels that are no grey values; #NLDS_ERROR_STATE once the
 *          clip is finished.
 *  @threads Needs the detector to itself. */
NLDS_API nlds_status nlds_detector_add_frame(nlds_detector *detector, nlds_context *context,
                                             const nlds_image *frame, const nlds_image *mask);

/** Ends the clip and settles its points. A clip that is empty, has one frame or is still has none.
 *  Finishing twice is harmless.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads Needs the detector to itself. */
NLDS_API nlds_status nlds_detector_finish(nlds_detector *detector, nlds_context *context);

/** Forgets the clip and keeps the settings. The next clip may have another size.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the detector to itself. */
NLDS_API nlds_status nlds_detector_reset(nlds_detector *detector);

/** The number of points in the finished clip; 0 until then, and for NULL. Cannot fail.
 *  @threads May share the detector. */
NLDS_API size_t nlds_detector_get_point_count(const nlds_detector *detector);

/** Copies the points: strongest first, and of equally strong ones the earliest.
 *  @param[out] points count x #NLDS_POINT_SIZE.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY; #NLDS_ERROR_STATE until the clip is
 *          finished.
 *  @threads May share the detector. */
NLDS_API nlds_status nlds_detector_get_points(const nlds_detector *detector, double *points,
                                              size_t capacity);

NLDS_END_DECLARATIONS

#endif
