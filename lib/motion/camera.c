#include "motion/camera.h"

#include "core/quantile.h"
#include "linalg/small.h"
#include "motion/options.h"

#include <math.h>

enum {
    ROUNDS = 4,
    TERMS = 3 /* 1, x and y */
};

/* The cells that have a say: those of every few rows whose flow is known and can be measured. */
typedef struct jury {
    nlds_cells *grid;
    float least_texture;
} jury;

static jury choose_jury(nlds_cells *grid, const double *options)
{
    const size_t count = grid->rows * grid->columns;
    const float least = (float)options[NLDS_MOTION_FLAT_SHARE] * grid->edge_energy;
    size_t textured = 0;
    for (size_t i = 0; i < count; i++) {
        textured += nlds_cell_edge_energy(&grid->cells[i]) >= least;
    }
    const float enough = (float)options[NLDS_MOTION_LEAST_TEXTURED_SHARE] * (float)count;
    return (jury){grid, (float)textured >= enough ? least : 0};
}

static bool has_say(jury cells, size_t row, size_t column)
{
    const nlds_cell *cell = &cells.grid->cells[row * cells.grid->columns + column];
    return !isnan(cell->flow.x) && nlds_cell_edge_energy(cell) >= cells.least_texture;
}

typedef float flow_measure(nlds_shift flow);

static float rightward_part(nlds_shift flow)
{
    return flow.x;
}

static float downward_part(nlds_shift flow)
{
    return flow.y;
}

static inline float median_own_flow(jury cells, const nlds_camera *camera, flow_measure *measure)
{
    nlds_cells *grid = cells.grid;
    size_t count = 0;
    for (size_t row = 0; row < grid->rows; row += NLDS_SAMPLED_ROW_STEP) {
        for (size_t column = 0; column < grid->columns; column++) {
            grid->samples[count] = measure(nlds_own_flow(camera, grid, row, column));
            count += has_say(cells, row, column);
        }
    }
    return nlds_median(grid->samples, count);
}

static float measure_scatter(jury cells, const nlds_camera *camera)
{
    return sqrtf(median_own_flow(cells, camera, nlds_shift_squared_length));
}

/* One round of least squares under Tukey's weights, which are 0 for own flow beyond `cut`. */
static void refine(jury cells, float cut, nlds_camera *camera)
{
    const nlds_cells *grid = cells.grid;
    const double middle = 0.5 * (NLDS_CELL_SIDE - 1);
    double normal[TERMS * TERMS] = {0};
    double right[TERMS * TERMS] = {0}; /* a column for u, one for v, and one unused */
    for (size_t row = 0; row < grid->rows; row += NLDS_SAMPLED_ROW_STEP) {
        for (size_t column = 0; column < grid->columns; column++) {
            const nlds_shift own = nlds_own_flow(camera, grid, row, column);
            const double inside = 1 - nlds_shift_squared_length(own) / (cut * cut);
            if (!has_say(cells, row, column) || inside <= 0) {
                continue;
            }
            const double terms[TERMS] = {1,
                                         (double)(grid->left + column * NLDS_CELL_SIDE) + middle -
                                             0.5 * (double)(grid->width - 1),
                                         (double)(grid->top + row * NLDS_CELL_SIDE) + middle -
                                             0.5 * (double)(grid->height - 1)};
            for (size_t i = 0; i < TERMS; i++) {
                const double weighted = inside * inside * terms[i];
                for (size_t j = 0; j < TERMS; j++) {
                    normal[i * TERMS + j] += weighted * terms[j];
                }
                right[i * TERMS] += weighted * own.x;
                right[i * TERMS + 1] += weighted * own.y;
            }
        }
    }
    /* A jury that covers little of the frame says little about zoom and roll. */
    const double narrowest = 0.05 * (double)grid->height;
    normal[TERMS + 1] += normal[0] * narrowest * narrowest;
    normal[2 * TERMS + 2] += normal[0] * narrowest * narrowest;
    if (normal[0] > 0) {
        nlds_solve_definite(TERMS, normal, right);
        nlds_shift *const parts[TERMS] = {&camera->pan, &camera->per_x, &camera->per_y};
        for (size_t i = 0; i < TERMS; i++) {
            parts[i]->x += (float)right[i * TERMS];
            parts[i]->y += (float)right[i * TERMS + 1];
        }
    }
}

