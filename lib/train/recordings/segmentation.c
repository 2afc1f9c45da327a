#include "train/recordings/segmentation.h"

#include "clip/summary.h"
#include "core/memory.h"
#include "core/size.h"
#include "train/recordings/embedding.h"
#include "train/recordings/hop_classifier.h"

#include <math.h>

enum {
    /* In a short event. */
    VIDEO_HOPS_IN_EVENT = 8,
    FEATURE_HOPS_IN_EVENT = 5,
    /* Two seconds: Fisher vectors of longer hops would blur what happens within them. */
    LONGEST_VIDEO_HOP = 48
};

/* Unless the caller fixes one. */
static const double PENALTY = 0.3;

static nlds_status choose_hop(const nlds_recording_set *set, size_t *out)
{
    const size_t unit = set->has_frames ? NLDS_SUMMARY_FRAMES : 1;
    const size_t longest = set->has_frames ? LONGEST_VIDEO_HOP : NLDS_LONGEST_HOP;
    const double hops = set->has_frames ? VIDEO_HOPS_IN_EVENT : FEATURE_HOPS_IN_EVENT;
    double short_length = 0;
    NLDS_TRY(nlds_recording_set_find_short_length(set, &short_length));
    const double units = round(short_length / hops / (double)unit);
    *out = nlds_min(unit * (size_t)fmax(units, 1), longest);
    return NLDS_OK;
}

static nlds_status fit_hmm(const nlds_recording_set *set, size_t hop_length, nlds_hmm *hmm)
{
    const size_t count = set->labels.count + 1;
    double bouts[NLDS_BACKGROUND + 1] = {0};
    NLDS_TRY(nlds_hmm_init(hmm, count));
    for (size_t i = 0, before = 0; i < set->bout_count; i++) {
        const size_t class_index = nlds_min(set->bouts[i].class_index, count - 1);
        bouts[class_index]++;
        const double hops = (double)set->bouts[i].length / (double)hop_length;
        hmm->durations[class_index] += hops;
        hmm->deviations[class_index] += hops * hops;
        hmm->successors[before * count + class_index] += !set->bouts[i].is_first;
        before = class_index;
    }
    for (size_t i = 0; i < count; i++) {
        const double mean = hmm->durations[i] / fmax(bouts[i], 1);
        /* One more bout, that is off by the mean, keeps a few from claiming to be regular. */
        const double squares = hmm->deviations[i] - (bouts[i] - 1) * mean * mean;
        hmm->durations[i] = mean;
        hmm->deviations[i] = sqrt(fmax(squares, 0) / fmax(bouts[i], 1));
    }
    nlds_hmm_smooth_counts(hmm);
    return NLDS_OK;
}

static nlds_status train(const nlds_recording_set *set, nlds_context *context,
                         nlds_hop_examples *examples, nlds_model *model)
{
    const double penalty = nlds_own_option(&model->options, NLDS_PENALTY);
    model->penalty = penalty > 0 ? penalty : PENALTY;
    NLDS_TRY(nlds_labels_merge(&model->labels, &set->labels));
    NLDS_TRY(NLDS_NEW_ZEROED(model->segmenter, 1));
    nlds_segmenter *self = model->segmenter;
    self->recording_count = set->count;
    self->hops = (nlds_hops){.fusion = &model->fusion, .takes_frames = set->has_frames};
    NLDS_TRY(choose_hop(set, &self->hops.length));
    NLDS_TRY(fit_hmm(set, self->hops.length, &self->hmm));
    NLDS_TRY(nlds_hop_examples_list(examples, set, self->hops.length));
    NLDS_TRY(nlds_embed_hops(&self->hops, &model->fusion, context, examples));
    return nlds_fit_hop_classifier(&self->hops, context, examples, model->penalty,
                                   &self->classifier);
}

nlds_status nlds_train_on_recordings(const nlds_recording_set *set, const nlds_options *options,
                                     nlds_context *context, nlds_model **out)
{
    if (set->labels.count == 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "no recording has an interval, so there is nothing to learn");
    }
    nlds_model *model = NULL;
    nlds_hop_examples examples = {0};
    NLDS_TRY(nlds_model_create(&model));
    model->options = *options;
    const nlds_status status = train(set, context, &examples, model);
    nlds_hop_examples_release(&examples);
    if (status == NLDS_OK) {
        *out = model;
    } else {
        nlds_model_release(model);
    }
    return status;
}
