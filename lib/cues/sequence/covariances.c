#include "cues/sequence/covariances.h"

#include "core/memory.h"
#include "core/size.h"
#include "cues/sequence/components.h"
#include "linalg/product.h"
#include "linalg/small.h"
#include "logcov/samples.h"
#include "logcov/whitening.h"

#include <math.h>

enum {
    LEAST_DELAYS = 2,
    WANTED_ROWS = 16,
    MOST_STACKS = 65536 /* a longer sequence has them spread over it */
};

_Static_assert(LEAST_DELAYS *NLDS_MOST_COMPONENTS <= NLDS_MOST_STACK_ROWS, "a stack has room");

/* Added to each variance, in standard units. */
static const double NOISE_VARIANCE = 1e-3;
static const double LARGEST_WHITENER = 1e3;

/* This share of the trace keeps a matrix definite in single precision. */
static const double ROUNDING_RIDGE = 1e-5;
/* The points s of the sum in take_logarithm(): e^-7 to e^5, and the step between their logarithms.
 */
static const float SHIFTS[] = {9.1188e-4F, 1.8316e-2F, 0.36788F, 7.3891F, 148.41F};
static const float SHIFT_STEP = 3;

static size_t rows_of(const nlds_delay_embedding *self)
{
    return self->components * self->delays;
}

size_t nlds_delay_embedding_size(const nlds_delay_embedding *embedding)
{
    return NLDS_DELAY_STEPS * nlds_descriptor_size(rows_of(embedding));
}

/* A short sequence gets a shorter step, so that a stack spans at most half of it; one that is too
 * short even so repeats its last frame. Returns the number of stacks, at least 2. */
static size_t stack_frames(const nlds_delay_embedding *self, const nlds_sequence *components,
                           size_t step, double *stacks)
{
    const size_t length = components->length;
    step = nlds_max(nlds_min(step, length / (2 * (self->delays - 1))), 1);
    const size_t span = (self->delays - 1) * step;
    const size_t starts = nlds_max(length, span + 2) - span;
    const size_t count = nlds_min(starts, MOST_STACKS);
    for (size_t i = 0; i < count; i++) {
        for (size_t delay = 0; delay < self->delays; delay++) {
            const size_t t = nlds_min(i * starts / count + delay * step, length - 1);
            for (size_t k = 0; k < self->components; k++) {
                *stacks++ = components->values[k * components->stride + t];
            }
        }
    }
    return count;
}

/* Gives one matrix for each step. */
static nlds_status find_covariances(const nlds_delay_embedding *self, nlds_context *context,
                                    const nlds_sequence *sequence, double *covariances)
{
    const size_t rows = rows_of(self);
    nlds_status status = NLDS_OK;
    double *stacks = NULL;
    NLDS_TRY(NLDS_NEW(stacks, nlds_min(sequence->length + 1, MOST_STACKS) * rows));
    for (size_t i = 0; i < NLDS_DELAY_STEPS; i++) {
        double *covariance = covariances + i * rows * rows;
        const size_t count = stack_frames(self, sequence, self->steps[i], stacks);
        NLDS_TRY_OR_CLEAN_UP(nlds_sample_covariance(context, rows, stacks, count, covariance));
        for (size_t j = 0; j < rows; j++) {
            covariance[j * (rows + 1)] += NOISE_VARIANCE;
        }
    }
clean_up:
    nlds_free(stacks);
    return status;
}

nlds_status nlds_delay_embedding_fit(nlds_delay_embedding *embedding, nlds_context *context,
                                     const nlds_sequence *sequences, size_t count,
                                     size_t typical_length)
{
    nlds_delay_embedding *self = embedding;
    self->components = sequences->channels;
    self->delays = nlds_max(
        nlds_min(nlds_divide_up(WANTED_ROWS, self->components), typical_length / 3), LEAST_DELAYS);
    self->steps[0] = 1;
    self->steps[1] = nlds_max(typical_length / (3 * self->delays), 2);
    const size_t rows = rows_of(self);
    nlds_status status = NLDS_OK;
    double *covariances = NULL;
    NLDS_TRY(NLDS_NEW(covariances, NLDS_DELAY_STEPS * rows * rows));
    for (size_t i = 0; i < count; i++) {
        NLDS_TRY_OR_CLEAN_UP(find_covariances(self, context, &sequences[i], covariances));
        for (size_t step = 0; step < NLDS_DELAY_STEPS; step++) {
            for (size_t j = 0; j < rows * rows; j++) {
                self->whiteners[step][j] += covariances[step * rows * rows + j] / (double)count;
            }
        }
    }
    /* Any factor of the mean gives the same distances as its symmetric root. */
    for (size_t step = 0; step < NLDS_DELAY_STEPS; step++) {
        nlds_small_cholesky(rows, self->whiteners[step], NOISE_VARIANCE / 2);
        nlds_invert_factor(rows, self->whiteners[step]);
    }
clean_up:
    nlds_free(covariances);
    return status;
}

