#include "recognizer/examples.h"

#include "core/memory.h"
#include "core/size.h"

static void append(nlds_examples *self, size_t clip, nlds_timeline timeline)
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
static nlds_status append_windows(nlds_examples *self, const nlds_training_set *set, size_t window)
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

nlds_status nlds_examples_choose(nlds_examples *examples, const nlds_training_set *set,
                                 const nlds_options *options)
{
    NLDS_TRY(NLDS_NEW(examples->clips, set->count + NLDS_MOST_WINDOWS));
    NLDS_TRY(NLDS_NEW(examples->timelines, set->count + NLDS_MOST_WINDOWS));
    for (size_t i = 0; i < set->count; i++) {
        if (set->clips[i].timeline.count > 0) {
            append(examples, i, set->clips[i].timeline);
        }
    }
    examples->whole_count = examples->count;
    return nlds_own_option(options, NLDS_TRAINS_ON_WINDOWS) != 0
               ? append_windows(examples, set, (size_t)nlds_own_option(options, NLDS_WINDOW_LENGTH))
               : NLDS_OK;
}

void nlds_examples_release(nlds_examples *examples)
{
    nlds_free(examples->clips);
    nlds_free(examples->timelines);
}
