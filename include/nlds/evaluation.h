/** @file
 *  Folds for cross-validation, and confusion matrices. */
#ifndef NLDS_EVALUATION_H
#define NLDS_EVALUATION_H

#include <nlds/limits.h>
#include <nlds/status.h>

#include <stddef.h>
#include <stdint.h>

NLDS_BEGIN_DECLARATIONS

/** Deals items into folds at random, so that the folds' sizes differ by at most 1, overall and
 *  within each label. With fewer items than folds, the last folds stay empty.
 *  @param labels      `count` labels, of any values.
 *  @param fold_count  2 to #NLDS_MAX_COUNT.
 *  @param seed        One seed gives the same folds on every platform.
 *  @param[out] groups The fold of each item, below fold_count.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_folds_stratify(const size_t *labels, size_t count, size_t fold_count,
                                         uint64_t seed, size_t *groups, size_t capacity);

/** Counts how often each label was predicted as each.
 *  @param labels      `count` true labels, each below class_count.
 *  @param predicted   `count` predicted labels, each below class_count.
 *  @param[out] matrix class_count x class_count, indexed [true][predicted].
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA (a label out of range), #NLDS_ERROR_CAPACITY,
 *          #NLDS_ERROR_LIMIT.
 *  @threads Any. */
NLDS_API nlds_status nlds_confusion_count(const size_t *labels, const size_t *predicted,
                                          size_t count, size_t class_count, size_t *matrix,
                                          size_t capacity);

NLDS_END_DECLARATIONS

#endif
