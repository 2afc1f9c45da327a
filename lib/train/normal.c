#include "train/normal.h"

#include "clip/features.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/quantile.h"
#include "motion/options.h"
#include "train/landmarks.h"
#include "train/normal_windows.h"

#include <math.h>

enum {
    BATCH = 16, /* windows in a task */
    /* A window of features is compared with every landmark, so fewer than so many are held out. */
    MOST_MEASURED_FEATURES = 4096
};

/* Ordinary people stop, and stray, more often than they hurry or struggle. */
static const double WEIGHTS[NLDS_ODDITIES] = {
    [NLDS_TOO_FAST] = 1, [NLDS_TOO_SLOW] = 0.8, [NLDS_ASTRAY] = 0.5, [NLDS_ERRATIC] = 1.3};
/* Of a measure, lest one that hardly varies drown the others. */
static const double LEAST_SPREAD = 0.12;
/* In footage of many scenes all measures vary widely. Speeds and places then mean little, but
 * erratic motion means the same in any scene, and must not be scaled down with them. */
static const double MOST_ERRATIC_SPREAD = 0.25;
/* The spread is that of this share of the measures, the highest. */
static const double TAIL_SHARE = 0.1;
/* Onsets are counted among this share of the windows, the strangest. */
static const double STRANGE_SHARE = 0.05;

typedef struct learning {
    nlds_model *model;
    nlds_context *context;
    bool has_features;
    nlds_normal_windows windows;

    /* Of every `stride`-th window, by a model that has not seen its fold. */
    size_t stride;
    size_t measured_count;
    nlds_measures *measures;
    float *values; /* room for one number each */
    size_t fold;
    const nlds_model *fold_model;
} learning;

static nlds_status fit_map(const learning *self, size_t fold, nlds_novelty *novelty)
{
    NLDS_TRY(nlds_motion_map_create(&novelty->map));
    for (size_t i = 0; i < self->windows.count; i++) {
        if (nlds_normal_windows_is_apart(&self->windows, i, fold)) {
            const nlds_timeline window = nlds_normal_windows_view(&self->windows, i);
            nlds_motion_map_count(novelty->map, nlds_patches_of(&window));
        }
    }
    nlds_motion_map_finish(novelty->map);
    return NLDS_OK;
}

/* The landmarks are spread evenly over the windows. Their distances need no scaling: the cue gives
 * them a mean of 1. */
static nlds_status fit_landmarks(const learning *self, size_t fold, nlds_fusion *fusion)
{
    nlds_status status = NLDS_OK;
    nlds_timeline *landmarks = NULL;
    size_t apart = 0;
    for (size_t i = 0; i < self->windows.count; i++) {
        apart += nlds_normal_windows_is_apart(&self->windows, i, fold);
    }
    if (apart < 2) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "there are too few normal features to hold some out: add more clips, or "
                         "shorten the window of %zu frames",
                         self->windows.layout.length);
    }
    const size_t count = nlds_min(apart, nlds_count_most_landmarks(fusion->options, 1));
    NLDS_TRY(NLDS_NEW(landmarks, count));
    for (size_t i = 0, seen = 0, taken = 0; taken < count; i++) {
        if (nlds_normal_windows_is_apart(&self->windows, i, fold) &&
            seen++ == taken * apart / count) {
            landmarks[taken++] = nlds_normal_windows_view(&self->windows, i);
        }
    }
    fusion->seeks_novelty = true;
    NLDS_TRY_OR_CLEAN_UP(nlds_fusion_allocate(fusion, count));
    NLDS_TRY_OR_CLEAN_UP(nlds_fusion_learn(fusion, self->context, landmarks, count));
    fusion->cues[nlds_sequence_cue_number].mean_distance = 1;
clean_up:
    nlds_free(landmarks);
    return status;
}

static nlds_status fit_without(const learning *self, size_t fold, nlds_model *model)
{
    return self->has_features ? fit_landmarks(self, fold, &model->fusion)
                              : fit_map(self, fold, &model->novelty);
}

static nlds_status measure_batch(void *argument, size_t batch, size_t worker)
{
    (void)worker;
    const learning *self = argument;
    for (size_t i = batch * BATCH; i < nlds_min((batch + 1) * BATCH, self->measured_count); i++) {
        if (self->windows.list[i * self->stride].fold == self->fold) {
            const nlds_timeline window = nlds_normal_windows_view(&self->windows, i * self->stride);
            NLDS_TRY(nlds_novelty_measure(&self->fold_model->novelty, &self->fold_model->fusion,
                                          self->context, &window, &self->measures[i]));
        }
    }
    return NLDS_OK;
}

