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

/* The measure at a share of the way from a pixel to its neighbours right and below. */
static inline float interpolate(const float *upper, size_t width, nlds_shift part,
                                detail_measure *measure)
{
    const float *lower = upper + width;
    const float above = (1 - part.x) * measure(upper, width) + part.x * measure(upper + 1, width);
    const float below = (1 - part.x) * measure(lower, width) + part.x * measure(lower + 1, width);
    return (1 - part.y) * above + part.y * below;
}

/* Lists how much both measures change along the flow, where it stays in the frame. */
static size_t sample_changes(const nlds_cells *grid, const float *before, const float *after,
                             nlds_camera camera, float *restrict fine, float *restrict whole)
{
    const size_t width = grid->width;
    const nlds_shift end = {(float)width - 2, (float)grid->height - 2};
    size_t count = 0;
    for (size_t row = 0; row < grid->rows; row += NLDS_SAMPLED_ROW_STEP) {
        for (size_t column = 0; column < grid->columns; column++) {
            const nlds_shift motion = nlds_own_flow(&camera, grid, row, column);
            const size_t x = grid->left + column * NLDS_CELL_SIDE + 1;
            const size_t y = grid->top + row * NLDS_CELL_SIDE + 1;
            const nlds_shift to = {(float)(int)x + motion.x, (float)(int)y + motion.y};
            if (!(to.x >= 0 && to.x < end.x && to.y >= 0 && to.y < end.y)) {
                continue;
            }
            const nlds_shift part = {to.x - (float)(int)to.x, to.y - (float)(int)to.y};
            const float *later = after + (size_t)(int)to.y * width + (size_t)(int)to.x;
            const float *earlier = before + y * width + x;
            fine[count] =
                fabsf(interpolate(later, width, part, checkerboard) - checkerboard(earlier, width));
            whole[count++] = fabsf(interpolate(later, width, part, brightness) - *earlier);
        }
    }
    return count;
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
    float *fine = grid->samples;
    float *whole = fine + nlds_cells_count_sampled(grid);
    const size_t count = sample_changes(grid, before, after, *camera, fine, whole);
    return (nlds_noise){
        .fine =
            DEVIATIONS_PER_MEDIAN * nlds_median(fine, count) / surviving_share(grid->enlargement),
        .whole = DEVIATIONS_PER_MEDIAN * nlds_median(whole, count),
    };
}
