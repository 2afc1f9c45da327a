/* Block Lanczos iteration, with every block made orthogonal to all before it.
 *
 * A block has more columns than there are eigenvalues to find, so no copy of a repeated one is
 * missed. The basis is never restarted: if it outgrows its budget, the direct method takes over. */
#include "linalg/leading.h"

#include "core/memory.h"
#include "core/random.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Iteration pays if the matrix is many blocks wide, or a few and too large for the cache. */
enum {
    MANY_BLOCKS = 48,
    FEW_BLOCKS = 6,
    LARGE_SIDE = 1024
};

enum {
    LEAST_BUDGET = 640,
    LEAST_BUDGET_BLOCKS = 24
};

static const double RELATIVE_TOLERANCE = 1e-14;
static const double GAP_SHARE = 0.01;

typedef struct lanczos {
    nlds_context *context;
    const nlds_leading_problem *problem;
    size_t width;  /* of a block */
    size_t length; /* the vectors in the basis */
    double norm;   /* about that of the matrix, as far as the blocks have shown it */
    nlds_random random;
    double *block, *image; /* panels: the newest vectors, and the matrix times them */
    double *basis;         /* length x size */
    double *projection;    /* basis x matrix x basis': row i has its entries up to the diagonal */
    double *overlaps;      /* a panel with a row for each vector of the basis */
    double *values;        /* of the projection */
    size_t basis_capacity, projection_capacity, overlaps_capacity;
} lanczos;

static nlds_status multiply(const lanczos *self, nlds_panel_product product)
{
    return nlds_panel_multiply(self->context, NLDS_LEADING_STAGE, product);
}

/* The vectors whose coordinates in the basis are the columns of `overlaps`. */
static nlds_panel_product combination(const lanczos *self, double *out)
{
    const size_t size = self->problem->size;
    return nlds_panel_transposed_times(size, self->length, self->width, self->basis, size,
                                       self->overlaps, out);
}

/* Multiplies `rows` contiguous rows, `stride` apart, by a block. */
static nlds_status apply(const lanczos *self, const double *matrix, size_t rows, size_t stride,
                         const double *block, double *out)
{
    return multiply(
        self, nlds_panel_times(rows, self->problem->size, self->width, matrix, stride, block, out));
}

/* Leaves in `overlaps` what it took away. */
static nlds_status remove_basis(const lanczos *self, double *block)
{
    NLDS_TRY(apply(self, self->basis, self->length, self->problem->size, block, self->overlaps));
    nlds_panel_product removal = combination(self, block);
    removal.subtract = true;
    return multiply(self, removal);
}

/* Makes the next block from the image. Where the matrix has no new direction to give, as one of
 * low rank soon has not, noise at the level of rounding supplies one. */
static nlds_status make_block(lanczos *self)
{
    const size_t size = self->problem->size;
    const double noise = 8 * DBL_EPSILON * self->norm / sqrt((double)size) + 1e-60;
    for (size_t i = 0; i < size * self->width; i++) {
        self->block[i] = self->image[i] + noise * (nlds_random_uniform(&self->random) - 0.5);
    }
    const struct nlds_panel_loops *loops = nlds_panel_loops_for(self->context);
    loops->orthonormalise(self->block, size, self->width, self->width);
    if (self->length > 0) {
        NLDS_TRY(remove_basis(self, self->block));
        loops->orthonormalise(self->block, size, self->width, self->width);
    }
    return NLDS_OK;
}

static double length_of(const double *values, size_t count, size_t step)
{
    double square = 0;
    for (size_t i = 0; i < count; i++) {
        square += values[i * step] * values[i * step];
    }
    return sqrt(square);
}

static size_t triangle(size_t side)
{
    return side * (side + 1) / 2;
}

/* Adds a block to the basis, and leaves in `image` the part of its image outside the basis. */
static nlds_status extend(lanczos *self)
{
    const nlds_leading_problem *problem = self->problem;
    const size_t size = problem->size;
    const size_t width = self->width;
    const size_t first = self->length;
    NLDS_TRY(NLDS_RESERVE(self->basis, self->basis_capacity, (first + width) * size));
    NLDS_TRY(NLDS_RESERVE(self->projection, self->projection_capacity, triangle(first + width)));
    NLDS_TRY(NLDS_RESERVE(self->overlaps, self->overlaps_capacity, (first + width) * width));
    NLDS_TRY(make_block(self));
    for (size_t j = 0; j < width; j++) {
        for (size_t i = 0; i < size; i++) {
            self->basis[(first + j) * size + i] = self->block[i * width + j];
        }
    }
    self->length += width;

    NLDS_TRY(apply(self, problem->matrix, size, problem->stride, self->block, self->image));
    self->norm = fmax(self->norm, length_of(self->image, size * width, 1));
    NLDS_TRY(remove_basis(self, self->image));
    for (size_t row = first; row < self->length; row++) {
        for (size_t i = 0; i <= row; i++) {
            self->projection[triangle(row) + i] = self->overlaps[i * width + row - first];
        }
    }
    return NLDS_OK;
}

