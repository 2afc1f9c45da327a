/* The dense cue: a Fisher vector for each of the blocks' four descriptors. The distance is 1 less
 * a weighted mean of their cosines. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/size.h"
#include "cues/dense/blocks.h"
#include "fisher/encoder.h"

#include <math.h>
#include <string.h>

enum {
    KINDS = 4,
    NUMBERS = NLDS_BLOCK_NUMBERS,
    /* More blocks make the vocabulary slower to fit, and no better. */
    FITTED_BLOCKS = 20000,
    /* With fewer, the Gaussians would learn the training clips by heart. */
    BLOCKS_PER_GAUSSIAN = 200,
    BATCH = NLDS_BLOCK_ROWS,
    MOST_COMPONENTS = 128,
    MOST_GAUSSIANS = 256
};

static const size_t KIND_STARTS[KINDS + 1] = {NLDS_BLOCK_HOG, NLDS_BLOCK_HOF, NLDS_BLOCK_MBH,
                                              NLDS_BLOCK_LOGCOV, NUMBERS};

#define KIND_WEIGHT(kind, weight)                                                                  \
    {                                                                                              \
        kind " weight", "a descriptor's weight", NLDS_OPTION_REAL, NLDS_SHAPES_MODEL, 1e-6, 1e6,   \
            (weight), (weight)                                                                     \
    }

static const nlds_option OPTIONS[] = {
    NLDS_COMMON_CUE_OPTIONS("dense", 8, false),
    [NLDS_DENSE_SLAB_STEPS] = NLDS_THRESHOLD("slab steps", 1, 16, 4),
    /* In pixels a frame. */
    [NLDS_DENSE_RESTING_SPEED] = NLDS_THRESHOLD("resting speed", 0, 10, 0.2),
    /* The share of a block that must move. */
    [NLDS_DENSE_LEAST_FOREGROUND] = NLDS_THRESHOLD("least foreground", 0, 1, 0.1),
    [NLDS_DENSE_SLAB_BLOCKS] = NLDS_THRESHOLD("slab blocks", 1, NLDS_MOST_SLAB_BLOCKS, 256),
    [NLDS_DENSE_CLIP_BLOCKS] = NLDS_THRESHOLD("clip blocks", 1, 1e6, 1500),
    /* These bring the features of the covariance to like sizes. The first is the root mean square
     * to which a block's gradients are scaled, so that contrast plays no part. */
    [NLDS_DENSE_GRADIENT_SIZE] = NLDS_THRESHOLD("gradient size", 0, 100, 1),
    [NLDS_DENSE_BOUNDARY_GAIN] = NLDS_THRESHOLD("boundary gain", 0, 100, 3),
    [NLDS_DENSE_RIDGE] = NLDS_THRESHOLD("ridge", 1e-6, 1, 1e-3),
    [NLDS_DENSE_KEEPS_PLACES] = {"keeps places", "whether dense blocks keep their places",
                                 NLDS_OPTION_WHOLE, NLDS_SHAPES_FEATURES, 0, 1, 1, 0},
    [NLDS_DENSE_COMPONENTS] = {"components", "the number of components", NLDS_OPTION_WHOLE,
                               NLDS_SHAPES_MODEL, 1, MOST_COMPONENTS, 64, 64},
    [NLDS_DENSE_GAUSSIANS] = {"gaussians", "the number of Gaussians", NLDS_OPTION_WHOLE,
                              NLDS_SHAPES_MODEL, 1, MOST_GAUSSIANS, 64, 64},
    [NLDS_DENSE_LEAST_VARIANCE] = {"least variance", "the least variance", NLDS_OPTION_REAL,
                                   NLDS_SHAPES_MODEL, 1e-6, 1, 0.02, 0.02},
    [NLDS_DENSE_KIND_WEIGHTS] = KIND_WEIGHT("hog", 0.5),
    KIND_WEIGHT("hof", 0.5),
    KIND_WEIGHT("mbh", 1),
    KIND_WEIGHT("logcov", 2),
};

typedef struct dense_vocabulary {
    nlds_fisher *encoders[KINDS];
    /* Of a training clip. A larger sample gives larger cosines, so no segment gets to use more. */
    size_t most_blocks;
    /* Number i of a block's mirror image is the block's number mirror_sources[i], times this. */
    unsigned short mirror_sources[NUMBERS];
    float mirror_signs[NUMBERS];
} dense_vocabulary;

/* The Fisher vectors end to end, each scaled to fill a byte and padded for the dot product. */
typedef struct dense_encoding {
    size_t starts[KINDS + 1];
    double scales[KINDS]; /* give the whole a length of 1, and each kind its weight */
    int8_t *numbers;
} dense_encoding;

/* A mirror image reverses each row of cells and turns directions round. It also negates u, which
 * turns the directions of u's gradient by half a turn more. */
