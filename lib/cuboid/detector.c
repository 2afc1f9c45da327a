#include "cuboid/detector.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "core/view.h"

nlds_detector nlds_detector_like(const nlds_detector *model)
{
    static const nlds_detector defaults = {.sigma = NLDS_DEFAULT_SIGMA,
                                           .tau = NLDS_DEFAULT_TAU,
                                           .selection = {.max_points = 100, .threshold = 0.01}};
    const nlds_detector *source = model != NULL ? model : &defaults;
    return (nlds_detector){.sigma = source->sigma,
                           .tau = source->tau,
                           .selection = {.max_points = source->selection.max_points,
                                         .threshold = source->selection.threshold}};
}

nlds_status nlds_detector_create(nlds_detector **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    const nlds_detector detector = nlds_detector_like(NULL);
    return NLDS_NEW_COPY(*out, &detector, 1);
}

void nlds_detector_free(nlds_detector *detector)
{
    nlds_cuboid_stream_destroy(detector->stream);
    nlds_selection_free(&detector->selection);
}

void nlds_detector_destroy(nlds_detector *detector)
{
    if (detector != NULL) {
        nlds_detector_free(detector);
    }
    nlds_free(detector);
}

nlds_status nlds_detector_validate_unstarted(const nlds_detector *detector, const char *setting)
{
    if (detector->frame_count > 0 || detector->finished) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "%s can be set only before a clip's first frame: reset first", setting);
    }
    return NLDS_OK;
}

nlds_status nlds_detector_validate_finished(const nlds_detector *detector)
{
    return detector->finished
               ? NLDS_OK
               : NLDS_FAIL(NLDS_ERROR_STATE, "the clip has no results until it is finished");
}

static void replace_stream(nlds_detector *detector, nlds_cuboid_stream *stream)
{
    nlds_cuboid_stream_destroy(detector->stream);
    detector->stream = stream;
}

static nlds_status set_scales(nlds_detector *detector, const char *setting, double sigma,
                              double tau)
{
    NLDS_TRY(nlds_cuboid_validate_scales(sigma, tau));
    NLDS_TRY(nlds_detector_validate_unstarted(detector, setting));
    replace_stream(detector, NULL);
    detector->sigma = sigma;
    detector->tau = tau;
    return NLDS_OK;
}

nlds_status nlds_detector_set_sigma(nlds_detector *detector, double sigma)
{
    NLDS_TRY(NLDS_NOT_NULL(detector));
    return set_scales(detector, "sigma", sigma, detector->tau);
}

double nlds_detector_get_sigma(const nlds_detector *detector)
{
    return detector != NULL ? detector->sigma : 0;
}

nlds_status nlds_detector_set_tau(nlds_detector *detector, double tau)
{
    NLDS_TRY(NLDS_NOT_NULL(detector));
    return set_scales(detector, "tau", detector->sigma, tau);
}

double nlds_detector_get_tau(const nlds_detector *detector)
{
    return detector != NULL ? detector->tau : 0;
}

nlds_status nlds_detector_set_max_points(nlds_detector *detector, size_t count)
{
    NLDS_TRY(NLDS_NOT_NULL(detector));
    NLDS_TRY(nlds_validate_size("the point count", count, 1, NLDS_DETECTOR_MAX_POINTS));
    NLDS_TRY(nlds_detector_validate_unstarted(detector, "the point count"));
    detector->selection.max_points = count;
    return NLDS_OK;
}

size_t nlds_detector_get_max_points(const nlds_detector *detector)
{
    return detector != NULL ? detector->selection.max_points : 0;
}

nlds_status nlds_detector_set_threshold(nlds_detector *detector, double threshold)
{
    NLDS_TRY(NLDS_NOT_NULL(detector));
    NLDS_TRY(nlds_validate_range("threshold", threshold, 0, 1));
    NLDS_TRY(nlds_detector_validate_unstarted(detector, "threshold"));
    detector->selection.threshold = threshold;
    return NLDS_OK;
}

double nlds_detector_get_threshold(const nlds_detector *detector)
{
    return detector != NULL ? detector->selection.threshold : 0;
}

static nlds_status validate_next_frame(const nlds_detector *detector, const nlds_image *frame,
                                       const nlds_flow *flow, const nlds_image *mask)
{
    if (detector->finished) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the clip is finished: reset before adding a frame");
    }
    NLDS_TRY(nlds_validate_image("frame", frame));
    const bool is_first = detector->frame_count == 0;
    if (!is_first && (frame->width != detector->width || frame->height != detector->height)) {
        return NLDS_FAIL(
            NLDS_ERROR_MISMATCH, "frame %zu is %zu x %zu, but the clip's first frame is %zu x %zu",
            detector->frame_count, frame->width, frame->height, detector->width, detector->height);
    }
    if (flow != NULL || (detector->selection.with_covariances && !is_first)) {
        NLDS_TRY(nlds_validate_flow_of_frame(flow, frame));
    }
    return nlds_validate_mask(mask, frame->width, frame->height);
}