/* The leading eigenvalues of the projection, and its eigenvectors in `overlaps`. */
static nlds_status solve_projection(const lanczos *self)
{
    const size_t length = self->length;
    double *square = NULL;
    NLDS_TRY(NLDS_NEW(square, length * length));
    for (size_t i = 0; i < length; i++) {
        for (size_t j = 0; j <= i; j++) {
            square[i * length + j] = square[j * length + i] = self->projection[triangle(i) + j];
        }
    }
    const nlds_leading_problem projected = {
        .matrix = square,
        .size = length,
        .stride = length,
        .count = self->problem->count + 1,
        .values = self->values,
        .vectors = self->overlaps,
    };
    nlds_reduction reduction = {0};
    const nlds_status status = nlds_leading_eigen_directly(self->context, &projected, &reduction);
    nlds_free(reduction.memory);
    nlds_free(square);
    return status;
}

/* The residual of an approximate eigenvector is `image` times its coordinates in the newest block.
 * The extra eigenvalue, after the `count` asked for, often lies in a cluster and converges slowly.
 * It need only be accurate enough to show a gap to the one before. */
static nlds_status check_residuals(const lanczos *self, bool *converged)
{
    const size_t size = self->problem->size;
    const size_t count = self->problem->count;
    const size_t width = self->width;
    const double *newest = self->overlaps + (self->length - width) * width;
    double *residuals = self->block;
    NLDS_TRY(multiply(self,
                      nlds_panel_times(size, width, width, self->image, width, newest, residuals)));
    const double tolerance = fmax(self->problem->tolerance, RELATIVE_TOLERANCE * self->norm);
    const double gap = self->values[count - 1] - self->values[count];
    *converged = length_of(residuals + count, size, width) <= fmax(tolerance, GAP_SHARE * gap);
    for (size_t j = 0; j < count; j++) {
        *converged &= length_of(residuals + j, size, width) <= tolerance;
    }
    return NLDS_OK;
}

static nlds_status hand_over(const lanczos *self)
{
    const nlds_leading_problem *problem = self->problem;
    const size_t width = nlds_panel_width(problem->count);
    NLDS_TRY(multiply(self, combination(self, self->block)));
    for (size_t i = 0; i < problem->size; i++) {
        memcpy(problem->vectors + i * width, self->block + i * self->width, width * sizeof(double));
    }
    memcpy(problem->values, self->values, (problem->count + 1) * sizeof(double));
    return NLDS_OK;
}

/* The most vectors in the basis before the direct method takes over. A basis of a fifth of a large
 * matrix costs less than that method, so giving up wastes little. The least budget is about what a
 * matrix of plain noise needs. */
static size_t budget(const lanczos *self)
{
    const size_t size = self->problem->size;
    const size_t least = nlds_max(LEAST_BUDGET, LEAST_BUDGET_BLOCKS * self->width);
    return nlds_min(nlds_max(size / 5, least), size / 2);
}

static nlds_status iterate(lanczos *self, bool *converged)
{
    const size_t last_start = budget(self) - self->width;
    while (!*converged && self->length <= last_start) {
        /* A check of convergence costs more as the basis grows, so it grows by a quarter between
         * checks. */
        const size_t goal = nlds_min(self->length + self->length / 4, last_start);
        do {
            NLDS_TRY(extend(self));
        } while (self->length < goal);
        NLDS_TRY(solve_projection(self));
        NLDS_TRY(check_residuals(self, converged));
    }
    return *converged ? hand_over(self) : NLDS_OK;
}

static nlds_status try_lanczos(nlds_context *context, const nlds_leading_problem *problem,
                               size_t width, bool *converged)
{
    nlds_status status = NLDS_OK;
    lanczos self = {.context = context, .problem = problem, .width = width};
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.block, problem->size * width));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self.image, problem->size * width));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.values, width + 1));
    status = iterate(&self, converged);
clean_up:
    nlds_free(self.values);
    nlds_free(self.overlaps);
    nlds_free(self.projection);
    nlds_free(self.basis);
    nlds_free(self.image);
    nlds_free(self.block);
    return status;
}

nlds_status nlds_leading_eigen(nlds_context *context, const nlds_leading_problem *problem,
                               nlds_reduction *reduction)
{
    const size_t width = nlds_panel_width(problem->count + 1);
    bool converged = false;
    if (reduction->memory == NULL &&
        problem->size >= (problem->size < LARGE_SIDE ? MANY_BLOCKS : FEW_BLOCKS) * width) {
        NLDS_TRY(try_lanczos(context, problem, width, &converged));
    }
    return converged ? NLDS_OK : nlds_leading_eigen_directly(context, problem, reduction);
}
