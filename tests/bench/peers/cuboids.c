/* The detector's response and the cuboid covariance alone, which no public call gives. */
#include "core/memory.h"
#include "cuboid/response.h"
#include "cuboid/stream.h"

#include <string.h>

typedef struct nlds_stage_responder nlds_stage_responder;
typedef struct nlds_stage_describer nlds_stage_describer;

NLDS_API nlds_status nlds_stage_responder_create(size_t width, size_t height, size_t count,
                                                 nlds_stage_responder **out);
NLDS_API void nlds_stage_responder_destroy(nlds_stage_responder *responder);
NLDS_API nlds_status nlds_stage_respond(nlds_stage_responder *responder, nlds_context *context,
                                        const float *frames);
NLDS_API nlds_status nlds_stage_responder_get_responses(const nlds_stage_responder *responder,
                                                        float *responses);

NLDS_API nlds_status nlds_stage_describer_create(size_t width, size_t height, const float *frames,
                                                 const float *flow, size_t count,
                                                 nlds_stage_describer **out);
NLDS_API void nlds_stage_describer_destroy(nlds_stage_describer *describer);
NLDS_API nlds_status nlds_stage_describe(const nlds_stage_describer *describer,
                                         nlds_context *context, const size_t *points, size_t count,
                                         double *covariances);

struct nlds_stage_responder {
    nlds_filters filters;
    nlds_ring grey;
    nlds_ring smoothed;
    nlds_ring responses; /* of the whole clip, as the peer keeps them */
    nlds_region whole;
    float *lines;
};

nlds_status nlds_stage_responder_create(size_t width, size_t height, size_t count,
                                        nlds_stage_responder **out)
{
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    nlds_stage_responder *self = *out;
    const nlds_plane_shape shape = nlds_plane_shape_of(width, height);
    nlds_filters_design(&self->filters, NLDS_DEFAULT_SIGMA, NLDS_DEFAULT_TAU);
    self->grey = (nlds_ring){.shape = shape, .length = 1};
    self->smoothed = (nlds_ring){.shape = shape, .length = 2 * self->filters.temporal_radius + 1};
    self->responses = (nlds_ring){.shape = shape, .length = count};
    NLDS_TRY(nlds_ring_allocate(&self->responses));
    NLDS_TRY(nlds_ring_allocate(&self->grey));
    NLDS_TRY(nlds_ring_allocate(&self->smoothed));
    NLDS_TRY(nlds_region_allocate(&self->whole, width, height));
    return NLDS_NEW_ZEROED(self->lines, nlds_smoothing_scratch_size(&shape));
}

void nlds_stage_responder_destroy(nlds_stage_responder *responder)
{
    nlds_ring_free(&responder->grey);
    nlds_ring_free(&responder->smoothed);
    nlds_ring_free(&responder->responses);
    nlds_region_free(&responder->whole);
    nlds_free(responder->lines);
    nlds_free(responder);
}

static void copy_rows(const nlds_plane_shape *shape, const float *from, size_t from_stride,
                      float *to, size_t to_stride)
{
    for (size_t y = 0; y < shape->height; y++) {
        memcpy(to + y * to_stride, from + y * from_stride, shape->width * sizeof *to);
    }
}

nlds_status nlds_stage_respond(nlds_stage_responder *responder, nlds_context *context,
                               const float *frames)
{
    const struct nlds_response_loops *loops = nlds_response_loops_for(context);
    const nlds_plane_shape *shape = &responder->grey.shape;
    const size_t radius = responder->filters.temporal_radius;
    const size_t count = responder->responses.length;
    const size_t pixels = shape->width * shape->height;
    float *plane = nlds_ring_claim(&responder->grey, 0);
    for (size_t t = 0; t < count + radius; t++) {
        if (t < count) {
            copy_rows(shape, frames + t * pixels, shape->width, plane, shape->stride);
            loops->smooth(&responder->filters, shape, plane, responder->lines,
                          nlds_ring_claim(&responder->smoothed, t));
        }
        if (t >= radius) {
            const float *window[2 * NLDS_MAX_TEMPORAL_RADIUS + 1];
            nlds_ring_list(&responder->smoothed, t - radius, radius, count, window);
            loops->respond(&responder->filters, shape, window, &responder->whole,
                           nlds_ring_claim(&responder->responses, t - radius));
        }
    }
    return NLDS_OK;
}

nlds_status nlds_stage_responder_get_responses(const nlds_stage_responder *responder,
                                               float *responses)
{
    const nlds_plane_shape *shape = &responder->responses.shape;
    for (size_t t = 0; t < responder->responses.length; t++) {
        copy_rows(shape, nlds_ring_plane(&responder->responses, t), shape->stride,
                  responses + t * shape->width * shape->height, shape->width);
    }
    return NLDS_OK;
}

/* A stream that has been pushed `count` frames, with the flow that leads to each. */
nlds_status nlds_stage_describer_create(size_t width, size_t height, const float *frames,
                                        const float *flow, size_t count, nlds_stage_describer **out)
{
    nlds_cuboid_stream *stream = NULL;
    NLDS_TRY(nlds_cuboid_stream_create(width, height, NLDS_DEFAULT_SIGMA, NLDS_DEFAULT_TAU,
                                       NLDS_CUBOID_DESCRIBE, &stream));
    for (size_t t = 0; t < count; t++) {
        const nlds_image frame = nlds_image_f32(frames + t * width * height, width, height, 0);
        const nlds_flow field =
            nlds_flow_interleaved(flow + 2 * t * width * height, width, height, 0);
        nlds_cuboid_stream_push(stream, NULL, &frame, &field, NULL);
    }
    *out = (nlds_stage_describer *)stream;
    return NLDS_OK;
}

void nlds_stage_describer_destroy(nlds_stage_describer *describer)
{
    nlds_cuboid_stream_destroy((nlds_cuboid_stream *)describer);
}

nlds_status nlds_stage_describe(const nlds_stage_describer *describer, nlds_context *context,
                                const size_t *points, size_t count, double *covariances)
{
    for (size_t i = 0; i < count; i++) {
        nlds_cuboid_stream_covariance((const nlds_cuboid_stream *)describer, context, points[2 * i],
                                      points[2 * i + 1],
                                      covariances + i * NLDS_CUBOID_COVARIANCE_SIZE);
    }
    return NLDS_OK;
}
