#include "train/training_set.h"

#include "core/memory.h"
#include "core/size.h"

enum {
    /* A smaller sample says too little about a clip, whatever memory it saves. */
    LEAST_SAMPLE_LIMIT = 96
};

void nlds_training_set_release(nlds_training_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        nlds_timeline_release(&set->clips[i].timeline);
    }
    nlds_free(set->clips);
    nlds_labels_release(&set->labels);
}

/* Thins in place, so that the sample is the same whether or not its memory can be given back. */
static void thin(nlds_observations *sample, size_t limit)
{
    nlds_observations compact;
    for (size_t i = 0; i < limit; i++) {
        nlds_observations_move(sample, i, i * sample->count / limit, 1);
    }
    sample->count = limit;
    if (nlds_observations_copy(sample, &compact) == NLDS_OK) {
        nlds_observations_release(sample);
        *sample = compact;
    } else {
        nlds_observations_release(&compact);
    }
}

/* Tells how many bytes the timeline's samples then take. */
static size_t thin_samples(nlds_timeline *timeline, size_t limit)
{
    size_t bytes = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        nlds_observations *sample = &timeline->observations[cue];
        if (nlds_cues[cue]->is_sample && limit > 0 && sample->count > limit) {
            thin(sample, limit);
        }
        bytes += nlds_cues[cue]->is_sample ? sample->count * sample->size : 0;
    }
    return bytes;
}

/* Takes a third off the largest samples. */
static void lower_sample_limit(nlds_training_set *set)
{
    size_t largest = 0;
    for (size_t i = 0; i < set->count; i++) {
        for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
            const size_t count = set->clips[i].timeline.observations[cue].count;
            largest = nlds_max(largest, nlds_cues[cue]->is_sample ? count : 0);
        }
    }
    set->sample_limit = nlds_max(largest - largest / 3, LEAST_SAMPLE_LIMIT);
    set->sample_bytes = 0;
    for (size_t i = 0; i < set->count; i++) {
        set->sample_bytes += thin_samples(&set->clips[i].timeline, set->sample_limit);
    }
}

nlds_status nlds_training_set_add(nlds_training_set *set, const nlds_options *options,
                                  const nlds_timeline *timeline, const char *label,
                                  nlds_training_clip clip)
{
    nlds_status status = NLDS_OK;
    clip.class_index = nlds_labels_find(&set->labels, label);
    NLDS_TRY(NLDS_RESERVE(set->clips, set->capacity, set->count + 1));
    NLDS_TRY_OR_CLEAN_UP(nlds_timeline_copy(timeline, &clip.timeline));
    if (clip.class_index == set->labels.count) {
        NLDS_TRY_OR_CLEAN_UP(nlds_labels_append(&set->labels, label));
    }
    set->sample_bytes += thin_samples(&clip.timeline, set->sample_limit);
    set->clips[set->count++] = clip;
    while ((double)set->sample_bytes > nlds_own_option(options, NLDS_MOST_SAMPLE_BYTES) &&
           set->sample_limit != LEAST_SAMPLE_LIMIT) {
        lower_sample_limit(set);
    }
    return NLDS_OK;
clean_up:
    nlds_timeline_release(&clip.timeline);
    return status;
}
