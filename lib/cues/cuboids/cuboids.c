/* The cuboid cue: a segment's strongest cuboids as a signature of words, compared by the EMD. */
#include "codebook/codebook.h"
#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"
#include "cuboid/contrast.h"
#include "cuboid/stream.h"
#include "cues/cuboids/strongest.h"
#include "emd/emd.h"

#include <nlds/kmeans.h>
#include <nlds/logcov.h>

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FEATURES = NLDS_CUBOID_FEATURES,
    MATRIX_SIZE = NLDS_CUBOID_COVARIANCE_SIZE,
    DESCRIPTOR_SIZE = NLDS_CUBOID_DESCRIPTOR_SIZE,
    MOST_CUBOIDS = 100,
    /* A short segment takes as few cuboids a step as a whole clip does. */
    CUBOIDS_PER_STEP = 2,
    /* More descriptors for each word make k-means slower, and its words no better. */
    DESCRIPTORS_PER_WORD = 200
};

static const nlds_option OPTIONS[] = {
    NLDS_COMMON_CUE_OPTIONS("cuboid", 0.25, true),
    [NLDS_CUBOIDS_SIGMA] = NLDS_THRESHOLD("sigma", 1, 4, 2),
    [NLDS_CUBOIDS_TAU] = NLDS_THRESHOLD("tau", 1.1, 3, 1.5),
    [NLDS_CUBOIDS_RIDGE] = NLDS_THRESHOLD("ridge", 1e-6, 1, 1e-4),
    /* Weaker cuboids than this share of the strongest are noise. */
    [NLDS_CUBOIDS_LEAST_STRENGTH_SHARE] = NLDS_THRESHOLD("least strength share", 0, 1, 0.01),
    [NLDS_CUBOIDS_EVENS_CONTRAST] = {"evens contrast", "the remedy for contrast", NLDS_OPTION_WHOLE,
                                     NLDS_SHAPES_MODEL, 0, 1, 1, 1},
    [NLDS_CUBOIDS_WORD_COUNT] = {"word count", "the word count", NLDS_OPTION_WHOLE,
                                 NLDS_SHAPES_MODEL, 1, 10000, 300, 300},
};

/* The share of the cuboids that falls on each word that has any. */
typedef struct word_shares {
    size_t count;
    uint32_t words[MOST_CUBOIDS]; /* rising */
    double shares[MOST_CUBOIDS];
} word_shares;

/* A stored one has no mirror image, since it is only ever compared with. */
typedef struct cuboid_encoding {
    word_shares as_filmed;
    word_shares mirrored;
} cuboid_encoding;

typedef struct cuboid_gallery {
    nlds_emd *emd;
    void *const *encodings;
} cuboid_gallery;

static float find_least_strength(const nlds_observations *cuboids, float least_share, size_t most,
                                 float *strengths)
{
    const size_t count = cuboids->count;
    float strongest = 0;
    for (size_t i = 0; i < count; i++) {
        strengths[i] = ((const nlds_observed_cuboid *)nlds_observation_at(cuboids, i))->strength;
        strongest = fmaxf(strongest, strengths[i]);
    }
    const float last_kept = count > most ? nlds_value_of_rank(strengths, count, count - most) : 0;
    return fmaxf(last_kept, least_share * strongest);
}

static void unpack(const float *triangle, double *matrix)
{
    for (size_t row = 0; row < FEATURES; row++) {
        for (size_t column = row; column < FEATURES; column++) {
            matrix[row * FEATURES + column] = matrix[column * FEATURES + row] = *triangle++;
        }
    }
}

static size_t gather(const nlds_observations *cuboids, float least_strength, size_t most,
                     double *covariances)
{
    size_t count = 0;
    for (size_t i = 0; i < cuboids->count && count < most; i++) {
        const nlds_observed_cuboid *cuboid = nlds_observation_at(cuboids, i);
        if (cuboid->strength >= least_strength) {
            unpack(cuboid->covariance, covariances + count++ * MATRIX_SIZE);
        }
    }
    return count;
}

/* The ridge goes in here, since rounding to float can leave a singular covariance indefinite. */
static void add_ridge(double *matrix, double ridge)
{
    double trace = 0;
    for (size_t feature = 0; feature < FEATURES; feature++) {
        trace += matrix[feature * (FEATURES + 1)];
    }
    for (size_t feature = 0; feature < FEATURES; feature++) {
        matrix[feature * (FEATURES + 1)] += ridge * trace / FEATURES;
    }
}

