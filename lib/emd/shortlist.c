#include "emd/shortlist.h"

#include <math.h>

void nlds_shortlist_fill(nlds_shortlist *list, const double *costs, const double *offsets,
                         size_t column_count)
{
    for (size_t arc = 0; arc < NLDS_SHORTLIST_ARCS; arc++) {
        double least = INFINITY;
        size_t best = 0;
        for (size_t j = arc; j < column_count; j += NLDS_SHORTLIST_ARCS) {
            const double sum = costs[j] + offsets[j];
            best = sum < least ? j : best;
            least = sum < least ? sum : least;
        }
        list->columns[arc] = (uint32_t)best;
        list->costs[arc] = least < INFINITY ? costs[best] : INFINITY;
    }
}

size_t nlds_shortlist_best(const nlds_shortlist *list, const double *offsets)
{
    double least = INFINITY;
    size_t best = 0;
    for (size_t arc = 0; arc < NLDS_SHORTLIST_ARCS; arc++) {
        const double sum = list->costs[arc] + offsets[list->columns[arc]];
        best = sum < least ? arc : best;
        least = sum < least ? sum : least;
    }
    return best;
}
