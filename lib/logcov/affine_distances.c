/* Affine-invariant distances: the length of the logarithms of the eigenvalues of W'CW.
 *
 * A tridiagonal form gives it many times as fast as rotations do, but errs by rounding times the
 * largest eigenvalue. So that goes first, and leaves to rotations the pairs that are very far apart
 * or very close. Small matrices are rotated at once, side by side. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "linalg/log_spectrum.h"
#include "linalg/panel.h"
#include "logcov/whitening.h"

#include <math.h>

enum {
    LEAST_TRIDIAGONAL_SIZE = 17,
    TASK_WORK = 1 << 20 /* the sum of the cubed sizes */
};

static const char STAGE[] = "comparing covariances";
static const double UNSOLVED = -1;
/* The root of a smaller sum would magnify its error. */
static const double LEAST_SQUARE = 0.1;

typedef struct pairing {
    nlds_mapping mapping; /* first, so that a batch finds the rest; its members are pairs */
    nlds_context *context;
    const double *factors;
    const double *whiteners;
    size_t columns;
    bool is_symmetric; /* only the pairs below the diagonal are then members */
    double *out;
    size_t task_size;
    size_t *unsolved; /* the members of the mapping, or NULL if all pairs are */
} pairing;

typedef struct pair {
    const double *factor;
    const double *whitener;
    double *distance;
    double *mirrored; /* its second place, or the same */
} pair;

static pair locate_pair(const pairing *self, size_t number)
{
    size_t row = number / self->columns;
    size_t column = number % self->columns;
    if (self->is_symmetric) {
        row = (size_t)((1 + sqrt(1 + 8 * (double)number)) / 2);
        column = number - row * (row - 1) / 2;
    }
    const size_t stride = nlds_factor_size(self->mapping.dimension);
    double *distance = self->out + row * self->columns + column;
    return (pair){self->factors + row * stride, self->whiteners + column * stride, distance,
                  self->is_symmetric ? self->out + column * self->columns + row : distance};
}

static pair locate_member(const pairing *self, size_t member)
{
    return locate_pair(self, self->unsolved != NULL ? self->unsolved[member] : member);
}

static nlds_status rotate_batch(const nlds_mapping *mapping, nlds_mapper *mapper, size_t first,
                                size_t count)
{
    const pairing *self = (const pairing *)mapping;
    nlds_jacobi *jacobi = &mapper->jacobi;
    double log_scales[NLDS_MAX_DOUBLE_LANES] = {0};
    for (size_t lane = 0; lane < jacobi->lanes; lane++) {
        const pair two = locate_member(self, first + nlds_min(lane, count - 1));
        log_scales[lane] =
            nlds_whiten_into_lane(self->context, jacobi, lane, two.factor, two.whitener);
    }
    NLDS_TRY(nlds_solve_whitened(jacobi));
    for (size_t lane = 0; lane < count; lane++) {
        double square = 0;
        for (size_t k = 0; k < jacobi->size; k++) {
            const double logarithm = jacobi->values[k * jacobi->lanes + lane] + log_scales[lane];
            square += logarithm * logarithm;
        }
        const pair two = locate_member(self, first + lane);
        *two.distance = *two.mirrored = sqrt(square);
    }
    return NLDS_OK;
}

/* `work` has room for two matrices. */
static nlds_status solve_pair(const pairing *self, pair two, double *work)
{
    const size_t size = self->mapping.dimension;
    const size_t square = size * size;
    double *whitened = work;
    double *matrix = work + square;
    NLDS_TRY(nlds_panel_multiply(
        self->context, STAGE,
        nlds_panel_times(size, size, size, two.factor, size, two.whitener, whitened)));
    NLDS_TRY(nlds_panel_multiply(
        self->context, STAGE,
        nlds_panel_transposed_times(size, size, size, whitened, size, whitened, matrix)));
    double sum = 0;
    NLDS_TRY(nlds_sum_squared_logarithms(self->context, size, matrix,
                                         two.factor[square] + two.whitener[square], &sum));
    *two.distance = *two.mirrored = sum >= LEAST_SQUARE ? sqrt(sum) : UNSOLVED;
    return NLDS_OK;
}

