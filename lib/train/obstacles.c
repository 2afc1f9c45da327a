#include "train/obstacles.h"

#include "core/error.h"
#include "core/memory.h"
#include "motion/options.h"

#include <math.h>

/* The removals' kernel has this weight beside the model's. */
static const double REMOVALS_WEIGHT = 1;
/* It must take this share off the held-out loss, and this much. */
static const double LEAST_SHARE_GAINED = 0.5;
static const double LEAST_GAIN = 2;
/* A measure whose deviation over the clips is smaller tells nothing. */
static const double LEAST_DEVIATION = 1e-3;

typedef struct suspect {
    nlds_remedy remedy;
    nlds_signal first_signal;
    size_t signal_count;
    const char *hides_motion_as; /* NULL if it never leaves a clip still */
} suspect;

static const suspect SUSPECTS[] = {
    {NLDS_REMEDY_LIGHTING, NLDS_SIGNAL_LIGHT, 1, "lighting"},
    {NLDS_REMEDY_CLUTTER, NLDS_SIGNAL_CLUTTER, 1, "clutter"},
    {NLDS_REMEDY_PAN, NLDS_SIGNAL_PAN_X, 2, NULL},
    {NLDS_REMEDY_STILL_FRAMES, NLDS_SIGNAL_STILLNESS, 1, NULL},
    {NLDS_REMEDY_SIZE, NLDS_SIGNAL_SIZE, 2, NULL},
};

enum {
    SUSPECT_COUNT = sizeof SUSPECTS / sizeof *SUSPECTS,
    MOST_MEASURES = 2 * NLDS_SIGNAL_MEASURES /* of one suspect */
};

static bool has_acted(const suspect *which, const nlds_training_clip *clip)
{
    return clip->removals[which->first_signal][NLDS_SIGNAL_CHANGE] > LEAST_DEVIATION;
}

/* Whether it acted on most still clips, and those are of several classes and many. */
static bool has_hidden_motion(const suspect *which, const nlds_training_set *set)
{
    size_t still = 0;
    size_t hidden = 0;
    size_t first_class = 0;
    bool spans_classes = false;
    for (const nlds_training_clip *clip = set->clips; clip < set->clips + set->count; clip++) {
        still += clip->timeline.count == 0;
        if (clip->timeline.count == 0 && has_acted(which, clip)) {
            first_class = hidden++ == 0 ? clip->class_index : first_class;
            spans_classes |= clip->class_index != first_class;
        }
    }
    return which->hides_motion_as != NULL && spans_classes && 2 * hidden > still &&
           hidden * set->labels.count > set->count / 2;
}

nlds_status nlds_refuse_still_set(const nlds_training_set *set)
{
    for (const suspect *each = SUSPECTS; each < SUSPECTS + SUSPECT_COUNT; each++) {
        if (has_hidden_motion(each, set)) {
            return NLDS_FAIL(NLDS_ERROR_STATE,
                             "no training clip has motion or features: the remedy for %s takes out "
                             "what changes in them",
                             each->hides_motion_as);
        }
    }
    return NLDS_FAIL(NLDS_ERROR_STATE, "no training clip has motion or features");
}

typedef struct inquiry {
    nlds_model *model;
    const nlds_training_set *set;
    nlds_fitter *fitter;
    size_t count;                  /* of the whole landmarks */
    double (*rows)[MOST_MEASURES]; /* their measures, standardised */
} inquiry;

static double measure_of(const inquiry *self, size_t landmark, size_t signal, size_t measure)
{
    return self->set->clips[self->model->landmark_clips[landmark]].removals[signal][measure];
}

static double find_deviation(const inquiry *self, size_t signal, size_t measure)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < self->count; i++) {
        const double value = measure_of(self, i, signal, measure);
        sum += value;
        squares += value * value;
    }
    const double mean = sum / (double)self->count;
    return sqrt(fmax(squares / (double)self->count - mean * mean, 0));
}

