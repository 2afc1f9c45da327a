#include "linalg/small.h"

#include "linalg/rotation.h"
#include "linalg/scale.h"

#include <float.h>
#include <stdbool.h>

/* Jacobi's method converges quadratically, in about ten sweeps at most. */
enum {
    MOST_SWEEPS = 60
};

/* Makes entry (p, q) of a matrix scaled to 1 vanish, unless it is too small to matter. */
static bool annihilate(size_t size, double *matrix, double *vectors, size_t p, size_t q)
{
    double *row_p = matrix + p * size;
    double *row_q = matrix + q * size;
    const double first = row_p[p];
    const double last = row_q[q];
    const double coupling = row_p[q];
    if (coupling * coupling <= DBL_EPSILON * DBL_EPSILON * (fabs(first * last) + 1e-60) / 4) {
        return false;
    }
    const double half_gap = (first - last) / 2;
    const double radius = sqrt(half_gap * half_gap + coupling * coupling);
    const double tangent = coupling / (half_gap + copysign(radius, half_gap));
    const double cosine = sqrt((radius + fabs(half_gap)) / (2 * radius));
    const nlds_rotation rotation = {cosine, tangent * cosine};
    nlds_rotate(rotation, row_p, row_q, size, 1);
    nlds_rotate(rotation, vectors + p * size, vectors + q * size, size, 1);
    row_p[p] = first + tangent * coupling;
    row_q[q] = last - tangent * coupling;
    row_p[q] = row_q[p] = 0;
    for (size_t i = 0; i < size; i++) {
        matrix[i * size + p] = row_p[i];
        matrix[i * size + q] = row_q[i];
    }
    return true;
}

static void swap(double *a, double *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

static void sort_largest_first(size_t size, double *eigenvalues, double *vectors)
{
    for (size_t i = 0; i < size; i++) {
        size_t largest = i;
        for (size_t j = i + 1; j < size; j++) {
            largest = eigenvalues[j] > eigenvalues[largest] ? j : largest;
        }
        swap(eigenvalues + i, eigenvalues + largest, 1);
        swap(vectors + i * size, vectors + largest * size, size);
    }
}

void nlds_small_eigen(size_t size, double *matrix, double *eigenvalues, double *vectors)
{
    const double scale = nlds_unit_scale(nlds_largest_magnitude(matrix, size * size));
    nlds_scale_all(matrix, size * size, scale);
    nlds_set_identity(size, vectors);
    bool changed = true;
    for (int sweep = 0; changed && sweep < MOST_SWEEPS; sweep++) {
        changed = false;
        for (size_t p = 0; p < size; p++) {
            for (size_t q = p + 1; q < size; q++) {
                changed |= annihilate(size, matrix, vectors, p, q);
            }
        }
    }
    for (size_t i = 0; i < size; i++) {
        eigenvalues[i] = matrix[i * size + i] / scale;
    }
    sort_largest_first(size, eigenvalues, vectors);
}

void nlds_small_root(size_t size, const double *matrix, double *out, double *work)
{
    double *vectors = work + size * size;
    double *eigenvalues = vectors + size * size;
    for (size_t i = 0; i < size * size; i++) {
        work[i] = matrix[i];
        out[i] = 0;
    }
    nlds_small_eigen(size, work, eigenvalues, vectors);
    for (size_t k = 0; k < size && eigenvalues[k] > DBL_EPSILON * fabs(eigenvalues[0]); k++) {
        const double root = sqrt(eigenvalues[k]);
        const double *vector = vectors + k * size;
        for (size_t i = 0; i < size; i++) {
            for (size_t j = 0; j < size; j++) {
                out[i * size + j] += root * (vector[i] * vector[j]);
            }
        }
    }
}

static void subtract_multiple(double *target, const double *source, double factor, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        target[i] -= factor * source[i];
    }
}

void nlds_small_cholesky(size_t size, double *matrix, double least_pivot)
{
    for (size_t i = 0; i < size; i++) {
        double *row = matrix + i * size;
        const double rounding = DBL_EPSILON * row[i];
        for (size_t k = 0; k < i; k++) {
            subtract_multiple(row + i, matrix + k * size + i, matrix[k * size + i], size - i);
            row[k] = 0;
        }
        if (least_pivot > 0) {
            row[i] = sqrt(fmax(row[i], fmax(least_pivot, rounding)));
        } else {
            row[i] = row[i] > 16 * rounding ? sqrt(row[i]) : (double)INFINITY;
        }
        for (size_t j = i + 1; j < size; j++) {
            row[j] /= row[i];
        }
    }
}

void nlds_solve_definite(size_t size, double *matrix, double *right)
{
    nlds_small_cholesky(size, matrix, 0);
    for (size_t i = 0; i < size; i++) {
        for (size_t k = 0; k < i; k++) {
            subtract_multiple(right + i * size, right + k * size, matrix[k * size + i], size);
        }
        nlds_scale_all(right + i * size, size, 1 / matrix[i * size + i]);
    }
    for (size_t i = size; i-- > 0;) {
        nlds_scale_all(right + i * size, size, 1 / matrix[i * size + i]);
        for (size_t k = 0; k < i; k++) {
            subtract_multiple(right + k * size, right + i * size, matrix[k * size + i], size);
        }
    }
}
