#include "recognizer/stretches.h"

#include "core/memory.h"
#include "core/size.h"

enum {
    /* Windows overlap by no more than half. */
    WINDOW_STEP = NLDS_WINDOW_FRAMES / 2,
    /* A shorter clip is as good as a window. */
    LEAST_CUT_LENGTH = NLDS_WINDOW_FRAMES + WINDOW_STEP / 2
};

/* Spreads `count` windows evenly, from the clip's start to its end. */
static void cut_windows(nlds_stretch whole, size_t count, nlds_stretch *windows)
{
    const size_t room = whole.track.count - NLDS_WINDOW_FRAMES;
    for (size_t i = 0; i < count; i++) {
        const size_t first = count > 1 ? i * room / (count - 1) : room / 2;
        windows[i] =
            (nlds_stretch){whole.clip, nlds_track_view(&whole.track, first, NLDS_WINDOW_FRAMES)};
    }
}

nlds_status nlds_choose_stretches(const nlds_recognizer *recognizer, nlds_stretch *stretches,
                                  size_t *count)
{
    const size_t clip_count = recognizer->clip_count;
    *count = clip_count;
    /* Each clip earns its class an equal part of the budget, in units of 1 / clip_count windows. */
    size_t *credits = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(credits, recognizer->labels.count));
    for (size_t i = 0; i < clip_count; i++) {
        const nlds_training_clip *clip = &recognizer->clips[i];
        const size_t length = clip->track.count;
        stretches[i] = (nlds_stretch){i, nlds_track_view(&clip->track, 0, length)};
        size_t *credit = &credits[clip->class_index];
        *credit += NLDS_MOST_WINDOWS;
        if (recognizer->options.remedies[NLDS_REMEDY_SHORT_CLIPS] && length >= LEAST_CUT_LENGTH) {
            const size_t wanted = 1 + (length - NLDS_WINDOW_FRAMES + WINDOW_STEP / 2) / WINDOW_STEP;
            const size_t windows = nlds_min(wanted, *credit / clip_count);
            cut_windows(stretches[i], windows, stretches + *count);
            *credit -= windows * clip_count;
            *count += windows;
        }
    }
    nlds_free(credits);
    return NLDS_OK;
}
