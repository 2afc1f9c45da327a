#include "recognizer/extractor.h"

#include "core/memory.h"
#include "core/view.h"
#include "recognizer/follower.h"
#include "recognizer/motion.h"
#include "recognizer/pan.h"
#include "recognizer/resample.h"

#include <nlds/hoof.h>

enum {
    BEFORE,
    AFTER,
    STEADIED, /* AFTER with the pan taken out */
    FLOW_U,
    FLOW_V,
    PLANES
};

struct nlds_workspace {
    size_t source_width;
    size_t source_height;
    nlds_resampler *resampler;
    float *planes[PLANES];
    nlds_cells grid;
    nlds_hoof *hoof;
    double *histogram;
    nlds_follower *follower;
};

static void destroy_workspace(nlds_workspace *work)
{
    if (work != NULL) {
        nlds_resampler_destroy(work->resampler);
        for (size_t plane = 0; plane < PLANES; plane++) {
            nlds_free(work->planes[plane]);
        }
        nlds_cells_release(&work->grid);
        nlds_hoof_destroy(work->hoof);
        nlds_free(work->histogram);
        nlds_follower_destroy(work->follower);
        nlds_free(work);
    }
}

static nlds_status fill_workspace(nlds_workspace *work, const nlds_options *options)
{
    size_t width = work->source_width;
    size_t height = work->source_height;
    nlds_options_fit_size(options, &width, &height);
    NLDS_TRY(nlds_follower_create(width, height, &work->follower));
    NLDS_TRY(nlds_resampler_create(work->source_width, work->source_height, width, height,
                                   &work->resampler));
    for (size_t plane = 0; plane < PLANES; plane++) {
        NLDS_TRY(NLDS_NEW(work->planes[plane], width * height));
    }
    NLDS_TRY(
        nlds_cells_init(&work->grid, width, height, (float)height / (float)work->source_height));
    NLDS_TRY(nlds_hoof_create(options->bins, &work->hoof));
    NLDS_TRY(nlds_hoof_set_bands(work->hoof, options->bands));
    return NLDS_NEW(work->histogram, nlds_hoof_get_size(work->hoof));
}

static nlds_status add_first_frame(nlds_extractor *self, const nlds_image *frame)
{
    nlds_status status = NLDS_OK;
    nlds_workspace *work = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(work, 1));
    work->source_width = frame->width;
    work->source_height = frame->height;
    NLDS_TRY_OR_CLEAN_UP(fill_workspace(work, &self->options));
    nlds_resample_frame(work->resampler, frame, work->planes[BEFORE]);
    self->workspace = work;
    work = NULL;
clean_up:
    destroy_workspace(work);
    return status;
}

nlds_extractor nlds_extractor_start(const nlds_options *options)
{
    return (nlds_extractor){.options = *options,
                            .skips_stillness = options->remedies[NLDS_REMEDY_STILL_FRAMES],

                            .track.histogram_size = options->bins * options->bands};
}

void nlds_extractor_release(nlds_extractor *extractor)
{
    destroy_workspace(extractor->workspace);
    nlds_track_release(&extractor->track);
}

nlds_status nlds_extractor_validate(const nlds_extractor *extractor, const nlds_image *frame,
                                    const nlds_flow *flow)
{
    if (extractor->is_finished) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the video is finished, and takes no more frames");
    }
    NLDS_TRY(nlds_validate_image("frame", frame));
    const nlds_workspace *work = extractor->workspace;
    if (work != NULL) {
        if (frame->width != work->source_width || frame->height != work->source_height) {
            return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                             "frame %zu is %zu x %zu, but the first was %zu x %zu",
                             extractor->frame_count, frame->width, frame->height,
                             work->source_width, work->source_height);
        }
        NLDS_TRY(nlds_validate_flow_of_frame(flow, frame));
    }
    return nlds_validate_frame("frame", frame);
}

/* Leaves the verdict in the grid's cells, which have been measured with the pan left in. */
static nlds_moment_kind judge_frame(nlds_workspace *work, const nlds_context *context,
                                    nlds_shift pan, size_t *moving_cells)
{
    nlds_cells *grid = &work->grid;
    float *const *planes = work->planes;
    if (nlds_is_panning(pan)) {
        nlds_plane_loops_for(context)->shift(planes[AFTER], grid->width, grid->height, pan.x, pan.y,
                                             0, planes[STEADIED]);
        nlds_cells_measure_change(grid, context, planes[BEFORE], planes[STEADIED]);
        *moving_cells = nlds_find_motion(grid, planes[BEFORE], planes[STEADIED], pan);
        if (*moving_cells > 0) {
            return NLDS_MOMENT_ACTION;
        }
        nlds_cells_measure_change(grid, context, planes[BEFORE], planes[AFTER]);
    }
    *moving_cells = nlds_find_motion(grid, planes[BEFORE], planes[AFTER], (nlds_shift){0, 0});
    if (*moving_cells == 0) {
        return NLDS_MOMENT_STILL;
    }
    return nlds_is_panning(pan) ? NLDS_MOMENT_DRIFT : NLDS_MOMENT_ACTION;
}

