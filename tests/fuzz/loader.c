#include "fuzz/loader.h"

#include "clip/clip.h"
#include "core/record.h"
#include "figures.h"
#include "recognizer/recognizer.h"

#include <nlds/nlds.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LENGTH_OFFSET = 16,
    CHECKSUM_SIZE = 4,
    WIDTH = 40,
    HEIGHT = 32,
    /* Larger settings are valid, but would slow the search down. */
    TALLEST = 64,
    MOST_NUMBERS = 1024
};

static void require(bool holds, const char *promise)
{
    if (!holds) {
        fprintf(stderr, "broken: %s (last error: %s)\n", promise, nlds_last_error());
        abort();
    }
}

static bool loaded(nlds_status status)
{
    require(status == NLDS_OK || status == NLDS_ERROR_FORMAT, "a load succeeds or blames the data");
    return status == NLDS_OK;
}

static bool computed(nlds_status status)
{
    require(status == NLDS_OK || status == NLDS_ERROR_NUMERIC,
            "a loaded object computes, or overflows");
    return status == NLDS_OK;
}

/* What is saved must load, even if it was made of crafted numbers. */
static void reload_recognizer(const nlds_recognizer *recognizer)
{
    nlds_recognizer *again = NULL;
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    void *bytes = malloc(size);
    require(nlds_recognizer_save(recognizer, bytes, size) == NLDS_OK &&
                nlds_recognizer_load(bytes, size, &again) == NLDS_OK,
            "a recognizer that is saved loads again");
    nlds_recognizer_destroy(again);
    free(bytes);
}

static void check_prediction(const nlds_prediction *prediction)
{
    size_t nearest[2];
    double distances[2];
    const double probability = nlds_prediction_get_probability(prediction);
    require(strlen(nlds_prediction_get_label(prediction)) > 0 &&
                isfinite(nlds_prediction_get_score(prediction)) && probability > 0 &&
                probability <= 1 && nlds_prediction_get_familiarity(prediction) >= 0,
            "the prediction is well formed");
    require(nlds_prediction_get_nearest_clips(prediction, 2, nearest, distances, 2) == NLDS_OK &&
                nearest[1] < nlds_prediction_get_clip_count(prediction) && distances[0] >= 0 &&
                distances[0] <= distances[1],
            "the nearest clips are in order");
}

/* Still or moving pixels, and features if the model takes any. */
static nlds_clip *make_clip(const nlds_recognizer *recognizer, bool is_still)
{
    static const float rest[2];
    const nlds_flow no_flow = {rest, rest + 1, WIDTH, HEIGHT, 0, 0};
    const size_t channels = nlds_recognizer_get_channel_count(recognizer);
    double *row = calloc(channels + 1, sizeof *row);
    nlds_clip *clip = NULL;
    figure *actor = figure_create(FIGURE_WALK, 1, WIDTH, HEIGHT, false);
    require(nlds_clip_create(recognizer, &clip) == NLDS_OK, "it makes a clip");
    for (size_t t = 0; t < (is_still ? 4 : 12); t++) {
        row[0] = (double)(t % 3);
        require(nlds_clip_add_frame(clip, NULL, figure_frame(actor, is_still ? 0 : t),
                                    is_still ? &no_flow : figure_flow(actor, t)) == NLDS_OK &&
                    (channels == 0 || nlds_clip_add_features(clip, row, 1, channels) == NLDS_OK),
                "the clip takes frames");
    }
    require(nlds_clip_finish(clip, NULL) == NLDS_OK, "the clip finishes");
    figure_destroy(actor);
    free(row);
    return clip;
}

static void use_without_labels(const nlds_recognizer *recognizer, bool is_still)
{
    double out[NLDS_EMBEDDING_SIZE];
    nlds_embedder *embedder = NULL;
    nlds_clip *clip = make_clip(recognizer, is_still);
    if (nlds_recognizer_get_purpose(recognizer) == NLDS_PURPOSE_FIND_UNUSUAL) {
        const nlds_status status = nlds_recognizer_score_novelty(recognizer, NULL, clip, out);
        if ((status != NLDS_ERROR_DATA || !is_still) && computed(status)) {
            require(isfinite(out[0]) && out[0] >= 0, "a score is finite, and not negative");
        }
    } else if (computed(nlds_embedder_create(recognizer, NULL, &embedder)) &&
               computed(nlds_embedder_embed(embedder, NULL, clip, out, NLDS_EMBEDDING_SIZE))) {
        require(fabs(out[0]) <= 1, "a vector is no longer than 1");
    }
    nlds_embedder_destroy(embedder);
    nlds_clip_destroy(clip);
}

