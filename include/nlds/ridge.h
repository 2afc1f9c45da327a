/** @file
 *  Kernel ridge classification on any precomputed kernel.
 *
 *  It regresses one-hot labels on the kernel, so a class's score is near 1 for its members and near
 *  0 for others; the highest score wins. A kernel matrix with negative eigenvalues is detected, and
 *  solved on its positive eigenspace. */
#ifndef NLDS_RIDGE_H
#define NLDS_RIDGE_H

#include <nlds/context.h>

#include <stdbool.h>

NLDS_BEGIN_DECLARATIONS

/** The most training items. Fitting takes cubic time and quadratic memory. */
#define NLDS_RIDGE_MAX_COUNT 32000

/** The most classes. */
#define NLDS_RIDGE_MAX_CLASSES 32000

/** A fitted classifier. */
typedef struct nlds_ridge nlds_ridge;

/** Fits a classifier. It keeps no pointer to its input.
 *  @param kernel_matrix count x count, symmetric to 1e-6 of its largest entry.
 *  @param count         1 to #NLDS_RIDGE_MAX_COUNT.
 *  @param labels        `count` labels, each below class_count. A class without items scores 0.
 *  @param class_count   1 to #NLDS_RIDGE_MAX_CLASSES.
 *  @param penalty       Added to the diagonal; finite and above 0. For a diagonal of 1, try 0.1.
 *  @param[out] out      The classifier, for nlds_ridge_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA (a label out of range; a matrix that is not
 *          finite or not symmetric), #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_NUMERIC
 *          (the weights overflow), #NLDS_ERROR_CANCELLED.
 *  @threads Any. OpenBLAS may use threads of its own. */
NLDS_API nlds_status nlds_ridge_fit(nlds_context *context, const double *kernel_matrix,
                                    size_t count, const size_t *labels, size_t class_count,
                                    double penalty, nlds_ridge **out);

/** Frees the classifier. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_ridge_destroy(nlds_ridge *ridge);

/** The number of training items; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_ridge_get_count(const nlds_ridge *ridge);

/** The number of classes; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_ridge_get_class_count(const nlds_ridge *ridge);

/** Whether the kernel matrix had eigenvalues clearly below 0; false for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API bool nlds_ridge_was_indefinite(const nlds_ridge *ridge);

/** The scores that each training item gets from a fit to all the others. For an indefinite kernel,
 *  these are fits to its positive part.
 *  @param[out] out count x class_count.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_ridge_get_held_out_scores(const nlds_ridge *ridge, double *out,
                                                    size_t capacity);

/** Scores queries.
 *  @param kernel_rows query_count x count: the kernel between each query and each training item.
 *  @param[out] scores query_count x class_count; must not overlap the input.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_NUMERIC (a score overflows), #NLDS_ERROR_CANCELLED.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_ridge_scores(const nlds_ridge *ridge, nlds_context *context,
                                       const double *kernel_rows, size_t query_count,
                                       double *scores, size_t capacity);

/** The bytes that nlds_ridge_save() writes: about 16 x count x class_count; 0 for NULL.
 *  Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_ridge_get_saved_size(const nlds_ridge *ridge);

/** Writes the classifier to the caller's buffer, in the library's stored format. It holds no
 *  training items: the caller keeps those, in their order, to make kernel rows.
 *  @param capacity In bytes; at least nlds_ridge_get_saved_size().
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_ridge_save(const nlds_ridge *ridge, void *buffer, size_t capacity);

/** Reads what nlds_ridge_save() wrote. The scores have the same bits.
 *  @param buffer   `size` bytes; not kept.
 *  @param[out] out The classifier, for nlds_ridge_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FORMAT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_ridge_load(const void *buffer, size_t size, nlds_ridge **out);

NLDS_END_DECLARATIONS

#endif