/* The descriptor, less a constant. Since log x is a constant less the integral of s / (x + s) over
 * log s, five inverses give it to 0.03 for eigenvalues from 0.005 to 30, and level off beyond. That
 * is many times as fast as finding the eigenvalues. */
static void take_logarithm(const nlds_context *context, size_t rows, const double *matrix,
                           float *out)
{
    double ridge = 0;
    for (size_t i = 0; i < rows; i++) {
        ridge += ROUNDING_RIDGE * matrix[i * (rows + 1)];
    }
    nlds_stack_matrix single = {.rows = rows};
    nlds_stack_matrix sum = {.rows = rows};
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < rows; j++) {
            single.entries[i][j] = (float)(matrix[i * rows + j] + (i == j ? ridge : 0));
        }
    }
    for (size_t i = 0; i < sizeof SHIFTS / sizeof *SHIFTS; i++) {
        nlds_sequence_loops_for(context)->add_resolvent(&single, SHIFTS[i], &sum);
    }
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = i; j < rows; j++) {
            *out++ = -SHIFT_STEP * sum.entries[i][j] * (i == j ? 1 : (float)M_SQRT2);
        }
    }
}

nlds_status nlds_delay_embedding_describe(const nlds_delay_embedding *embedding,
                                          nlds_context *context, const nlds_sequence *sequence,
                                          float *out)
{
    const size_t rows = rows_of(embedding);
    const size_t square = rows * rows;
    double *covariances = NULL;
    NLDS_TRY(NLDS_NEW(covariances, square * (NLDS_DELAY_STEPS + 1)));
    const nlds_status status = find_covariances(embedding, context, sequence, covariances);
    double *work = covariances + NLDS_DELAY_STEPS * square;
    for (size_t i = 0; status == NLDS_OK && i < NLDS_DELAY_STEPS; i++) {
        double *matrix = covariances + i * square;
        nlds_multiply(context, rows, rows, rows, matrix, embedding->whiteners[i], work);
        nlds_multiply_transposed(context, rows, rows, rows, embedding->whiteners[i], work, matrix);
        take_logarithm(context, rows, matrix, out + i * nlds_descriptor_size(rows));
    }
    nlds_free(covariances);
    return status;
}

void nlds_delay_embedding_write(const nlds_delay_embedding *embedding, nlds_writer *writer)
{
    nlds_write_u64(writer, embedding->delays);
    for (size_t i = 0; i < NLDS_DELAY_STEPS; i++) {
        nlds_write_u64(writer, embedding->steps[i]);
        nlds_write_doubles(writer, embedding->whiteners[i],
                           rows_of(embedding) * rows_of(embedding));
    }
}

nlds_status nlds_delay_embedding_read(nlds_delay_embedding *embedding, size_t components,
                                      nlds_reader *reader)
{
    nlds_delay_embedding *self = embedding;
    self->components = components;
    NLDS_TRY(nlds_read_size(reader, "the number of delays", LEAST_DELAYS,
                            NLDS_MOST_STACK_ROWS / nlds_max(self->components, 1), &self->delays));
    for (size_t i = 0; i < NLDS_DELAY_STEPS; i++) {
        NLDS_TRY(nlds_read_size(reader, "a delay's step", 1, NLDS_MAX_COUNT, &self->steps[i]));
        NLDS_TRY(nlds_read_doubles(reader, "a whitening matrix", LARGEST_WHITENER,
                                   self->whiteners[i], rows_of(self) * rows_of(self)));
    }
    return NLDS_OK;
}