static void plan_mirrored_histograms(dense_vocabulary *self)
{
    for (size_t kind = 0; kind < KINDS - 1; kind++) {
        const size_t start = KIND_STARTS[kind];
        const size_t bins = (KIND_STARTS[kind + 1] - start) / NLDS_BLOCK_CELLS;
        for (size_t i = 0; i < NLDS_BLOCK_CELLS * bins; i++) {
            const size_t cell = i / bins;
            const size_t bin = i % bins;
            const size_t direction = bin % NLDS_DIRECTIONS;
            const size_t turn = start == NLDS_BLOCK_MBH && bin < NLDS_DIRECTIONS ? 8 : 12;
            const bool is_rest = start == NLDS_BLOCK_HOF && bin == NLDS_DIRECTIONS;
            const size_t from_cell = cell + NLDS_BLOCK_SIDE - 1 - 2 * (cell % NLDS_BLOCK_SIDE);
            const size_t from_bin =
                is_rest ? bin : bin - direction + (turn - direction) % NLDS_DIRECTIONS;
            self->mirror_sources[start + i] = (unsigned short)(start + from_cell * bins + from_bin);
            self->mirror_signs[start + i] = 1;
        }
    }
}

static nlds_status create_vocabulary(dense_vocabulary **out)
{
    /* Of Ix, Iy, |Ixx|, |Iyy|, u, v, ux, uy, vx and vy in a mirror image. */
    static const float signs[NLDS_DENSE_FEATURES] = {-1, 1, 1, 1, -1, 1, 1, -1, -1, 1};
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    plan_mirrored_histograms(*out);
    for (size_t i = 0, at = NLDS_BLOCK_LOGCOV; i < NLDS_DENSE_FEATURES; i++) {
        for (size_t j = i; j < NLDS_DENSE_FEATURES; j++, at++) {
            (*out)->mirror_sources[at] = (unsigned short)at;
            (*out)->mirror_signs[at] = signs[i] * signs[j];
        }
    }
    return NLDS_OK;
}

static void destroy_vocabulary(void *vocabulary)
{
    dense_vocabulary *self = vocabulary;
    for (size_t kind = 0; kind < KINDS; kind++) {
        nlds_fisher_destroy(self->encoders[kind]);
    }
    nlds_free(self);
}

static void unpack(const nlds_block *block, size_t kind, float *restrict row)
{
    const size_t start = KIND_STARTS[kind];
    const int zero = start == NLDS_BLOCK_LOGCOV ? NLDS_LOGCOV_ZERO : 0;
    for (size_t i = 0; i < KIND_STARTS[kind + 1] - start; i++) {
        row[i] = (float)(block->numbers[start + i] - zero);
    }
}

static void mirror(const dense_vocabulary *self, size_t kind, const float *row,
                   float *restrict image)
{
    const size_t start = KIND_STARTS[kind];
    for (size_t i = start; i < KIND_STARTS[kind + 1]; i++) {
        image[i - start] = self->mirror_signs[i] * row[self->mirror_sources[i] - start];
    }
}

/* Every clip gives as many blocks, so that busy ones do not take the whole vocabulary. */
static size_t sample_blocks(const dense_vocabulary *self, const nlds_cue_settings *settings,
                            const nlds_segment *clips, size_t clip_count, size_t kind, float *rows)
{
    const size_t dimension = KIND_STARTS[kind + 1] - KIND_STARTS[kind];
    const size_t sides = settings->mirrors ? 2 : 1;
    nlds_random random = {settings->seed};
    size_t count = 0;
    for (size_t clip = 0; clip < clip_count; clip++) {
        const nlds_observations *blocks = &clips[clip].observations;
        const size_t held = sides * blocks->count;
        const size_t taken = nlds_min(held, (FITTED_BLOCKS - count) / (clip_count - clip));
        for (size_t i = 0; i < taken; i++) {
            const size_t first = i * held / taken;
            const size_t pick = first + nlds_random_index(&random, (i + 1) * held / taken - first);
            float *row = rows + count++ * dimension;
            float unmirrored[NUMBERS];
            unpack(nlds_observation_at(blocks, pick / sides), kind,
                   pick % sides == 1 ? unmirrored : row);
            if (pick % sides == 1) {
                mirror(self, kind, unmirrored, row);
            }
        }
    }
    return count;
}