/* Writes the Log-Euclidean descriptors of at most MOST_CUBOIDS cuboids. */
static nlds_status describe(const double *options, nlds_context *context,
                            const nlds_segment *segment, double *descriptors, size_t *count)
{
    nlds_status status = NLDS_OK;
    const nlds_observations *cuboids = &segment->observations;
    const size_t most = nlds_min(MOST_CUBOIDS, CUBOIDS_PER_STEP * segment->step_count);
    float *strengths = NULL;
    double *covariances = NULL;
    nlds_logcov *logcov = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(strengths, cuboids->count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(covariances, most * MATRIX_SIZE));
    NLDS_TRY_OR_CLEAN_UP(nlds_logcov_create(FEATURES, &logcov));
    const float least_share = (float)options[NLDS_CUBOIDS_LEAST_STRENGTH_SHARE];
    *count = gather(cuboids, find_least_strength(cuboids, least_share, most, strengths), most,
                    covariances);
    nlds_contrast contrast = {0};
    for (size_t i = 0; i < *count; i++) {
        nlds_contrast_add(&contrast, covariances + i * MATRIX_SIZE);
    }
    for (size_t i = 0; i < *count; i++) {
        if (options[NLDS_CUBOIDS_EVENS_CONTRAST] != 0) {
            nlds_contrast_even_out(&contrast, covariances + i * MATRIX_SIZE);
        }
        add_ridge(covariances + i * MATRIX_SIZE, options[NLDS_CUBOIDS_RIDGE]);
    }
    status = nlds_logcov_from_covariances(logcov, context, covariances, *count, descriptors,
                                          most * DESCRIPTOR_SIZE);
clean_up:
    nlds_free(strengths);
    nlds_free(covariances);
    nlds_logcov_destroy(logcov);
    return status;
}

static nlds_status fit(const nlds_cue_settings *settings, nlds_context *context,
                       const nlds_segment *clips, size_t count, void **vocabulary)
{
    nlds_status status = NLDS_OK;
    const size_t word_count = (size_t)settings->options[NLDS_CUBOIDS_WORD_COUNT];
    double *points = NULL;
    nlds_kmeans *kmeans = NULL;
    nlds_codebook *codebook = NULL;
    size_t total = 0;
    NLDS_TRY(NLDS_NEW_ZEROED(points, count * MOST_CUBOIDS * DESCRIPTOR_SIZE));
    for (size_t clip = 0, added = 0; clip < count; clip++, total += added) {
        NLDS_TRY_OR_CLEAN_UP(describe(settings->options, context, &clips[clip],
                                      points + total * DESCRIPTOR_SIZE, &added));
    }
    total = nlds_max(total, 1);
    const size_t step = nlds_divide_up(total, DESCRIPTORS_PER_WORD * word_count);
    const size_t kept = nlds_divide_up(total, step);
    for (size_t i = 0; i < kept; i++) {
        memmove(points + i * DESCRIPTOR_SIZE, points + i * step * DESCRIPTOR_SIZE,
                DESCRIPTOR_SIZE * sizeof *points);
    }
    NLDS_TRY_OR_CLEAN_UP(nlds_kmeans_create(&kmeans));
    NLDS_TRY_OR_CLEAN_UP(nlds_kmeans_set_word_count(kmeans, word_count));
    NLDS_TRY_OR_CLEAN_UP(nlds_kmeans_set_seed(kmeans, settings->seed));
    status = nlds_kmeans_fit(kmeans, context, DESCRIPTOR_SIZE, points, kept, &codebook);
    *vocabulary = codebook;
clean_up:
    nlds_free(points);
    nlds_kmeans_destroy(kmeans);
    return status;
}

static void destroy_vocabulary(void *vocabulary)
{
    nlds_codebook_destroy(vocabulary);
}

static nlds_status read_vocabulary(nlds_reader *reader, const nlds_cue_settings *settings,
                                   void **vocabulary)
{
    nlds_codebook *codebook = NULL;
    NLDS_TRY(nlds_codebook_read(reader, &codebook));
    if (nlds_codebook_get_dimension(codebook) != DESCRIPTOR_SIZE ||
        nlds_codebook_get_word_count(codebook) >
            (size_t)settings->options[NLDS_CUBOIDS_WORD_COUNT]) {
        nlds_codebook_destroy(codebook);
        return nlds_require(false, "the codebook does not fit the options");
    }
    *vocabulary = codebook;
    return NLDS_OK;
}

static nlds_status count_words(const nlds_codebook *codebook, nlds_context *context,
                               const double *descriptors, size_t count, word_shares *out)
{
    size_t assigned[MOST_CUBOIDS];
    NLDS_TRY(nlds_codebook_assign(codebook, context, descriptors, count, assigned, MOST_CUBOIDS));
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        while (place < out->count && out->words[place] < assigned[i]) {
            place++;
        }
        if (place == out->count || out->words[place] != assigned[i]) {
            const size_t later = out->count++ - place;
            memmove(out->words + place + 1, out->words + place, later * sizeof *out->words);
            memmove(out->shares + place + 1, out->shares + place, later * sizeof *out->shares);
            out->words[place] = (uint32_t)assigned[i];
            out->shares[place] = 0;
        }
        out->shares[place]++;
    }
    for (size_t i = 0; i < out->count; i++) {
        out->shares[i] /= (double)count;
    }
    return NLDS_OK;
}

static nlds_status keep_unless_empty(const cuboid_encoding *words, void **encoding)
{
    return words->as_filmed.count == 0
               ? NLDS_OK
               : NLDS_ALLOCATED(*encoding = nlds_allocate_copy(words, 1, sizeof *words));
}

