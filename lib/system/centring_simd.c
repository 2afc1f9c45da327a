/* Columns are independent, so the compiler vectorises these loops as they stand. */
#include "core/vector.h"
#include "system/centring.h"

static void add_rows(const nlds_column_sums *totals, const double *rows, size_t count)
{
    const size_t columns = totals->columns;
    const double *restrict origin = totals->origin;
    double *restrict sums = totals->sums;
    double *restrict magnitudes = totals->magnitudes;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < columns; j++) {
            const double difference = rows[i * columns + j] - origin[j];
            sums[j] += difference;
            magnitudes[j] += fabs(difference);
        }
    }
}

static void shift_rows(const nlds_column_sums *means, const double *offsets, double scale,
                       double *rows, size_t count)
{
    const size_t columns = means->columns;
    const double *restrict origin = means->origin;
    const double *restrict mean = means->sums;
    for (size_t i = 0; i < count; i++) {
        const double offset = offsets != NULL ? offsets[i] : 0;
        for (size_t j = 0; j < columns; j++) {
            rows[i * columns + j] = (rows[i * columns + j] - origin[j] - mean[j] - offset) * scale;
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_centring_loops) = {add_rows, shift_rows};