static nlds_status solve_some_pairs(void *argument, size_t task, size_t worker)
{
    (void)worker;
    const pairing *self = argument;
    const size_t size = self->mapping.dimension;
    const size_t end = nlds_min((task + 1) * self->task_size, self->mapping.count);
    nlds_status status = NLDS_OK;
    double *work = NULL;
    NLDS_TRY(NLDS_NEW(work, 2 * size * size));
    for (size_t number = task * self->task_size; status == NLDS_OK && number < end; number++) {
        status = solve_pair(self, locate_pair(self, number), work);
    }
    nlds_free(work);
    return status;
}

/* Leaves the unsolved pairs as the mapping's members. */
static nlds_status solve_by_tridiagonals(pairing *self)
{
    const size_t size = self->mapping.dimension;
    const size_t count = self->mapping.count;
    self->task_size = nlds_divide_up(TASK_WORK, nlds_size_product(size * size, size));
    NLDS_TRY(nlds_parallel_for(self->context, STAGE, nlds_divide_up(count, self->task_size),
                               solve_some_pairs, self));
    size_t capacity = 0;
    self->mapping.count = 0;
    for (size_t number = 0; number < count; number++) {
        if (*locate_pair(self, number).distance == UNSOLVED) {
            NLDS_TRY(NLDS_RESERVE(self->unsolved, capacity, self->mapping.count + 1));
            self->unsolved[self->mapping.count++] = number;
        }
    }
    return NLDS_OK;
}

static nlds_status invert_factors(nlds_context *context, size_t size, double *factors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        NLDS_TRY(nlds_parallel_report(context, "inverting covariances", i, count));
        nlds_invert_factor(size, factors + i * nlds_factor_size(size));
    }
    return NLDS_OK;
}

nlds_status nlds_logcov_affine_distances(const nlds_logcov *logcov, nlds_context *context,
                                         const double *a, size_t a_count, const double *b,
                                         size_t b_count, double *out, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(nlds_validate_output("out", out, capacity, a_count, b_count));
    const size_t size = logcov->dimension;
    const bool is_symmetric = a == b && a_count == b_count;
    nlds_status status = NLDS_OK;
    double *of_a = NULL;
    double *of_b = NULL;
    pairing self = {
        .mapping = {.map_batch = rotate_batch,
                    .stage = STAGE,
                    .dimension = size,
                    .count = is_symmetric ? a_count * (a_count - 1) / 2 : a_count * b_count},
        .context = context,
        .columns = b_count,
        .is_symmetric = is_symmetric,
        .out = out};
    NLDS_TRY_OR_CLEAN_UP(
        nlds_factor_covariances(logcov, context, NLDS_GIVES_ANY_FACTORS, "a", a, a_count, &of_a));
    NLDS_TRY_OR_CLEAN_UP(is_symmetric
                             ? NLDS_NEW_COPY(of_b, of_a, a_count * nlds_factor_size(size))
                             : nlds_factor_covariances(logcov, context, NLDS_GIVES_ANY_FACTORS, "b",
                                                       b, b_count, &of_b));
    NLDS_TRY_OR_CLEAN_UP(invert_factors(context, size, of_b, b_count));
    self.factors = of_a;
    self.whiteners = of_b;
    for (size_t i = 0; is_symmetric && i < b_count; i++) {
        out[i * b_count + i] = 0;
    }
    if (size >= LEAST_TRIDIAGONAL_SIZE) {
        NLDS_TRY_OR_CLEAN_UP(solve_by_tridiagonals(&self));
    }
    status = nlds_mapping_run(&self.mapping, context);
clean_up:
    nlds_free(self.unsolved);
    nlds_free(of_b);
    nlds_free(of_a);
    return status;
}
