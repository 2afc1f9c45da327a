#include "train/normal_sample.h"

#include "core/error.h"
#include "core/random.h"
#include "core/size.h"

enum {
    /* A stretch has at least so many frames and windows, since a cut loses the windows across it.
     */
    STRETCH_FRAMES = 8192,
    STRETCH_WINDOWS = 64
};

/* Of the stretches, each time that they outgrow their memory. */
static const double KEPT_SHARE = 0.9;

static size_t count_bytes(const nlds_timeline *timeline)
{
    return timeline->count * sizeof *timeline->steps + nlds_timeline_count_bytes(timeline);
}

static bool is_dropped(const nlds_options *options, size_t stretch, double dropped_share)
{
    return nlds_random_uniform(&(nlds_random){options->seed + stretch}) < dropped_share;
}

static void thin_out(nlds_normal_sample *self, const nlds_options *options)
{
    const nlds_training_set *set = &self->stretches;
    while ((double)self->bytes > nlds_own_option(options, NLDS_MOST_SAMPLE_BYTES)) {
        const double share = 1 - KEPT_SHARE * (1 - self->dropped_share);
        size_t bytes = 0;
        for (size_t i = 0; i < set->count; i++) {
            bytes += is_dropped(options, i, share) ? 0 : count_bytes(&set->clips[i].timeline);
        }
        if (bytes == 0) {
            return;
        }
        for (size_t i = 0; i < set->count; i++) {
            if (is_dropped(options, i, share)) {
                nlds_timeline_release(&set->clips[i].timeline);
            }
        }
        self->bytes = bytes;
        self->dropped_share = share;
    }
}

/* Unlike a timeline of zeros, it still tells how many channels there are. */
static nlds_timeline view_nothing(const nlds_timeline *timeline)
{
    return nlds_timeline_view_frames(timeline, 0, 0);
}

static void count_frames_from(nlds_timeline *timeline, size_t start)
{
    for (size_t i = 0; i < timeline->count; i++) {
        timeline->steps[i].frame -= start;
    }
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        for (size_t i = 0; i < timeline->observations[cue].count; i++) {
            timeline->observations[cue].frames[i] -= start;
        }
    }
}

static nlds_status add_stretches(nlds_normal_sample *self, const nlds_options *options,
                                 const nlds_timeline *timeline, nlds_training_clip clip)
{
    nlds_training_set *set = &self->stretches;
    const size_t window = (size_t)nlds_own_option(options, NLDS_WINDOW_LENGTH);
    const size_t length = nlds_max(STRETCH_FRAMES, STRETCH_WINDOWS * window);
    const size_t count = nlds_max(nlds_timeline_count_frames(timeline) / length, 1);
    for (size_t i = 0; i < count; i++) {
        const size_t start = i * length;
        nlds_timeline view =
            nlds_timeline_view_steps(timeline, start, i + 1 < count ? start + length : SIZE_MAX);
        if (view.count == 0 || is_dropped(options, set->count, self->dropped_share)) {
            view = view_nothing(timeline);
        }
        NLDS_TRY(nlds_training_set_add(set, options, &view, "", clip));
        count_frames_from(&set->clips[set->count - 1].timeline, start);
    }
    return NLDS_OK;
}

nlds_status nlds_normal_sample_add(nlds_normal_sample *sample, nlds_training_set *set,
                                   const nlds_options *options, const nlds_timeline *timeline,
                                   nlds_training_clip clip)
{
    nlds_status status = NLDS_OK;
    nlds_training_set *stretches = &sample->stretches;
    const size_t first = stretches->count;
    const nlds_timeline nothing = view_nothing(timeline);
    NLDS_TRY_OR_CLEAN_UP(add_stretches(sample, options, timeline, clip));
    NLDS_TRY_OR_CLEAN_UP(nlds_training_set_add(set, options, &nothing, "", clip));
    for (size_t i = first; i < stretches->count; i++) {
        sample->bytes += count_bytes(&stretches->clips[i].timeline);
    }
    thin_out(sample, options);
    return NLDS_OK;
clean_up:
    while (stretches->count > first) {
        nlds_timeline_release(&stretches->clips[--stretches->count].timeline);
    }
    return status;
}
