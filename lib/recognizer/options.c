#include "recognizer/options.h"

#include "core/validate.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    LEAST_HEIGHT = 16,
    WIDEST_ASPECT = 8
};

nlds_options nlds_options_default(void)
{
    return (nlds_options){
        .remedies = {true, true, true, true, true, true},
        .working_height = 144,
        .bins = 16,
        .bands = 3,
        .order = 5,
        .word_count = 300,
        .frame_rate = 25,
        .weights = {[NLDS_CUE_DYNAMICS] = 1, [NLDS_CUE_MEAN] = 4, [NLDS_CUE_CUBOIDS] = 1},
    };
}

nlds_status nlds_options_validate(const nlds_options *options)
{
    NLDS_TRY(nlds_validate_size("the working height", options->working_height, LEAST_HEIGHT,
                                NLDS_RECOGNIZER_MAX_HEIGHT));
    NLDS_TRY(nlds_validate_size("bins", options->bins, 2, NLDS_RECOGNIZER_MAX_BINS));
    NLDS_TRY(nlds_validate_size("bands", options->bands, 1, NLDS_RECOGNIZER_MAX_BANDS));
    NLDS_TRY(nlds_validate_size("order", options->order, 1, NLDS_RECOGNIZER_MAX_ORDER));
    NLDS_TRY(
        nlds_validate_size("the word count", options->word_count, 1, NLDS_RECOGNIZER_MAX_WORDS));
    NLDS_TRY(nlds_validate_range("the frame rate", options->frame_rate, 1e-3, 1e5));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        NLDS_TRY(nlds_validate_range("weight", options->weights[cue], 0, 1e6));
    }
    return NLDS_OK;
}

const char *nlds_options_feature_difference(const nlds_options *a, const nlds_options *b)
{
    const struct {
        const char *name;
        bool differs;
    } features[] = {
        {"the remedy for pans", a->remedies[NLDS_REMEDY_PAN] != b->remedies[NLDS_REMEDY_PAN]},
        {"the remedy for still frames",
         a->remedies[NLDS_REMEDY_STILL_FRAMES] != b->remedies[NLDS_REMEDY_STILL_FRAMES]},
        {"the remedy for size", a->remedies[NLDS_REMEDY_SIZE] != b->remedies[NLDS_REMEDY_SIZE]},
        {"the working height", a->working_height != b->working_height},
        {"the number of bins", a->bins != b->bins},
        {"the number of bands", a->bands != b->bands},
    };
    for (size_t i = 0; i < sizeof features / sizeof *features; i++) {
        if (features[i].differs) {
            return features[i].name;
        }
    }
    return NULL;
}

bool nlds_options_train_alike(const nlds_options *a, const nlds_options *b)
{
    return nlds_options_feature_difference(a, b) == NULL &&
           memcmp(a->remedies, b->remedies, sizeof a->remedies) == 0 &&
           memcmp(a->weights, b->weights, sizeof a->weights) == 0 && a->order == b->order &&
           a->word_count == b->word_count && a->seed == b->seed;
}

void nlds_options_fit_size(const nlds_options *options, size_t *width, size_t *height)
{
    if (options->remedies[NLDS_REMEDY_SIZE]) {
        const double scale =
            (double)options->working_height / fmax((double)*height, (double)*width / WIDEST_ASPECT);
        *width = nlds_max(1, (size_t)lround((double)*width * scale));
        *height = nlds_max(1, (size_t)lround((double)*height * scale));
    }
}

double nlds_options_total_weight(const nlds_options *options)
{
    double total = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        total += options->weights[cue];
    }
    return total;
}

nlds_status nlds_validate_cue(nlds_cue cue)
{
    if ((unsigned)cue >= NLDS_CUE_COUNT) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "cue is %d, which is no nlds_cue", (int)cue);
    }
    return NLDS_OK;
}

void nlds_options_write(nlds_writer *writer, const nlds_options *options)
{
    for (size_t remedy = 0; remedy < NLDS_REMEDY_COUNT; remedy++) {
        nlds_write_u64(writer, options->remedies[remedy]);
    }
    nlds_write_u64(writer, options->working_height);
    nlds_write_u64(writer, options->bins);
    nlds_write_u64(writer, options->bands);
    nlds_write_u64(writer, options->order);
    nlds_write_u64(writer, options->word_count);
    nlds_write_u64(writer, options->seed);
    nlds_write_double(writer, options->frame_rate);
    nlds_write_doubles(writer, options->weights, NLDS_CUE_COUNT);
}

nlds_status nlds_options_read(nlds_reader *reader, nlds_options *options)
{
    for (size_t remedy = 0; remedy < NLDS_REMEDY_COUNT; remedy++) {
        size_t on = 0;
        NLDS_TRY(nlds_read_size(reader, "a remedy", 0, 1, &on));
        options->remedies[remedy] = on == 1;
    }
    NLDS_TRY(nlds_read_size(reader, "the working height", 0, SIZE_MAX, &options->working_height));
    NLDS_TRY(nlds_read_size(reader, "bins", 0, SIZE_MAX, &options->bins));
    NLDS_TRY(nlds_read_size(reader, "bands", 0, SIZE_MAX, &options->bands));
    NLDS_TRY(nlds_read_size(reader, "order", 0, SIZE_MAX, &options->order));
    NLDS_TRY(nlds_read_size(reader, "the word count", 0, SIZE_MAX, &options->word_count));
    NLDS_TRY(nlds_read_u64(reader, "the seed", &options->seed));
    NLDS_TRY(nlds_read_doubles(reader, "the frame rate", DBL_MAX, &options->frame_rate, 1));
    NLDS_TRY(nlds_read_doubles(reader, "a weight", DBL_MAX, options->weights, NLDS_CUE_COUNT));
    if (nlds_options_validate(options) != NLDS_OK) {
        nlds_error_prefix("the data is malformed");
        return NLDS_ERROR_FORMAT;
    }
    return NLDS_OK;
}
