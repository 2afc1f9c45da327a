#include "cuboid/mirror.h"

#include "cuboid/covariance.h"

static double mirror_sign(size_t feature)
{
    const bool is_horizontal =
        feature == NLDS_FEATURE_X || feature == NLDS_FEATURE_FX || feature == NLDS_FEATURE_U;
    return is_horizontal ? -1 : 1;
}

static void mirror(double *entries, bool upper_triangle_only)
{
    for (size_t i = 0; i < NLDS_CUBOID_FEATURES; i++) {
        for (size_t j = upper_triangle_only ? i : 0; j < NLDS_CUBOID_FEATURES; j++) {
            *entries++ *= mirror_sign(i) * mirror_sign(j);
        }
    }
}

void nlds_cuboid_mirror_covariance(double *covariance)
{
    mirror(covariance, false);
}

void nlds_cuboid_mirror_descriptor(double *descriptor)
{
    mirror(descriptor, true);
}
