#include "train/landmarks.h"

#include "core/memory.h"
#include "core/random.h"
#include "core/size.h"

/* Every class needs directions of its own in the space that the landmarks span. */
enum {
    LANDMARKS_PER_CLASS = 32,
    LEAST_LANDMARKS = 1024,
    MOST_LANDMARKS = 4096
};

size_t nlds_count_most_landmarks(const nlds_options *options, size_t class_count)
{
    const size_t fixed = (size_t)nlds_own_option(options, NLDS_MOST_LANDMARKS);
    return fixed > 0 ? nlds_max(fixed, 2)
                     : nlds_min(nlds_max(LANDMARKS_PER_CLASS * class_count, LEAST_LANDMARKS),
                                MOST_LANDMARKS);
}

static void append(nlds_landmarks *self, size_t clip, nlds_timeline timeline)
{
    self->clips[self->count] = clip;
    self->timelines[self->count++] = timeline;
}

/* Windows overlap by no more than half. A clip little longer than one is as good as a window. */
static size_t count_windows(size_t length, size_t window)
{
    const size_t step = window / 2;
    return length >= window + step / 2 ? 1 + (length - window + step / 2) / step : 0;
}

/* Spreads each clip's windows evenly, from its start to its end. */
static nlds_status append_windows(nlds_landmarks *self, const nlds_training_set *set, size_t window)
{
    /* Each clip earns its class an equal part of the budget, in 1 / whole_count of a window. */
    size_t *credits = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(credits, set->labels.count));
    for (size_t i = 0; i < self->whole_count; i++) {
        const nlds_timeline *whole = &self->timelines[i];
        size_t *credit = &credits[set->clips[self->clips[i]].class_index];
        *credit += NLDS_MOST_WINDOWS;
        const size_t count =
            nlds_min(count_windows(whole->count, window), *credit / self->whole_count);
        *credit -= count * self->whole_count;
        for (size_t j = 0; j < count; j++) {
            const size_t room = whole->count - window;
            const size_t first = count > 1 ? j * room / (count - 1) : room / 2;
            append(self, self->clips[i], nlds_timeline_view(whole, first, window));
        }
    }
    nlds_free(credits);
    return NLDS_OK;
}

/* The most landmarks that one class may have, so that rare classes keep all their clips. */
static size_t find_class_quota(const size_t *class_sizes, size_t class_count, size_t most)
{
    size_t low = 0;
    size_t high = most;
    while (low < high) {
        const size_t quota = high - (high - low) / 2;
        size_t total = 0;
        for (size_t i = 0; i < class_count; i++) {
            total += nlds_min(class_sizes[i], quota);
        }
        if (total <= most) {
            low = quota;
        } else {
            high = quota - 1;
        }
    }
    return nlds_max(low, 1);
}

/* Draws each class's quota evenly at random, in one pass. */
static nlds_status append_whole_clips(nlds_landmarks *self, const nlds_training_set *set,
                                      size_t most, uint64_t seed)
{
    const size_t class_count = set->labels.count;
    const size_t quota = find_class_quota(self->class_sizes, class_count, most);
    nlds_random random = {seed};
    size_t *seen = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(seen, 2 * class_count));
    size_t *taken = seen + class_count;
    for (size_t i = 0; i < set->count && self->count < most; i++) {
        const size_t label = set->clips[i].class_index;
        if (set->clips[i].timeline.count > 0 &&
            nlds_random_index(&random, self->class_sizes[label] - seen[label]++) <
                quota - taken[label]) {
            taken[label]++;
            append(self, i, set->clips[i].timeline);
        }
    }
    self->whole_count = self->count;
    nlds_free(seen);
    return NLDS_OK;
}

nlds_status nlds_landmarks_choose(nlds_landmarks *landmarks, const nlds_training_set *set,
                                  const nlds_options *options)
{
    const size_t most = nlds_min(set->count, nlds_count_most_landmarks(options, set->labels.count));
    NLDS_TRY(NLDS_NEW(landmarks->clips, most + NLDS_MOST_WINDOWS));
    NLDS_TRY(NLDS_NEW(landmarks->timelines, most + NLDS_MOST_WINDOWS));
    NLDS_TRY(NLDS_NEW_ZEROED(landmarks->class_sizes, set->labels.count));
    for (size_t i = 0; i < set->count; i++) {
        landmarks->class_sizes[set->clips[i].class_index] += set->clips[i].timeline.count > 0;
        landmarks->moving_count += set->clips[i].timeline.count > 0;
    }
    NLDS_TRY(append_whole_clips(landmarks, set, most, options->seed));
    size_t moving_classes = 0;
    for (size_t i = 0; i < set->labels.count; i++) {
        moving_classes += landmarks->class_sizes[i] > 0;
    }
    /* The classifier of windows learns from landmarks alone, and would miss a class without one. */
    return nlds_own_option(options, NLDS_TRAINS_ON_WINDOWS) != 0 && moving_classes <= most
               ? append_windows(landmarks, set,
                                (size_t)nlds_own_option(options, NLDS_WINDOW_LENGTH))
               : NLDS_OK;
}

void nlds_landmarks_release(nlds_landmarks *landmarks)
{
    nlds_free(landmarks->clips);
    nlds_free(landmarks->timelines);
    nlds_free(landmarks->class_sizes);
}
