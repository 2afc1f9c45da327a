#include "linalg/jacobi.h"

#include "core/vector.h"

#include <float.h>

enum {
    /* The covariances of cuboids and of dense blocks get unrolled loops. */
    USUAL_SIZE = 8,
    DENSE_CUE_SIZE = 10,
    MAX_SWEEPS = 60 /* a guard: convergence is quadratic, and takes about five */
};

typedef struct rotation {
    nlds_doubles cosine;
    nlds_doubles sine;
    nlds_doubles *first;
    nlds_doubles *second;
} rotation;

NLDS_INLINE unsigned factor_sized(nlds_jacobi *jacobi, size_t size)
{
    const nlds_doubles *matrix = (const nlds_doubles *)jacobi->matrix;
    const nlds_doubles *diagonal = (const nlds_doubles *)jacobi->diagonal;
    nlds_doubles *factor = (nlds_doubles *)jacobi->vectors;
    nlds_longs definite = ~(nlds_longs){0};
    for (size_t i = 0; i < size; i++) {
        nlds_doubles *row = factor + i * size;
        nlds_doubles pivot = diagonal[i];
        for (size_t k = 0; k < i; k++) {
            pivot = nlds_doubles_fma(-factor[k * size + i], factor[k * size + i], pivot);
            row[k] = (nlds_doubles){0};
        }
        definite &= (nlds_longs)(pivot > 0.0);
        row[i] = nlds_doubles_sqrt(pivot);
        const nlds_doubles inverse = 1.0 / row[i];
        for (size_t j = i + 1; j < size; j++) {
            nlds_doubles entry = matrix[i * size + j];
            for (size_t k = 0; k < i; k++) {
                entry = nlds_doubles_fma(-factor[k * size + i], factor[k * size + j], entry);
            }
            row[j] = entry * inverse;
        }
    }
    return nlds_longs_bits(definite);
}

static unsigned factor(nlds_jacobi *jacobi)
{
    return jacobi->size == USUAL_SIZE ? factor_sized(jacobi, USUAL_SIZE)
                                      : factor_sized(jacobi, jacobi->size);
}

NLDS_INLINE nlds_doubles dot(const nlds_doubles *a, const nlds_doubles *b, size_t size)
{
    nlds_doubles even = {0};
    nlds_doubles odd = {0};
    for (size_t i = 0; i + 1 < size; i += 2) {
        even = nlds_doubles_fma(a[i], b[i], even);
        odd = nlds_doubles_fma(a[i + 1], b[i + 1], odd);
    }
    if (size % 2 != 0) {
        even = nlds_doubles_fma(a[size - 1], b[size - 1], even);
    }
    return even + odd;
}

/* Plans the rotation that makes two vectors orthogonal, and updates their squared lengths. A lane
 * in which they already are gets the identity exactly. False if that is so in every lane. */
NLDS_INLINE bool plan_rotation(rotation *turn, size_t size, nlds_doubles *first_square,
                               nlds_doubles *second_square)
{
    const double tolerance = (double)size * DBL_EPSILON;
    const nlds_doubles product = dot(turn->first, turn->second, size);
    const nlds_longs needed =
        (nlds_longs)(product * product > tolerance * tolerance * *first_square * *second_square);
    if (nlds_longs_bits(needed) == 0) {
        return false;
    }
    /* The tangent is opposite / adjacent, and at most 1 in size. */
    const nlds_doubles gap = *second_square - *first_square;
    const nlds_longs gap_sign = (nlds_longs)gap & (nlds_longs)nlds_doubles_splat(-0.0);
    const nlds_doubles opposite = (nlds_doubles)((nlds_longs)(product + product) ^ gap_sign);
    const nlds_doubles radius = nlds_doubles_sqrt(nlds_doubles_fma(gap, gap, opposite * opposite));
    const nlds_doubles adjacent = nlds_doubles_abs(gap) + radius;
    const nlds_doubles inverse = 1.0 / nlds_doubles_sqrt((radius + radius) * adjacent);
    turn->cosine = nlds_doubles_select(needed, adjacent * inverse, nlds_doubles_splat(1));
    turn->sine = (nlds_doubles)((nlds_longs)(opposite * inverse) & needed);
    const nlds_doubles moved =
        (nlds_doubles)((nlds_longs)(turn->sine * product * ((radius + radius) * inverse)) & needed);
    *first_square -= moved;
    *second_square += moved;
    return true;
}

