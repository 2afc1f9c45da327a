/** @file
 *  k-nearest neighbours on a matrix of distances.
 *
 *  The k nearest training items vote, and their order does not matter: items tied at the k-th
 *  distance share the votes that are left. Of labels with equal votes, the one with the nearest
 *  voter wins, and then the lowest. An item at +infinity does not vote, unless all are there: then
 *  the commonest label wins. */
#ifndef NLDS_NEIGHBOURS_H
#define NLDS_NEIGHBOURS_H

#include <nlds/limits.h>
#include <nlds/status.h>

#include <stddef.h>

NLDS_BEGIN_DECLARATIONS

/** Labels each query by its nearest training items.
 *  @param k              1 to train_count.
 *  @param distances      query_count x train_count; may be +infinity, but not NaN or -infinity.
 *  @param labels         train_count labels, of any values.
 *  @param[out] predicted query_count labels.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_neighbours_classify(size_t k, const double *distances, size_t query_count,
                                              size_t train_count, const size_t *labels,
                                              size_t *predicted, size_t capacity);

/** Labels each item by its nearest items in other groups.
 *  @param k              At least 1, and at most the number of items outside any one group.
 *  @param distances      count x count; row i holds the distances from item i. Those within a group
 *                        are ignored.
 *  @param labels         `count` labels, of any values.
 *  @param groups         `count` groups, of any values; NULL leaves out one item at a time.
 *  @param[out] predicted `count` labels.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_neighbours_cross_validate(size_t k, const double *distances, size_t count,
                                                    const size_t *labels, const size_t *groups,
                                                    size_t *predicted, size_t capacity);

NLDS_END_DECLARATIONS

#endif
