#include "motion/analyser.h"

#include "core/memory.h"
#include "motion/foreground.h"
#include "motion/options.h"
#include "motion/pan.h"
#include "motion/resample.h"

#include <math.h>
#include <string.h>

enum {
    BEFORE,
    AFTER,
    STEADIED, /* AFTER with the camera's motion taken out */
    FLOW_U,
    FLOW_V,
    MASKED_SHARE,
    PLANES
};

struct nlds_analyser {
    double options[NLDS_MOST_OPTIONS];
    nlds_resampler *resampler;
    float *planes[PLANES];
    nlds_cells grid;
};

/* A masked pixel has no flow and keeps its grey, so nothing under the mask has any effect. */
static void hide_masked(nlds_analyser *self, const nlds_image *mask)
{
    float *const *planes = self->planes;
    nlds_resample_masked_share(self->resampler, mask, planes[MASKED_SHARE]);
    for (size_t i = 0; i < self->grid.width * self->grid.height; i++) {
        if (planes[MASKED_SHARE][i] > 0) {
            planes[AFTER][i] = planes[BEFORE][i];
            planes[FLOW_U][i] = planes[FLOW_V][i] = NAN;
        }
    }
}

static nlds_status start(nlds_analyser *self, const nlds_image *frame, const nlds_image *mask)
{
    size_t width = frame->width;
    size_t height = frame->height;
    nlds_motion_fit_size(self->options, &width, &height);
    NLDS_TRY(nlds_resampler_create(frame->width, frame->height, width, height, &self->resampler));
    for (size_t plane = 0; plane < PLANES; plane++) {
        NLDS_TRY(NLDS_NEW(self->planes[plane], width * height));
    }
    NLDS_TRY(nlds_cells_init(&self->grid, width, height, (float)height / (float)frame->height));
    nlds_resample_frame(self->resampler, frame, self->planes[AFTER]);
    if (mask != NULL) {
        for (size_t i = 0; i < width * height; i++) {
            self->planes[BEFORE][i] = 0.5F;
        }
        hide_masked(self, mask);
    }
    nlds_analyser_advance(self);
    return NLDS_OK;
}

nlds_status nlds_analyser_create(const double *options, const nlds_image *frame,
                                 const nlds_image *mask, nlds_analyser **out)
{
    nlds_status status = NLDS_OK;
    nlds_analyser *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    memcpy(self->options, options, sizeof self->options);
    NLDS_TRY_OR_CLEAN_UP(start(self, frame, mask));
    *out = self;
    self = NULL;
clean_up:
    nlds_analyser_destroy(self);
    return status;
}

void nlds_analyser_destroy(nlds_analyser *analyser)
{
    if (analyser != NULL) {
        nlds_resampler_destroy(analyser->resampler);
        for (size_t plane = 0; plane < PLANES; plane++) {
            nlds_free(analyser->planes[plane]);
        }
        nlds_cells_release(&analyser->grid);
        nlds_free(analyser);
    }
}

/* Leaves the verdict in the grid's cells, which have been measured with the pan left in. */
static nlds_step_kind judge_step(nlds_analyser *self, const nlds_context *context, nlds_shift pan,
                                 size_t *moving_cells)
{
    nlds_cells *grid = &self->grid;
    float *const *planes = self->planes;
    if (nlds_is_panning(pan)) {
        nlds_plane_loops_for(context)->shift(planes[AFTER], grid->width, grid->height, pan.x, pan.y,
                                             0, planes[STEADIED]);
        nlds_cells_measure_change(grid, context, planes[BEFORE], planes[STEADIED]);
        *moving_cells =
            nlds_find_foreground(grid, self->options, planes[BEFORE], planes[STEADIED], pan);
        if (*moving_cells > 0) {
            return NLDS_STEP_ACTION;
        }
        nlds_cells_measure_change(grid, context, planes[BEFORE], planes[AFTER]);
    }
    *moving_cells = nlds_find_foreground(grid, self->options, planes[BEFORE], planes[AFTER],
                                         (nlds_shift){0, 0});
    if (*moving_cells == 0) {
        return NLDS_STEP_STILL;
    }
    return nlds_is_panning(pan) ? NLDS_STEP_DRIFT : NLDS_STEP_ACTION;
}

nlds_motion nlds_analyser_measure(nlds_analyser *analyser, const nlds_context *context,
                                  const nlds_image *frame, const nlds_flow *flow,
                                  const nlds_image *mask)
{
    float *const *planes = analyser->planes;
    nlds_cells *grid = &analyser->grid;
    nlds_motion motion = {
        .grey = planes[AFTER], .u = planes[FLOW_U], .v = planes[FLOW_V], .grid = grid};
    nlds_resample_frame(analyser->resampler, frame, planes[AFTER]);
    nlds_resample_flow(analyser->resampler, flow, planes[FLOW_U], planes[FLOW_V]);
    if (mask != NULL) {
        hide_masked(analyser, mask);
    }
    if (grid->rows > 0) {
        nlds_cells_measure_flow(grid, context, planes[FLOW_U], planes[FLOW_V]);
        nlds_cells_measure_change(grid, context, planes[BEFORE], planes[AFTER]);
        if (analyser->options[NLDS_MOTION_REMOVES_CAMERA] != 0) {
            motion.pan = nlds_find_pan(grid, analyser->options);
        }
        motion.kind = judge_step(analyser, context, motion.pan, &motion.moving_cells);
    }
    return motion;
}

void nlds_analyser_advance(nlds_analyser *analyser)
{
    float *after = analyser->planes[AFTER];
    analyser->planes[AFTER] = analyser->planes[BEFORE];
    analyser->planes[BEFORE] = after;
}

const nlds_cells *nlds_analyser_get_grid(const nlds_analyser *analyser)
{
    return &analyser->grid;
}
