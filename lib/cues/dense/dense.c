/* The cues that make a Fisher vector of each kind of descriptor in the blocks. The distance is 1
 * less a weighted mean of the vectors' cosines.
 *
 * Under the mirror remedy the dense and edge cues add the vectors of a segment and its mirror
 * image. The side cue holds what that loses: the difference between the two. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"
#include "cues/dense/blocks.h"
#include "cues/dense/levels.h"
#include "cues/dense/projections.h"

#include <float.h>
#include <math.h>

enum {
    KINDS = NLDS_DENSE_KINDS,
    COMPARED_RUN = 64 /* members of a gallery in one task */
};

/* Variances are noisier than means. */
static const float SECOND_ORDER_WEIGHT = 0.7F;

#define KIND_WEIGHT(kind, weight, implied)                                                         \
    {                                                                                              \
        kind " weight", "a descriptor's weight", NLDS_OPTION_REAL, NLDS_SHAPES_MODEL, 0, 1e6,      \
            (weight), (implied)                                                                    \
    }

/* With its three coordinates, a row of 45 or 29 components fills whole vectors. Blocks are few, so
 * a power below 1 shares each among several Gaussians. Narrow Gaussians would magnify new noise. */
#define FISHER_OPTIONS(components, gaussians, gain)                                                \
    {"components",                                                                                 \
     "the number of components",                                                                   \
     NLDS_OPTION_WHOLE,                                                                            \
     NLDS_SHAPES_MODEL,                                                                            \
     1,                                                                                            \
     NLDS_MOST_DENSE_COMPONENTS,                                                                   \
     (components),                                                                                 \
     64},                                                                                          \
        {"gaussians", "the number of Gaussians", NLDS_OPTION_WHOLE, NLDS_SHAPES_MODEL,             \
         1,           NLDS_MOST_DENSE_GAUSSIANS, (gaussians),       64},                           \
        {"least variance",                                                                         \
         "the least variance",                                                                     \
         NLDS_OPTION_REAL,                                                                         \
         NLDS_SHAPES_MODEL,                                                                        \
         1e-6,                                                                                     \
         1,                                                                                        \
         0.3,                                                                                      \
         0.02},                                                                                    \
        {"coordinate gain",                                                                        \
         "the gain of place and time",                                                             \
         NLDS_OPTION_REAL,                                                                         \
         NLDS_SHAPES_MODEL,                                                                        \
         0,                                                                                        \
         100,                                                                                      \
         (gain),                                                                                   \
         0},                                                                                       \
        {"posterior power",                                                                        \
         "the posteriors' power",                                                                  \
         NLDS_OPTION_REAL,                                                                         \
         NLDS_SHAPES_MODEL,                                                                        \
         0.01,                                                                                     \
         1,                                                                                        \
         0.5,                                                                                      \
         1},                                                                                       \
        {"takes roots",                                                                            \
         "whether Fisher vectors take roots",                                                      \
         NLDS_OPTION_WHOLE,                                                                        \
         NLDS_SHAPES_MODEL,                                                                        \
         0,                                                                                        \
         1,                                                                                        \
         0,                                                                                        \
         1},                                                                                       \
    {                                                                                              \
        "is coarse", "whether Fisher vectors are coarse", NLDS_OPTION_WHOLE, NLDS_SHAPES_MODEL, 0, \
            1, 1, 0                                                                                \
    }

#define KIND_WEIGHTS(hog, hof, mbh, logcov)                                                        \
    KIND_WEIGHT("hog", hog, 0.5), KIND_WEIGHT("hof", hof, 0.5), KIND_WEIGHT("mbh", mbh, 1),        \
        KIND_WEIGHT("logcov", logcov, 2)

static const nlds_option DENSE_OPTIONS[] = {
    NLDS_COMMON_CUE_OPTIONS("dense", 8, false),
    FISHER_OPTIONS(45, 64, 5),
    KIND_WEIGHTS(1, 1, 1, 1),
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
};

static const nlds_option SIDE_OPTIONS[] = {
    NLDS_BORROWING_CUE_OPTIONS("side"),
    FISHER_OPTIONS(29, 32, 5),
    KIND_WEIGHTS(0, 1, 0, 1),
};

static const nlds_option EDGE_OPTIONS[] = {
    NLDS_COMMON_CUE_OPTIONS("edge", 6, false),
    FISHER_OPTIONS(45, 64, 4),
    [NLDS_EDGE_SLAB_STEPS] = NLDS_THRESHOLD("slab steps", 1, 16, 2),
    [NLDS_EDGE_SLAB_BLOCKS] = NLDS_THRESHOLD("slab blocks", 1, NLDS_MOST_SLAB_BLOCKS, 128),
    [NLDS_EDGE_CLIP_BLOCKS] = NLDS_THRESHOLD("clip blocks", 1, 1e6, 1000),
    /* An edge counts half if its gradient is this share of the frame's contrast. */
    [NLDS_EDGE_FAINT_SHARE] = NLDS_THRESHOLD("faint share", 0.001, 10, 0.1),
    /* In pixels a frame. A gradient tells nothing of faster motion, so speeds level off here. */
    [NLDS_EDGE_GREATEST_SPEED] = NLDS_THRESHOLD("greatest speed", 0.1, 100, 6),
};

