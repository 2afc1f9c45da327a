#include <nlds/evaluation.h>

#include "classify/labels.h"
#include "core/memory.h"
#include "core/random.h"
#include "core/validate.h"

nlds_status nlds_folds_stratify(const size_t *labels, size_t count, size_t fold_count,
                                uint64_t seed, size_t *groups, size_t capacity)
{
    NLDS_TRY(nlds_validate_array("labels", labels, count, 1));
    NLDS_TRY(nlds_validate_size("fold_count", fold_count, 2, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_output("groups", groups, capacity, count, 1));
    nlds_keyed *deck = NULL;
    NLDS_TRY(NLDS_NEW(deck, count));
    for (size_t i = 0; i < count; i++) {
        deck[i] = (nlds_keyed){labels[i], i};
    }
    nlds_keep_least(deck, count, count);

    /* Items go to the folds in turn, like dealt cards: one label's items in random order, then the
     * next's. The turn carries over between labels, which keeps the folds even. */
    nlds_random random = {seed};
    size_t end = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == end) {
            end = nlds_run_end(deck, count, i);
        }
        const size_t drawn = i + nlds_random_index(&random, end - i);
        groups[deck[drawn].index] = i % fold_count;
        deck[drawn] = deck[i];
    }
    nlds_free(deck);
    return NLDS_OK;
}

nlds_status nlds_confusion_count(const size_t *labels, const size_t *predicted, size_t count,
                                 size_t class_count, size_t *matrix, size_t capacity)
{
    NLDS_TRY(nlds_validate_output("matrix", matrix, capacity, class_count, class_count));
    NLDS_TRY(nlds_validate_labels("labels", labels, count, class_count));
    NLDS_TRY(nlds_validate_labels("predicted", predicted, count, class_count));
    for (size_t i = 0; i < class_count * class_count; i++) {
        matrix[i] = 0;
    }
    for (size_t i = 0; i < count; i++) {
        matrix[labels[i] * class_count + predicted[i]]++;
    }
    return NLDS_OK;
}
