#include "motion/analyser.h"

#include "core/memory.h"
#include "motion/clutter.h"
#include "motion/foreground.h"
#include "motion/lighting.h"
#include "motion/options.h"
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
    nlds_lighting lighting; /* these two stay zeroed unless their remedy is on */
    nlds_clutter clutter;
    float light_gain; /* of the latest frame, as in nlds_motion */
};

static bool is_affine(const nlds_analyser *self)
{
    return self->options[NLDS_MOTION_CAMERA_IS_AFFINE] != 0;
}

static void even_light(nlds_analyser *self, const float *masked)
{
    float *grey = self->planes[AFTER];
    const size_t width = self->grid.width;
    const nlds_image frame = nlds_image_f32(grey, width, self->grid.height, 0);
    self->light_gain = 0;
    if (nlds_lighting_measure(&self->lighting, &frame, masked, self->options)) {
        for (size_t y = 0; y < self->grid.height; y++, grey += width) {
            const float gain = self->lighting.gains[y];
            self->light_gain += (gain - 1) / (float)self->grid.height;
            for (size_t x = 0; x < width; x++) {
                grey[x] *= gain;
            }
        }
    }
}

/* A masked pixel has no flow and keeps its grey, so nothing under the mask has any effect. */
static void take_frame(nlds_analyser *self, const nlds_image *frame, const nlds_image *mask)
{
    float *const *planes = self->planes;
    nlds_resample_frame(self->resampler, frame, planes[AFTER]);
    if (mask != NULL) {
        nlds_resample_masked_share(self->resampler, mask, planes[MASKED_SHARE]);
    }
    if (self->lighting.gains != NULL) {
        even_light(self, mask != NULL ? planes[MASKED_SHARE] : NULL);
    }
    for (size_t i = 0; mask != NULL && i < self->grid.width * self->grid.height; i++) {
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
    if (self->options[NLDS_MOTION_EVENS_LIGHT] != 0) {
        NLDS_TRY(nlds_lighting_init(&self->lighting, width, height, self->options));
    }
    if (self->options[NLDS_MOTION_REMOVES_CLUTTER] != 0) {
        NLDS_TRY(nlds_clutter_init(&self->clutter, &self->grid));
    }
    for (size_t i = 0; i < width * height; i++) {
        self->planes[BEFORE][i] = 0.5F;
    }
    take_frame(self, frame, mask);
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
        nlds_lighting_release(&analyser->lighting);
        nlds_clutter_release(&analyser->clutter);
        nlds_cells_release(&analyser->grid);
        nlds_free(analyser);
    }
}

static void find_actors(nlds_analyser *self, nlds_motion *motion)
{
    float *const *planes = self->planes;
    const nlds_camera *camera = &motion->camera;
    const size_t count = nlds_find_foreground(&self->grid, self->options, planes[BEFORE],
                                              motion->steadied_grey, camera);
    const nlds_frame_pair frames = {planes[BEFORE], planes[AFTER], planes[FLOW_U], planes[FLOW_V]};
    motion->moving_cells =
        self->clutter.past != NULL
            ? nlds_clutter_remove(&self->clutter, &self->grid, &frames, camera, self->options)
            : count;
    motion->clutter_cells = count - motion->moving_cells;
}

/* Measures the cells with the camera's motion taken out, unless that makes the frames differ more.
 * Then the flow is false, as under rolling bands, and the camera is at rest. */
static void steady(nlds_analyser *self, const nlds_context *context, nlds_camera *camera)
{
    nlds_cells *grid = &self->grid;
    float *const *planes = self->planes;
    const float unsteadied = grid->mean_change;
    nlds_camera_steady(camera, grid, context, planes[AFTER], planes[STEADIED]);
    nlds_cells_measure_change(grid, context, planes[BEFORE], planes[STEADIED]);
    if (is_affine(self) &&
        grid->mean_change > self->options[NLDS_MOTION_FALSE_CAMERA_RATIO] * unsteadied) {
        *camera = (nlds_camera){0};
        nlds_cells_measure_change(grid, context, planes[BEFORE], planes[AFTER]);
    }
}