static void use_recognizer(const nlds_recognizer *recognizer)
{
    for (int is_still = 0; is_still < 2; is_still++) {
        if (nlds_recognizer_get_purpose(recognizer) != NLDS_PURPOSE_CLASSIFY) {
            use_without_labels(recognizer, is_still);
            continue;
        }
        nlds_prediction *prediction = NULL;
        nlds_clip *clip = make_clip(recognizer, is_still);
        const nlds_status status = nlds_recognizer_predict(recognizer, NULL, clip, &prediction);
        if ((status != NLDS_ERROR_DATA || nlds_clip_has_motion(clip)) && computed(status)) {
            check_prediction(prediction);
        }
        nlds_prediction_destroy(prediction);
        nlds_clip_destroy(clip);
    }
}

/* It takes the options that shaped the clip, and small vocabularies. */
static nlds_recognizer *make_recognizer_for(const nlds_clip *clip)
{
    nlds_recognizer *recognizer = NULL;
    require(nlds_recognizer_create(&recognizer) == NLDS_OK, "a recognizer is made");
    recognizer->options = clip->extractor.options;
    bool is_set = nlds_options_set(&recognizer->options, "dense/components", 2) == NLDS_OK &&
                  nlds_options_set(&recognizer->options, "dense/gaussians", 2) == NLDS_OK &&
                  nlds_recognizer_set_word_count(recognizer, 3) == NLDS_OK &&
                  nlds_recognizer_set_window(recognizer, 8) == NLDS_OK;
    for (nlds_cue cue = 0; cue <= NLDS_CUE_DENSE; cue++) {
        is_set &= nlds_recognizer_set_weight(recognizer, cue, 1) == NLDS_OK;
    }
    require(is_set, "the recognizer takes its options");
    return recognizer;
}

/* Only training can tell that a crafted clip's numbers are no histograms or covariances. */
static bool learnt(nlds_status status)
{
    return status != NLDS_ERROR_DATA && status != NLDS_ERROR_STATE && computed(status);
}

static bool try_clip(const unsigned char *bytes, size_t size)
{
    nlds_clip *clip = NULL;
    nlds_prediction *prediction = NULL;
    if (!loaded(nlds_clip_load(bytes, size, &clip))) {
        return false;
    }
    nlds_recognizer *recognizer = make_recognizer_for(clip);
    if (learnt(nlds_recognizer_add_clip(recognizer, clip, "one")) &&
        learnt(nlds_recognizer_add_clip(recognizer, clip, "other")) &&
        learnt(nlds_recognizer_train(recognizer, NULL))) {
        reload_recognizer(recognizer);
        if (computed(nlds_recognizer_predict(recognizer, NULL, clip, &prediction))) {
            check_prediction(prediction);
        }
    }
    nlds_prediction_destroy(prediction);
    nlds_recognizer_destroy(recognizer);
    nlds_clip_destroy(clip);
    return true;
}

static void use_system(nlds_system *system)
{
    static double frames[2 * MOST_NUMBERS];
    if (nlds_system_has_mean(system) && nlds_system_get_dimension(system) <= MOST_NUMBERS &&
        computed(
            nlds_system_synthesize(system, NULL, 0, true, 2, frames, (size_t)2 * MOST_NUMBERS))) {
        require(isfinite(frames[nlds_system_get_dimension(system)]), "a drawn frame is finite");
    }
    double value = 0;
    for (nlds_binet_cauchy_type type = 0; type <= NLDS_BINET_CAUCHY_FROBENIUS; type++) {
        nlds_binet_cauchy *kernel = NULL;
        require(nlds_binet_cauchy_create(type, &kernel) == NLDS_OK, "a kernel is made");
        if (computed(nlds_binet_cauchy_values(kernel, NULL, &system, 1, &system, 1, &value, 1))) {
            require(isfinite(value), "a kernel value is finite");
        }
        nlds_binet_cauchy_destroy(kernel);
    }
    if (computed(nlds_martin_distances(NULL, &system, 1, &system, 1, &value, 1))) {
        require(value == 0, "a system is at distance 0 from itself");
    }
}

static void use_codebook(const nlds_codebook *codebook)
{
    static const double origin[MOST_NUMBERS];
    size_t word = 0;
    if (nlds_codebook_get_dimension(codebook) <= MOST_NUMBERS) {
        require(nlds_codebook_assign(codebook, NULL, origin, 1, &word, 1) == NLDS_OK &&
                    word < nlds_codebook_get_word_count(codebook),
                "a point gets a word");
    }
}

