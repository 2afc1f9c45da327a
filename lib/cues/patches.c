#include "cues/patches.h"

#include "core/memory.h"
#include "cues/cue.h"

#include <math.h>

enum {
    LEAST_COVER = NLDS_CUE_OWN_OPTIONS,
    SPEED_FLOOR,
    SPEED_RANGE,
    PATCH_RADIUS,
    SURROUNDINGS_RADIUS
};

enum {
    KEPT_STEPS = NLDS_PATCH_FRAMES,
    MOST_PATCHES = 4096 /* of one slab */
};

static const nlds_option OPTIONS[] = {
    NLDS_CUE_OPTIONS_WITH("cue of patches", NLDS_SHAPES_FEATURES, 0, false, false),
    [LEAST_COVER] = NLDS_THRESHOLD("least cover", 0.01, 1, 0.25),
    /* In pixels a frame. Speeds below it are hardly told apart, since flow is no more exact. */
    [SPEED_FLOOR] = NLDS_THRESHOLD("speed floor", 0.001, 10, 0.2),
    /* The natural logarithm of the highest speed that is told from others, over the floor. */
    [SPEED_RANGE] = NLDS_THRESHOLD("speed range", 1, 10, 5),
    /* In cells. */
    [PATCH_RADIUS] = NLDS_THRESHOLD("patch radius", 0, 8, 1),
    [SURROUNDINGS_RADIUS] = NLDS_THRESHOLD("surroundings radius", 1, 16, 3),
};

/* Over the cells that move, in some steps. */
typedef struct motion_sums {
    float count;
    float x;
    float y;
    float length;
} motion_sums;

/* Steps are kept by their frame's number, so those that were skipped need no notice, and a step
 * that is offered again gives the same. */
typedef struct observer {
    size_t frames[KEPT_STEPS];
    nlds_shift *motions; /* KEPT_STEPS x cells */
    motion_sums *sums;   /* for each cell */
} observer;

static size_t count_numbers(const double *options)
{
    (void)options;
    return sizeof(nlds_flow_patch);
}

static void destroy(void *state)
{
    observer *self = state;
    nlds_free(self->motions);
    nlds_free(self->sums);
    nlds_free(self);
}

static nlds_status create(const double *options, const nlds_context *context, size_t width,
                          size_t height, bool keeps_all, void **out)
{
    (void)options, (void)context, (void)keeps_all;
    nlds_status status = NLDS_OK;
    const size_t cells = (width / NLDS_CELL_SIDE) * (height / NLDS_CELL_SIDE);
    observer *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->motions, KEPT_STEPS * cells));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->sums, cells));
    *out = self;
    return NLDS_OK;
clean_up:
    destroy(self);
    return status;
}

static bool is_kept(const observer *self, size_t frame)
{
    return self->frames[frame % KEPT_STEPS] == frame;
}

/* A slab's patches come from its first step that moves. A video's first frames give none, since
 * over fewer steps all that sways would seem faster and steadier than it is. */
static bool opens_slab(const observer *self, size_t frame)
{
    if (frame + 1 < KEPT_STEPS) {
        return false;
    }
    for (size_t age = 1; age <= (frame + 1) % NLDS_PATCH_SLAB; age++) {
        if (is_kept(self, frame - age)) {
            return false;
        }
    }
    return true;
}

static void sum_steps(observer *self, size_t cell_count, size_t frame)
{
    for (size_t i = 0; i < cell_count; i++) {
        self->sums[i] = (motion_sums){0};
    }
    for (size_t age = 0; age < nlds_min(KEPT_STEPS, frame); age++) {
        const nlds_shift *motions = self->motions + (frame - age) % KEPT_STEPS * cell_count;
        for (size_t i = 0; i < cell_count && is_kept(self, frame - age); i++) {
            const float length = sqrtf(nlds_shift_squared_length(motions[i]));
            self->sums[i].count += (float)(length > 0);
            self->sums[i].x += motions[i].x;
            self->sums[i].y += motions[i].y;
            self->sums[i].length += length;
        }
    }
}

