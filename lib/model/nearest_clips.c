/* How far a predicted clip is from each training clip. */
#include "core/heap.h"
#include "core/memory.h"
#include "core/validate.h"
#include "model/prediction.h"

#include <math.h>

/* In units of the mean distance, as when a cue has nothing to say about one of two clips. */
static const double STILLNESS_TO_MOTION = 1;

static bool either_is_still(const nlds_prediction *self, size_t clip, double *distance)
{
    const bool is_still = self->distances == NULL;
    const bool other_is_still = self->model->clips[clip].landmark == NLDS_NO_LANDMARK;
    *distance = is_still == other_is_still ? 0 : STILLNESS_TO_MOTION;
    return is_still || other_is_still;
}

typedef struct neighbour {
    double distance;
    size_t clip;
    bool is_last_resort; /* only one of the two is still */
} neighbour;

/* In the kernel's space, two clips at joint distance D are about sqrt(2 - 2 exp(-gamma D)) apart.
 * This gives gamma D. */
static double estimate_distance(const float *a, const float *b)
{
    float squares[4] = {0};
    for (size_t i = 0; i < NLDS_SKETCH_SIZE; i += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            squares[lane] += (a[i + lane] - b[i + lane]) * (a[i + lane] - b[i + lane]);
        }
    }
    return -log1p(-fmin(0.5 * ((squares[0] + squares[1]) + (squares[2] + squares[3])), 0.999));
}

static neighbour neighbour_of(const nlds_prediction *self, size_t clip)
{
    double distance = 0;
    if (either_is_still(self, clip, &distance)) {
        return (neighbour){distance, clip, distance > 0};
    }
    const nlds_model *model = self->model;
    distance = model->sketched_landmarks > 0
                   ? estimate_distance(self->sketch, model->sketches + clip * NLDS_SKETCH_SIZE) /
                         model->fusion.gamma
                   : self->joint_distances[model->clips[clip].landmark];
    return (neighbour){distance, clip, false};
}

static bool is_nearer(const void *earlier, const void *later)
{
    const neighbour *a = earlier;
    const neighbour *b = later;
    if (a->is_last_resort != b->is_last_resort) {
        return b->is_last_resort;
    }
    return a->distance < b->distance || (a->distance == b->distance && a->clip < b->clip);
}

static void find_nearest(const nlds_prediction *self, neighbour *nearest, size_t count)
{
    const nlds_heap heap = {nearest, sizeof *nearest, count, is_nearer};
    neighbour spare;
    for (size_t clip = 0; clip < count; clip++) {
        nearest[clip] = neighbour_of(self, clip);
    }
    nlds_heap_build(heap, &spare);
    for (size_t clip = count; clip < self->model->clip_count; clip++) {
        spare = neighbour_of(self, clip);
        if (is_nearer(&spare, nearest)) {
            nlds_heap_replace(heap, 0, &spare);
        }
    }
    nlds_heap_sort(heap, &spare);
}

size_t nlds_prediction_get_nearest_clip(const nlds_prediction *prediction)
{
    neighbour nearest = {0};
    if (prediction != NULL) {
        find_nearest(prediction, &nearest, 1);
    }
    return nearest.clip;
}

nlds_status nlds_prediction_get_nearest_clips(const nlds_prediction *prediction, size_t count,
                                              size_t *clips, double *distances, size_t capacity)
{
    neighbour *nearest = NULL;
    NLDS_TRY(NLDS_NOT_NULL(prediction));
    if (count == 0 || count > prediction->model->clip_count) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "count is %zu, but must be from 1 to the %zu clips",
                         count, prediction->model->clip_count);
    }
    NLDS_TRY(nlds_validate_output("clips", clips, capacity, 1, count));
    NLDS_TRY(nlds_validate_output("distances", distances, capacity, 1, count));
    NLDS_TRY(NLDS_NEW(nearest, count));
    find_nearest(prediction, nearest, count);
    for (size_t i = 0; i < count; i++) {
        clips[i] = nearest[i].clip;
        distances[i] = i > 0 && distances[i - 1] > nearest[i].distance ? distances[i - 1]
                                                                       : nearest[i].distance;
    }
    nlds_free(nearest);
    return NLDS_OK;
}

nlds_status nlds_prediction_get_distances(const nlds_prediction *prediction, nlds_cue cue,
                                          double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(prediction));
    NLDS_TRY(nlds_validate_cue(cue));
    const nlds_model *model = prediction->model;
    NLDS_TRY(nlds_validate_output("out", out, capacity, 1, model->clip_count));
    for (size_t clip = 0; clip < model->clip_count; clip++) {
        if (!either_is_still(prediction, clip, &out[clip])) {
            out[clip] = prediction->distances[model->clips[clip].landmark].by_cue[cue];
        }
    }
    return NLDS_OK;
}
