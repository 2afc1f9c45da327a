#include "recognizer/train.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"
#include "recognizer/distances.h"
#include "recognizer/quantile.h"
#include "recognizer/stretches.h"

#include <nlds/cuboids.h>
#include <nlds/kmeans.h>

#include <math.h>
#include <string.h>

static const double RIDGE_PENALTY = 0.1;
/* This share of the examples has one from another clip within the familiar distance. */
static const double FAMILIAR_QUANTILE = 0.95;
/* A class of one clip is taken to reach this share of the way to the nearest other. */
static const float LONE_CLIP_REACH = 0.3F;

enum {
    DESCRIPTOR_SIZE = NLDS_CUBOID_DESCRIPTOR_SIZE,
    /* More descriptors for each word make k-means slower, and its words no better. */
    DESCRIPTORS_PER_WORD = 200
};

typedef struct training {
    const nlds_recognizer *recognizer;
    nlds_context *context;
    nlds_model *model;
    size_t count;
    nlds_stretch *stretches;
    nlds_summary *summaries;
    double *pairs[NLDS_CUE_COUNT]; /* below the diagonal, row by row */
} training;

static size_t pairs_before(size_t row)
{
    return row * (row - 1) / 2;
}

static nlds_status summarise(void *argument, size_t index, size_t worker)
{
    (void)worker;
    training *self = argument;
    return nlds_summary_init(&self->summaries[index], self->context, &self->model->options,
                             &self->stretches[index].track);
}

/* Takes every step-th descriptor of the whole clips. */
static void gather_descriptors(const training *self, size_t step, double *points)
{
    size_t seen = 0;
    for (size_t clip = 0; clip < self->model->clip_count; clip++) {
        const nlds_summary *summary = &self->summaries[clip];
        for (size_t i = 0; i < summary->descriptor_count; i++, seen++) {
            if (seen % step == 0) {
                memcpy(points + seen / step * DESCRIPTOR_SIZE,
                       summary->descriptors + i * DESCRIPTOR_SIZE,
                       DESCRIPTOR_SIZE * sizeof *points);
            }
        }
    }
}

static nlds_status learn_codebook(training *self)
{
    nlds_status status = NLDS_OK;
    nlds_model *model = self->model;
    /* If no clip has a cuboid, the codebook is one word of zeros. */
    size_t total = 0;
    for (size_t clip = 0; clip < model->clip_count; clip++) {
        total += self->summaries[clip].descriptor_count;
    }
    total = nlds_max(total, 1);
    const size_t step = nlds_divide_up(total, DESCRIPTORS_PER_WORD * model->options.word_count);
    const size_t count = nlds_divide_up(total, step);
    double *points = NULL;
    nlds_kmeans *kmeans = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(points, count * DESCRIPTOR_SIZE));
    gather_descriptors(self, step, points);
    NLDS_TRY_OR_CLEAN_UP(nlds_kmeans_create(&kmeans));
    NLDS_TRY_OR_CLEAN_UP(nlds_kmeans_set_word_count(kmeans, model->options.word_count));
    NLDS_TRY_OR_CLEAN_UP(nlds_kmeans_set_seed(kmeans, model->options.seed));
    status =
        nlds_kmeans_fit(kmeans, self->context, DESCRIPTOR_SIZE, points, count, &model->codebook);
clean_up:
    nlds_free(points);
    nlds_kmeans_destroy(kmeans);
    return status;
}

static nlds_status make_example(void *argument, size_t index, size_t worker)
{
    (void)worker;
    training *self = argument;
    nlds_model *model = self->model;
    nlds_summary *summary = &self->summaries[index];
    NLDS_TRY(nlds_summary_assign_words(summary, self->context, model->codebook));
    const size_t clip = self->stretches[index].clip;
    model->examples[index] = (nlds_example){clip, self->recognizer->clips[clip].class_index,
                                            summary->words[NLDS_AS_FILMED]};
    memcpy(model->profiles + index * NLDS_PROFILE_SIZE, summary->profiles[NLDS_AS_FILMED],
           sizeof summary->profiles[NLDS_AS_FILMED]);
    return nlds_system_copy(summary->system, &model->systems[index]);
}

/* The longest rows go first, so that the threads finish together. */
static nlds_status measure_row(void *argument, size_t index, size_t worker)
{
    (void)worker;
    training *self = argument;
    const size_t row = self->count - 1 - index;
    double *out[NLDS_CUE_COUNT];
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        out[cue] = self->pairs[cue] + pairs_before(row);
    }
    return nlds_measure_cues(self->model, self->context, &self->summaries[row], row, out);
}

static double mean_distance(const double *pairs, size_t count)
{
    double sum = 0;
    size_t measured = 0;
    for (size_t i = 0; i < count; i++) {
        if (pairs[i] != NLDS_NO_DISTANCE) {
            sum += pairs[i];
            measured++;
        }
    }
    return sum / (double)nlds_max(measured, 1);
}