NLDS_INLINE void rotate(rotation turn, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const nlds_doubles first = turn.first[i];
        const nlds_doubles second = turn.second[i];
        turn.first[i] = nlds_doubles_fma(-turn.sine, second, turn.cosine * first);
        turn.second[i] = nlds_doubles_fma(turn.sine, first, turn.cosine * second);
    }
}

/* Visits every pair once, and tells whether any needed a rotation. The pairs whose indices have one
 * sum modulo the size are disjoint, so their roots and divisions overlap in the processor. */
NLDS_INLINE bool sweep(nlds_doubles *vectors, nlds_doubles *squares, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        squares[i] = dot(vectors + i * size, vectors + i * size, size);
    }
    bool rotated = false;
    for (size_t sum = 1; sum <= size; sum++) {
        rotation turns[NLDS_MAX_LANE_MATRIX_SIZE / 2 + 1];
        size_t count = 0;
        for (size_t i = 0; i < size; i++) {
            const size_t j = (i <= sum ? sum : sum + size) - i;
            if (i < j && j < size) {
                turns[count].first = vectors + i * size;
                turns[count].second = vectors + j * size;
                count += plan_rotation(&turns[count], size, &squares[i], &squares[j]);
            }
        }
        for (size_t k = 0; k < count; k++) {
            rotate(turns[k], size);
        }
        rotated |= count > 0;
    }
    return rotated;
}

NLDS_INLINE nlds_status decompose_sized(nlds_jacobi *jacobi, size_t size)
{
    nlds_doubles *vectors = (nlds_doubles *)jacobi->vectors;
    nlds_doubles *values = (nlds_doubles *)jacobi->values;
    for (size_t sweeps = 0; sweep(vectors, values, size); sweeps++) {
        if (sweeps == MAX_SWEEPS) {
            return nlds_jacobi_fail_to_converge(jacobi);
        }
    }
    for (size_t k = 0; k < size; k++) {
        const nlds_doubles inverse = 1.0 / nlds_doubles_sqrt(values[k]);
        for (size_t i = 0; i < size; i++) {
            vectors[k * size + i] *= inverse;
        }
    }
    return NLDS_OK;
}

static nlds_status decompose(nlds_jacobi *jacobi)
{
    return jacobi->size == USUAL_SIZE       ? decompose_sized(jacobi, USUAL_SIZE)
           : jacobi->size == DENSE_CUE_SIZE ? decompose_sized(jacobi, DENSE_CUE_SIZE)
                                            : decompose_sized(jacobi, jacobi->size);
}

NLDS_INLINE void compose_sized(nlds_jacobi *jacobi, size_t size)
{
    const nlds_doubles *vectors = (const nlds_doubles *)jacobi->vectors;
    const nlds_doubles *values = (const nlds_doubles *)jacobi->values;
    nlds_doubles *matrix = (nlds_doubles *)jacobi->matrix;
    for (size_t i = 0; i < size; i++) {
        nlds_doubles weighted[NLDS_MAX_LANE_MATRIX_SIZE];
        for (size_t k = 0; k < size; k++) {
            weighted[k] = values[k] * vectors[k * size + i];
        }
        for (size_t j = i; j < size; j++) {
            nlds_doubles entry = {0};
            for (size_t k = 0; k < size; k++) {
                entry = nlds_doubles_fma(weighted[k], vectors[k * size + j], entry);
            }
            matrix[i * size + j] = entry;
        }
    }
}

static void compose(nlds_jacobi *jacobi)
{
    if (jacobi->size == USUAL_SIZE) {
        compose_sized(jacobi, USUAL_SIZE);
    } else {
        compose_sized(jacobi, jacobi->size);
    }
}

NLDS_DEFINE_LOOPS(nlds_jacobi_loops) = {NLDS_DOUBLE_LANES, factor, decompose, decompose, compose};
