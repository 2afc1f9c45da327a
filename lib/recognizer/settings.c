/* The public setters and getters of a recognizer's options. */
#include "core/validate.h"
#include "motion/options.h"
#include "recognizer/recognizer.h"
#include "train/landmarks.h"

/* In the order of nlds_remedy. */
static const char *const REMEDIES[] = {
    "motion/removes camera",        "recognizer/skips still frames",
    "cuboids/evens contrast",       "recognizer/mirrors",
    "recognizer/trains on windows", "motion/resamples",
    "motion/seeks small actors",    "motion/evens light",
    "motion/removes clutter",
};

enum {
    REMEDY_COUNT = sizeof REMEDIES / sizeof *REMEDIES
};

/* Those of NULL are all 0. */
static nlds_options options_of(const nlds_recognizer *recognizer)
{
    return recognizer != NULL ? recognizer->options : (nlds_options){0};
}

/* A cue that refines another follows what is done to that one, unless the caller has chosen for it.
 */
static void follow_refined_cue(const double *before, const double *after, size_t cue, double *own)
{
    if (before[NLDS_CUE_IS_ON] > after[NLDS_CUE_IS_ON] && own[NLDS_CUE_MAY_BE_LEFT_OUT] != 0) {
        own[NLDS_CUE_IS_ON] = false;
    }
    if (before[NLDS_CUE_WEIGHT_IS_FIXED] < after[NLDS_CUE_WEIGHT_IS_FIXED] &&
        after[NLDS_CUE_IS_ON] != 0 && own[NLDS_CUE_WEIGHT_IS_FIXED] == 0 &&
        own[NLDS_CUE_WEIGHT] == nlds_cues[cue]->options.rows[NLDS_CUE_WEIGHT].initial) {
        own[NLDS_CUE_WEIGHT] = 0;
    }
}

static nlds_status adopt(nlds_recognizer *recognizer, nlds_options *options)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const size_t refined = nlds_find_cue(nlds_cues[cue]->refined);
        if (refined < NLDS_CUE_COUNT) {
            follow_refined_cue(nlds_cue_options(&recognizer->options, refined),
                               nlds_cue_options(options, refined), cue,
                               options->values[NLDS_CUE_OPTIONS + cue]);
        }
    }
    if (nlds_options_difference(options, &recognizer->options, NLDS_SHAPES_MODEL) == NULL) {
        recognizer->options = *options;
        return NLDS_OK;
    }
    NLDS_TRY(nlds_recognizer_validate_changeable(recognizer));
    const char *difference =
        nlds_options_difference(options, &recognizer->options, NLDS_SHAPES_FEATURES);
    if (difference != NULL && recognizer->set.count + recognizer->recordings.count > 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "%s shapes the features of clips, so it cannot change once one is added",
                         difference);
    }
    recognizer->options = *options;
    nlds_recognizer_forget_model(recognizer);
    return NLDS_OK;
}

static nlds_status set(nlds_recognizer *recognizer, const char *path, double value)
{
    nlds_options options = options_of(recognizer);
    NLDS_TRY(nlds_options_set(&options, path, value));
    return adopt(recognizer, &options);
}

static double get(const nlds_recognizer *recognizer, const char *path)
{
    return recognizer != NULL ? nlds_options_get(&recognizer->options, path) : 0;
}

nlds_status nlds_recognizer_set_option(nlds_recognizer *recognizer, const char *name, double value)
{
    return set(recognizer, name, value);
}

nlds_status nlds_recognizer_get_option(const nlds_recognizer *recognizer, const char *name,
                                       double *value)
{
    size_t option = 0;
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(value));
    NLDS_TRY(nlds_option_find(name, &option));
    *value = get(recognizer, name);
    return NLDS_OK;
}