static nlds_status measure_pairs(training *self)
{
    const size_t pair_count = pairs_before(self->count);
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        NLDS_TRY(NLDS_NEW(self->pairs[cue], pair_count));
    }
    NLDS_TRY(
        nlds_parallel_for(self->context, "comparing clips", self->count - 1, measure_row, self));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        self->model->cue_means[cue] = mean_distance(self->pairs[cue], pair_count);
    }
    return NLDS_OK;
}

static void release_pairs(training *self)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        nlds_free(self->pairs[cue]);
        self->pairs[cue] = NULL;
    }
}

/* Also gives each example's distance to the nearest one from another clip. */
static void fill_kernel(const training *self, double *kernel, float *nearest)
{
    const size_t count = self->count;
    for (size_t row = 0; row < count; row++) {
        kernel[row * count + row] = 1;
        nearest[row] = INFINITY;
        for (size_t column = 0; column < row; column++) {
            const double distance =
                nlds_join_cues(self->model, self->pairs, pairs_before(row) + column);
            kernel[row * count + column] = kernel[column * count + row] = exp(-distance);
            if (self->stretches[row].clip != self->stretches[column].clip) {
                nearest[row] = fminf(nearest[row], (float)distance);
                nearest[column] = fminf(nearest[column], (float)distance);
            }
        }
    }
}

static nlds_status set_familiar_distance(nlds_model *model, float *nearest)
{
    size_t *class_sizes = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(class_sizes, model->labels.count));
    for (size_t clip = 0; clip < model->clip_count; clip++) {
        class_sizes[model->examples[clip].class_index]++;
    }
    for (size_t i = 0; i < model->example_count; i++) {
        nearest[i] *= class_sizes[model->examples[i].class_index] == 1 ? LONE_CLIP_REACH : 1;
    }
    nlds_free(class_sizes);
    model->familiar_distance = fmax(nlds_quantile(nearest, model->example_count, FAMILIAR_QUANTILE),
                                    NLDS_LEAST_FAMILIAR_DISTANCE);
    return NLDS_OK;
}

static nlds_status fit_classifier(training *self)
{
    nlds_status status = NLDS_OK;
    nlds_model *model = self->model;
    const size_t count = self->count;
    double *kernel = NULL;
    float *nearest = NULL;
    size_t *classes = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(kernel, count * count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(nearest, count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(classes, count));
    fill_kernel(self, kernel, nearest);
    release_pairs(self);
    NLDS_TRY_OR_CLEAN_UP(set_familiar_distance(model, nearest));
    for (size_t i = 0; i < count; i++) {
        classes[i] = model->examples[i].class_index;
    }
    status = nlds_ridge_fit(self->context, kernel, count, classes, model->labels.count,
                            RIDGE_PENALTY, &model->ridge);
clean_up:
    nlds_free(kernel);
    nlds_free(nearest);
    nlds_free(classes);
    return status;
}

static nlds_status describe_model(nlds_model *model, const nlds_recognizer *recognizer)
{
    model->options = recognizer->options;
    model->clip_count = recognizer->clip_count;
    for (size_t i = 0; i < recognizer->clip_count; i++) {
        model->knows_drift |=
            nlds_track_count_kind(&recognizer->clips[i].track, NLDS_MOMENT_DRIFT) > 0;
    }
    for (size_t i = 0; i < recognizer->labels.count; i++) {
        NLDS_TRY(nlds_labels_append(&model->labels, recognizer->labels.texts[i]));
    }
    return NLDS_OK;
}

static nlds_status run_training(training *self)
{
    NLDS_TRY(nlds_model_create(&self->model));
    NLDS_TRY(describe_model(self->model, self->recognizer));
    NLDS_TRY(NLDS_NEW(self->stretches, self->recognizer->clip_count + NLDS_MOST_WINDOWS));
    NLDS_TRY(nlds_choose_stretches(self->recognizer, self->stretches, &self->count));
    NLDS_TRY(NLDS_NEW_ZEROED(self->summaries, self->count));
    NLDS_TRY(nlds_parallel_for(self->context, "summarising clips", self->count, summarise, self));
    NLDS_TRY(learn_codebook(self));
    NLDS_TRY(nlds_model_allocate_examples(self->model, self->count));
    NLDS_TRY(nlds_parallel_for(self->context, "assigning words", self->count, make_example, self));
    NLDS_TRY(nlds_model_prepare(self->model));
    NLDS_TRY(measure_pairs(self));
    return fit_classifier(self);
}

nlds_status nlds_train_model(const nlds_recognizer *recognizer, nlds_context *context,
                             nlds_model **out)
{
    training self = {.recognizer = recognizer, .context = context};
    const nlds_status status = run_training(&self);
    for (size_t i = 0; self.summaries != NULL && i < self.count; i++) {
        nlds_summary_release(&self.summaries[i]);
    }
    nlds_free(self.summaries);
    nlds_free(self.stretches);
    release_pairs(&self);
    if (status == NLDS_OK) {
        *out = self.model;
    } else {
        nlds_model_release(self.model);
    }
    return status;
}