/* Leaves the foreground in the grid's cells. Only if nothing moves within the scene is the sliding
 * of the scene itself looked at. */
static void judge_step(nlds_analyser *self, const nlds_context *context, nlds_motion *motion)
{
    nlds_cells *grid = &self->grid;
    float *const *planes = self->planes;
    nlds_camera *camera = &motion->camera;
    if (camera->unsteadiness > 0) {
        steady(self, context, camera);
    }
    motion->steadied_grey = planes[camera->unsteadiness > 0 ? STEADIED : AFTER];
    find_actors(self, motion);
    motion->kind = motion->moving_cells > 0 ? NLDS_STEP_ACTION : NLDS_STEP_STILL;
    if (motion->moving_cells == 0 &&
        camera->unsteadiness >= self->options[NLDS_MOTION_LEAST_DRIFT]) {
        nlds_cells_measure_change(grid, context, planes[BEFORE], planes[AFTER]);
        motion->moving_cells = nlds_find_foreground(grid, self->options, planes[BEFORE],
                                                    planes[AFTER], &(nlds_camera){0});
        motion->kind = motion->moving_cells > 0 ? NLDS_STEP_DRIFT : NLDS_STEP_STILL;
    }
    if (motion->kind == NLDS_STEP_DRIFT && is_affine(self)) {
        *camera = (nlds_camera){0};
        motion->steadied_grey = planes[AFTER];
    }
}

/* Then neither the camera nor any cell moves, which spares looking for them. */
static bool has_no_flow(const nlds_cells *grid)
{
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        if (nlds_shift_squared_length(grid->cells[i].flow) > 0) {
            return false;
        }
    }
    return true;
}

static void rest(nlds_analyser *self)
{
    for (size_t i = 0; i < self->grid.rows * self->grid.columns; i++) {
        nlds_cell_set_background(&self->grid.cells[i]);
    }
    self->clutter.has_present = false;
}

nlds_motion nlds_analyser_measure(nlds_analyser *analyser, const nlds_context *context,
                                  const nlds_image *frame, const nlds_flow *flow,
                                  const nlds_image *mask)
{
    float *const *planes = analyser->planes;
    nlds_cells *grid = &analyser->grid;
    nlds_motion motion = {.earlier_grey = planes[BEFORE],
                          .grey = planes[AFTER],
                          .steadied_grey = planes[AFTER],
                          .u = planes[FLOW_U],
                          .v = planes[FLOW_V],
                          .grid = grid};
    nlds_resample_flow(analyser->resampler, flow, planes[FLOW_U], planes[FLOW_V]);
    take_frame(analyser, frame, mask);
    motion.light_gain = analyser->light_gain;
    if (grid->rows > 0) {
        nlds_cells_measure_flow(grid, context, planes[FLOW_U], planes[FLOW_V]);
        nlds_cells_measure_change(grid, context, planes[BEFORE], planes[AFTER]);
        if (has_no_flow(grid)) {
            rest(analyser);
            return motion;
        }
        if (analyser->options[NLDS_MOTION_REMOVES_CAMERA] != 0) {
            motion.camera = nlds_find_camera(grid, analyser->options);
        }
        judge_step(analyser, context, &motion);
        nlds_camera_subtract(&motion.camera, grid, context, planes[FLOW_U], planes[FLOW_V]);
    }
    return motion;
}

void nlds_analyser_advance(nlds_analyser *analyser)
{
    float *after = analyser->planes[AFTER];
    if (analyser->lighting.gains != NULL) {
        nlds_lighting_advance(&analyser->lighting);
    }
    nlds_clutter_advance(&analyser->clutter);
    analyser->planes[AFTER] = analyser->planes[BEFORE];
    analyser->planes[BEFORE] = after;
}

const nlds_cells *nlds_analyser_get_grid(const nlds_analyser *analyser)
{
    return &analyser->grid;
}