nlds_status nlds_recognizer_set_remedy(nlds_recognizer *recognizer, nlds_remedy remedy,
                                       bool enabled)
{
    if ((unsigned)remedy >= REMEDY_COUNT) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "remedy is %d, which is no nlds_remedy", (int)remedy);
    }
    nlds_options options = options_of(recognizer);
    NLDS_TRY(nlds_options_set(&options, REMEDIES[remedy], enabled));
    if (remedy == NLDS_REMEDY_MIRROR) {
        options.values[NLDS_CUE_OPTIONS + NLDS_CUE_SIDE][NLDS_CUE_IS_ON] = false;
        NLDS_TRY(nlds_options_set(&options, "place/heeds mirror remedy", true));
    }
    return adopt(recognizer, &options);
}

size_t nlds_recognizer_get_wide_height(const nlds_recognizer *recognizer)
{
    return recognizer != NULL ? nlds_actor_settings_of(&recognizer->options).wide_height : SIZE_MAX;
}

bool nlds_recognizer_get_remedy(const nlds_recognizer *recognizer, nlds_remedy remedy)
{
    return (unsigned)remedy < REMEDY_COUNT && get(recognizer, REMEDIES[remedy]) != 0;
}

nlds_status nlds_recognizer_set_cue(nlds_recognizer *recognizer, nlds_cue cue, bool enabled)
{
    NLDS_TRY(nlds_validate_cue(cue));
    nlds_options options = options_of(recognizer);
    options.values[NLDS_CUE_OPTIONS + cue][NLDS_CUE_IS_ON] = enabled;
    if (enabled && nlds_cues[cue]->lender == NULL) {
        options.values[NLDS_CUE_OPTIONS + cue][NLDS_CUE_MAY_BE_LEFT_OUT] = false;
    }
    return adopt(recognizer, &options);
}

bool nlds_recognizer_get_cue(const nlds_recognizer *recognizer, nlds_cue cue)
{
    return recognizer != NULL && (unsigned)cue < NLDS_CUE_COUNT &&
           nlds_cue_is_on(&recognizer->options, cue);
}

nlds_status nlds_recognizer_set_weight(nlds_recognizer *recognizer, nlds_cue cue, double weight)
{
    NLDS_TRY(nlds_validate_cue(cue));
    const nlds_option *option = &nlds_cues[cue]->options.rows[NLDS_CUE_WEIGHT];
    NLDS_TRY(nlds_validate_range(option->name, weight, option->least, option->most));
    nlds_options options = options_of(recognizer);
    options.values[NLDS_CUE_OPTIONS + cue][NLDS_CUE_WEIGHT] = weight;
    options.values[NLDS_CUE_OPTIONS + cue][NLDS_CUE_WEIGHT_IS_FIXED] = true;
    return adopt(recognizer, &options);
}

double nlds_recognizer_get_weight(const nlds_recognizer *recognizer, nlds_cue cue)
{
    return recognizer != NULL && (unsigned)cue < NLDS_CUE_COUNT
               ? nlds_cue_options(&recognizer->options, cue)[NLDS_CUE_WEIGHT]
               : 0;
}

double nlds_recognizer_get_trained_weight(const nlds_recognizer *recognizer, nlds_cue cue)
{
    return nlds_recognizer_is_trained(recognizer) && (unsigned)cue < NLDS_CUE_COUNT
               ? recognizer->model->fusion.weights[cue]
               : 0;
}

nlds_status nlds_recognizer_set_flow_description(nlds_recognizer *recognizer,
                                                 const char *description)
{
    nlds_options options = options_of(recognizer);
    NLDS_TRY(nlds_options_set_flow_description(&options, description));
    return adopt(recognizer, &options);
}

const char *nlds_recognizer_get_flow_description(const nlds_recognizer *recognizer)
{
    return recognizer != NULL ? recognizer->options.flow_description : NULL;
}

nlds_status nlds_recognizer_set_seed(nlds_recognizer *recognizer, uint64_t seed)
{
    nlds_options options = options_of(recognizer);
    options.seed = seed;
    return adopt(recognizer, &options);
}

