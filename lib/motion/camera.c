#include "motion/camera.h"

#include "core/quantile.h"
#include "linalg/small.h"
#include "motion/options.h"
#include "motion/warp.h"

#include <math.h>

enum {
    TERMS = 3 /* 1, x and y */
};

/* The cells that the camera is fitted to: those of every few rows whose flow is known and can be
 * measured. */
typedef struct sample_points {
    size_t count;
    float *x; /* from the frame's centre */
    float *y;
    float *u;
    float *v;
    float *own_u; /* these three are what measure_scatter() leaves */
    float *own_v;
    float *squared_speeds;
} sample_points;

static float find_least_texture(const nlds_cells *grid, const double *options)
{
    const size_t count = grid->rows * grid->columns;
    const float least = (float)options[NLDS_MOTION_FLAT_SHARE] * grid->edge_energy;
    size_t textured = 0;
    for (size_t i = 0; i < count; i++) {
        textured += nlds_cell_edge_energy(&grid->cells[i]) >= least;
    }
    const float enough = (float)options[NLDS_MOTION_LEAST_TEXTURED_SHARE] * (float)count;
    return (float)textured >= enough ? least : 0;
}

static sample_points choose_sample_points(nlds_cells *grid, const double *options)
{
    const float least_texture = find_least_texture(grid, options);
    sample_points cells = {0};
    float **const lists[NLDS_SAMPLE_LISTS] = {
        &cells.x, &cells.y, &cells.u, &cells.v, &cells.own_u, &cells.own_v, &cells.squared_speeds};
    for (size_t i = 0; i < NLDS_SAMPLE_LISTS; i++) {
        *lists[i] = grid->samples + i * nlds_cells_count_sampled(grid);
    }
    for (size_t row = 0; row < grid->rows; row += NLDS_SAMPLED_ROW_STEP) {
        for (size_t column = 0; column < grid->columns; column++) {
            const nlds_cell *cell = &grid->cells[row * grid->columns + column];
            const nlds_shift place = nlds_cell_place(grid, row, column);
            cells.x[cells.count] = place.x;
            cells.y[cells.count] = place.y;
            cells.u[cells.count] = cell->flow.x;
            cells.v[cells.count] = cell->flow.y;
            cells.count += !isnan(cell->flow.x) && nlds_cell_edge_energy(cell) >= least_texture;
        }
    }
    return cells;
}

static void find_own_flow(const sample_points *cells, nlds_camera camera, float *restrict own_u,
                          float *restrict own_v, float *restrict squared_speeds)
{
    for (size_t i = 0; i < cells->count; i++) {
        const nlds_shift own =
            nlds_shift_less((nlds_shift){cells->u[i], cells->v[i]},
                            nlds_camera_flow(&camera, (nlds_shift){cells->x[i], cells->y[i]}));
        own_u[i] = own.x;
        own_v[i] = own.y;
        squared_speeds[i] = nlds_shift_squared_length(own);
    }
}

static float measure_scatter(const sample_points *cells, const nlds_camera *camera)
{
    find_own_flow(cells, *camera, cells->own_u, cells->own_v, cells->squared_speeds);
    return sqrtf(nlds_median(cells->squared_speeds, cells->count));
}

/* Sums of a weight, and of its products with x and y. */
typedef struct weighted {
    double alone;
    double by_x;
    double by_y;
} weighted;

static void add_weighted(weighted *sums, weighted terms, double factor)
{
    sums->alone += terms.alone * factor;
    sums->by_x += terms.by_x * factor;
    sums->by_y += terms.by_y * factor;
}

