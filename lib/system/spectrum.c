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

static nlds_status solve(nlds_context *context, const nlds_gram *gram, size_t count,
                         nlds_spectrum *out)
{
    nlds_spectrum_free(out);
    NLDS_TRY(NLDS_NEW(out->values, count + 1));
    NLDS_TRY(NLDS_NEW(out->vectors, gram->size * nlds_panel_width(count)));
    const nlds_leading_problem problem = {
        .matrix = gram->matrix,
        .size = gram->size,
        .stride = gram->stride,
        .count = count,
        .tolerance = RESIDUAL_ROUNDING * gram->floor,
        .values = out->values,
        .vectors = out->vectors,
    };
    return nlds_leading_eigen(context, &problem);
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

static nlds_status keep_leading(nlds_context *context, const nlds_gram *gram, size_t wanted,
                                nlds_spectrum *out)
{
    const size_t most = nlds_min(gram->size, NLDS_SYSTEM_MAX_ORDER);
    for (size_t count = wanted;; count = nlds_min(4 * count + 3, most)) {
        NLDS_TRY(solve(context, gram, count, out));
        out->order = choose_order(out->values, count, wanted, gram->floor);
        if (out->order <= count) {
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
        NLDS_TRY(keep_leading(context, gram, nlds_min(wanted, gram->size), out));
    }
    double left_over = nlds_gram_trace(gram);
    for (size_t i = 0; i < out->order; i++) {
        left_over -= out->values[i];
    }
    out->left_over = left_over > TRACE_ROUNDING * gram->floor ? left_over : 0;
    return NLDS_OK;
}
