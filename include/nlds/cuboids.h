/** @file
 *  Covariances and Log-Euclidean descriptors of the cuboids around a clip's points.
 *
 *  Add a clip's frames and flow, finish it, read the results, and reset for the next clip. Memory
 *  does not grow with the clip's length. Settings can change only before a clip's first frame.
 *
 *  A cuboid reaches ceil(3 sigma) pixels and ceil(3 tau) frames each way from its point, and is cut
 *  at the clip's edges. Pixels whose flow is unknown are left out. If that leaves fewer than two,
 *  all count, with a flow of 0. */
#ifndef NLDS_CUBOIDS_H
#define NLDS_CUBOIDS_H

#include <nlds/detector.h>

#include <stdbool.h>

NLDS_BEGIN_DECLARATIONS

/** A pixel's features: x, y, t, the gradient along each in grey levels of 0 to 255, u and v. */
#define NLDS_CUBOID_FEATURES 8

/** The numbers in one cuboid's covariance. */
#define NLDS_CUBOID_COVARIANCE_SIZE 64

/** The numbers in one cuboid's descriptor. */
#define NLDS_CUBOID_DESCRIPTOR_SIZE 36

/** The settings for describing cuboids, and the clip being described. */
typedef struct nlds_cuboids nlds_cuboids;

/** Creates a handle with a ridge of 1e-4 and the mirror rule off.
 *  @param detector Its settings are copied; NULL for the defaults.
 *  @param[out] out The handle, for nlds_cuboids_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads May share the detector. */
NLDS_API nlds_status nlds_cuboids_create(const nlds_detector *detector, nlds_cuboids **out);

/** Frees a handle. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_cuboids_destroy(nlds_cuboids *cuboids);

/** Sets the ridge of the descriptors, as nlds_logcov_set_ridge() does.
 *  @param ridge From 0 to 1e6.
 *  @errors #NLDS_ERROR_ARGUMENT; #NLDS_ERROR_STATE after the first frame.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_cuboids_set_ridge(nlds_cuboids *cuboids, double ridge);

/** The ridge; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API double nlds_cuboids_get_ridge(const nlds_cuboids *cuboids);

/** Turns the mirror rule on or off. Under it, a clip whose u sums to less than 0 (over known flow
 *  within the masks) gets the covariances and descriptors of its mirror image. Points stay put.
 *  @errors #NLDS_ERROR_ARGUMENT; #NLDS_ERROR_STATE after the first frame.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_cuboids_set_mirror_rule(nlds_cuboids *cuboids, bool enabled);

/** Whether the mirror rule is on; false for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API bool nlds_cuboids_get_mirror_rule(const nlds_cuboids *cuboids);

/** Turns even contrast on or off. Under it, a clip's covariances and descriptors are those of its
 *  gradients scaled to a deviation of 15 over its cuboids, and its flow to 0.5; by 100 at most.
 *  @errors #NLDS_ERROR_ARGUMENT; #NLDS_ERROR_STATE after the first frame.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_cuboids_set_even_contrast(nlds_cuboids *cuboids, bool enabled);

/** Whether even contrast is on; false for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API bool nlds_cuboids_get_even_contrast(const nlds_cuboids *cuboids);

/** Describes the caller's points in the coming clip, in the order given, and detects none.
 *  @param points count x #NLDS_POINT_SIZE, as nlds_detector_get_points() gives them. Copied.
 *                Positions are rounded to the nearest pixel and frame, and must lie in the clip.
 *                Strengths are only handed back.
 *  @param count  Up to #NLDS_DETECTOR_MAX_POINTS.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY;
 *          #NLDS_ERROR_STATE after the first frame.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_cuboids_set_points(nlds_cuboids *cuboids, const double *points,
                                             size_t count);

/** Adds the clip's next frame. The work is done on the calling thread.
 *  @param frame Of the same size as the clip's first frame. Copied, like the flow and the mask.
 *  @param flow  From the previous frame to this one, on the previous frame's pixels. The first
 *               frame needs none. The last frame's pixels keep the flow of the frame before.
 *  @param mask  Where points may be detected in this frame; NULL for anywhere.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY; #NLDS_ERROR_MISMATCH for
 *          unequal sizes or a chosen point outside the frame; #NLDS_ERROR_DATA for float pixels
 *          that are no grey values; #NLDS_ERROR_STATE once the clip is finished.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_cuboids_add_frame(nlds_cuboids *cuboids, nlds_context *context,
                                            const nlds_image *frame, const nlds_flow *flow,
                                            const nlds_image *mask);

/** Ends the clip and computes its descriptors. No points are detected in a clip that is empty, has
 *  one frame or is still. Finishing twice is harmless.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED; #NLDS_ERROR_MISMATCH if
 *          a chosen point lies past the last frame.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_cuboids_finish(nlds_cuboids *cuboids, nlds_context *context);

/** Forgets the clip and any chosen points, and keeps the settings.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_cuboids_reset(nlds_cuboids *cuboids);

/** The number of cuboids in the finished clip; 0 until then, and for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_cuboids_get_point_count(const nlds_cuboids *cuboids);

/** Copies the points: detected ones strongest first, chosen ones in the caller's order.
 *  @param[out] points count x #NLDS_POINT_SIZE.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY; #NLDS_ERROR_STATE until the clip is
 *          finished.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_cuboids_get_points(const nlds_cuboids *cuboids, double *points,
                                             size_t capacity);

/** Copies the covariances, without the ridge, in the order of the points.
 *  @param[out] covariances count x #NLDS_CUBOID_COVARIANCE_SIZE.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY; #NLDS_ERROR_STATE until the clip is
 *          finished.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_cuboids_get_covariances(const nlds_cuboids *cuboids, double *covariances,
                                                  size_t capacity);

/** Copies the descriptors, always finite, in the order of the points.
 *  @param[out] descriptors count x #NLDS_CUBOID_DESCRIPTOR_SIZE.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY; #NLDS_ERROR_STATE until the clip is
 *          finished.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_cuboids_get_descriptors(const nlds_cuboids *cuboids, double *descriptors,
                                                  size_t capacity);

NLDS_END_DECLARATIONS

#endif
