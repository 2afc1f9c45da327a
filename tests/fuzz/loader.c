#include "fuzz/loader.h"

#include "core/record.h"
#include "figures.h"

#include <nlds/nlds.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    KIND_OFFSET = 12,
    CHECKSUM_SIZE = 4,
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

static void use_recognizer(const nlds_recognizer *recognizer)
{
    nlds_clip *clip = NULL;
    nlds_prediction *prediction = NULL;
    figure *actor = figure_create(FIGURE_WALK, 1, 40, 32, false);
    require(nlds_clip_create(recognizer, &clip) == NLDS_OK, "it makes a clip");
    for (size_t t = 0; t < 8; t++) {
        require(nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)) ==
                    NLDS_OK,
                "the clip takes frames");
    }
    require(nlds_clip_finish(clip, NULL) == NLDS_OK, "the clip finishes");
    if (nlds_clip_has_motion(clip) &&
        computed(nlds_recognizer_predict(recognizer, NULL, clip, &prediction))) {
        require(strlen(nlds_prediction_get_label(prediction)) > 0 &&
                    isfinite(nlds_prediction_get_score(prediction)) &&
                    nlds_prediction_get_familiarity(prediction) >= 0 &&
                    nlds_prediction_get_nearest_clip(prediction) <
                        nlds_recognizer_get_clip_count(recognizer),
                "the prediction is well formed");
    }
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
    figure_destroy(actor);
}

static void use_system(nlds_system *system)
{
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

static bool try_loaders(const unsigned char *bytes, size_t size)
{
    nlds_recognizer *recognizer = NULL;
    nlds_system *system = NULL;
    nlds_codebook *codebook = NULL;
    if (loaded(nlds_recognizer_load(bytes, size, &recognizer))) {
        require(nlds_recognizer_get_saved_size(recognizer) == size, "it saves to the size it had");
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
    return any;
}

static void copy_payload(nlds_writer *writer, const void *payload)
{
    const nlds_reader *source = payload;
    nlds_write_bytes(writer, source->data, source->remaining);
}

bool load_and_use(const unsigned char *bytes, size_t size)
{
    if (try_loaders(bytes, size)) {
        return true;
    }
    if (size < NLDS_RECORD_HEADER_SIZE + CHECKSUM_SIZE) {
        return false;
    }
    const nlds_reader payload = {bytes + NLDS_RECORD_HEADER_SIZE,
                                 size - NLDS_RECORD_HEADER_SIZE - CHECKSUM_SIZE};
    unsigned char *sealed = malloc(size);
    require(nlds_record_write(bytes[KIND_OFFSET], copy_payload, &payload, sealed, size) == NLDS_OK,
            "the payload is sealed");
    const bool any = try_loaders(sealed, size);
    free(sealed);
    return any;
}