static nlds_status encode(const nlds_cue_settings *settings, const void *vocabulary,
                          nlds_context *context, const nlds_segment *segment, void **encoding)
{
    nlds_status status = NLDS_OK;
    cuboid_encoding words = {0};
    double *descriptors = NULL;
    size_t count = 0;
    NLDS_TRY(NLDS_NEW(descriptors, (size_t)MOST_CUBOIDS * DESCRIPTOR_SIZE));
    NLDS_TRY_OR_CLEAN_UP(describe(settings->options, context, segment, descriptors, &count));
    NLDS_TRY_OR_CLEAN_UP(count_words(vocabulary, context, descriptors, count, &words.as_filmed));
    for (size_t i = 0; i < count; i++) {
        nlds_cuboid_mirror_descriptor(descriptors + i * DESCRIPTOR_SIZE);
    }
    NLDS_TRY_OR_CLEAN_UP(count_words(vocabulary, context, descriptors, count, &words.mirrored));
    status = keep_unless_empty(&words, encoding);
clean_up:
    nlds_free(descriptors);
    return status;
}

static void write_encoding(nlds_writer *writer, const void *encoding)
{
    const word_shares *words = &((const cuboid_encoding *)encoding)->as_filmed;
    nlds_write_u64(writer, words->count);
    for (size_t i = 0; i < words->count; i++) {
        nlds_write_u64(writer, words->words[i]);
        nlds_write_double(writer, words->shares[i]);
    }
}

static nlds_status read_encoding(nlds_reader *reader, const nlds_cue_settings *settings,
                                 const void *vocabulary, void **encoding)
{
    (void)settings;
    cuboid_encoding read = {0};
    word_shares *words = &read.as_filmed;
    NLDS_TRY(nlds_read_size(reader, "an example's word count", 0, MOST_CUBOIDS, &words->count));
    for (size_t i = 0; i < words->count; i++) {
        size_t word = 0;
        NLDS_TRY(nlds_read_size(reader, "a word", i > 0 ? words->words[i - 1] + 1 : 0,
                                nlds_codebook_get_word_count(vocabulary) - 1, &word));
        words->words[i] = (uint32_t)word;
        NLDS_TRY(
            nlds_read_double(reader, "a word's share", 1.0 / MOST_CUBOIDS, 1, &words->shares[i]));
    }
    return keep_unless_empty(&read, encoding);
}

static void destroy_gallery(void *gallery)
{
    nlds_emd_destroy(((cuboid_gallery *)gallery)->emd);
    nlds_free(gallery);
}

static nlds_status collect(const void *vocabulary, void *const *encodings, size_t count,
                           void **gallery)
{
    (void)count;
    const double *words = nlds_codebook_words(vocabulary);
    const size_t word_count = nlds_codebook_get_word_count(vocabulary);
    cuboid_gallery made = {.encodings = encodings};
    NLDS_TRY(nlds_emd_create_from_points(DESCRIPTOR_SIZE, words, word_count, words, word_count,
                                         &made.emd));
    *gallery = nlds_allocate_copy(&made, 1, sizeof made);
    if (*gallery == NULL) {
        nlds_emd_destroy(made.emd);
        return NLDS_ERROR_MEMORY;
    }
    return NLDS_OK;
}

static nlds_signature signature_of(const cuboid_encoding *encoding, bool mirrored)
{
    const word_shares *words = mirrored ? &encoding->mirrored : &encoding->as_filmed;
    return (nlds_signature){words->count, words->words, words->shares};
}

static nlds_status compare(const void *gallery, nlds_context *context, void *encoding,
                           bool mirrored, const bool *wanted, size_t count, double *out)
{
    const cuboid_gallery *self = gallery;
    const nlds_signature query = signature_of(encoding, mirrored);
    nlds_signature *others = NULL;
    size_t solved = 0;
    NLDS_TRY(NLDS_NEW(others, count));
    for (size_t i = 0; i < count; i++) {
        if (wanted[i]) {
            others[solved++] = signature_of(self->encodings[i], false);
        }
    }
    const nlds_status status =
        solved > 0 ? nlds_emd_sparse_distances(self->emd, context, &query, 1, others, solved, out)
                   : NLDS_OK;
    for (size_t i = count; status == NLDS_OK && i-- > 0;) {
        out[i] = wanted[i] ? out[--solved] : 0;
    }
    nlds_free(others);
    return status;
}

const nlds_cue_methods nlds_cuboid_cue = {
    .name = "cuboids",
    .version = 1,
    .options = NLDS_OPTION_TABLE(OPTIONS),
    .number_type = NLDS_FLOATS,
    .largest_number = FLT_MAX,
    .observer = &nlds_cuboid_observer,
    .fit = fit,
    .destroy_vocabulary = destroy_vocabulary,
    .write_vocabulary = nlds_codebook_write,
    .read_vocabulary = read_vocabulary,
    .encode = encode,
    .destroy_encoding = nlds_free,
    .write_encoding = write_encoding,
    .read_encoding = read_encoding,
    .collect = collect,
    .destroy_gallery = destroy_gallery,
    .is_handed = true,
    .compare = compare,
};
