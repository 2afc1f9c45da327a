/* What the classifiers share: checking labels, and putting items in order. */
#ifndef NLDS_CLASSIFY_LABELS_H
#define NLDS_CLASSIFY_LABELS_H

#include <nlds/status.h>

#include <stddef.h>
#include <stdint.h>

/* The array is there, and each label is below class_count. */
nlds_status nlds_validate_labels(const char *name, const size_t *labels, size_t count,
                                 size_t class_count);

/* Ordered by key, then by index. */
typedef struct nlds_keyed {
    uint64_t key;
    size_t index;
} nlds_keyed;

/* Moves the least `kept` of the items to the front, in rising order, and loses the others. It takes
 * count log(kept) steps, and no memory. */
void nlds_keep_least(nlds_keyed *items, size_t count, size_t kept);

/* The end of the run of equal keys that begins at `start`. */
size_t nlds_run_end(const nlds_keyed *items, size_t count, size_t start);

#endif