/* The Fisher vectors end to end, each rounded and padded as levels.h tells. */
typedef struct dense_encoding {
    size_t starts[KINDS + 1]; /* in bytes */
    double scales[KINDS];     /* give the whole a length of 1, and each kind its weight */
    bool is_coarse;
    uint8_t *numbers;
} dense_encoding;

static void destroy_encoding(void *encoding)
{
    nlds_free(((dense_encoding *)encoding)->numbers);
    nlds_free(encoding);
}

static nlds_status create_encoding(const nlds_cue_settings *settings,
                                   const nlds_dense_vocabulary *vocabulary, dense_encoding **out)
{
    dense_encoding self = {.is_coarse = settings->options[NLDS_DENSE_IS_COARSE] != 0};
    for (size_t kind = 0; kind < KINDS; kind++) {
        const nlds_fisher *encoder = vocabulary->encoders[kind];
        const size_t size = encoder != NULL ? nlds_fisher_get_size(encoder) : 0;
        self.starts[kind + 1] =
            self.starts[kind] +
            nlds_levels_count_bytes(nlds_round_up(size, NLDS_DOT_STEP), self.is_coarse);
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
    const struct nlds_level_loops *loops = nlds_level_loops_for(context);
    return (a->is_coarse ? loops->dot_coarse : loops->dot_fine)(
        a->numbers + start, b->numbers + start, a->starts[kind + 1] - start);
}

static void find_scales(dense_encoding *self, const nlds_cue_settings *settings)
{
    double weights[KINDS];
    for (size_t kind = 0; kind < KINDS; kind++) {
        weights[kind] = nlds_dense_get_kind_weight(settings, kind);
    }
    const double total = fmax((weights[0] + weights[1]) + (weights[2] + weights[3]), DBL_MIN);
    for (size_t kind = 0; kind < KINDS; kind++) {
        self->scales[kind] = sqrt(weights[kind] / total / fmax(dot(NULL, self, self, kind), 1));
    }
}

static void finish(const nlds_cue_settings *settings, const nlds_fisher *encoder, const float *sums,
                   float *vector)
{
    if (settings->options[NLDS_DENSE_TAKES_ROOTS] != 0) {
        nlds_fisher_finish_floats(encoder, sums, vector);
        nlds_fisher_even_out(encoder, vector);
    } else {
        nlds_fisher_finish_linearly(encoder, sums, SECOND_ORDER_WEIGHT, vector);
    }
}

typedef struct encoding_job {
    const nlds_cue_settings *settings;
    const nlds_dense_vocabulary *vocabulary;
    const nlds_context *context;
    nlds_located_blocks blocks;
    nlds_projections *projections;
    int mirror_sign; /* from -1 to 1 */
    dense_encoding *out;
} encoding_job;

/* Gives the blocks' vector plus `mirror_sign` times their mirror image's. */
static nlds_status encode_kind(void *argument, size_t kind, size_t worker)
{
    (void)worker;
    const encoding_job *job = argument;
    const nlds_cue_settings *settings = job->settings;
    const nlds_fisher *encoder = job->vocabulary->encoders[kind];
    if (encoder == NULL) {
        return NLDS_OK;
    }
    nlds_status status = NLDS_OK;
    const size_t size = nlds_fisher_get_size(encoder);
    const size_t sum_count = nlds_fisher_get_sum_count(encoder);
    /* Roots, as in 1.1, are taken of the two sets of blocks together. */
    const bool pools_sums = job->mirror_sign > 0 && settings->options[NLDS_DENSE_TAKES_ROOTS] != 0;
    float *sums = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(sums, 2 * (sum_count + size)));
    float *mirror_sums = pools_sums ? sums : sums + sum_count;
    float *vector = sums + 2 * sum_count;
    NLDS_TRY_OR_CLEAN_UP(nlds_dense_accumulate(job->vocabulary, job->context, &job->blocks,
                                               job->projections, kind, sums,
                                               job->mirror_sign != 0 ? mirror_sums : NULL));
    finish(settings, encoder, sums, vector);
    if (job->mirror_sign != 0 && !pools_sums) {
        finish(settings, encoder, mirror_sums, vector + size);
        for (size_t i = 0; i < size; i++) {
            vector[i] += (float)job->mirror_sign * vector[size + i];
        }
    }
    nlds_levels_round(vector, size, job->out->is_coarse,
                      job->out->numbers + job->out->starts[kind]);
clean_up:
    nlds_free(sums);
    return status;
}

