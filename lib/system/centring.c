#include "system/centring.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"
#include "linalg/scale.h"

#include <string.h>

enum {
    NUMBERS_BETWEEN_REPORTS = 1 << 20
};

static const char STAGE[] = "centring";

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

/* Turns the sums into means, and chooses the scale. */
static nlds_status summarise(const nlds_column_sums *totals, size_t rows, nlds_centring *out)
{
    const size_t columns = totals->columns;
    const double magnitude = sum_of(totals->magnitudes, columns);
    if (!(magnitude < 1e298)) {
        return NLDS_FAIL(NLDS_ERROR_NUMERIC,
                         "the frames are so far apart that their variance overflows");
    }
    out->scale = nlds_unit_scale(magnitude);
    out->spread = magnitude * out->scale / ((double)rows * (double)columns);
    out->mean_square = 0;
    for (size_t j = 0; j < columns; j++) {
        totals->sums[j] /= (double)rows;
        const double mean = (totals->origin[j] + totals->sums[j]) * out->scale;
        out->mean_square += mean * mean;
    }
    return NLDS_OK;
}

/* The row means of JK are, by symmetry, the column means of K less their own mean. */
static void find_row_means(const nlds_column_sums *means, double *offsets)
{
    const size_t count = means->columns;
    for (size_t j = 0; j < count; j++) {
        offsets[j] = (means->origin[j] - means->origin[0]) + means->sums[j];
    }
    const double mean = sum_of(offsets, count) / (double)count;
    for (size_t j = 0; j < count; j++) {
        offsets[j] -= mean;
    }
}

nlds_status nlds_centre(nlds_context *context, double *matrix, size_t rows, size_t columns,
                        bool both_ways, double *mean, nlds_centring *out)
{
    const struct nlds_centring_loops *loops = nlds_centring_loops_for(context);
    const size_t run = nlds_divide_up(NUMBERS_BETWEEN_REPORTS, columns);
    nlds_status status = NLDS_OK;
    double *memory = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(memory, 3 * columns));
    const nlds_column_sums totals = {columns, memory, memory + columns, memory + 2 * columns};
    memcpy(totals.origin, matrix, columns * sizeof *matrix);

    for (size_t first = 0; first < rows; first += run) {
        NLDS_TRY_OR_CLEAN_UP(nlds_parallel_report(context, STAGE, first, 2 * rows));
        loops->add_rows(&totals, matrix + first * columns, nlds_min(run, rows - first));
    }
    NLDS_TRY_OR_CLEAN_UP(summarise(&totals, rows, out));
    for (size_t j = 0; mean != NULL && j < columns; j++) {
        mean[j] = totals.origin[j] + totals.sums[j];
    }
    double *offsets = totals.magnitudes;
    if (both_ways) {
        find_row_means(&totals, offsets);
    }
    for (size_t first = 0; first < rows; first += run) {
        NLDS_TRY_OR_CLEAN_UP(nlds_parallel_report(context, STAGE, rows + first, 2 * rows));
        loops->shift_rows(&totals, both_ways ? offsets + first : NULL, out->scale,
                          matrix + first * columns, nlds_min(run, rows - first));
    }
clean_up:
    nlds_free(memory);
    return status;
}
