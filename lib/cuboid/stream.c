#include "cuboid/stream.h"

#include "core/memory.h"
#include "core/validate.h"
#include "core/view.h"
#include "cuboid/covariance.h"
#include "cuboid/maxima.h"

#include <math.h>

enum {
    GREY,
    SMOOTHED,
    RESPONSE,
    FLOW_U,
    FLOW_V,
    RING_COUNT
};

struct nlds_cuboid_stream {
    nlds_cuboid_jobs jobs;
    nlds_plane_shape shape;
    nlds_filters filters;
    size_t spatial_reach; /* of a cuboid */
    size_t temporal_reach;
    size_t delay;
    nlds_ring rings[RING_COUNT];
    nlds_region *masks;     /* a ring too, of delay + 1 */
    nlds_region responding; /* where the masks need a response */
    float *lines;           /* scratch for smoothing, and for a row of a mask */
    nlds_maxima maxima;
    /* Counts of frames, each stage trailing the one before. */
    size_t pushed;
    size_t responded;
    size_t completed;
    double rightward_flow;
};

nlds_status nlds_cuboid_validate_scales(double sigma, double tau)
{
    NLDS_TRY(nlds_validate_range("sigma", sigma, 0.1, NLDS_DETECTOR_MAX_SCALE));
    if (!(tau > 1 && tau <= NLDS_DETECTOR_MAX_SCALE)) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "tau is %g, but must be above 1 and at most %d", tau,
                         NLDS_DETECTOR_MAX_SCALE);
    }
    return NLDS_OK;
}

static bool detects(const nlds_cuboid_stream *stream)
{
    return (stream->jobs & NLDS_CUBOID_DETECT) != 0;
}

static bool describes(const nlds_cuboid_stream *stream)
{
    return (stream->jobs & NLDS_CUBOID_DESCRIBE) != 0;
}

/* Each ring reaches from the oldest frame that a complete frame needs to the newest there is. */
static void plan_rings(nlds_cuboid_stream *stream)
{
    const size_t radius = stream->filters.temporal_radius;
    const size_t reach = stream->temporal_reach;
    const size_t delay =
        nlds_max(detects(stream) ? radius + NLDS_PEAK_REACH : 0, describes(stream) ? reach + 1 : 0);
    const size_t lengths[RING_COUNT] = {
        [GREY] = describes(stream) ? reach + delay + 2 : 1,
        [SMOOTHED] = detects(stream) ? 2 * radius + 1 : 0,
        [RESPONSE] = detects(stream) ? NLDS_PEAK_REACH + delay - radius + 1 : 0,
        [FLOW_U] = describes(stream) ? reach + delay : 0,
        [FLOW_V] = describes(stream) ? reach + delay : 0,
    };
    stream->delay = delay;
    for (size_t i = 0; i < RING_COUNT; i++) {
        stream->rings[i] = (nlds_ring){.shape = stream->shape,
                                       .length = lengths[i],
                                       .scrolls = (stream->jobs & NLDS_CUBOID_SCROLL) != 0};
    }
}

static nlds_status allocate_rings(nlds_cuboid_stream *stream)
{
    size_t bytes = (stream->delay + 1) *
                   nlds_region_most_runs(stream->shape.width, stream->shape.height) *
                   sizeof(nlds_run);
    for (size_t i = 0; i < RING_COUNT; i++) {
        bytes += stream->rings[i].length * stream->shape.size * sizeof(float);
    }
    if (bytes > NLDS_DETECTOR_MAX_RING_BYTES) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT,
                         "frames of %zu x %zu need a ring of %zu bytes at this tau, but the limit "
                         "is %lld",
                         stream->shape.width, stream->shape.height, bytes,
                         (long long)NLDS_DETECTOR_MAX_RING_BYTES);
    }
    for (size_t i = 0; i < RING_COUNT; i++) {
        NLDS_TRY(nlds_ring_allocate(&stream->rings[i]));
    }
    const nlds_plane_shape shape = stream->shape;
    NLDS_TRY(NLDS_NEW_ZEROED(stream->masks, stream->delay + 1));
    for (size_t i = 0; i <= stream->delay; i++) {
        NLDS_TRY(nlds_region_allocate(&stream->masks[i], shape.width, shape.height));
    }
    NLDS_TRY(NLDS_NEW_ZEROED(stream->lines, nlds_smoothing_scratch_size(&shape)));
    if (detects(stream)) {
        NLDS_TRY(nlds_region_allocate(&stream->responding, shape.width, shape.height));
        NLDS_TRY(nlds_maxima_allocate(&stream->maxima, stream->shape));
    }
    return NLDS_OK;
}