uint64_t nlds_recognizer_get_seed(const nlds_recognizer *recognizer)
{
    return recognizer != NULL ? recognizer->options.seed : 0;
}

nlds_status nlds_recognizer_fit_size(const nlds_recognizer *recognizer, size_t width, size_t height,
                                     size_t *working_width, size_t *working_height)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(working_width));
    NLDS_TRY(NLDS_NOT_NULL(working_height));
    NLDS_TRY(nlds_validate_size("width", width, 1, NLDS_MAX_FRAME_SIDE));
    NLDS_TRY(nlds_validate_size("height", height, 1, NLDS_MAX_FRAME_SIDE));
    nlds_motion_fit_size(recognizer->options.values[NLDS_MOTION_OPTIONS], &width, &height);
    *working_width = width;
    *working_height = height;
    return NLDS_OK;
}

nlds_status nlds_recognizer_set_working_height(nlds_recognizer *recognizer, size_t height)
{
    return set(recognizer, "motion/working height", (double)height);
}

size_t nlds_recognizer_get_working_height(const nlds_recognizer *recognizer)
{
    return (size_t)get(recognizer, "motion/working height");
}

nlds_status nlds_recognizer_set_frame_rate(nlds_recognizer *recognizer, double frames_per_second)
{
    return set(recognizer, "recognizer/frame rate", frames_per_second);
}

double nlds_recognizer_get_frame_rate(const nlds_recognizer *recognizer)
{
    return get(recognizer, "recognizer/frame rate");
}

nlds_status nlds_recognizer_set_bins(nlds_recognizer *recognizer, size_t bins)
{
    return set(recognizer, "dynamics/bins", (double)bins);
}

size_t nlds_recognizer_get_bins(const nlds_recognizer *recognizer)
{
    return (size_t)get(recognizer, "dynamics/bins");
}

nlds_status nlds_recognizer_set_bands(nlds_recognizer *recognizer, size_t bands)
{
    return set(recognizer, "dynamics/bands", (double)bands);
}

size_t nlds_recognizer_get_bands(const nlds_recognizer *recognizer)
{
    return (size_t)get(recognizer, "dynamics/bands");
}

nlds_status nlds_recognizer_set_order(nlds_recognizer *recognizer, size_t order)
{
    return set(recognizer, "dynamics/order", (double)order);
}

size_t nlds_recognizer_get_order(const nlds_recognizer *recognizer)
{
    return (size_t)get(recognizer, "dynamics/order");
}

nlds_status nlds_recognizer_set_word_count(nlds_recognizer *recognizer, size_t count)
{
    return set(recognizer, "cuboids/word count", (double)count);
}

size_t nlds_recognizer_get_word_count(const nlds_recognizer *recognizer)
{
    return (size_t)get(recognizer, "cuboids/word count");
}

nlds_status nlds_recognizer_set_window(nlds_recognizer *recognizer, size_t frames)
{
    return set(recognizer, "recognizer/window", (double)frames);
}

size_t nlds_recognizer_get_window(const nlds_recognizer *recognizer)
{
    return (size_t)get(recognizer, "recognizer/window");
}

nlds_status nlds_recognizer_set_penalty(nlds_recognizer *recognizer, double penalty)
{
    return set(recognizer, "recognizer/penalty", penalty);
}

double nlds_recognizer_get_penalty(const nlds_recognizer *recognizer)
{
    return get(recognizer, "recognizer/penalty");
}

nlds_status nlds_recognizer_set_landmark_count(nlds_recognizer *recognizer, size_t count)
{
    NLDS_TRY(nlds_validate_size("the landmark count", count, 2, NLDS_RECOGNIZER_MAX_LANDMARKS));
    return set(recognizer, "recognizer/landmarks", (double)count);
}

size_t nlds_recognizer_get_landmark_count(const nlds_recognizer *recognizer)
{
    return recognizer != NULL
               ? nlds_count_most_landmarks(&recognizer->options,
                                           nlds_recognizer_get_class_count(recognizer))
               : 0;
}
