#include "train/many_clips.h"

#include "classify/calibration.h"
#include "classify/nystrom.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/size.h"
#include "linalg/dense.h"
#include "train/familiarity.h"
#include "train/held_out.h"

#include <string.h>

enum {
    BATCH = 512,
    /* One group in so many is held out to calibrate the probabilities, on so many clips at most.
     * With fewer than the least, the calibration on the landmarks stands. */
    HELD_OUT_ODDS = 5,
    MOST_HELD_OUT = 4 * BATCH,
    LEAST_HELD_OUT = 50
};

typedef struct learning {
    nlds_model *model;
    nlds_context *context;
    const nlds_training_set *set;
    const nlds_landmark_pairs *pairs;
    size_t side; /* the whole landmarks */
    double *kernel;
    nlds_nystrom_basis basis;
    nlds_normal_equations equations;
    size_t *learnt_sizes; /* the clips of each class that are in the equations */
    double *gains;
    double *weights;  /* classes x side */
    float *novelties; /* for each clip that is no landmark, and 0 for the others */

    /* The clips in hand, with their rows of kernel values. */
    size_t count;
    size_t clips[MOST_HELD_OUT];
    size_t classes[MOST_HELD_OUT];
    double sample_weights[MOST_HELD_OUT];
    double *rows;
} learning;

static bool is_held_out(const learning *self, size_t clip)
{
    const nlds_training_clip *added = &self->set->clips[clip];
    nlds_random random = {self->model->options.seed + (added->has_group ? added->group : ~clip)};
    return nlds_random_index(&random, HELD_OUT_ODDS) == 0;
}

/* A clip that is no landmark is stood in for by the nearest that is. */
static nlds_status measure_clip(learning *self, size_t clip, double *row)
{
    nlds_status status = NLDS_OK;
    const nlds_fusion *fusion = &self->model->fusion;
    size_t *nearest = &self->model->clips[clip].landmark;
    nlds_description description = {0};
    nlds_distances *distances = NULL;
    NLDS_TRY(NLDS_NEW(distances, self->side));
    NLDS_TRY_OR_CLEAN_UP(nlds_fusion_describe(
        fusion, self->context, &self->set->clips[clip].timeline, NULL, &description));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_fusion_measure(fusion, self->context, &description, self->side, distances));
    nlds_fusion_scale(fusion, distances, self->side);
    self->novelties[clip] =
        nlds_find_clip_novelty(self->model, self->pairs, self->set, clip, distances);
    *nearest = 0;
    for (size_t i = 0; i < self->side; i++) {
        row[i] = nlds_fusion_kernel(fusion, &distances[i]);
        *nearest = row[i] > row[*nearest] ? i : *nearest;
    }
clean_up:
    nlds_description_release(&description);
    nlds_free(distances);
    return status;
}

static nlds_status fill_row(void *argument, size_t index, size_t worker)
{
    (void)worker;
    learning *self = argument;
    const size_t clip = self->clips[index];
    const size_t landmark = self->model->clips[clip].landmark;
    double *row = self->rows + index * self->side;
    if (landmark == NLDS_NO_LANDMARK) {
        NLDS_TRY(measure_clip(self, clip, row));
    } else {
        memcpy(row, self->kernel + landmark * self->side, self->side * sizeof *row);
    }
    nlds_model_sketch(self->model, row, self->model->sketches + clip * NLDS_SKETCH_SIZE);
    return NLDS_OK;
}

/* Takes in hand up to `most` clips with motion, held out or not, from `*next` on. */
static nlds_status take_clips(learning *self, bool held_out, size_t most, size_t *next)
{
    for (self->count = 0; *next < self->set->count && self->count < most; ++*next) {
        const nlds_training_clip *clip = &self->set->clips[*next];
        if (clip->timeline.count > 0 && is_held_out(self, *next) == held_out) {
            self->clips[self->count] = *next;
            self->classes[self->count++] = clip->class_index;
        }
    }
    return nlds_parallel_for(self->context, "comparing clips with the landmarks", self->count,
                             fill_row, self);
}

static nlds_status add_clips(learning *self, bool held_out, size_t next)
{
    do {
        if (self->count > 0) {
            NLDS_TRY(nlds_normal_equations_add(&self->equations, self->rows, self->classes,
                                               self->count));
        }
        for (size_t i = 0; i < self->count; i++) {
            self->learnt_sizes[self->classes[i]]++;
        }
        NLDS_TRY(take_clips(self, held_out, BATCH, &next));
    } while (self->count > 0);
    return NLDS_OK;
}

static nlds_status solve(learning *self)
{
    NLDS_TRY(nlds_normal_equations_solve(&self->equations, &self->basis,
                                         self->model->penalty * self->model->fusion.gamma,
                                         self->weights));
    for (size_t i = 0; i < self->model->labels.count * self->side; i++) {
        self->weights[i] *= self->gains[i / self->side];
    }
    return NLDS_OK;
}