nlds_status nlds_cuboid_stream_create(size_t width, size_t height, double sigma, double tau,
                                      nlds_cuboid_jobs jobs, nlds_cuboid_stream **out)
{
    *out = NULL;
    NLDS_TRY(nlds_cuboid_validate_scales(sigma, tau));
    nlds_cuboid_stream *stream = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(stream, 1));
    stream->jobs = jobs;
    stream->shape = nlds_plane_shape_of(width, height);
    stream->spatial_reach = (size_t)ceil(3 * sigma);
    stream->temporal_reach = (size_t)ceil(3 * tau);
    nlds_filters_design(&stream->filters, sigma, tau);
    plan_rings(stream);
    const nlds_status status = allocate_rings(stream);
    if (status != NLDS_OK) {
        nlds_cuboid_stream_destroy(stream);
        return status;
    }
    *out = stream;
    return NLDS_OK;
}

void nlds_cuboid_stream_destroy(nlds_cuboid_stream *stream)
{
    if (stream == NULL) {
        return;
    }
    for (size_t i = 0; i < RING_COUNT; i++) {
        nlds_ring_free(&stream->rings[i]);
    }
    for (size_t i = 0; stream->masks != NULL && i <= stream->delay; i++) {
        nlds_region_free(&stream->masks[i]);
    }
    nlds_free(stream->masks);
    nlds_region_free(&stream->responding);
    nlds_maxima_free(&stream->maxima);
    nlds_free(stream->lines);
    nlds_free(stream);
}

void nlds_cuboid_stream_reset(nlds_cuboid_stream *stream)
{
    stream->pushed = 0;
    stream->responded = 0;
    stream->completed = 0;
    stream->rightward_flow = 0;
    stream->maxima.found_count = 0;
    stream->maxima.earlier_count = 0;
}

size_t nlds_cuboid_stream_get_delay(const nlds_cuboid_stream *stream)
{
    return stream->delay;
}

size_t nlds_cuboid_stream_get_most_maxima(const nlds_cuboid_stream *stream)
{
    return nlds_maxima_most(&stream->shape);
}

static nlds_region *mask_at(const nlds_cuboid_stream *stream, size_t time)
{
    return &stream->masks[time % (stream->delay + 1)];
}

/* A response is needed only beside the masks of the frames whose peaks it can hide. They have all
 * arrived, since the temporal filter reaches further than a peak. */
static void find_responding(nlds_cuboid_stream *stream, size_t time)
{
    const nlds_region *masks[NLDS_PEAK_FRAMES];
    for (size_t k = 0; k < NLDS_PEAK_FRAMES; k++) {
        masks[k] = mask_at(stream, nlds_clamped(time + k, -NLDS_PEAK_REACH, stream->pushed));
    }
    nlds_region_enclose(&stream->responding, masks, NLDS_PEAK_FRAMES);
}

static void respond_until(nlds_cuboid_stream *stream, const nlds_context *context, size_t end)
{
    for (; stream->responded < end; stream->responded++) {
        const float *smoothed[2 * NLDS_MAX_TEMPORAL_RADIUS + 1];
        nlds_ring_list(&stream->rings[SMOOTHED], stream->responded, stream->filters.temporal_radius,
                       stream->pushed, smoothed);
        find_responding(stream, stream->responded);
        nlds_response_loops_for(context)->respond(
            &stream->filters, &stream->shape, smoothed, &stream->responding,
            nlds_ring_claim(&stream->rings[RESPONSE], stream->responded));
    }
}

static void complete_frame(nlds_cuboid_stream *stream, const nlds_context *context)
{
    const size_t time = stream->completed++;
    if (detects(stream)) {
        const float *responses[NLDS_PEAK_FRAMES];
        respond_until(stream, context, nlds_min(time + NLDS_PEAK_REACH + 1, stream->pushed));
        nlds_ring_list(&stream->rings[RESPONSE], time, NLDS_PEAK_REACH, stream->pushed, responses);
        nlds_maxima_find(&stream->maxima, context, responses, mask_at(stream, time));
    }
}