static nlds_shift greatest_flow(const nlds_camera *camera, const nlds_cells *grid)
{
    const float across = 0.5F * (float)grid->width;
    const float down = 0.5F * (float)grid->height;
    return (nlds_shift){
        fabsf(camera->pan.x) + across * fabsf(camera->per_x.x) + down * fabsf(camera->per_y.x),
        fabsf(camera->pan.y) + across * fabsf(camera->per_x.y) + down * fabsf(camera->per_y.y)};
}

/* Without an affine fit, the median flow counts wholly if it is rigid, and otherwise not at all. */
static bool is_rigid_pan(jury cells, const nlds_camera *camera, const double *options)
{
    const float length = sqrtf(nlds_shift_squared_length(camera->pan));
    return length >= (float)options[NLDS_MOTION_LEAST_PAN] &&
           measure_scatter(cells, camera) <= (float)options[NLDS_MOTION_SCATTER] +
                                                 (float)options[NLDS_MOTION_SCATTER_SHARE] * length;
}

nlds_camera nlds_find_camera(nlds_cells *grid, const double *options)
{
    const nlds_camera at_rest = {0};
    const jury cells = choose_jury(grid, options);
    const bool is_affine = options[NLDS_MOTION_CAMERA_IS_AFFINE] != 0;
    nlds_camera camera = {.pan = {median_own_flow(cells, &at_rest, rightward_part),
                                  median_own_flow(cells, &at_rest, downward_part)}};
    const float least_scatter = (float)options[NLDS_MOTION_LEAST_PAN];
    float scatter = INFINITY;
    for (size_t round = 0; is_affine && round < ROUNDS && scatter > least_scatter; round++) {
        scatter = measure_scatter(cells, &camera);
        refine(cells, (float)options[NLDS_MOTION_TUKEY_MULTIPLE] * fmaxf(scatter, least_scatter),
               &camera);
    }
    const nlds_shift greatest = greatest_flow(&camera, grid);
    const float largest_share = (float)options[NLDS_MOTION_LARGEST_PAN_SHARE];
    if (!(greatest.x <= largest_share * (float)grid->width &&
          greatest.y <= largest_share * (float)grid->height) ||
        !(is_affine || is_rigid_pan(cells, &camera, options))) {
        return at_rest;
    }
    const float speed = fmaxf(greatest.x, greatest.y);
    camera.greatest_flow = greatest;
    camera.unsteadiness =
        is_affine ? fminf(speed / (float)options[NLDS_MOTION_UNSTEADY_SPEED], 1) : 1;
    return camera;
}

void nlds_camera_steady(const nlds_camera *camera, const nlds_cells *grid,
                        const nlds_context *context, const float *after, float *steadied)
{
    const nlds_shift corner = nlds_camera_flow(camera, grid, 0, 0);
    const nlds_affine field = {{corner.x, camera->per_x.x, camera->per_y.x},
                               {corner.y, camera->per_x.y, camera->per_y.y}};
    nlds_plane_loops_for(context)->warp(after, grid->width, grid->height, &field, steadied);
}

void nlds_camera_subtract(const nlds_camera *camera, const nlds_cells *grid, float *restrict u,
                          float *restrict v)
{
    const nlds_shift slope = camera->per_x;
    const int width = (int)grid->width;
    for (size_t y = 0; y < grid->height; y++, u += width, v += width) {
        const nlds_shift start = nlds_camera_flow(camera, grid, 0, (float)y);
        for (int x = 0; x < width; x++) {
            u[x] -= start.x + slope.x * (float)x;
            v[x] -= start.y + slope.y * (float)x;
        }
    }
}
