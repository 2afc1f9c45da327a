/* The inside of a ground distance, and reading its costs. */
#ifndef NLDS_EMD_GROUND_H
#define NLDS_EMD_GROUND_H

#include "emd/scan.h"

#include <nlds/point_set.h>

struct nlds_emd {
    size_t rows;
    size_t columns;
    double *table; /* rows x columns, or NULL where costs come from the points */
    size_t dimension;
    nlds_point_cost cost;
    double *row_points;
    double *column_points;
    bool is_symmetric;
    bool has_zero_diagonal;
    bool obeys_triangle_inequality; /* set only with both of the above */
};

/* Writes the cost from the i-th row word to the j-th column word to out[i * stride + j]. */
nlds_status nlds_ground_load(const nlds_emd *emd, nlds_context *context, nlds_word_list rows,
                             nlds_word_list columns, double *out, size_t stride);

#endif
