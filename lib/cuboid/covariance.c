#include "cuboid/covariance.h"

#include "core/view.h"

#include <string.h>

/* From a difference across two pixels on the scale 0 to 1, to grey levels a pixel. */
#define GRADIENT_UNIT (255.0 / 2)

static void read_features(const nlds_cuboid *cuboid, size_t x, size_t y, size_t t, double *features)
{
    const nlds_plane_shape *shape = &cuboid->grey->shape;
    const nlds_cuboid_slice slice = nlds_cuboid_slice_at(cuboid, t);
    const size_t at = y * shape->stride + x;
    const float *pixel = slice.now + at;
    const double above = slice.now[nlds_clamped(y, -1, shape->height) * shape->stride + x];
    const double below = slice.now[nlds_clamped(y, 1, shape->height) * shape->stride + x];
    features[NLDS_FEATURE_FX] =
        ((double)pixel[1] - pixel[-1]) * nlds_difference_weight(x, shape->width);
    features[NLDS_FEATURE_FY] = (below - above) * nlds_difference_weight(y, shape->height);
    features[NLDS_FEATURE_FT] = ((double)slice.after[at] - slice.before[at]) *
                                nlds_difference_weight(t, cuboid->frame_count);
    features[NLDS_FEATURE_U] = slice.u[at];
    features[NLDS_FEATURE_V] = slice.v[at];
}

/* Measured from one of its own samples, a feature loses nothing to an offset, and a constant one
 * has a variance of exactly 0. */
static bool find_origin(const nlds_cuboid *cuboid, double *origin)
{
    for (size_t t = cuboid->t.first; t < cuboid->t.end; t++) {
        const nlds_cuboid_slice slice = nlds_cuboid_slice_at(cuboid, t);
        for (size_t y = cuboid->y.first; y < cuboid->y.end; y++) {
            for (size_t x = cuboid->x.first; x < cuboid->x.end; x++) {
                const size_t at = y * cuboid->grey->shape.stride + x;
                if (nlds_flow_is_known(slice.u[at], slice.v[at])) {
                    read_features(cuboid, x, y, t, origin);
                    return true;
                }
            }
        }
    }
    return false;
}

/* Fills the rows and columns of the leading features, if at least two pixels have known flow. */
static bool try_covariance(const nlds_cuboid *cuboid, const nlds_context *context,
                           size_t feature_count, double *covariance)
{
    static const double units[] = {1, 1, 1, GRADIENT_UNIT, GRADIENT_UNIT, GRADIENT_UNIT, 1, 1};
    double origin[NLDS_CUBOID_FEATURES] = {0};
    if (cuboid->flow_count == 0 || !find_origin(cuboid, origin)) {
        return false;
    }
    nlds_moments moments;
    nlds_covariance_loops_for(context)->sum_moments(cuboid, origin, &moments);
    const double *totals = moments.sums[NLDS_FEATURE_ONE];
    const double count = totals[NLDS_FEATURE_ONE];
    if (count < 2) {
        return false;
    }
    const double share = 1 / (count - 1);
    for (size_t i = 0; i < feature_count; i++) {
        const double mean = totals[i] / count;
        for (size_t j = i; j < feature_count; j++) {
            const double entry =
                (moments.sums[i][j] - mean * totals[j]) * share * units[i] * units[j];
            covariance[i * NLDS_CUBOID_FEATURES + j] = entry;
            covariance[j * NLDS_CUBOID_FEATURES + i] = entry;
        }
    }
    return true;
}

void nlds_cuboid_covariance(const nlds_cuboid *cuboid, const nlds_context *context,
                            double *covariance)
{
    if (try_covariance(cuboid, context, NLDS_CUBOID_FEATURES, covariance)) {
        return;
    }
    /* Grey values stand in for the flow, as they are known everywhere, and are then left out. */
    nlds_cuboid without_flow = *cuboid;
    without_flow.u = cuboid->grey;
    without_flow.v = cuboid->grey;
    without_flow.flow_count = cuboid->frame_count;
    memset(covariance, 0, NLDS_CUBOID_COVARIANCE_SIZE * sizeof *covariance);
    try_covariance(&without_flow, context, NLDS_FEATURE_U, covariance);
}
