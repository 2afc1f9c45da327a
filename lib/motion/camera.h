/* The camera's motion between two frames, as an affine field of flow. */
#ifndef NLDS_MOTION_CAMERA_H
#define NLDS_MOTION_CAMERA_H

#include "motion/cells.h"

#include <stdbool.h>

/* Zeroed, it is at rest. */
typedef struct nlds_camera {
    nlds_shift pan;   /* the flow at the frame's centre */
    nlds_shift per_x; /* what each pixel rightwards of there adds */
    nlds_shift per_y;
    nlds_shift greatest_flow; /* in size, of any pixel */
    float unsteadiness;       /* from 0 at rest to 1: how inexactly its motion is taken out */
} nlds_camera;

/* The motion that most textured cells share. The cells' flow and change have been measured. */
nlds_camera nlds_find_camera(nlds_cells *grid, const double *options);

/* `place` is measured from the frame's centre. */
static inline nlds_shift nlds_camera_flow(const nlds_camera *camera, nlds_shift place)
{
    return (nlds_shift){camera->pan.x + (camera->per_x.x * place.x + camera->per_y.x * place.y),
                        camera->pan.y + (camera->per_x.y * place.x + camera->per_y.y * place.y)};
}

/* A cell's centre, measured from the frame's. */
static inline nlds_shift nlds_cell_place(const nlds_cells *grid, size_t row, size_t column)
{
    const int across = (int)(2 * grid->left + (2 * column + 1) * NLDS_CELL_SIDE) - (int)grid->width;
    const int down = (int)(2 * grid->top + (2 * row + 1) * NLDS_CELL_SIDE) - (int)grid->height;
    return (nlds_shift){0.5F * (float)across, 0.5F * (float)down};
}

/* A cell's flow less the camera's. */
static inline nlds_shift nlds_own_flow(const nlds_camera *camera, const nlds_cells *grid,
                                       size_t row, size_t column)
{
    return nlds_shift_less(grid->cells[row * grid->columns + column].flow,
                           nlds_camera_flow(camera, nlds_cell_place(grid, row, column)));
}

/* Moves the later frame back onto the earlier one. */
void nlds_camera_steady(const nlds_camera *camera, const nlds_cells *grid,
                        const nlds_context *context, const float *after, float *steadied);

void nlds_camera_subtract(const nlds_camera *camera, const nlds_cells *grid,
                          const nlds_context *context, float *u, float *v);

#endif
