/* Plane rotations of small row-major matrices. */
#ifndef NLDS_LINALG_ROTATION_H
#define NLDS_LINALG_ROTATION_H

#include <stddef.h>

typedef struct nlds_rotation {
    double cosine, sine;
} nlds_rotation;

/* Turns `count` pairs, `step` apart, so that (cosine, sine) would become (1, 0). */
static inline void nlds_rotate(nlds_rotation rotation, double *x, double *y, size_t count,
                               size_t step)
{
    for (size_t i = 0; i < count * step; i += step) {
        const double turned = rotation.cosine * x[i] + rotation.sine * y[i];
        y[i] = rotation.cosine * y[i] - rotation.sine * x[i];
        x[i] = turned;
    }
}

/* Where a product of rotations starts. */
static inline void nlds_set_identity(size_t size, double *matrix)
{
    for (size_t i = 0; i < size * size; i++) {
        matrix[i] = 0;
    }
    for (size_t i = 0; i < size; i++) {
        matrix[i * size + i] = 1;
    }
}

#endif
