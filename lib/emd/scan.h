/* The vector loops over tables of costs. Every level gives the same bits. */
#ifndef NLDS_EMD_SCAN_H
#define NLDS_EMD_SCAN_H

#include "core/dispatch.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct nlds_word_list {
    size_t count;
    const uint32_t *words;
} nlds_word_list;

/* Rows of costs whose stride is a multiple of NLDS_MAX_DOUBLE_LANES, padded with +infinity. */
typedef struct nlds_cost_block {
    const double *costs;
    size_t rows;
    size_t stride;
} nlds_cost_block;

struct nlds_scan_loops {
    /* Copies the listed rows and columns of a table to out[i * stride + j]. */
    void (*gather)(const double *table, size_t table_stride, nlds_word_list rows,
                   nlds_word_list columns, double *out, size_t stride);

    /* Whether a detour beats some cost of a symmetric table by more than rounding. */
    bool (*has_short_cut)(const double *table, size_t size);

    /* Widens `least` and `largest` to take in the costs that are finite and above 0. */
    void (*widen_range)(nlds_cost_block block, double *least, double *largest);

    /* The least of costs[i][j] + column_offsets[j] - row_offsets[i], and its first row. */
    double (*price)(nlds_cost_block block, const double *row_offsets, const double *column_offsets,
                    size_t *row);

    /* The first column with the least costs[j] + offsets[j] in one row. */
    size_t (*cheapest_column)(const double *costs, const double *offsets, size_t stride);

    /* Takes each row's least cost, or 0 unless `reduce_rows`, and lowers each column's entry to the
     * least cost that remains there. */
    void (*reduce)(nlds_cost_block block, bool reduce_rows, double *row_least,
                   double *column_least);
};

NLDS_DECLARE_LOOPS(nlds_scan_loops);

#endif