static nlds_status compute_histogram(nlds_workspace *work, nlds_context *context, float *histogram)
{
    const nlds_cells *grid = &work->grid;
    const nlds_flow motion = {
        .u = &grid->cells->motion.x,
        .v = &grid->cells->motion.y,
        .width = grid->columns,
        .height = grid->rows,
        .pixel_stride = sizeof *grid->cells,
        .row_stride = (ptrdiff_t)(grid->columns * sizeof *grid->cells),
    };
    const size_t size = nlds_hoof_get_size(work->hoof);
    NLDS_TRY(nlds_hoof_compute(work->hoof, context, &motion, NULL, work->histogram, size, NULL));
    for (size_t i = 0; i < size; i++) {
        histogram[i] = (float)work->histogram[i];
    }
    return NLDS_OK;
}

static bool skips(const nlds_extractor *self, nlds_moment_kind kind)
{
    return (kind == NLDS_MOMENT_STILL && self->skips_stillness) ||
           (kind == NLDS_MOMENT_DRIFT && self->skips_drift);
}

static nlds_status add_moment(nlds_extractor *self, nlds_context *context)
{
    nlds_workspace *work = self->workspace;
    float *const *planes = work->planes;
    nlds_cells_measure_flow(&work->grid, context, planes[FLOW_U], planes[FLOW_V]);
    nlds_cells_measure_change(&work->grid, context, planes[BEFORE], planes[AFTER]);
    const nlds_shift pan =
        self->options.remedies[NLDS_REMEDY_PAN] ? nlds_find_pan(&work->grid) : (nlds_shift){0, 0};
    size_t moving_cells = 0;
    const nlds_moment_kind kind = judge_frame(work, context, pan, &moving_cells);
    if (skips(self, kind)) {
        nlds_follower_skip(work->follower, pan);
        return NLDS_OK;
    }
    nlds_track *track = &self->track;
    NLDS_TRY(nlds_track_reserve(track, track->count + 1));
    NLDS_TRY(
        compute_histogram(work, context, track->histograms + track->count * track->histogram_size));
    nlds_moment *moment = &track->moments[track->count++];
    *moment = (nlds_moment){
        .frame = self->frame_count, .kind = kind, .moving_cells = (float)moving_cells};
    nlds_layout_compute(&work->grid, moment->layout);
    const nlds_working_frame frame = {planes[AFTER], planes[FLOW_U], planes[FLOW_V], &work->grid,
                                      pan};
    nlds_follower_push(work->follower, context, &frame, track);
    return NLDS_OK;
}

nlds_status nlds_extractor_add(nlds_extractor *extractor, nlds_context *context,
                               const nlds_image *frame, const nlds_flow *flow)
{
    nlds_workspace *work = extractor->workspace;
    if (work == NULL) {
        NLDS_TRY(add_first_frame(extractor, frame));
    } else if (work->grid.rows > 0) {
        float *after = work->planes[AFTER];
        nlds_resample_frame(work->resampler, frame, after);
        nlds_resample_flow(work->resampler, flow, work->planes[FLOW_U], work->planes[FLOW_V]);
        NLDS_TRY(add_moment(extractor, context));
        work->planes[AFTER] = work->planes[BEFORE];
        work->planes[BEFORE] = after;
    }
    extractor->frame_count++;
    return NLDS_OK;
}

size_t nlds_extractor_get_complete(const nlds_extractor *extractor)
{
    const nlds_workspace *work = extractor->workspace;
    return extractor->track.count - (work != NULL ? nlds_follower_get_waiting(work->follower) : 0);
}

void nlds_extractor_flush(nlds_extractor *extractor, const nlds_context *context)
{
    if (nlds_extractor_get_complete(extractor) < extractor->track.count) {
        nlds_follower_flush(extractor->workspace->follower, context, &extractor->track);
    }
}

void nlds_extractor_finish(nlds_extractor *extractor, const nlds_context *context)
{
    nlds_extractor_flush(extractor, context);
    destroy_workspace(extractor->workspace);
    extractor->workspace = NULL;
    extractor->is_finished = true;
}