static nlds_status recall_projections(encoding_job *job, void **memo)
{
    job->projections = *memo;
    if (job->projections == NULL) {
        NLDS_TRY(nlds_projections_create(&job->projections));
        *memo = job->projections;
    }
    return nlds_projections_begin(job->projections, job->context, &job->blocks);
}

static nlds_status encode(const nlds_cue_settings *settings,
                          const nlds_dense_vocabulary *vocabulary, nlds_context *context,
                          const nlds_segment *segment, int mirror_sign, void **encoding)
{
    nlds_status status = NLDS_OK;
    encoding_job job = {.settings = settings,
                        .vocabulary = vocabulary,
                        .context = context,
                        .mirror_sign = mirror_sign};
    NLDS_TRY(create_encoding(settings, vocabulary, &job.out));
    NLDS_TRY_OR_CLEAN_UP(nlds_locate_blocks(&segment->observations, vocabulary->most_blocks,
                                            vocabulary->coordinate_gain > 0, &job.blocks));
    if (segment->memo != NULL) {
        NLDS_TRY_OR_CLEAN_UP(recall_projections(&job, segment->memo));
    }
    NLDS_TRY_OR_CLEAN_UP(nlds_parallel_for(context, NULL, KINDS, encode_kind, &job));
    if (job.projections != NULL) {
        nlds_projections_end(job.projections);
    }
    find_scales(job.out, settings);
    *encoding = job.out;
    job.out = NULL;
clean_up:
    if (job.out != NULL) {
        destroy_encoding(job.out);
    }
    nlds_free(job.blocks.list);
    return status;
}

static nlds_status encode_dense(const nlds_cue_settings *settings, const void *vocabulary,
                                nlds_context *context, const nlds_segment *segment, void **encoding)
{
    return encode(settings, vocabulary, context, segment, settings->mirrors ? 1 : 0, encoding);
}

static nlds_status encode_side(const nlds_cue_settings *settings, const void *vocabulary,
                               nlds_context *context, const nlds_segment *segment, void **encoding)
{
    return encode(settings, vocabulary, context, segment, -1, encoding);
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
    NLDS_TRY(create_encoding(settings, vocabulary, &self));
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

typedef struct comparison {
    const nlds_context *context;
    const dense_encoding *query;
    void *const *gallery;
    size_t count;
    double *out;
} comparison;

static nlds_status compare_run(void *argument, size_t run, size_t worker)
{
    (void)worker;
    const comparison *job = argument;
    const dense_encoding *query = job->query;
    for (size_t i = run * COMPARED_RUN; i < nlds_min((run + 1) * COMPARED_RUN, job->count); i++) {
        const dense_encoding *other = job->gallery[i];
        double cosines = 0;
        for (size_t kind = 0; kind < KINDS; kind++) {
            cosines +=
                dot(job->context, query, other, kind) * (query->scales[kind] * other->scales[kind]);
        }
        job->out[i] = fmax(1 - cosines, 0);
    }
    return NLDS_OK;
}

static nlds_status compare(const void *gallery, nlds_context *context, void *encoding,
                           bool mirrored, const bool *wanted, size_t count, double *out)
{
    (void)mirrored, (void)wanted;
    return nlds_parallel_for(context, NULL, nlds_divide_up(count, COMPARED_RUN), compare_run,
                             &(comparison){context, encoding, gallery, count, out});
}

#define FISHER_METHODS                                                                             \
    .number_type = NLDS_BYTES, .is_nearly_linear = true, .fit = nlds_dense_fit,                    \
    .destroy_vocabulary = nlds_dense_destroy_vocabulary,                                           \
    .write_vocabulary = nlds_dense_write_vocabulary,                                               \
    .read_vocabulary = nlds_dense_read_vocabulary, .destroy_encoding = destroy_encoding,           \
    .destroy_memo = nlds_projections_destroy, .write_encoding = write_encoding,                    \
    .read_encoding = read_encoding, .compare = compare

const nlds_cue_methods nlds_dense_cue = {
    .name = "dense",
    .version = 1,
    .options = NLDS_OPTION_TABLE(DENSE_OPTIONS),
    .is_sample = true,
    .is_euclidean = true,
    .observer = &nlds_block_observer,
    .encode = encode_dense,
    FISHER_METHODS,
};

const nlds_cue_methods nlds_side_cue = {
    .name = "side",
    .version = 1,
    .options = NLDS_OPTION_TABLE(SIDE_OPTIONS),
    .lender = &nlds_dense_cue,
    .encode = encode_side,
    FISHER_METHODS,
};

const nlds_cue_methods nlds_edge_cue = {
    .name = "edges",
    .version = 1,
    .options = NLDS_OPTION_TABLE(EDGE_OPTIONS),
    .is_sample = true,
    .is_euclidean = true,
    .observer = &nlds_edge_observer,
    .refined = &nlds_dense_cue,
    .encode = encode_dense,
    FISHER_METHODS,
};