/* The other remedies leave their signals at 0 when they are off. Resampling hides a scale only if
 * the frames differ in height. */
static bool is_at_work(const inquiry *self, nlds_remedy remedy)
{
    const nlds_options *options = &self->model->options;
    if (remedy == NLDS_REMEDY_SIZE) {
        return options->values[NLDS_MOTION_OPTIONS][NLDS_MOTION_RESAMPLES] != 0 &&
               find_deviation(self, NLDS_SIGNAL_FRAME_HEIGHT, NLDS_SIGNAL_MEAN) > LEAST_DEVIATION;
    }
    return remedy != NLDS_REMEDY_STILL_FRAMES ||
           nlds_own_option(options, NLDS_SKIPS_STILL_FRAMES) != 0;
}

/* Tells how many of the suspect's measures vary. */
static size_t fill_rows(const inquiry *self, const suspect *which)
{
    size_t length = 0;
    for (size_t j = 0; j < which->signal_count * NLDS_SIGNAL_MEASURES; j++) {
        const size_t signal = which->first_signal + j / NLDS_SIGNAL_MEASURES;
        const double deviation = find_deviation(self, signal, j % NLDS_SIGNAL_MEASURES);
        for (size_t i = 0; i < self->count && deviation > LEAST_DEVIATION; i++) {
            self->rows[i][length] =
                measure_of(self, i, signal, j % NLDS_SIGNAL_MEASURES) / deviation;
        }
        length += deviation > LEAST_DEVIATION;
    }
    return length;
}

/* The mean squared distance between standardised rows is twice their length. */
static nlds_status fit_with_rows(const inquiry *self, size_t length, nlds_fit *out)
{
    const nlds_fusion *fusion = &self->model->fusion;
    double *kernel = self->fitter->kernel;
    nlds_landmark_pairs_fill_kernel(self->fitter->pairs, fusion, self->count, kernel);
    for (size_t a = 0; a < self->count; a++) {
        for (size_t b = 0; b < self->count; b++, kernel++) {
            double square = 0;
            for (size_t j = 0; j < length; j++) {
                square +=
                    (self->rows[a][j] - self->rows[b][j]) * (self->rows[a][j] - self->rows[b][j]);
            }
            *kernel += REMOVALS_WEIGHT * fusion->gamma * exp(-square / (2 * (double)length));
        }
    }
    return nlds_fitter_fit(self->fitter, self->model->penalty * fusion->gamma, 0, self->count, out);
}

static double sum_losses(const nlds_fit *fit, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += fit->losses[i];
    }
    return sum;
}

static nlds_status examine(const inquiry *self, const suspect *which, const nlds_fit *fit,
                           nlds_fit *spare)
{
    bool is_in_the_way = has_hidden_motion(which, self->set);
    const double loss = sum_losses(fit, self->count);
    const double least_gain = fmax(LEAST_SHARE_GAINED * loss, LEAST_GAIN);
    const size_t length = is_at_work(self, which->remedy) ? fill_rows(self, which) : 0;
    if (!is_in_the_way && length > 0 && loss > least_gain) {
        NLDS_TRY(fit_with_rows(self, length, spare));
        is_in_the_way = loss - sum_losses(spare, self->count) > least_gain;
    }
    return is_in_the_way ? nlds_notes_add(&self->model->notes, NLDS_NOTE_REMEDY, which->remedy)
                         : NLDS_OK;
}

nlds_status nlds_note_obstacles(nlds_model *model, const nlds_training_set *set,
                                nlds_fitter *fitter, const nlds_fit *fit, nlds_fit *spare)
{
    nlds_status status = NLDS_OK;
    inquiry self = {model, set, fitter, fitter->pairs->whole_count, NULL};
    NLDS_TRY(NLDS_NEW(self.rows, self.count));
    for (size_t i = 0; i < SUSPECT_COUNT && status == NLDS_OK; i++) {
        status = examine(&self, &SUSPECTS[i], fit, spare);
    }
    nlds_free(self.rows);
    return status;
}