/* One round of least squares under Tukey's weights, which are 0 for own flow beyond `cut`. */
static void refine(const sample_points *cells, const nlds_cells *grid, float cut,
                   nlds_camera *camera)
{
    weighted one = {0}, x = {0}, y = {0}, u = {0}, v = {0};
    for (size_t i = 0; i < cells->count; i++) {
        const float inside = 1 - cells->squared_speeds[i] / (cut * cut);
        const double root = inside > 0 ? inside : 0;
        const weighted terms = {root * root, root * root * cells->x[i], root * root * cells->y[i]};
        add_weighted(&one, terms, 1);
        add_weighted(&x, terms, cells->x[i]);
        add_weighted(&y, terms, cells->y[i]);
        add_weighted(&u, terms, cells->own_u[i]);
        add_weighted(&v, terms, cells->own_v[i]);
    }
    /* Only the upper triangle is read, and the last column on the right is unused. */
    double normal[TERMS * TERMS] = {one.alone, x.alone, y.alone, 0, x.by_x, y.by_x, 0, 0, y.by_y};
    double right[TERMS * TERMS] = {u.alone, v.alone, 0, u.by_x, v.by_x, 0, u.by_y, v.by_y, 0};
    /* Points that cover little of the frame say little about zoom and roll. */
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
static bool is_rigid_pan(const sample_points *cells, const nlds_camera *camera,
                         const double *options)
{
    const float length = sqrtf(nlds_shift_squared_length(camera->pan));
    return length >= (float)options[NLDS_MOTION_LEAST_PAN] &&
           measure_scatter(cells, camera) <= (float)options[NLDS_MOTION_SCATTER] +
                                                 (float)options[NLDS_MOTION_SCATTER_SHARE] * length;
}

nlds_camera nlds_find_camera(nlds_cells *grid, const double *options)
{
    const nlds_camera at_rest = {0};
    const sample_points cells = choose_sample_points(grid, options);
    const bool is_affine = options[NLDS_MOTION_CAMERA_IS_AFFINE] != 0;
    nlds_camera camera = {
        .pan = {nlds_median(cells.u, cells.count), nlds_median(cells.v, cells.count)}};
    const float least_scatter = (float)options[NLDS_MOTION_LEAST_PAN];
    float scatter = INFINITY;
    for (size_t round = 0;
         is_affine && round < (size_t)options[NLDS_MOTION_CAMERA_ROUNDS] && scatter > least_scatter;
         round++) {
        scatter = measure_scatter(&cells, &camera);
        refine(&cells, grid,
               (float)options[NLDS_MOTION_TUKEY_MULTIPLE] * fmaxf(scatter, least_scatter), &camera);
    }
    const nlds_shift greatest = greatest_flow(&camera, grid);
    const float largest_share = (float)options[NLDS_MOTION_LARGEST_PAN_SHARE];
    if (!(greatest.x <= largest_share * (float)grid->width &&
          greatest.y <= largest_share * (float)grid->height) ||
        !(is_affine || is_rigid_pan(&cells, &camera, options))) {
        return at_rest;
    }
    const float speed = fmaxf(greatest.x, greatest.y);
    camera.greatest_flow = greatest;
    camera.unsteadiness =
        is_affine ? fminf(speed / (float)options[NLDS_MOTION_UNSTEADY_SPEED], 1) : 1;
    return camera;
}

static nlds_shift flow_at_row_start(const nlds_camera *camera, const nlds_cells *grid, size_t y)
{
    return nlds_camera_flow(camera, (nlds_shift){-0.5F * (float)(grid->width - 1),
                                                 (float)y - 0.5F * (float)(grid->height - 1)});
}

void nlds_camera_steady(const nlds_camera *camera, const nlds_cells *grid,
                        const nlds_context *context, const float *after, float *steadied)
{
    const nlds_shift corner = flow_at_row_start(camera, grid, 0);
    const nlds_affine field = {{corner.x, camera->per_x.x, camera->per_y.x},
                               {corner.y, camera->per_x.y, camera->per_y.y}};
    nlds_warp_loops_for(context)->warp(after, grid->width, grid->height, &field, steadied,
                                       grid->width);
}

void nlds_camera_subtract(const nlds_camera *camera, const nlds_cells *grid,
                          const nlds_context *context, float *u, float *v)
{
    const struct nlds_warp_loops *loops = nlds_warp_loops_for(context);
    for (size_t y = 0; y < grid->height; y++) {
        const nlds_shift start = flow_at_row_start(camera, grid, y);
        loops->subtract_ramp(u + y * grid->width, grid->width, start.x, camera->per_x.x);
        loops->subtract_ramp(v + y * grid->width, grid->width, start.y, camera->per_x.y);
    }
}
