#include "train/familiarity.h"

#include "core/memory.h"
#include "core/quantile.h"

#include <math.h>

/* This share of the examples has one from another group within the familiar distance. */
static const double FAMILIAR_QUANTILE = 0.92;
/* A class that lies within one group is taken to reach this share of the way to the nearest other.
 */
static const double LONE_REACH = 0.5;

/* Infinite if all landmarks are of its group. */
static double find_landmark_novelty(const nlds_fusion *fusion, const nlds_landmark_pairs *pairs,
                                    size_t landmark)
{
    double nearest = INFINITY;
    for (size_t other = 0; other < pairs->count; other++) {
        if (pairs->groups[other] != pairs->groups[landmark]) {
            nearest =
                fmin(nearest, nlds_fusion_find_novelty(fusion, nlds_pair(pairs, landmark, other)));
        }
    }
    return nearest;
}

static double find_familiar_distance(const float *novelties, size_t count)
{
    return fmax(count > 0 ? nlds_quantile(novelties, count, FAMILIAR_QUANTILE) : 1,
                NLDS_LEAST_FAMILIAR_DISTANCE);
}

static double find_reach_of_landmarks(const nlds_fusion *fusion, const nlds_landmark_pairs *pairs,
                                      size_t first, size_t end, float *novelties)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        const double nearest = find_landmark_novelty(fusion, pairs, i);
        novelties[count] = (float)(pairs->class_in_other_group[i] ? nearest : LONE_REACH * nearest);
        count += nearest < INFINITY && !pairs->is_outlier[i];
    }
    return find_familiar_distance(novelties, count);
}

nlds_status nlds_learn_familiarity(nlds_model *model, const nlds_landmark_pairs *pairs)
{
    float *novelties = NULL;
    NLDS_TRY(NLDS_NEW(novelties, pairs->count));
    model->for_clips.familiar_distance =
        find_reach_of_landmarks(&model->fusion, pairs, 0, pairs->whole_count, novelties);
    if (pairs->count > pairs->whole_count) {
        model->for_windows.familiar_distance = find_reach_of_landmarks(
            &model->fusion, pairs, pairs->whole_count, pairs->count, novelties);
    }
    nlds_free(novelties);
    return NLDS_OK;
}

float nlds_find_clip_novelty(const nlds_model *model, const nlds_landmark_pairs *pairs,
                             const nlds_training_set *set, size_t clip,
                             const nlds_distances *distances)
{
    const nlds_training_clip *own = &set->clips[clip];
    double nearest = INFINITY;
    double nearest_elsewhere = INFINITY;
    bool class_is_elsewhere = false;
    for (size_t i = 0; i < pairs->whole_count; i++) {
        const nlds_training_clip *other = &set->clips[model->landmark_clips[i]];
        const double novelty = nlds_fusion_find_novelty(&model->fusion, &distances[i]);
        nearest = fmin(nearest, novelty);
        if (!own->has_group || !other->has_group || own->group != other->group) {
            nearest_elsewhere = fmin(nearest_elsewhere, novelty);
            class_is_elsewhere |= other->class_index == own->class_index;
        }
    }
    return (float)(class_is_elsewhere ? nearest_elsewhere : nearest);
}

void nlds_relearn_familiarity(nlds_model *model, const nlds_landmark_pairs *pairs, float *novelties,
                              size_t count)
{
    for (size_t i = 0; i < pairs->whole_count; i++) {
        if (pairs->class_in_other_group[i] && !pairs->is_outlier[i]) {
            novelties[count++] = (float)find_landmark_novelty(&model->fusion, pairs, i);
        }
    }
    /* Windows are all of landmarks, so theirs can only be corrected in proportion. */
    const double before = model->for_clips.familiar_distance;
    model->for_clips.familiar_distance = find_familiar_distance(novelties, count);
    model->for_windows.familiar_distance *= fmax(model->for_clips.familiar_distance / before, 1);
}