/* The clips in hand are not yet in the equations. One counts only if most of its class is, since
 * a class that is held out nearly whole scores far worse than it will in the model. */
static nlds_status calibrate(learning *self, const size_t *class_sizes)
{
    const size_t class_count = self->model->labels.count;
    double *scores = NULL;
    double loss = 0;
    size_t scored_count = 0;
    for (size_t i = 0; i < self->count; i++) {
        const size_t label = self->classes[i];
        self->sample_weights[i] = 2 * self->learnt_sizes[label] >= class_sizes[label];
        scored_count += self->sample_weights[i] > 0;
    }
    if (scored_count < LEAST_HELD_OUT) {
        return NLDS_OK;
    }
    NLDS_TRY(solve(self));
    NLDS_TRY(NLDS_NEW(scores, self->count * class_count));
    nlds_dense_multiply(false, true, self->count, class_count, self->side, self->rows,
                        self->weights, scores);
    self->model->for_clips.inverse_temperature = nlds_fit_inverse_temperature(
        &(nlds_held_out){self->count, class_count, scores, self->classes, self->sample_weights},
        &loss);
    nlds_free(scores);
    return NLDS_OK;
}

static nlds_status prepare(learning *self, const nlds_landmarks *landmarks)
{
    nlds_model *model = self->model;
    const size_t side = self->side;
    NLDS_TRY(nlds_blas_reserve());
    NLDS_TRY(NLDS_NEW(self->kernel, side * side));
    NLDS_TRY(NLDS_NEW_ZEROED(self->learnt_sizes, model->labels.count));
    NLDS_TRY(NLDS_NEW(self->gains, model->labels.count));
    NLDS_TRY(NLDS_NEW(self->weights, model->labels.count * side));
    NLDS_TRY(NLDS_NEW(self->rows, nlds_min(MOST_HELD_OUT, landmarks->moving_count) * side));
    NLDS_TRY(NLDS_NEW_ZEROED(self->novelties, self->set->count));
    NLDS_TRY(nlds_normal_equations_init(&self->equations, side, model->labels.count));
    NLDS_TRY(nlds_model_allocate_index(model, side));
    nlds_find_class_gains(landmarks->class_sizes, model->labels.count, self->gains);
    nlds_landmark_pairs_fill_kernel(self->pairs, &model->fusion, side, self->kernel);
    NLDS_TRY(nlds_nystrom_basis_fit(&self->basis, self->kernel, side));
    memcpy(model->sketching, self->basis.rows,
           nlds_min(self->basis.rank, NLDS_SKETCH_SIZE) * side * sizeof *model->sketching);
    return NLDS_OK;
}

static void learn_familiarity(learning *self)
{
    const nlds_model *model = self->model;
    size_t count = 0;
    for (size_t clip = 0; clip < model->clip_count; clip++) {
        const size_t landmark = model->clips[clip].landmark;
        if (landmark != NLDS_NO_LANDMARK && model->landmark_clips[landmark] != clip) {
            self->novelties[count++] = self->novelties[clip];
        }
    }
    nlds_relearn_familiarity(self->model, self->pairs, self->novelties, count);
}

static nlds_status run(learning *self, const nlds_landmarks *landmarks)
{
    nlds_model *model = self->model;
    size_t next = 0;
    NLDS_TRY(prepare(self, landmarks));
    NLDS_TRY(add_clips(self, false, 0));
    NLDS_TRY(take_clips(self, true, MOST_HELD_OUT, &next));
    NLDS_TRY(calibrate(self, landmarks->class_sizes));
    NLDS_TRY(add_clips(self, true, next));
    NLDS_TRY(solve(self));
    for (size_t label = 0; label < model->labels.count; label++) {
        memcpy(model->for_clips.weights + label * model->fusion.count,
               self->weights + label * self->side, self->side * sizeof *self->weights);
    }
    learn_familiarity(self);
    return NLDS_OK;
}

nlds_status nlds_learn_from_all_clips(nlds_model *model, nlds_context *context,
                                      const nlds_training_set *set, const nlds_landmarks *landmarks,
                                      const nlds_landmark_pairs *pairs)
{
    learning *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->model = model;
    self->context = context;
    self->set = set;
    self->pairs = pairs;
    self->side = pairs->whole_count;
    const nlds_status status = run(self, landmarks);
    nlds_free(self->kernel);
    nlds_free(self->basis.rows);
    nlds_normal_equations_release(&self->equations);
    nlds_free(self->learnt_sizes);
    nlds_free(self->gains);
    nlds_free(self->weights);
    nlds_free(self->novelties);
    nlds_free(self->rows);
    nlds_free(self);
    return status;
}
