#include "model/version_1.h"

#include "classify/calibration.h"
#include "classify/ridge.h"
#include "core/memory.h"
#include "model/format.h"

#include <float.h>

enum {
    CUES = NLDS_CUE_CUBOIDS + 1,
    MOST_CLIPS = 20000,
    MOST_WINDOWS = 512,
    LEAST_EXAMPLE_BYTES = 480 * sizeof(double)
};

static const char *const WHOLE_OPTIONS[] = {"motion/removes camera",
                                            "recognizer/skips still frames",
                                            "cuboids/evens contrast",
                                            "recognizer/mirrors",
                                            "recognizer/trains on windows",
                                            "motion/resamples",
                                            "motion/working height",
                                            "dynamics/bins",
                                            "dynamics/bands",
                                            "dynamics/order",
                                            "cuboids/word count"};
static const char *const REAL_OPTIONS[] = {"recognizer/frame rate", "dynamics/weight",
                                           "mean/weight", "cuboids/weight"};
static const size_t ENCODING_ORDER[CUES] = {NLDS_CUE_MEAN, NLDS_CUE_CUBOIDS, NLDS_CUE_DYNAMICS};

static nlds_status adopt(nlds_options *options, const char *path, double value)
{
    if (nlds_options_set(options, path, value) != NLDS_OK) {
        nlds_error_prefix("the data is malformed");
        return NLDS_ERROR_FORMAT;
    }
    return NLDS_OK;
}

static nlds_status read_options(nlds_reader *reader, nlds_options *options)
{
    *options = nlds_options_implied();
    for (size_t i = 0; i < sizeof WHOLE_OPTIONS / sizeof *WHOLE_OPTIONS; i++) {
        uint64_t value = 0;
        NLDS_TRY(nlds_read_u64(reader, "an option", &value));
        NLDS_TRY(adopt(options, WHOLE_OPTIONS[i], (double)value));
    }
    NLDS_TRY(nlds_read_u64(reader, "the seed", &options->seed));
    for (size_t i = 0; i < sizeof REAL_OPTIONS / sizeof *REAL_OPTIONS; i++) {
        double value = 0;
        NLDS_TRY(nlds_read_doubles(reader, "an option", DBL_MAX, &value, 1));
        NLDS_TRY(adopt(options, REAL_OPTIONS[i], value));
    }
    return NLDS_OK;
}

static nlds_status read_cues(nlds_reader *reader, nlds_model *model)
{
    nlds_fusion *fusion = &model->fusion;
    double weights[NLDS_CUE_COUNT] = {0};
    for (size_t cue = 0; cue < CUES; cue++) {
        weights[cue] = nlds_cue_options(&model->options, cue)[NLDS_CUE_WEIGHT];
        fusion->cues[cue].numbers = nlds_observation_size(&model->options, cue) / sizeof(float);
        NLDS_TRY(nlds_read_double(reader, "a cue's mean", 0, NLDS_LARGEST_STORED_NUMBER,
                                  &fusion->cues[cue].mean_distance));
    }
    NLDS_TRY(nlds_require(nlds_fusion_weigh(fusion, weights), "all weights are 0"));
    NLDS_TRY(nlds_read_double(reader, "the familiar distance", NLDS_LEAST_FAMILIAR_DISTANCE,
                              NLDS_LARGEST_STORED_NUMBER, &model->for_clips.familiar_distance));
    const nlds_cue_settings settings = nlds_fusion_settings(fusion, NLDS_CUE_CUBOIDS);
    return nlds_cues[NLDS_CUE_CUBOIDS]->read_vocabulary(reader, &settings,
                                                        &fusion->cues[NLDS_CUE_CUBOIDS].vocabulary);
}

