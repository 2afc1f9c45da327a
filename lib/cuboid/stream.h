/* The engine under the detector, the cuboids and the recognizer: rings of the latest frames.
 *
 * A frame is complete once the later frames that its maxima and cuboids need have arrived.
 *
 *     for each frame:  if (nlds_cuboid_stream_push(...)) { use the complete frame }
 *     while (nlds_cuboid_stream_flush(...))              { use the complete frame }
 *
 * Every frame becomes complete exactly once, in order. All memory is taken at creation, and all
 * work is done on the calling thread: a context only picks the SIMD level. */
#ifndef NLDS_CUBOID_STREAM_H
#define NLDS_CUBOID_STREAM_H

#include "cuboid/maximum.h"
#include "cuboid/mirror.h"
#include "cuboid/region.h"

#include <nlds/cuboids.h>

typedef struct nlds_cuboid_stream nlds_cuboid_stream;

/* A stream keeps only the rings that its jobs need. */
typedef enum nlds_cuboid_jobs {
    NLDS_CUBOID_DETECT = 1,
    NLDS_CUBOID_DESCRIBE = 2,
    NLDS_CUBOID_DETECT_AND_DESCRIBE = 3,
    NLDS_CUBOID_SCROLL = 4,
    NLDS_CUBOID_ALL_JOBS = 7
} nlds_cuboid_jobs;

#define NLDS_DEFAULT_SIGMA 2.0
#define NLDS_DEFAULT_TAU 1.5
#define NLDS_DEFAULT_CUBOID_RIDGE 1e-4

nlds_status nlds_cuboid_validate_scales(double sigma, double tau);

/* Checks the scales and the size of the rings. The sides are those of a valid image. */
nlds_status nlds_cuboid_stream_create(size_t width, size_t height, double sigma, double tau,
                                      nlds_cuboid_jobs jobs, nlds_cuboid_stream **out);
void nlds_cuboid_stream_destroy(nlds_cuboid_stream *stream);

/* Starts a new clip. */
void nlds_cuboid_stream_reset(nlds_cuboid_stream *stream);

/* Frame t is complete when frame t + delay is pushed: 6 at the default tau. */
size_t nlds_cuboid_stream_get_delay(const nlds_cuboid_stream *stream);

/* The most maxima that one frame can have. */
size_t nlds_cuboid_stream_get_most_maxima(const nlds_cuboid_stream *stream);

/* Takes valid views of the stream's size. The flow is that of the previous frame's pixels, may hold
 * unknown vectors and is not read with the first frame. Maxima lie within the mask, if there is
 * one. Tells whether a frame became complete. After a flush, only a reset allows more pushes. */
bool nlds_cuboid_stream_push(nlds_cuboid_stream *stream, const nlds_context *context,
                             const nlds_image *frame, const nlds_flow *flow,
                             const nlds_image *mask);

/* Where the next frame goes. The mask starts empty, and u and v are NULL if no flow is wanted. */
typedef struct nlds_cuboid_slot {
    size_t stride;
    float *grey;
    float *u;
    float *v;
    nlds_region *mask;
} nlds_cuboid_slot;

/* A push without its copy: open, fill the slot, and close. It adds nothing to the rightward flow.
 */
nlds_cuboid_slot nlds_cuboid_stream_open(nlds_cuboid_stream *stream);
bool nlds_cuboid_stream_close(nlds_cuboid_stream *stream, const nlds_context *context);

/* Completes the next of the clip's last frames; false when none is left. */
bool nlds_cuboid_stream_flush(nlds_cuboid_stream *stream, const nlds_context *context);

/* The number, from 0, of the frame that has just become complete. */
size_t nlds_cuboid_stream_get_time(const nlds_cuboid_stream *stream);

/* That frame's local maxima above rounding noise, one for each plateau, with no other threshold.
 * The stream owns them until the next push, flush or scroll. */
const nlds_cuboid_maximum *nlds_cuboid_stream_get_maxima(const nlds_cuboid_stream *stream,
                                                         size_t *count);

/* The 8 x 8 covariance of the cuboid around any pixel of that frame: finite, and without ridge. */
void nlds_cuboid_stream_covariance(const nlds_cuboid_stream *stream, const nlds_context *context,
                                   size_t x, size_t y, double *covariance);

/* The sum of u over all known, unmasked flow so far: the mirror rule flips a clip if it is
 * < 0. */
double nlds_cuboid_stream_get_rightward_flow(const nlds_cuboid_stream *stream);

/* Moves what is at (x, y) in every frame held to (x + dx, y + dy). Edges repeat, but those of masks
 * do not. The stream must have this job. */
void nlds_cuboid_stream_scroll(nlds_cuboid_stream *stream, ptrdiff_t dx, ptrdiff_t dy);

#endif