static motion_sums sum_around(const observer *self, const nlds_cells *grid, size_t row,
                              size_t column, size_t radius)
{
    motion_sums total = {0};
    for (size_t y = row - nlds_min(row, radius); y <= row + radius && y < grid->rows; y++) {
        for (size_t x = column - nlds_min(column, radius);
             x <= column + radius && x < grid->columns; x++) {
            const motion_sums *sums = &self->sums[y * grid->columns + x];
            total = (motion_sums){total.count + sums->count, total.x + sums->x, total.y + sums->y,
                                  total.length + sums->length};
        }
    }
    return total;
}

static unsigned char to_byte(double share)
{
    return (unsigned char)fmin(fmax(share * NLDS_PATCH_LEVELS, 0), NLDS_PATCH_LEVELS - 1);
}

static nlds_flow_patch describe(const double *options, motion_sums own, motion_sums around)
{
    const double speed = hypotf(own.x, own.y) / own.count;
    const double turns = atan2f(own.y, own.x) / (2 * M_PI);
    return (nlds_flow_patch){
        .speed = to_byte(log1p(speed / options[SPEED_FLOOR]) / options[SPEED_RANGE]),
        .direction = to_byte(turns - floor(turns)),
        .coherence = to_byte(hypotf(around.x, around.y) / around.length),
    };
}

static void add_patches(const observer *self, const double *options, const nlds_cells *grid,
                        size_t frame, nlds_observations *out)
{
    const size_t radius = (size_t)options[PATCH_RADIUS];
    const size_t steps = nlds_min(frame, KEPT_STEPS);
    const double area = (double)((2 * radius + 1) * (2 * radius + 1) * steps);
    size_t stride = 2;
    while (nlds_divide_up(grid->rows, stride) * nlds_divide_up(grid->columns, stride) >
           MOST_PATCHES) {
        stride++;
    }
    for (size_t row = 1; row < grid->rows; row += stride) {
        for (size_t column = 1; column < grid->columns; column += stride) {
            const motion_sums own = sum_around(self, grid, row, column, radius);
            if (own.count >= options[LEAST_COVER] * area) {
                nlds_flow_patch *patch = nlds_observations_append(out, frame);
                *patch = describe(
                    options, own,
                    sum_around(self, grid, row, column, (size_t)options[SURROUNDINGS_RADIUS]));
                patch->x = to_byte(((double)column + 0.5) / (double)grid->columns);
                patch->y = to_byte(((double)row + 0.5) / (double)grid->rows);
                patch->cover = to_byte(own.count / area);
            }
        }
    }
}

static nlds_status push(void *state, const double *options, nlds_context *context,
                        const nlds_motion *motion, size_t frame, nlds_observations *out)
{
    (void)context;
    observer *self = state;
    const nlds_cells *grid = motion->grid;
    const size_t cell_count = grid->rows * grid->columns;
    if (motion->kind != NLDS_STEP_ACTION) {
        return NLDS_OK;
    }
    self->frames[frame % KEPT_STEPS] = frame;
    for (size_t i = 0; i < cell_count; i++) {
        self->motions[frame % KEPT_STEPS * cell_count + i] = grid->cells[i].motion;
    }
    if (opens_slab(self, frame)) {
        sum_steps(self, cell_count, frame);
        add_patches(self, options, grid, frame, out);
    }
    return NLDS_OK;
}

static const nlds_observer OBSERVER = {
    .count_numbers = count_numbers,
    .most_observations = MOST_PATCHES,
    .create = create,
    .destroy = destroy,
    .push = push,
};

const nlds_cue_methods nlds_patch_cue = {
    .name = "patches",
    .version = 1,
    .options = NLDS_OPTION_TABLE(OPTIONS),
    .number_type = NLDS_BYTES,
    .observer = &OBSERVER,
};
