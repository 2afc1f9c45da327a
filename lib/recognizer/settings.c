/* The public setters and getters of a recognizer's options. */
#include "core/validate.h"
#include "recognizer/recognizer.h"

/* Those of NULL are all 0. */
static nlds_options options_of(const nlds_recognizer *recognizer)
{
    return recognizer != NULL ? recognizer->options : (nlds_options){0};
}

static nlds_status adopt(nlds_recognizer *recognizer, const nlds_options *options)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    NLDS_TRY(nlds_options_validate(options));
    if (nlds_options_train_alike(options, &recognizer->options)) {
        recognizer->options = *options;
        return NLDS_OK;
    }
    NLDS_TRY(nlds_recognizer_validate_changeable(recognizer));
    const char *difference = nlds_options_feature_difference(options, &recognizer->options);
    if (difference != NULL && recognizer->clip_count > 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "%s shapes the features of clips, so it cannot change once one is added",
                         difference);
    }
    recognizer->options = *options;
    nlds_recognizer_forget_model(recognizer);
    return NLDS_OK;
}

nlds_status nlds_recognizer_set_remedy(nlds_recognizer *recognizer, nlds_remedy remedy,
                                       bool enabled)
{
    if ((unsigned)remedy >= NLDS_REMEDY_COUNT) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "remedy is %d, which is no nlds_remedy", (int)remedy);
    }
    nlds_options options = options_of(recognizer);
    options.remedies[remedy] = enabled;
    return adopt(recognizer, &options);
}

bool nlds_recognizer_get_remedy(const nlds_recognizer *recognizer, nlds_remedy remedy)
{
    return (unsigned)remedy < NLDS_REMEDY_COUNT && options_of(recognizer).remedies[remedy];
}

nlds_status nlds_recognizer_set_weight(nlds_recognizer *recognizer, nlds_cue cue, double weight)
{
    NLDS_TRY(nlds_validate_cue(cue));
    nlds_options options = options_of(recognizer);
    options.weights[cue] = weight;
    return adopt(recognizer, &options);
}

double nlds_recognizer_get_weight(const nlds_recognizer *recognizer, nlds_cue cue)
{
    return (unsigned)cue < NLDS_CUE_COUNT ? options_of(recognizer).weights[cue] : 0;
}

nlds_status nlds_recognizer_set_working_height(nlds_recognizer *recognizer, size_t height)
{
    nlds_options options = options_of(recognizer);
    options.working_height = height;
    return adopt(recognizer, &options);
}

size_t nlds_recognizer_get_working_height(const nlds_recognizer *recognizer)
{
    return options_of(recognizer).working_height;
}

nlds_status nlds_recognizer_set_frame_rate(nlds_recognizer *recognizer, double frames_per_second)
{
    nlds_options options = options_of(recognizer);
    options.frame_rate = frames_per_second;
    return adopt(recognizer, &options);
}

double nlds_recognizer_get_frame_rate(const nlds_recognizer *recognizer)
{
    return options_of(recognizer).frame_rate;
}

nlds_status nlds_recognizer_set_bins(nlds_recognizer *recognizer, size_t bins)
{
    nlds_options options = options_of(recognizer);
    options.bins = bins;
    return adopt(recognizer, &options);
}

size_t nlds_recognizer_get_bins(const nlds_recognizer *recognizer)
{
    return options_of(recognizer).bins;
}

nlds_status nlds_recognizer_set_bands(nlds_recognizer *recognizer, size_t bands)
{
    nlds_options options = options_of(recognizer);
    options.bands = bands;
    return adopt(recognizer, &options);
}

size_t nlds_recognizer_get_bands(const nlds_recognizer *recognizer)
{
    return options_of(recognizer).bands;
}

nlds_status nlds_recognizer_set_order(nlds_recognizer *recognizer, size_t order)
{
    nlds_options options = options_of(recognizer);
    options.order = order;
    return adopt(recognizer, &options);
}

size_t nlds_recognizer_get_order(const nlds_recognizer *recognizer)
{
    return options_of(recognizer).order;
}

nlds_status nlds_recognizer_set_word_count(nlds_recognizer *recognizer, size_t count)
{
    nlds_options options = options_of(recognizer);
    options.word_count = count;
    return adopt(recognizer, &options);
}

size_t nlds_recognizer_get_word_count(const nlds_recognizer *recognizer)
{
    return options_of(recognizer).word_count;
}

nlds_status nlds_recognizer_set_seed(nlds_recognizer *recognizer, uint64_t seed)
{
    nlds_options options = options_of(recognizer);
    options.seed = seed;
    return adopt(recognizer, &options);
}

uint64_t nlds_recognizer_get_seed(const nlds_recognizer *recognizer)
{
    return options_of(recognizer).seed;
}

nlds_status nlds_recognizer_fit_size(const nlds_recognizer *recognizer, size_t width, size_t height,
                                     size_t *working_width, size_t *working_height)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(working_width));
    NLDS_TRY(NLDS_NOT_NULL(working_height));
    NLDS_TRY(nlds_validate_size("width", width, 1, NLDS_MAX_FRAME_SIDE));
    NLDS_TRY(nlds_validate_size("height", height, 1, NLDS_MAX_FRAME_SIDE));
    nlds_options_fit_size(&recognizer->options, &width, &height);
    *working_width = width;
    *working_height = height;
    return NLDS_OK;
}
