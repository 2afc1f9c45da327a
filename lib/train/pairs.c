#include "train/pairs.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"
#include "train/outliers.h"

#include <math.h>
#include <string.h>

/* A clip's copies, such as its mirror image or another encoding of it, are so much nearer to it by
 * some cue than the next clip of its class is. */
static const double COPY_RATIO = 0.3;
/* Where a class has nothing but copies, they are within this share of the mean distance. */
static const double COPY_DISTANCE = 0.02;

enum {
    MOST_COPIES = 8
};

typedef struct measuring {
    nlds_landmark_pairs *pairs;
    nlds_context *context;
    const nlds_fusion *fusion;
} measuring;

/* The longest rows go first, so that the threads finish together. */
static nlds_status measure_row(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const measuring *self = argument;
    const size_t row = self->pairs->count - 1 - index;
    return nlds_fusion_measure(self->fusion, self->context, &self->fusion->landmarks[row], row,
                               self->pairs->distances + row * (row - 1) / 2);
}

/* The groups are trees, each with its lowest member as the root. */
static size_t find_root(size_t *groups, size_t member)
{
    while (groups[member] != member) {
        member = groups[member] = groups[groups[member]];
    }
    return member;
}

static void unite(size_t *groups, size_t a, size_t b)
{
    a = find_root(groups, a);
    b = find_root(groups, b);
    groups[nlds_max(a, b)] = nlds_min(a, b);
}

/* How far a whole landmark's copies reach by one cue: to the last wide gap between its nearest.
 * Beside an outlier or a clip with the wrong label, all of a class would seem to be copies, so a
 * gap before the farthest of the class sets apart no more than a pair. */
static double find_reach(const nlds_landmark_pairs *self, size_t cue, size_t landmark)
{
    double nearest[MOST_COPIES + 2];
    size_t count = 0;
    size_t others = 0;
    for (size_t other = 0; other < self->whole_count; other++) {
        if (other != landmark && self->classes[other] == self->classes[landmark] &&
            !self->is_outlier[other]) {
            const double distance = nlds_pair(self, landmark, other)->by_cue[cue];
            size_t place = count;
            for (; place > 0 && nearest[place - 1] > distance; place--) {
                nearest[place] = nearest[place - 1];
            }
            nearest[place] = distance;
            count = nlds_min(++others, MOST_COPIES + 1);
        }
    }
    for (size_t i = count == others && count > 2 ? count - 1 : count; i > 1; i--) {
        if (nearest[i - 2] < COPY_RATIO * nearest[i - 1]) {
            return nearest[i - 2];
        }
    }
    return -1;
}

static nlds_status unite_copies(nlds_landmark_pairs *self, const nlds_fusion *fusion)
{
    double *reaches = NULL;
    NLDS_TRY(NLDS_NEW(reaches, self->whole_count * NLDS_CUE_COUNT));
    for (size_t a = 0; a < self->whole_count; a++) {
        double *reach = reaches + a * NLDS_CUE_COUNT;
        for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
            reach[cue] =
                fusion->landmarks[a].encodings[cue] != NULL && nlds_cues[cue]->lender == NULL
                    ? find_reach(self, cue, a)
                    : -1;
        }
        for (size_t b = 0; b < a; b++) {
            const nlds_distances *pair = nlds_pair(self, a, b);
            const double *other_reach = reaches + b * NLDS_CUE_COUNT;
            bool is_copy = nlds_fusion_join(fusion, pair) < COPY_DISTANCE;
            for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
                is_copy |= pair->by_cue[cue] <= reach[cue] && pair->by_cue[cue] <= other_reach[cue];
            }
            if (is_copy && self->classes[a] == self->classes[b]) {
                unite(self->groups, a, b);
            }
        }
    }
    nlds_free(reaches);
    return NLDS_OK;
}

/* Tells how many whole landmarks have their class in another group too. */
static size_t settle_groups(nlds_landmark_pairs *self)
{
    size_t count = 0;
    for (size_t a = 0; a < self->whole_count; a++) {
        self->groups[a] = find_root(self->groups, a);
    }
    for (size_t a = 0; a < self->whole_count; a++) {
        size_t b = 0;
        while (b < self->whole_count &&
               (self->classes[b] != self->classes[a] || self->groups[b] == self->groups[a])) {
            b++;
        }
        self->class_in_other_group[a] = b < self->whole_count;
        count += self->class_in_other_group[a];
    }
    return count;
}

