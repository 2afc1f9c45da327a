#include "motion/noise.h"

#include "core/quantile.h"

#include <math.h>

static const float DEVIATIONS_PER_MEDIAN = 1.4826F;

/* Each reads up to 2 x 2 pixels, and keeps the deviation of white noise. */
typedef float detail_measure(const float *pixel, size_t width);

static float brightness(const float *pixel, size_t width)
{
    (void)width;
    return *pixel;
}

static float checkerboard(const float *pixel, size_t width)
{
    return 0.5F * ((pixel[0] - pixel[1]) - (pixel[width] - pixel[width + 1]));
}

/* The measure between pixels; NaN outside the frame. */
static inline float interpolate(const nlds_cells *grid, const float *plane, float x, float y,
                                detail_measure *measure)
{
    const size_t width = grid->width;
    if (!(x >= 0 && x < (float)width - 2 && y >= 0 && y < (float)grid->height - 2)) {
        return NAN;
    }
    const float part_x = x - (float)(size_t)x;
    const float part_y = y - (float)(size_t)y;
    const float *upper = plane + (size_t)y * width + (size_t)x;
    const float *lower = upper + width;
    const float above = (1 - part_x) * measure(upper, width) + part_x * measure(upper + 1, width);
    const float below = (1 - part_x) * measure(lower, width) + part_x * measure(lower + 1, width);
    return (1 - part_y) * above + part_y * below;
}

static inline float deviation_along_flow(nlds_cells *grid, const float *before, const float *after,
                                         const nlds_camera *camera, detail_measure *measure)
{
    size_t count = 0;
    for (size_t row = 0; row < grid->rows; row += NLDS_SAMPLED_ROW_STEP) {
        for (size_t column = 0; column < grid->columns; column++) {
            const nlds_shift motion = nlds_own_flow(camera, grid, row, column);
            const size_t x = grid->left + column * NLDS_CELL_SIDE + 1;
            const size_t y = grid->top + row * NLDS_CELL_SIDE + 1;
            const float later =
                interpolate(grid, after, (float)x + motion.x, (float)y + motion.y, measure);
            if (!isnan(later)) {
                grid->samples[count++] =
                    fabsf(later - measure(before + y * grid->width + x, grid->width));
            }
        }
    }
    return DEVIATIONS_PER_MEDIAN * nlds_median(grid->samples, count);
}

/* The share of a checkerboard of white noise that survives linear interpolation. */
static float surviving_share(float enlargement)
{
    const float step = 1 / enlargement;
    return enlargement > 1 ? step * step * (1 - step / 2) : 1;
}

nlds_noise nlds_estimate_noise(nlds_cells *grid, const float *before, const float *after,
                               const nlds_camera *camera)
{
    return (nlds_noise){
        .fine = deviation_along_flow(grid, before, after, camera, checkerboard) /
                surviving_share(grid->enlargement),
        .whole = deviation_along_flow(grid, before, after, camera, brightness),
    };
}