static bool try_mixture(const unsigned char *bytes, size_t size)
{
    static const double origin[NLDS_MIXTURE_MAX_DIMENSION];
    nlds_mixture *mixture = NULL;
    double density = NAN;
    if (!loaded(nlds_mixture_load(bytes, size, &mixture))) {
        return false;
    }
    require(nlds_mixture_log_densities(mixture, NULL, origin, 1, &density, 1) == NLDS_OK &&
                isfinite(density),
            "a point has a density");
    nlds_mixture_destroy(mixture);
    return true;
}

static bool try_fisher_encoder(const unsigned char *bytes, size_t size)
{
    static const double origin[NLDS_MIXTURE_MAX_DIMENSION];
    nlds_fisher_encoder *encoder = NULL;
    if (!loaded(nlds_fisher_encoder_load(bytes, size, &encoder))) {
        return false;
    }
    const size_t length = nlds_fisher_encoder_get_size(encoder);
    double *vector = malloc(length * sizeof *vector);
    require(nlds_fisher_encoder_encode(encoder, NULL, origin, 1, vector, length) == NLDS_OK,
            "a point is encoded");
    double square = 0;
    for (size_t i = 0; i < length; i++) {
        square += vector[i] * vector[i];
    }
    require(fabs(square - 1) < 1e-5, "a Fisher vector has length 1");
    free(vector);
    nlds_fisher_encoder_destroy(encoder);
    return true;
}

static bool try_ridge(const unsigned char *bytes, size_t size)
{
    nlds_ridge *ridge = NULL;
    if (!loaded(nlds_ridge_load(bytes, size, &ridge))) {
        return false;
    }
    require(nlds_ridge_get_saved_size(ridge) == size, "it saves to the size it had");
    const size_t count = nlds_ridge_get_count(ridge);
    if (count <= MOST_NUMBERS && nlds_ridge_get_class_count(ridge) <= MOST_NUMBERS) {
        double row[MOST_NUMBERS];
        double scores[MOST_NUMBERS];
        for (size_t i = 0; i < count; i++) {
            row[i] = 1;
        }
        if (computed(nlds_ridge_scores(ridge, NULL, row, 1, scores, MOST_NUMBERS))) {
            require(isfinite(scores[0]), "a score is finite");
        }
    }
    nlds_ridge_destroy(ridge);
    return true;
}

static bool try_loaders(const unsigned char *bytes, size_t size)
{
    if (try_ridge(bytes, size) || try_clip(bytes, size)) {
        return true;
    }
    nlds_recognizer *recognizer = NULL;
    nlds_system *system = NULL;
    nlds_codebook *codebook = NULL;
    if (loaded(nlds_recognizer_load(bytes, size, &recognizer))) {
        reload_recognizer(recognizer);
        if (nlds_recognizer_get_working_height(recognizer) <= TALLEST) {
            use_recognizer(recognizer);
        }
    }
    if (loaded(nlds_system_load(bytes, size, &system))) {
        use_system(system);
    }
    if (loaded(nlds_codebook_load(bytes, size, &codebook))) {
        use_codebook(codebook);
    }
    const bool any = recognizer != NULL || system != NULL || codebook != NULL;
    nlds_recognizer_destroy(recognizer);
    nlds_system_destroy(system);
    nlds_codebook_destroy(codebook);
    return any || try_mixture(bytes, size) || try_fisher_encoder(bytes, size);
}

/* Writes the CRC-32 of `count` bytes after them. */
static void append_checksum(unsigned char *bytes, size_t count)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc >> 1) ^ ((crc & 1) * UINT32_C(0xedb88320));
        }
    }
    for (size_t i = 0; i < CHECKSUM_SIZE; i++) {
        bytes[count + i] = (unsigned char)(~crc >> (8 * i));
    }
}

bool load_and_use(const unsigned char *bytes, size_t size)
{
    if (try_loaders(bytes, size)) {
        return true;
    }
    if (size < NLDS_RECORD_HEADER_SIZE + CHECKSUM_SIZE) {
        return false;
    }
    /* The kind and the version stay, so that the readers of older versions are reached too. */
    const size_t length = size - NLDS_RECORD_HEADER_SIZE - CHECKSUM_SIZE;
    unsigned char *sealed = malloc(size);
    memcpy(sealed, bytes, size);
    nlds_write_u64(&(nlds_writer){sealed, LENGTH_OFFSET}, length);
    append_checksum(sealed, NLDS_RECORD_HEADER_SIZE - CHECKSUM_SIZE);
    append_checksum(sealed + NLDS_RECORD_HEADER_SIZE, length);
    const bool any = try_loaders(sealed, size);
    free(sealed);
    return any;
}