static nlds_status start_clip(nlds_detector *detector, size_t width, size_t height)
{
    const nlds_selection *selection = &detector->selection;
    NLDS_TRY(nlds_selection_validate_inside(selection, width, height, SIZE_MAX));
    const nlds_cuboid_jobs jobs = selection->is_chosen          ? NLDS_CUBOID_DESCRIBE
                                  : selection->with_covariances ? NLDS_CUBOID_DETECT_AND_DESCRIBE
                                                                : NLDS_CUBOID_DETECT;
    if (detector->stream != NULL && jobs == detector->jobs && width == detector->width &&
        height == detector->height) {
        nlds_cuboid_stream_reset(detector->stream);
        return NLDS_OK;
    }
    nlds_cuboid_stream *stream = NULL;
    NLDS_TRY(
        nlds_cuboid_stream_create(width, height, detector->sigma, detector->tau, jobs, &stream));
    replace_stream(detector, stream);
    detector->jobs = jobs;
    detector->width = width;
    detector->height = height;
    return NLDS_OK;
}

nlds_status nlds_detector_add(nlds_detector *detector, nlds_context *context,
                              const nlds_image *frame, const nlds_flow *flow,
                              const nlds_image *mask)
{
    NLDS_TRY(validate_next_frame(detector, frame, flow, mask));
    /* The size limit comes before the first pixel is read. */
    if (detector->frame_count == 0) {
        NLDS_TRY(start_clip(detector, frame->width, frame->height));
    }
    NLDS_TRY(nlds_validate_frame("frame", frame));
    nlds_selection *selection = &detector->selection;
    const size_t maxima = nlds_cuboid_stream_get_most_maxima(detector->stream);
    NLDS_TRY(nlds_selection_reserve(selection, nlds_selection_most(selection, maxima)));

    detector->frame_count++;
    if (nlds_cuboid_stream_push(detector->stream, context, frame, flow, mask)) {
        nlds_selection_update(selection, detector->stream, context);
    }
    return NLDS_OK;
}

nlds_status nlds_detector_add_frame(nlds_detector *detector, nlds_context *context,
                                    const nlds_image *frame, const nlds_image *mask)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(detector));
    return nlds_detector_add(detector, context, frame, NULL, mask);
}

size_t nlds_detector_most_points(const nlds_detector *detector)
{
    size_t maxima = 0;
    if (detector->frame_count > 0) {
        maxima = nlds_min(detector->frame_count, nlds_cuboid_stream_get_delay(detector->stream)) *
                 nlds_cuboid_stream_get_most_maxima(detector->stream);
    }
    return nlds_selection_most(&detector->selection, maxima);
}

/* A flush cannot be undone, so all that can fail comes before it. */
nlds_status nlds_detector_finish(nlds_detector *detector, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(detector));
    if (detector->finished) {
        return NLDS_OK;
    }
    nlds_selection *selection = &detector->selection;
    NLDS_TRY(nlds_selection_validate_inside(selection, detector->width, detector->height,
                                            detector->frame_count));
    NLDS_TRY(nlds_selection_reserve(selection, nlds_detector_most_points(detector)));
    NLDS_TRY(nlds_parallel_report(context, "finishing a clip", 0, 1));

    while (detector->frame_count > 0 && nlds_cuboid_stream_flush(detector->stream, context)) {
        nlds_selection_update(selection, detector->stream, context);
    }
    nlds_selection_settle(selection);
    detector->finished = true;
    return NLDS_OK;
}

nlds_status nlds_detector_reset(nlds_detector *detector)
{
    NLDS_TRY(NLDS_NOT_NULL(detector));
    nlds_selection_reset(&detector->selection);
    detector->frame_count = 0;
    detector->finished = false;
    return NLDS_OK;
}

size_t nlds_detector_get_point_count(const nlds_detector *detector)
{
    return detector != NULL && detector->finished ? detector->selection.count : 0;
}

nlds_status nlds_detector_get_points(const nlds_detector *detector, double *points, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(detector));
    NLDS_TRY(nlds_detector_validate_finished(detector));
    const size_t count = detector->selection.count;
    NLDS_TRY(nlds_validate_output("points", points, capacity, count, NLDS_POINT_SIZE));
    for (size_t i = 0; i < count; i++) {
        const nlds_point *point = &detector->selection.points[i];
        double *row = points + i * NLDS_POINT_SIZE;
        row[0] = (double)point->x;
        row[1] = (double)point->y;
        row[2] = (double)point->t;
        row[3] = point->strength;
    }
    return NLDS_OK;
}