/* The caller's groups are set aside if they keep most classes within one group, as when each class
 * was filmed by one camera: nothing could be learnt from holding them out. */
static nlds_status unite_groups(nlds_landmark_pairs *self, const nlds_landmarks *landmarks,
                                const nlds_training_set *set)
{
    size_t *ungrouped = NULL;
    const size_t with_class_elsewhere = settle_groups(self);
    NLDS_TRY(NLDS_NEW_COPY(ungrouped, self->groups, self->whole_count));
    for (size_t a = 0; a < self->whole_count; a++) {
        const nlds_training_clip *clip = &set->clips[landmarks->clips[a]];
        for (size_t b = 0; b < a && clip->has_group; b++) {
            const nlds_training_clip *other = &set->clips[landmarks->clips[b]];
            if (other->has_group && other->group == clip->group) {
                unite(self->groups, a, b);
                break;
            }
        }
    }
    if (2 * settle_groups(self) < with_class_elsewhere) {
        memcpy(self->groups, ungrouped, self->whole_count * sizeof *ungrouped);
        settle_groups(self);
    }
    nlds_free(ungrouped);
    return NLDS_OK;
}

nlds_status nlds_landmark_pairs_measure(nlds_landmark_pairs *pairs, nlds_context *context,
                                        nlds_fusion *fusion, const nlds_landmarks *landmarks,
                                        const nlds_training_set *set)
{
    const size_t count = pairs->count = landmarks->count;
    const size_t pair_count = count * (count - 1) / 2;
    pairs->whole_count = landmarks->whole_count;
    NLDS_TRY(NLDS_NEW(pairs->distances, pair_count));
    NLDS_TRY(NLDS_NEW(pairs->classes, count));
    NLDS_TRY(NLDS_NEW(pairs->groups, count));
    NLDS_TRY(NLDS_NEW(pairs->class_in_other_group, count));
    NLDS_TRY(nlds_parallel_for(context, "comparing clips", count - 1, measure_row,
                               &(measuring){pairs, context, fusion}));
    for (size_t i = 0; i < count; i++) {
        pairs->classes[i] = set->clips[landmarks->clips[i]].class_index;
        pairs->groups[i] = i;
    }
    NLDS_TRY(NLDS_NEW_ZEROED(pairs->is_outlier, count));
    NLDS_TRY(nlds_find_far_landmarks(landmarks, pairs->distances, pairs->classes, set->labels.count,
                                     pairs->is_outlier));
    nlds_fusion_learn_scales(fusion, pairs->distances, pairs->is_outlier);
    nlds_fusion_scale(fusion, pairs->distances, pair_count);
    return NLDS_OK;
}

nlds_status nlds_landmark_pairs_group(nlds_landmark_pairs *pairs, const nlds_fusion *fusion,
                                      const nlds_landmarks *landmarks, const nlds_training_set *set)
{
    NLDS_TRY(unite_copies(pairs, fusion));
    NLDS_TRY(unite_groups(pairs, landmarks, set));
    for (size_t window = pairs->whole_count, whole = 0; window < pairs->count; window++) {
        while (landmarks->clips[whole] != landmarks->clips[window]) {
            whole++;
        }
        pairs->groups[window] = pairs->groups[whole];
        pairs->class_in_other_group[window] = pairs->class_in_other_group[whole];
    }
    return NLDS_OK;
}

void nlds_landmark_pairs_release(nlds_landmark_pairs *pairs)
{
    nlds_free(pairs->distances);
    nlds_free(pairs->classes);
    nlds_free(pairs->groups);
    nlds_free(pairs->is_outlier);
    nlds_free(pairs->class_in_other_group);
}

void nlds_landmark_pairs_fill_kernel(const nlds_landmark_pairs *pairs, const nlds_fusion *fusion,
                                     size_t count, double *kernel)
{
    for (size_t row = 0; row < count; row++) {
        kernel[row * count + row] = 1;
        for (size_t column = 0; column < row; column++) {
            kernel[row * count + column] = kernel[column * count + row] =
                nlds_fusion_kernel(fusion, nlds_pair(pairs, row, column));
        }
    }
}
