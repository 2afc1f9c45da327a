#include "system/spectrum.h"

#include "core/memory.h"
#include "linalg/leading.h"

#include <nlds/system.h>

static const double TIE = 1e-6;

/* As shares of the floor: the rounding in one entry of an eigenvalue equation, and in a trace. */
static const double RESIDUAL_ROUNDING = 1e-6;
static const double TRACE_ROUNDING = 1e-4;

double nlds_gram_trace(const nlds_gram *gram)
{
    double trace = 0;
    for (size_t i = 0; i < gram->size; i++) {
        trace += gram->matrix[i * gram->stride + i];
    }
    return trace;
}

void nlds_spectrum_free(nlds_spectrum *spectrum)
{
    nlds_free(spectrum->values);
    nlds_free(spectrum->vectors);
    *spectrum = (nlds_spectrum){0};
}

/* The eigenproblems of one Gram matrix, which share its tridiagonal form once one has needed it. */
typedef struct search {
    nlds_context *context;
    const nlds_gram *gram;
    nlds_reduction reduction;
} search;

/* Vectors may be left out only if the matrix has been reduced. */
static nlds_status solve(search *self, size_t count, bool with_vectors, nlds_spectrum *out)
{
    const nlds_gram *gram = self->gram;
    nlds_spectrum_free(out);
    NLDS_TRY(NLDS_NEW(out->values, count + 1));
    if (with_vectors) {
        NLDS_TRY(NLDS_NEW(out->vectors, gram->size * nlds_panel_width(count)));
    }
    const nlds_leading_problem problem = {
        .matrix = gram->matrix,
        .size = gram->size,
        .stride = gram->stride,
        .count = count,
        .tolerance = RESIDUAL_ROUNDING * gram->floor,
        .values = out->values,
        .vectors = out->vectors,
    };
    return nlds_leading_eigen(self->context, &problem, &self->reduction);
}

static bool parts_a_tie(const double *values, size_t order)
{
    return values[order - 1] - values[order] <= TIE * values[order - 1];
}

/* From `count` + 1 eigenvalues. The answer is `count` + 1 if a tie at the top reaches past them. */
static size_t choose_order(const double *values, size_t count, size_t wanted, double floor)
{
    size_t order = wanted;
    while (order > 0 && values[order - 1] <= floor) {
        order--;
    }
    if (order == 0) {
        return 0;
    }
    for (size_t lowered = order; lowered > 0; lowered--) {
        if (!parts_a_tie(values, lowered)) {
            return lowered;
        }
    }
    while (order <= count && parts_a_tie(values, order)) {
        order++;
    }
    return order;
}

/* Packs the first `order` columns of a panel of `count`. */
static void keep_columns(nlds_spectrum *spectrum, size_t rows, size_t count)
{
    const size_t width = nlds_panel_width(count);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < spectrum->order; j++) {
            spectrum->vectors[i * spectrum->order + j] = spectrum->vectors[i * width + j];
        }
    }
}

static nlds_status keep_leading(search *self, size_t wanted, nlds_spectrum *out)
{
    const nlds_gram *gram = self->gram;
    const size_t most = nlds_min(gram->size, NLDS_SYSTEM_MAX_ORDER);
    for (size_t count = wanted;; count = nlds_min(4 * count + 3, most)) {
        /* Once the matrix is reduced, the end of a tie is found from eigenvalues alone. */
        const bool with_vectors = self->reduction.memory == NULL;
        NLDS_TRY(solve(self, count, with_vectors, out));
        const size_t order = choose_order(out->values, count, wanted, gram->floor);
        if (order <= count) {
            if (!with_vectors) {
                NLDS_TRY(solve(self, count, true, out));
            }
            out->order = order;
            keep_columns(out, gram->size, count);
            return NLDS_OK;
        }
        if (count == most) {
            return NLDS_FAIL(NLDS_ERROR_LIMIT,
                             "more than %d leading eigenvalues are tied, which is past the highest "
                             "order: the kernel finds no frames alike, as when gamma is too large",
                             NLDS_SYSTEM_MAX_ORDER);
        }
    }
}

nlds_status nlds_spectrum_find(nlds_context *context, const nlds_gram *gram, size_t wanted,
                               nlds_spectrum *out)
{
    if (wanted > 0) {
        search self = {.context = context, .gram = gram};
        const nlds_status status = keep_leading(&self, nlds_min(wanted, gram->size), out);
        nlds_free(self.reduction.memory);
        NLDS_TRY(status);
    }
    double left_over = nlds_gram_trace(gram);
    for (size_t i = 0; i < out->order; i++) {
        left_over -= out->values[i];
    }
    out->left_over = left_over > TRACE_ROUNDING * gram->floor ? left_over : 0;
    return NLDS_OK;
}