static nlds_status fit(const nlds_cue_settings *settings, nlds_context *context,
                       const nlds_segment *clips, size_t count, void **vocabulary)
{
    nlds_status status = NLDS_OK;
    nlds_fisher_settings fitting = {
        .components = (size_t)settings->options[NLDS_DENSE_COMPONENTS],
        .gaussians = (size_t)settings->options[NLDS_DENSE_GAUSSIANS],
        .least_variance = settings->options[NLDS_DENSE_LEAST_VARIANCE],
        .seed = settings->seed,
    };
    dense_vocabulary *self = NULL;
    float *rows = NULL;
    size_t held = 0;
    size_t most_blocks = 0;
    for (size_t clip = 0; clip < count; clip++) {
        held += 2 * clips[clip].observations.count;
        most_blocks = nlds_max(most_blocks, clips[clip].observations.count);
    }
    fitting.gaussians = nlds_min(fitting.gaussians, nlds_divide_up(held, BLOCKS_PER_GAUSSIAN));
    NLDS_TRY(create_vocabulary(&self));
    self->most_blocks = most_blocks;
    NLDS_TRY_OR_CLEAN_UP(
        NLDS_NEW(rows, nlds_min(held, FITTED_BLOCKS) * (NLDS_BLOCK_LOGCOV - NLDS_BLOCK_MBH)));
    for (size_t kind = 0; kind < KINDS; kind++) {
        const size_t sampled = sample_blocks(self, settings, clips, count, kind, rows);
        NLDS_TRY_OR_CLEAN_UP(nlds_fisher_fit_floats(context, &fitting,
                                                    KIND_STARTS[kind + 1] - KIND_STARTS[kind], rows,
                                                    sampled, &self->encoders[kind]));
    }
    *vocabulary = self;
    self = NULL;
clean_up:
    if (self != NULL) {
        destroy_vocabulary(self);
    }
    nlds_free(rows);
    return status;
}

static void write_vocabulary(nlds_writer *writer, const void *vocabulary)
{
    const dense_vocabulary *self = vocabulary;
    nlds_write_u64(writer, self->most_blocks);
    for (size_t kind = 0; kind < KINDS; kind++) {
        nlds_fisher_write(writer, self->encoders[kind]);
    }
}

static nlds_status read_vocabulary(nlds_reader *reader, const nlds_cue_settings *settings,
                                   void **vocabulary)
{
    (void)settings;
    nlds_status status = NLDS_OK;
    dense_vocabulary *self = NULL;
    NLDS_TRY(create_vocabulary(&self));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_read_size(reader, "the count of blocks", 1, UINT32_MAX, &self->most_blocks));
    for (size_t kind = 0; kind < KINDS; kind++) {
        NLDS_TRY_OR_CLEAN_UP(nlds_fisher_read(reader, &self->encoders[kind]));
        const nlds_fisher *encoder = self->encoders[kind];
        NLDS_TRY_OR_CLEAN_UP(nlds_require(
            nlds_fisher_get_dimension(encoder) == KIND_STARTS[kind + 1] - KIND_STARTS[kind] &&
                nlds_fisher_get_size(encoder) <= (size_t)2 * MOST_COMPONENTS * MOST_GAUSSIANS,
            "a Fisher encoder does not fit the blocks"));
    }
    *vocabulary = self;
    return NLDS_OK;
clean_up:
    destroy_vocabulary(self);
    return status;
}

static void destroy_encoding(void *encoding)
{
    nlds_free(((dense_encoding *)encoding)->numbers);
    nlds_free(encoding);
}

static nlds_status create_encoding(const dense_vocabulary *vocabulary, dense_encoding **out)
{
    dense_encoding self = {0};
    for (size_t kind = 0; kind < KINDS; kind++) {
        const size_t size = nlds_fisher_get_size(vocabulary->encoders[kind]);
        self.starts[kind + 1] = self.starts[kind] + nlds_round_up(size, NLDS_DOT_STEP);
    }
    NLDS_TRY(NLDS_NEW_ZEROED(self.numbers, self.starts[KINDS]));
    const nlds_status status = NLDS_NEW_COPY(*out, &self, 1);
    if (status != NLDS_OK) {
        nlds_free(self.numbers);
    }
    return status;
}

static double dot(const nlds_context *context, const dense_encoding *a, const dense_encoding *b,
                  size_t kind)
{
    const size_t start = a->starts[kind];
    return nlds_dense_loops_for(context)->dot(a->numbers + start, b->numbers + start,
                                              a->starts[kind + 1] - start);
}

static void find_scales(dense_encoding *self, const nlds_cue_settings *settings)
{
    const double *weights = settings->options + NLDS_DENSE_KIND_WEIGHTS;
    const double total = (weights[0] + weights[1]) + (weights[2] + weights[3]);
    for (size_t kind = 0; kind < KINDS; kind++) {
        self->scales[kind] = sqrt(weights[kind] / total / fmax(dot(NULL, self, self, kind), 1));
    }
}

