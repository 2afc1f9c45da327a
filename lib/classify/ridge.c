/* A fitted ridge classifier: its scores and its stored form. */
#include "classify/ridge.h"

#include "core/memory.h"
#include "core/validate.h"
#include "linalg/pairwise.h"

#include <float.h>
#include <string.h>

nlds_status nlds_ridge_allocate(size_t count, size_t class_count, nlds_ridge **out)
{
    nlds_ridge *ridge = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(ridge, 1));
    ridge->count = count;
    ridge->class_count = class_count;
    if (NLDS_NEW(ridge->weights, count * class_count) != NLDS_OK ||
        NLDS_NEW(ridge->held_out_scores, count * class_count) != NLDS_OK) {
        nlds_ridge_destroy(ridge);
        return NLDS_ERROR_MEMORY;
    }
    *out = ridge;
    return NLDS_OK;
}

void nlds_ridge_destroy(nlds_ridge *ridge)
{
    if (ridge != NULL) {
        nlds_free(ridge->held_out_scores);
        nlds_free(ridge->weights);
    }
    nlds_free(ridge);
}

size_t nlds_ridge_get_count(const nlds_ridge *ridge)
{
    return ridge != NULL ? ridge->count : 0;
}

size_t nlds_ridge_get_class_count(const nlds_ridge *ridge)
{
    return ridge != NULL ? ridge->class_count : 0;
}

bool nlds_ridge_was_indefinite(const nlds_ridge *ridge)
{
    return ridge != NULL && ridge->indefinite;
}

nlds_status nlds_ridge_get_held_out_scores(const nlds_ridge *ridge, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(ridge));
    NLDS_TRY(nlds_validate_output("out", out, capacity, ridge->count, ridge->class_count));
    memcpy(out, ridge->held_out_scores, ridge->count * ridge->class_count * sizeof *out);
    return NLDS_OK;
}

nlds_status nlds_ridge_scores(const nlds_ridge *ridge, nlds_context *context,
                              const double *kernel_rows, size_t query_count, double *scores,
                              size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(ridge));
    NLDS_TRY(nlds_validate_output("scores", scores, capacity, query_count, ridge->class_count));
    NLDS_TRY(nlds_validate_matrix("kernel_rows", kernel_rows, query_count, ridge->count));
    /* Unlike BLAS, this gives a query the same bits in any batch. */
    const nlds_pair_measure dot_product = {NLDS_TERM_PRODUCT, NLDS_FINISH_NONE, 1};
    const nlds_status status =
        nlds_pairwise(context, dot_product, ridge->count, kernel_rows, query_count, ridge->weights,
                      ridge->class_count, scores);
    if (status == NLDS_ERROR_NUMERIC) {
        nlds_error_prefix("scoring kernel_rows against the classes");
    }
    return status;
}

/* Fields: count, class count, 1 if the kernel was indefinite or else 0 (u64 each); the weights
 * (class count x count doubles); the held-out scores (count x class count doubles). */
static void write_fields(nlds_writer *writer, const void *object)
{
    const nlds_ridge *ridge = object;
    nlds_write_u64(writer, ridge->count);
    nlds_write_u64(writer, ridge->class_count);
    nlds_write_u64(writer, ridge->indefinite);
    nlds_write_doubles(writer, ridge->weights, ridge->count * ridge->class_count);
    nlds_write_doubles(writer, ridge->held_out_scores, ridge->count * ridge->class_count);
}

nlds_status nlds_ridge_read(nlds_reader *reader, nlds_ridge **out)
{
    *out = NULL;
    size_t count = 0;
    size_t class_count = 0;
    size_t indefinite = 0;
    NLDS_TRY(
        nlds_read_size(reader, "the classifier's item count", 1, NLDS_RIDGE_MAX_COUNT, &count));
    NLDS_TRY(nlds_read_size(reader, "the classifier's class count", 1, NLDS_RIDGE_MAX_CLASSES,
                            &class_count));
    NLDS_TRY(nlds_read_size(reader, "the mark of an indefinite kernel", 0, 1, &indefinite));
    const size_t size = count * class_count;
    NLDS_TRY(nlds_reader_expect(reader, "the classifier's weights", 2 * size, sizeof(double)));

    nlds_status status = NLDS_OK;
    nlds_ridge *ridge = NULL;
    NLDS_TRY(nlds_ridge_allocate(count, class_count, &ridge));
    ridge->indefinite = indefinite == 1;
    NLDS_TRY_OR_CLEAN_UP(
        nlds_read_doubles(reader, "the classifier's weights", DBL_MAX, ridge->weights, size));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_read_doubles(reader, "the held-out scores", DBL_MAX, ridge->held_out_scores, size));
    *out = ridge;
    ridge = NULL;
clean_up:
    nlds_ridge_destroy(ridge);
    return status;
}

static const char CHUNK_NAME[] = "ridge";

enum {
    CHUNK_VERSION = 1
};

static void write_payload(nlds_writer *writer, const void *ridge)
{
    nlds_write_chunk(writer, CHUNK_NAME, CHUNK_VERSION, write_fields, ridge);
}

static nlds_status read_payload(nlds_reader *reader, void *out)
{
    nlds_reader fields;
    NLDS_TRY(nlds_read_chunk(reader, CHUNK_NAME, CHUNK_VERSION, &fields));
    NLDS_TRY(nlds_ridge_read(&fields, out));
    return nlds_record_close(&fields);
}

size_t nlds_ridge_get_saved_size(const nlds_ridge *ridge)
{
    return ridge != NULL ? nlds_record_size(write_payload, ridge) : 0;
}

nlds_status nlds_ridge_save(const nlds_ridge *ridge, void *buffer, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(ridge));
    return nlds_record_write(NLDS_RECORD_RIDGE, write_payload, ridge, buffer, capacity);
}

nlds_status nlds_ridge_load(const void *buffer, size_t size, nlds_ridge **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    const nlds_status status = nlds_record_read(NLDS_RECORD_RIDGE, read_payload, buffer, size, out);
    if (status != NLDS_OK) {
        nlds_ridge_destroy(*out);
        *out = NULL;
    }
    return status;
}
