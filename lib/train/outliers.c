#include "train/outliers.h"

#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"

#include <math.h>

/* An outlier's measure is so many times what this share of the clips stay within. */
static const double OUTLYING = 3;
static const double USUAL_SHARE = 0.9;
/* Not worth a note: a nearest clip within so many mean distances; fewer flaws than this share. */
static const double LEAST_ISOLATION = 1.5;
static const double LEAST_FLAWED_SHARE = 0.02;

enum {
    LEAST_CLIPS = 4,
    MOST_COMPARED = 31
};

/* Sets the flags of outliers by one measure. What most of a class shows is its nature, no flaw. */
static nlds_status mark_outliers(const float *measures, double least, const size_t *classes,
                                 size_t count, size_t class_count, bool *flags)
{
    if (count < LEAST_CLIPS) {
        return NLDS_OK;
    }
    const size_t rank = nlds_min((size_t)(USUAL_SHARE * (double)count), count - 2);
    const double limit = fmax(OUTLYING * nlds_value_of_rank(measures, count, rank), least);
    size_t *sizes = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(sizes, 2 * class_count));
    size_t *beyond = sizes + class_count;
    for (size_t i = 0; i < count; i++) {
        sizes[classes[i]]++;
        beyond[classes[i]] += measures[i] > limit;
    }
    for (size_t i = 0; i < count; i++) {
        const bool is_typical =
            beyond[classes[i]] > 1 && 2 * beyond[classes[i]] > sizes[classes[i]];
        flags[i] |= measures[i] > limit && !is_typical;
    }
    nlds_free(sizes);
    return NLDS_OK;
}

/* The median distance to whole landmarks that are spread over the set. */
static float find_remoteness(const nlds_distances *pairs, size_t wholes, size_t cue,
                             size_t landmark)
{
    const size_t others = wholes - 1;
    const size_t count = nlds_min(others, MOST_COMPARED);
    float distances[MOST_COMPARED] = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t other = i * others / count;
        distances[i] =
            (float)nlds_pair_at(pairs, landmark, other + (other >= landmark))->by_cue[cue];
    }
    return nlds_median(distances, count);
}

nlds_status nlds_find_far_landmarks(const nlds_landmarks *landmarks, const nlds_distances *pairs,
                                    const size_t *classes, size_t class_count, bool *is_far)
{
    const size_t wholes = landmarks->whole_count;
    nlds_status status = NLDS_OK;
    float *remoteness = NULL;
    NLDS_TRY(NLDS_NEW(remoteness, wholes));
    for (size_t cue = 0; status == NLDS_OK && cue < NLDS_CUE_COUNT; cue++) {
        for (size_t i = 0; i < wholes; i++) {
            remoteness[i] = find_remoteness(pairs, wholes, cue, i);
        }
        /* Where a cue says nothing of most clips, or the same, the few others are all it has. An
         * unusual side or place is no flaw. */
        if (nlds_median(remoteness, wholes) > 0 && nlds_cues[cue]->lender == NULL) {
            status = mark_outliers(remoteness, 0, classes, wholes, class_count, is_far);
        }
    }
    for (size_t window = wholes, whole = 0; window < landmarks->count; window++) {
        while (landmarks->clips[whole] != landmarks->clips[window]) {
            whole++;
        }
        is_far[window] = is_far[whole];
    }
    nlds_free(remoteness);
    return status;
}

static float find_flawed_share(const nlds_fusion *fusion, const nlds_timeline *timeline,
                               nlds_flaw flaw)
{
    double share = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_observations *observations = &timeline->observations[cue];
        if (nlds_cues[cue]->find_flawed_share != NULL && fusion->cues[cue].vocabulary != NULL &&
            observations->count > 0) {
            share = fmax(share, nlds_cues[cue]->find_flawed_share(fusion->cues[cue].vocabulary,
                                                                  observations, flaw));
        }
    }
    return (float)share;
}

/* What mark_outliers() needs, for clips or for landmarks. */
typedef struct survey {
    float *measures;
    size_t *classes;
    bool *flags;
} survey;

static nlds_status mark_isolated(const nlds_model *model, size_t wholes,
                                 const nlds_distances *pairs, const survey *room)
{
    for (size_t a = 0; a < wholes; a++) {
        room->classes[a] = model->clips[model->landmark_clips[a]].class_index;
        room->measures[a] = INFINITY;
        for (size_t b = 0; b < a; b++) {
            const float distance =
                (float)nlds_fusion_join(&model->fusion, nlds_pair_at(pairs, a, b));
            room->measures[a] = distance < room->measures[a] ? distance : room->measures[a];
            room->measures[b] = distance < room->measures[b] ? distance : room->measures[b];
        }
    }
    return mark_outliers(room->measures, LEAST_ISOLATION, room->classes, wholes,
                         model->labels.count, room->flags);
}

static nlds_status mark_flawed(const nlds_model *model, const nlds_training_set *set,
                               nlds_flaw flaw, const survey *room)
{
    for (size_t i = 0; i < set->count; i++) {
        room->measures[i] = find_flawed_share(&model->fusion, &set->clips[i].timeline, flaw);
        room->classes[i] = set->clips[i].class_index;
    }
    return mark_outliers(room->measures, LEAST_FLAWED_SHARE, room->classes, set->count,
                         set->labels.count, room->flags);
}

nlds_status nlds_note_outliers(nlds_model *model, const nlds_training_set *set,
                               const nlds_landmarks *landmarks, const nlds_distances *pairs,
                               bool *is_outlier)
{
    nlds_status status = NLDS_OK;
    survey of_landmarks = {0};
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(of_landmarks.measures, set->count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(of_landmarks.classes, set->count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(of_landmarks.flags, landmarks->whole_count + set->count));
    survey of_clips = of_landmarks;
    of_clips.flags += landmarks->whole_count;
    NLDS_TRY_OR_CLEAN_UP(mark_isolated(model, landmarks->whole_count, pairs, &of_landmarks));
    for (nlds_flaw flaw = 0; flaw < NLDS_FLAW_COUNT; flaw++) {
        NLDS_TRY_OR_CLEAN_UP(mark_flawed(model, set, flaw, &of_clips));
    }
    for (size_t i = 0; i < landmarks->whole_count; i++) {
        of_clips.flags[landmarks->clips[i]] |= is_outlier[i] || of_landmarks.flags[i];
    }
    for (size_t i = 0; i < set->count; i++) {
        of_clips.flags[i] &= landmarks->class_sizes[set->clips[i].class_index] > 1;
        if (of_clips.flags[i]) {
            NLDS_TRY_OR_CLEAN_UP(nlds_notes_add(&model->notes, NLDS_NOTE_OUTLIER, i));
        }
    }
    for (size_t i = 0; i < landmarks->count; i++) {
        is_outlier[i] |= of_clips.flags[landmarks->clips[i]];
    }
clean_up:
    nlds_free(of_landmarks.measures);
    nlds_free(of_landmarks.classes);
    nlds_free(of_landmarks.flags);
    return status;
}