static nlds_status read_example(nlds_reader *reader, nlds_model *model, size_t index)
{
    nlds_fusion *fusion = &model->fusion;
    const bool is_whole = index < model->clip_count;
    size_t class_index = 0;
    NLDS_TRY(nlds_read_size(reader, "an example's clip", is_whole ? index : 0,
                            is_whole ? index : model->clip_count - 1,
                            &model->landmark_clips[index]));
    NLDS_TRY(
        nlds_read_size(reader, "an example's class", 0, model->labels.count - 1, &class_index));
    if (is_whole) {
        model->clips[index] = (nlds_known_clip){.class_index = class_index, .landmark = index};
    }
    for (const size_t *cue = ENCODING_ORDER; cue < ENCODING_ORDER + CUES; cue++) {
        const nlds_cue_settings settings = nlds_fusion_settings(fusion, *cue);
        NLDS_TRY(nlds_cues[*cue]->read_encoding(reader, &settings, fusion->cues[*cue].vocabulary,
                                                &fusion->landmarks[index].encodings[*cue]));
    }
    return NLDS_OK;
}

static nlds_status read_examples(nlds_reader *reader, nlds_model *model)
{
    size_t clips = 0;
    size_t count = 0;
    NLDS_TRY(nlds_read_size(reader, "the clip count", model->labels.count, MOST_CLIPS, &clips));
    NLDS_TRY(nlds_read_size(reader, "the example count", clips, clips + MOST_WINDOWS, &count));
    NLDS_TRY(nlds_reader_expect(reader, "the examples", count,
                                LEAST_EXAMPLE_BYTES + model->labels.count * sizeof(double)));
    NLDS_TRY(nlds_model_allocate(model, clips, count));
    for (size_t i = 0; i < count; i++) {
        NLDS_TRY(read_example(reader, model, i));
    }
    return NLDS_OK;
}

static bool are_bounded(const double *values, size_t count)
{
    size_t i = 0;
    while (i < count && values[i] >= -NLDS_LARGEST_STORED_NUMBER &&
           values[i] <= NLDS_LARGEST_STORED_NUMBER) {
        i++;
    }
    return i == count;
}

/* The probabilities are calibrated on the stored held-out scores of the whole clips. */
static nlds_status adopt_ridge(nlds_model *model, const nlds_ridge *ridge)
{
    const size_t size = ridge->count * ridge->class_count;
    size_t *classes = NULL;
    double loss = 0;
    NLDS_TRY(nlds_require(
        ridge->count == model->fusion.count && ridge->class_count == model->labels.count &&
            are_bounded(ridge->weights, size) && are_bounded(ridge->held_out_scores, size),
        "the classifier does not fit the examples"));
    NLDS_TRY(NLDS_NEW(classes, model->clip_count));
    for (size_t i = 0; i < model->clip_count; i++) {
        classes[i] = model->clips[i].class_index;
    }
    for (size_t i = 0; i < size; i++) {
        model->for_clips.weights[i] = ridge->weights[i];
    }
    model->for_clips.inverse_temperature =
        nlds_fit_inverse_temperature(&(nlds_held_out){model->clip_count, ridge->class_count,
                                                      ridge->held_out_scores, classes, NULL},
                                     &loss);
    nlds_free(classes);
    return NLDS_OK;
}

nlds_status nlds_model_read_version_1(nlds_reader *reader, nlds_model *model)
{
    size_t knows_drift = 0;
    nlds_ridge *ridge = NULL;
    NLDS_TRY(read_options(reader, &model->options));
    model->penalty = nlds_own_option(&model->options, NLDS_PENALTY);
    NLDS_TRY(nlds_labels_read(reader, 2, &model->labels));
    NLDS_TRY(nlds_read_size(reader, "the drift flag", 0, 1, &knows_drift));
    model->knows_drift = knows_drift == 1;
    NLDS_TRY(read_cues(reader, model));
    NLDS_TRY(read_examples(reader, model));
    NLDS_TRY(nlds_ridge_read(reader, &ridge));
    const nlds_status status = adopt_ridge(model, ridge);
    nlds_ridge_destroy(ridge);
    return status;
}
