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

static inline nlds_shift nlds_camera_flow(const nlds_camera *camera, const nlds_cells *grid,
                                          float x, float y)
{
    x -= 0.5F * (float)(grid->width - 1);
    y -= 0.5F * (float)(grid->height - 1);
    return (nlds_shift){camera->pan.x + (camera->per_x.x * x + camera->per_y.x * y),
                        camera->pan.y + (camera->per_x.y * x + camera->per_y.y * y)};
}

/* A cell's flow less the camera's. */
static inline nlds_shift nlds_own_flow(const nlds_camera *camera, const nlds_cells *grid,
                                       size_t row, size_t column)
{
    const float middle = 0.5F * (NLDS_CELL_SIDE - 1);
    return nlds_shift_less(grid->cells[row * grid->columns + column].flow,
                           nlds_camera_flow(camera, grid,
                                            (float)(grid->left + column * NLDS_CELL_SIDE) + middle,
                                            (float)(grid->top + row * NLDS_CELL_SIDE) + middle));
}

/* Moves the later frame back onto the earlier one. */
void nlds_camera_steady(const nlds_camera *camera, const nlds_cells *grid,
                        const nlds_context *context, const float *after, float *steadied);

void nlds_camera_subtract(const nlds_camera *camera, const nlds_cells *grid, float *u, float *v);

#endif
