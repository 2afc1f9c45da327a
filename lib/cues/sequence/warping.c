#include "cues/sequence/warping.h"

#include "core/memory.h"
#include "core/size.h"
#include "cues/sequence/components.h"
#include "linalg/dense.h"

#include <math.h>

/* Added to the size of each eigenvalue of the examples' kernel matrix, whose diagonal is 1. */
static const double EIGENVALUE_FLOOR = 0.1;
static const double LEAST_MEAN_DISTANCE = 1e-4;
static const float LARGEST_NUMBER = 1e6F;

static size_t count_example_numbers(const nlds_warping *self)
{
    return nlds_round_up(self->count, NLDS_MAX_FLOAT_LANES) * self->points * self->channels;
}

static nlds_status allocate(nlds_warping *self)
{
    NLDS_TRY(NLDS_NEW_ZEROED(self->examples, count_example_numbers(self)));
    return NLDS_NEW(self->whitener, self->count * self->count);
}

void nlds_warping_release(nlds_warping *warping)
{
    nlds_free(warping->examples);
    nlds_free(warping->whitener);
}

/* Gives points x channels means over equal stretches of time, `step` numbers apart. Time is counted
 * in parts of which a frame has `points`, and a stretch `length`. */
static void resample(const nlds_sequence *sequence, size_t points, size_t step, float *out)
{
    const size_t length = sequence->length;
    for (size_t point = 0; point < points; point++) {
        const size_t start = point * length;
        const size_t end = start + length;
        float sums[NLDS_MOST_COMPONENTS] = {0};
        for (size_t t = start / points; t * points < end; t++) {
            const size_t overlap = nlds_min((t + 1) * points, end) - nlds_max(t * points, start);
            for (size_t j = 0; j < sequence->channels; j++) {
                sums[j] += (float)overlap * sequence->values[j * sequence->stride + t];
            }
        }
        for (size_t j = 0; j < sequence->channels; j++, out += step) {
            *out = sums[j] / (float)length;
        }
    }
}

static void find_distances(const nlds_warping *self, const nlds_context *context,
                           const nlds_sequence *sequence, float *out)
{
    float query[NLDS_MOST_WARPED_POINTS * NLDS_MOST_COMPONENTS];
    resample(sequence, self->points, 1, query);
    const nlds_warped_examples examples = {self->count, self->points, self->channels,
                                           self->examples};
    nlds_sequence_loops_for(context)->warp(&examples, query, out);
}

/* Fills the examples' kernel matrix. */
static void compare_examples(nlds_warping *self, const nlds_context *context,
                             const nlds_sequence *sequences, double *kernel)
{
    const size_t count = self->count;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        float distances[NLDS_MOST_WARPED_EXAMPLES];
        find_distances(self, context, &sequences[i], distances);
        for (size_t j = 0; j < count; j++) {
            sum += kernel[i * count + j] = distances[j];
        }
    }
    const double mean = sum / (double)nlds_max(count * (count - 1), 1);
    self->inverse_mean = (float)(1 / fmax(mean, LEAST_MEAN_DISTANCE));
    for (size_t i = 0; i < count * count; i++) {
        kernel[i] = exp(-self->inverse_mean * kernel[i]);
    }
}

nlds_status nlds_warping_fit(nlds_warping *warping, nlds_context *context,
                             const nlds_sequence *sequences, size_t count, size_t typical_length)
{
    nlds_warping *self = warping;
    *self = (nlds_warping){.count = count,
                           .channels = sequences->channels,
                           .points = nlds_min(typical_length, NLDS_MOST_WARPED_POINTS)};
    NLDS_TRY(allocate(self));
    for (size_t i = 0; i < count; i++) {
        const size_t lane = i % NLDS_MAX_FLOAT_LANES;
        resample(&sequences[i], self->points, NLDS_MAX_FLOAT_LANES,
                 self->examples + (i - lane) * self->points * self->channels + lane);
    }
    double *matrix = NULL;
    double eigenvalues[NLDS_MOST_WARPED_EXAMPLES];
    NLDS_TRY(NLDS_NEW(matrix, count * count));
    compare_examples(self, context, sequences, matrix);
    const nlds_status status = nlds_dense_symmetric_eigen(count, matrix, eigenvalues);
    for (size_t i = 0; status == NLDS_OK && i < count; i++) {
        const double scale = 1 / sqrt(fabs(eigenvalues[i]) + EIGENVALUE_FLOOR);
        for (size_t j = 0; j < count; j++) {
            self->whitener[j * count + i] = (float)(scale * matrix[i * count + j]);
        }
    }
    nlds_free(matrix);
    return status;
}

void nlds_warping_describe(const nlds_warping *warping, const nlds_context *context,
                           const nlds_sequence *sequence, float *out)
{
    const size_t count = warping->count;
    float distances[NLDS_MOST_WARPED_EXAMPLES];
    if (count == 0) {
        return;
    }
    find_distances(warping, context, sequence, distances);
    for (size_t i = 0; i < count; i++) {
        out[i] = 0;
    }
    for (size_t j = 0; j < count; j++) {
        const float likeness = expf(-warping->inverse_mean * distances[j]);
        for (size_t i = 0; i < count; i++) {
            out[i] += likeness * warping->whitener[j * count + i];
        }
    }
    /* What the examples do not explain, as a length of its own. Without it, new sequences would
     * seem nearer to the examples than those are to each other. */
    float unexplained = 1;
    for (size_t i = 0; i < count; i++) {
        unexplained -= out[i] * out[i];
    }
    out[count] = sqrtf(fmaxf(unexplained, 0));
}

void nlds_warping_write(const nlds_warping *warping, nlds_writer *writer)
{
    nlds_write_u64(writer, warping->count);
    nlds_write_u64(writer, warping->points);
    nlds_write_double(writer, warping->inverse_mean);
    nlds_write_floats(writer, warping->examples, count_example_numbers(warping));
    nlds_write_floats(writer, warping->whitener, warping->count * warping->count);
}

nlds_status nlds_warping_read(nlds_warping *warping, size_t channels, nlds_reader *reader)
{
    nlds_warping *self = warping;
    double inverse_mean = 0;
    self->channels = channels;
    NLDS_TRY(nlds_read_size(reader, "the count of warped examples", 1, NLDS_MOST_WARPED_EXAMPLES,
                            &self->count));
    NLDS_TRY(nlds_read_size(reader, "the points of a warped example", 1, NLDS_MOST_WARPED_POINTS,
                            &self->points));
    NLDS_TRY(nlds_read_double(reader, "the scale of warping", 0, LARGEST_NUMBER, &inverse_mean));
    self->inverse_mean = (float)inverse_mean;
    NLDS_TRY(allocate(self));
    NLDS_TRY(nlds_read_floats(reader, "a warped example", LARGEST_NUMBER, self->examples,
                              count_example_numbers(self)));
    return nlds_read_floats(reader, "the whitening of warped examples", LARGEST_NUMBER,
                            self->whitener, self->count * self->count);
}