static void quantise(const float *vector, size_t size, int8_t *out)
{
    float largest = 1e-20F;
    for (size_t i = 0; i < size; i++) {
        largest = fabsf(vector[i]) > largest ? fabsf(vector[i]) : largest;
    }
    const float gain = INT8_MAX / largest;
    for (size_t i = 0; i < size; i++) {
        const float value = gain * vector[i];
        out[i] = (int8_t)(fabsf(value) <= INT8_MAX + 0.25F ? value + copysignf(0.5F, value) : 0);
    }
}

/* Under the mirror remedy a segment is pooled with its mirror image, so both get one vector. */
static nlds_status encode_kind(const dense_vocabulary *self, const nlds_context *context,
                               const nlds_observations *blocks, size_t kind, bool mirrors,
                               int8_t *out)
{
    nlds_status status = NLDS_OK;
    const nlds_fisher *encoder = self->encoders[kind];
    const size_t dimension = nlds_fisher_get_dimension(encoder);
    const size_t size = nlds_fisher_get_size(encoder);
    const size_t sum_count = nlds_fisher_get_sum_count(encoder);
    const size_t sides = mirrors ? 2 : 1;
    const size_t used = nlds_min(blocks->count, self->most_blocks);
    const size_t count = sides * used;
    float *sums = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(sums, sum_count + size + BATCH * dimension));
    float *vector = sums + sum_count;
    float *rows = vector + size;
    for (size_t first = 0; first < count; first += BATCH) {
        const size_t batch = nlds_min(BATCH, count - first);
        for (size_t i = first; i < first + batch; i += sides) {
            float *row = rows + (i - first) * dimension;
            unpack(nlds_observation_at(blocks, i / sides * blocks->count / used), kind, row);
            if (mirrors) {
                mirror(self, kind, row, row + dimension);
            }
        }
        NLDS_TRY_OR_CLEAN_UP(
            nlds_fisher_accumulate_floats(encoder, context, rows, dimension, batch, sums));
    }
    nlds_fisher_finish_floats(encoder, sums, vector);
    nlds_fisher_even_out(encoder, vector);
    quantise(vector, size, out);
clean_up:
    nlds_free(sums);
    return status;
}

static nlds_status encode(const nlds_cue_settings *settings, const void *vocabulary,
                          nlds_context *context, const nlds_segment *segment, void **encoding)
{
    nlds_status status = NLDS_OK;
    dense_encoding *self = NULL;
    NLDS_TRY(create_encoding(vocabulary, &self));
    for (size_t kind = 0; kind < KINDS; kind++) {
        NLDS_TRY_OR_CLEAN_UP(encode_kind(vocabulary, context, &segment->observations, kind,
                                         settings->mirrors, self->numbers + self->starts[kind]));
    }
    find_scales(self, settings);
    *encoding = self;
    return NLDS_OK;
clean_up:
    destroy_encoding(self);
    return status;
}

static void write_encoding(nlds_writer *writer, const void *encoding)
{
    const dense_encoding *self = encoding;
    nlds_write_bytes(writer, self->numbers, self->starts[KINDS]);
}

static nlds_status read_encoding(nlds_reader *reader, const nlds_cue_settings *settings,
                                 const void *vocabulary, void **encoding)
{
    dense_encoding *self = NULL;
    NLDS_TRY(create_encoding(vocabulary, &self));
    const nlds_status status =
        nlds_read_bytes(reader, "a Fisher vector", self->numbers, self->starts[KINDS]);
    if (status != NLDS_OK) {
        destroy_encoding(self);
        return status;
    }
    find_scales(self, settings);
    *encoding = self;
    return NLDS_OK;
}

static nlds_status compare(const void *gallery, nlds_context *context, void *encoding,
                           bool mirrored, const bool *wanted, size_t count, double *out)
{
    (void)mirrored, (void)wanted;
    const dense_encoding *query = encoding;
    for (size_t i = 0; i < count; i++) {
        const dense_encoding *other = ((void *const *)gallery)[i];
        double cosines = 0;
        for (size_t kind = 0; kind < KINDS; kind++) {
            cosines +=
                dot(context, query, other, kind) * (query->scales[kind] * other->scales[kind]);
        }
        out[i] = fmax(1 - cosines, 0);
    }
    return NLDS_OK;
}

const nlds_cue_methods nlds_dense_cue = {
    .name = "dense",
    .version = 1,
    .options = NLDS_OPTION_TABLE(OPTIONS),
    .number_type = NLDS_BYTES,
    .is_sample = true,
    .observer = &nlds_block_observer,
    .fit = fit,
    .destroy_vocabulary = destroy_vocabulary,
    .write_vocabulary = write_vocabulary,
    .read_vocabulary = read_vocabulary,
    .encode = encode,
    .destroy_encoding = destroy_encoding,
    .write_encoding = write_encoding,
    .read_encoding = read_encoding,
    .is_euclidean = true,
    .compare = compare,
};