static nlds_status measure_fold(learning *self)
{
    nlds_status status = NLDS_OK;
    nlds_model *model = NULL;
    NLDS_TRY(nlds_model_create(&model));
    model->options = self->model->options;
    self->fold_model = model;
    NLDS_TRY_OR_CLEAN_UP(fit_without(self, self->fold, model));
    status = nlds_parallel_for(self->context, "judging held-out footage",
                               nlds_divide_up(self->measured_count, BATCH), measure_batch, self);
clean_up:
    nlds_model_release(model);
    return status;
}

/* Each oddity counts from its median, in units of the spread of its tail. */
static void scale_oddities(const learning *self, nlds_novelty *novelty)
{
    for (size_t oddity = 0; oddity < NLDS_ODDITIES; oddity++) {
        for (size_t i = 0; i < self->measured_count; i++) {
            self->values[i] = self->measures[i].by_oddity[oddity];
        }
        const float tail = nlds_quantile(self->values, self->measured_count, 1 - TAIL_SHARE);
        const double spread = fmin(nlds_mean_excess(self->values, self->measured_count, tail),
                                   oddity == NLDS_ERRATIC ? MOST_ERRATIC_SPREAD : INFINITY);
        novelty->usual.by_oddity[oddity] = nlds_quantile(self->values, self->measured_count, 0.5);
        novelty->gains.by_oddity[oddity] = (float)(WEIGHTS[oddity] / fmax(spread, LEAST_SPREAD));
    }
}

/* One onset is added to those that were seen, so that little footage errs towards too many. */
static double find_onset_share(const learning *self)
{
    const float level = nlds_quantile(self->values, self->measured_count, 1 - STRANGE_SHARE);
    const nlds_normal_window *list = self->windows.list;
    double strange = 1;
    double onsets = 1;
    for (size_t i = 1; i < self->measured_count; i++) {
        if (self->values[i] > level &&
            list[i * self->stride].clip == list[(i - 1) * self->stride].clip) {
            strange++;
            onsets += self->values[i - 1] <= level;
        }
    }
    return onsets / strange;
}

static void calibrate(const learning *self, nlds_novelty *novelty)
{
    if (self->has_features) {
        novelty->gains.by_oddity[0] = 1;
    } else {
        scale_oddities(self, novelty);
    }
    for (size_t i = 0; i < self->measured_count; i++) {
        self->values[i] = (float)nlds_novelty_join(novelty, &self->measures[i]);
    }
    novelty->onset_share = find_onset_share(self);
    novelty->rarities =
        nlds_rarity_scale_fit(self->values, self->measured_count, novelty->onset_share);
}

static nlds_status validate_options(const learning *self)
{
    const nlds_options *options = &self->model->options;
    if (!self->has_features &&
        (!nlds_cue_is_on(options, nlds_patch_cue_number) ||
         options->values[NLDS_MOTION_OPTIONS][NLDS_MOTION_SEEKS_SMALL_ACTORS] != 0)) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "normal footage is learnt from patches of a fixed view: "
                                           "their cue must be on, and the remedy for small actors "
                                           "off");
    }
    return NLDS_OK;
}

static nlds_status run(learning *self, const nlds_training_set *set)
{
    nlds_model *model = self->model;
    NLDS_TRY(validate_options(self));
    NLDS_TRY(nlds_labels_append(&model->labels, NLDS_UNUSUAL_LABEL));
    NLDS_TRY(nlds_normal_windows_list(
        &self->windows, set, nlds_novelty_get_layout(&model->options, self->has_features)));
    self->stride = 1 + (self->has_features ? self->windows.count / MOST_MEASURED_FEATURES : 0);
    self->measured_count = nlds_divide_up(self->windows.count, self->stride);
    NLDS_TRY(NLDS_NEW(self->measures, self->measured_count));
    NLDS_TRY(NLDS_NEW(self->values, self->measured_count));
    for (self->fold = 0; self->fold < NLDS_NORMAL_FOLDS; self->fold++) {
        NLDS_TRY(measure_fold(self));
    }
    calibrate(self, &model->novelty);
    return fit_without(self, NLDS_NORMAL_FOLDS, model);
}

nlds_status nlds_learn_normal(nlds_model *model, nlds_context *context,
                              const nlds_training_set *set)
{
    learning self = {.model = model,
                     .context = context,
                     .has_features = nlds_timeline_count_channels(&set->clips->timeline) > 0};
    const nlds_status status = run(&self, set);
    nlds_free(self.windows.list);
    nlds_free(self.measures);
    nlds_free(self.values);
    return status;
}
