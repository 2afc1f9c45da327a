#include "model/embedding.h"

#include "classify/nystrom.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <nlds/embedder.h>

#include <math.h>

enum {
    /* The last coordinate is for stillness. At the origin, it would be nearer to every clip than
     * most clips are to one another. */
    MOST_AXES = NLDS_EMBEDDING_SIZE - 1,
    FEW_AXES = 16
};

/* A larger one belongs to an axis along which the landmarks differ by little more than rounding. */
static const float LARGEST_ENTRY = 1e3F;

static double kernel_of(const nlds_fusion *fusion, nlds_distances distances)
{
    nlds_fusion_scale(fusion, &distances, 1);
    return nlds_embedding_kernel(fusion, &distances);
}

typedef struct measuring {
    const nlds_fusion *fusion;
    nlds_context *context;
    size_t count;
    double *kernel;
} measuring;

static nlds_status measure_row(void *argument, size_t row, size_t worker)
{
    (void)worker;
    const measuring *self = argument;
    const nlds_fusion *fusion = self->fusion;
    nlds_distances *distances = NULL;
    NLDS_TRY(NLDS_NEW(distances, row));
    const nlds_status status =
        nlds_fusion_measure(fusion, self->context, &fusion->landmarks[row], row, distances);
    self->kernel[row * self->count + row] = 1;
    for (size_t i = 0; i < row && status == NLDS_OK; i++) {
        self->kernel[row * self->count + i] = self->kernel[i * self->count + row] =
            kernel_of(fusion, distances[i]);
    }
    nlds_free(distances);
    return status;
}

nlds_status nlds_embedding_measure_kernel(const nlds_fusion *fusion, nlds_context *context,
                                          size_t count, double *kernel)
{
    return nlds_parallel_for(context, "comparing clips", count, measure_row,
                             &(measuring){fusion, context, count, kernel});
}

static void centre(double *kernel, size_t count, float *means)
{
    double whole_mean = 0;
    for (size_t row = 0; row < count; row++) {
        double sum = 0;
        for (size_t column = 0; column < count; column++) {
            sum += kernel[row * count + column];
        }
        means[row] = (float)(sum / (double)count);
        whole_mean += means[row] / (double)count;
    }
    for (size_t i = 0; i < count * count; i++) {
        kernel[i] += whole_mean - ((double)means[i / count] + means[i % count]);
    }
}

/* The sign of an eigenvector is LAPACK's choice. Here its largest entry is positive. */
static bool store_axis(const double *axis, size_t count, float *out)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fabs(axis[i]) > fabs(largest) ? axis[i] : largest;
    }
    for (size_t i = 0; i < count && fabs(largest) < LARGEST_ENTRY; i++) {
        out[i] = (float)(largest < 0 ? -axis[i] : axis[i]);
    }
    return fabs(largest) < LARGEST_ENTRY;
}

static size_t count_entries(const nlds_embedding *self)
{
    return (1 + self->rank) * self->count;
}

nlds_status nlds_embedding_fit(nlds_embedding *embedding, double *kernel, size_t count,
                               bool centres)
{
    nlds_nystrom_basis basis = {0};
    const size_t wanted = centres ? nlds_min(count - 1, nlds_max(count / 2, FEW_AXES)) : count;
    const size_t most = nlds_min(wanted, MOST_AXES);
    *embedding = (nlds_embedding){.count = count};
    NLDS_TRY(NLDS_NEW_ZEROED(embedding->rows, (1 + most) * count));
    if (centres) {
        centre(kernel, count, embedding->rows);
    }
    const nlds_status status = nlds_nystrom_basis_fit(&basis, kernel, count);
    while (embedding->rank < nlds_min(basis.rank, most) &&
           store_axis(basis.rows + embedding->rank * count, count,
                      embedding->rows + count_entries(embedding))) {
        embedding->rank++;
    }
    nlds_free(basis.rows);
    return status;
}

nlds_status nlds_embedding_copy(const nlds_embedding *embedding, nlds_embedding *copy)
{
    *copy = *embedding;
    return NLDS_NEW_COPY(copy->rows, embedding->rows, count_entries(embedding));
}

void nlds_embedding_write(nlds_writer *writer, const nlds_embedding *embedding)
{
    nlds_write_u64(writer, embedding->count);
    nlds_write_u64(writer, embedding->rank);
    nlds_write_floats(writer, embedding->rows, count_entries(embedding));
}

nlds_status nlds_embedding_read(nlds_reader *reader, size_t landmark_count,
                                nlds_embedding *embedding)
{
    NLDS_TRY(nlds_read_size(reader, "the embedding's count of landmarks", 1, landmark_count,
                            &embedding->count));
    NLDS_TRY(nlds_read_size(reader, "the embedding's rank", 0, MOST_AXES, &embedding->rank));
    const size_t size = count_entries(embedding);
    NLDS_TRY(nlds_reader_expect(reader, "the embedding", size, sizeof(float)));
    NLDS_TRY(NLDS_NEW(embedding->rows, size));
    return nlds_read_floats(reader, "the embedding", LARGEST_ENTRY, embedding->rows, size);
}

/* What the landmarks cannot express is lost, more of a new clip than of a landmark. Unless their
 * length is made up, all new clips would seem close to one another. */
static void project(const nlds_embedding *self, const nlds_fusion *fusion,
                    const nlds_distances *distances, double *out)
{
    double squares = 0;
    for (size_t j = 0; j < self->count; j++) {
        const double value = kernel_of(fusion, distances[j]) - self->rows[j];
        for (size_t i = 0; i < self->rank; i++) {
            out[i] += self->rows[(1 + i) * self->count + j] * value;
        }
    }
    for (size_t i = 0; i < self->rank; i++) {
        squares += out[i] * out[i];
    }
    for (size_t i = 0; i < self->rank && squares > 0; i++) {
        out[i] /= sqrt(squares);
    }
}

nlds_status nlds_embed_timeline(const nlds_embedding *embedding, const nlds_fusion *fusion,
                                nlds_context *context, const nlds_timeline *timeline, double *out)
{
    nlds_distances *distances = NULL;
    if (timeline->count > 0) {
        NLDS_TRY(nlds_fusion_measure_timeline(fusion, context, timeline, NULL, &distances));
    }
    for (size_t i = 0; i < NLDS_EMBEDDING_SIZE; i++) {
        out[i] = i == MOST_AXES && distances == NULL;
    }
    if (distances != NULL) {
        project(embedding, fusion, distances, out);
    }
    nlds_free(distances);
    return NLDS_OK;
}
