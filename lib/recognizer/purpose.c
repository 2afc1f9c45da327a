/* A recognizer's purpose, and the calls that only a model of normal footage answers. */
#include "core/validate.h"
#include "recognizer/recognizer.h"

#include <nlds/clip.h>
#include <nlds/novelty.h>

static const struct {
    nlds_purpose purpose;
    const char *name;
    double value;
} OWN_DEFAULTS[] = {
    /* With no labels to learn from, appearance tells people and scenes apart as much as
     * actions. */
    {NLDS_PURPOSE_EMBED, "dense/hog weight", 0.1},
    {NLDS_PURPOSE_EMBED, "dense/logcov weight", 0.5},
    {NLDS_PURPOSE_EMBED, "dense/weight", 1},
    {NLDS_PURPOSE_EMBED, "edges/weight", 0},

    {NLDS_PURPOSE_FIND_UNUSUAL, "patches/is on", 1},
    {NLDS_PURPOSE_FIND_UNUSUAL, "dynamics/is on", 0},
    {NLDS_PURPOSE_FIND_UNUSUAL, "mean/is on", 0},
    {NLDS_PURPOSE_FIND_UNUSUAL, "cuboids/is on", 0},
    {NLDS_PURPOSE_FIND_UNUSUAL, "dense/is on", 0},
    {NLDS_PURPOSE_FIND_UNUSUAL, "edges/is on", 0},
    /* Places must keep their meaning, and faint motion may be the unusual kind. */
    {NLDS_PURPOSE_FIND_UNUSUAL, "motion/seeks small actors", 0},
    {NLDS_PURPOSE_FIND_UNUSUAL, "recognizer/faint share", 0},
    /* A sensor that saturates, or falls to 0, is an event and no missing value. */
    {NLDS_PURPOSE_FIND_UNUSUAL, "features/finds codes", 0},
    {NLDS_PURPOSE_FIND_UNUSUAL, "recognizer/window", 128},
    {NLDS_PURPOSE_FIND_UNUSUAL, "recognizer/sample bytes", 256e6},
};

/* Sets the options in which a purpose has defaults of its own: to those, or back to the usual. */
static nlds_status set_own_defaults(nlds_options *options, nlds_purpose purpose, bool is_taken_up)
{
    const nlds_options usual = nlds_options_default();
    for (size_t i = 0; i < sizeof OWN_DEFAULTS / sizeof *OWN_DEFAULTS; i++) {
        const char *name = OWN_DEFAULTS[i].name;
        if (OWN_DEFAULTS[i].purpose == purpose) {
            NLDS_TRY(nlds_options_set(options, name,
                                      is_taken_up ? OWN_DEFAULTS[i].value
                                                  : nlds_options_get(&usual, name)));
        }
    }
    return NLDS_OK;
}

nlds_status nlds_recognizer_set_purpose(nlds_recognizer *recognizer, nlds_purpose purpose)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    if ((unsigned)purpose > NLDS_PURPOSE_FIND_UNUSUAL) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "purpose is %d, which is no nlds_purpose",
                         (int)purpose);
    }
    if (purpose == recognizer->purpose) {
        return NLDS_OK;
    }
    if (recognizer->is_loaded || recognizer->set.count + recognizer->recordings.count > 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the purpose cannot change once there are clips");
    }
    NLDS_TRY(set_own_defaults(&recognizer->options, recognizer->purpose, false));
    NLDS_TRY(set_own_defaults(&recognizer->options, purpose, true));
    recognizer->purpose = purpose;
    return NLDS_OK;
}

nlds_purpose nlds_recognizer_get_purpose(const nlds_recognizer *recognizer)
{
    return recognizer != NULL ? recognizer->purpose : NLDS_PURPOSE_CLASSIFY;
}

nlds_status nlds_recognizer_set_false_alarm_rate(nlds_recognizer *recognizer, double rate)
{
    return nlds_recognizer_set_option(recognizer, "recognizer/false alarm rate", rate);
}

double nlds_recognizer_get_false_alarm_rate(const nlds_recognizer *recognizer)
{
    return recognizer != NULL ? nlds_own_option(&recognizer->options, NLDS_FALSE_ALARM_RATE) : 0;
}

double nlds_recognizer_get_novelty_threshold(const nlds_recognizer *recognizer)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return recognizer != NULL ? nlds_novelty_get_threshold(&recognizer->options) : 0;
}

nlds_status nlds_recognizer_score_novelty(const nlds_recognizer *recognizer, nlds_context *context,
                                          const nlds_clip *clip, double *score)
{
    NLDS_DEFAULT_FLOATING_POINT;
    const nlds_timeline *timeline = NULL;
    NLDS_TRY(nlds_recognizer_validate_purpose(recognizer, NLDS_PURPOSE_FIND_UNUSUAL));
    NLDS_TRY(NLDS_NOT_NULL(score));
    const nlds_model *model = recognizer->model;
    NLDS_TRY(nlds_get_suited_timeline(model, &recognizer->options, clip, &timeline));
    if (model->novelty.map != NULL && nlds_clip_get_frame_count(clip) < NLDS_PATCH_FRAMES) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "the clip is too short to judge: it needs %d frames and has %zu",
                         NLDS_PATCH_FRAMES, nlds_clip_get_frame_count(clip));
    }
    return nlds_novelty_score_clip(&model->novelty, &model->fusion, context, timeline, score);
}
