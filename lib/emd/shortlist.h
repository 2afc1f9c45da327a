/* A few promising arcs of each row, to pivot on between passes over costs that are not kept. */
#ifndef NLDS_EMD_SHORTLIST_H
#define NLDS_EMD_SHORTLIST_H

#include <stddef.h>
#include <stdint.h>

enum {
    NLDS_SHORTLIST_ARCS = 32
};

/* Of one row. Arc k is the best of the columns that leave the remainder k, so that neighbouring
 * words do not compete. */
typedef struct nlds_shortlist {
    double costs[NLDS_SHORTLIST_ARCS];
    uint32_t columns[NLDS_SHORTLIST_ARCS];
} nlds_shortlist;

/* Lists the columns with the least costs[j] + offsets[j]. A place without one costs +infinity. */
void nlds_shortlist_fill(nlds_shortlist *list, const double *costs, const double *offsets,
                         size_t column_count);

/* The first arc with the least cost + offset of its column. */
size_t nlds_shortlist_best(const nlds_shortlist *list, const double *offsets);

#endif