nlds_cuboid_slot nlds_cuboid_stream_open(nlds_cuboid_stream *stream)
{
    const size_t time = stream->pushed;
    const bool takes_flow = describes(stream) && time > 0;
    mask_at(stream, time)->count = 0;
    return (nlds_cuboid_slot){
        .stride = stream->shape.stride,
        .grey = nlds_ring_claim(&stream->rings[GREY], time),
        .u = takes_flow ? nlds_ring_claim(&stream->rings[FLOW_U], time - 1) : NULL,
        .v = takes_flow ? nlds_ring_claim(&stream->rings[FLOW_V], time - 1) : NULL,
        .mask = mask_at(stream, time),
    };
}

bool nlds_cuboid_stream_close(nlds_cuboid_stream *stream, const nlds_context *context)
{
    const size_t time = stream->pushed++;
    float *grey = nlds_ring_plane(&stream->rings[GREY], time);
    for (size_t y = 0; y < stream->shape.height; y++) {
        nlds_row_repeat_ends(grey + y * stream->shape.stride, stream->shape.width);
    }
    if (detects(stream)) {
        nlds_response_loops_for(context)->smooth(&stream->filters, &stream->shape, grey,
                                                 stream->lines,
                                                 nlds_ring_claim(&stream->rings[SMOOTHED], time));
        if (time >= stream->filters.temporal_radius) {
            respond_until(stream, context, time - stream->filters.temporal_radius + 1);
        }
    }
    if (time < stream->delay) {
        return false;
    }
    complete_frame(stream, context);
    return true;
}

bool nlds_cuboid_stream_push(nlds_cuboid_stream *stream, const nlds_context *context,
                             const nlds_image *frame, const nlds_flow *flow, const nlds_image *mask)
{
    const nlds_cuboid_slot slot = nlds_cuboid_stream_open(stream);
    nlds_region_read(slot.mask, mask, stream->lines);
    for (size_t y = 0; y < frame->height; y++) {
        nlds_image_read_row(frame, y, slot.grey + y * slot.stride);
    }
    if (slot.u != NULL) {
        for (size_t y = 0; y < flow->height; y++) {
            nlds_flow_read_row(flow, y, slot.u + y * slot.stride, slot.v + y * slot.stride);
        }
        stream->rightward_flow += nlds_covariance_loops_for(context)->sum_rightward(
            &stream->shape, slot.u, slot.v, mask_at(stream, stream->pushed - 1));
    }
    return nlds_cuboid_stream_close(stream, context);
}

bool nlds_cuboid_stream_flush(nlds_cuboid_stream *stream, const nlds_context *context)
{
    if (stream->completed == stream->pushed) {
        return false;
    }
    complete_frame(stream, context);
    return true;
}

size_t nlds_cuboid_stream_get_time(const nlds_cuboid_stream *stream)
{
    return stream->completed - 1;
}

const nlds_cuboid_maximum *nlds_cuboid_stream_get_maxima(const nlds_cuboid_stream *stream,
                                                         size_t *count)
{
    *count = stream->maxima.found_count;
    return stream->maxima.found;
}

static nlds_extent extent_around(size_t centre, size_t reach, size_t count)
{
    return (nlds_extent){centre - nlds_min(centre, reach), nlds_min(centre + reach + 1, count)};
}

void nlds_cuboid_stream_covariance(const nlds_cuboid_stream *stream, const nlds_context *context,
                                   size_t x, size_t y, double *covariance)
{
    const nlds_cuboid cuboid = {
        .grey = &stream->rings[GREY],
        .u = &stream->rings[FLOW_U],
        .v = &stream->rings[FLOW_V],
        .frame_count = stream->pushed,
        .flow_count = stream->pushed - 1,
        .x = extent_around(x, stream->spatial_reach, stream->shape.width),
        .y = extent_around(y, stream->spatial_reach, stream->shape.height),
        .t = extent_around(stream->completed - 1, stream->temporal_reach, stream->pushed),
    };
    nlds_cuboid_covariance(&cuboid, context, covariance);
}

double nlds_cuboid_stream_get_rightward_flow(const nlds_cuboid_stream *stream)
{
    return stream->rightward_flow;
}

void nlds_cuboid_stream_scroll(nlds_cuboid_stream *stream, ptrdiff_t dx, ptrdiff_t dy)
{
    for (size_t i = 0; i < RING_COUNT; i++) {
        nlds_ring_scroll(&stream->rings[i], dx, dy);
    }
    for (size_t i = 0; i <= stream->delay; i++) {
        nlds_region_scroll(&stream->masks[i], dx, dy);
    }
    nlds_maxima_scroll(&stream->maxima, dx, dy);
}
