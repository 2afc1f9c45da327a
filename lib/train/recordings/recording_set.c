#include "train/recordings/recording_set.h"

#include "classify/labels.h"
#include "clip/features.h"
#include "clip/summary.h"
#include "core/memory.h"
#include "core/quantile.h"
#include "core/validate.h"

#include <math.h>
#include <string.h>

enum {
    /* An excerpt lasts so many of its recording's mean events, so that few windows are cut. */
    EXCERPT_EVENTS = 12,
    SHORTEST_EXCERPT = 1024,
    LONGEST_EXCERPT = 1 << 16,
    EVENTLESS_EXCERPT = 4096,
    /* Keys are sorted as whole numbers. */
    KEY_UNITS = 1024
};

static const double MOST_BYTES = 1e9;
/* Thinning leaves this share of the limit, so that it is seldom needed. */
static const double THINNED_SHARE = 0.9;

static void release_excerpt(nlds_excerpt *excerpt)
{
    nlds_timeline_release(&excerpt->timeline);
    nlds_free(excerpt->classes);
}

static void truncate_excerpts(nlds_recording_set *self, size_t count)
{
    while (self->excerpt_count > count) {
        release_excerpt(&self->excerpts[--self->excerpt_count]);
    }
}

void nlds_recording_set_release(nlds_recording_set *set)
{
    truncate_excerpts(set, 0);
    nlds_free(set->excerpts);
    nlds_free(set->bouts);
    nlds_labels_release(&set->labels);
}

static nlds_status validate_input(const nlds_recording_set *self, const nlds_clip *recording)
{
    if (nlds_clip_get_frame_count(recording) == 0) {
        return NLDS_FAIL(NLDS_ERROR_DATA, "the recording is empty");
    }
    return self->count > 0
               ? nlds_clip_validate_input(recording, self->has_frames, self->channel_count)
               : NLDS_OK;
}

/* How many frames have their middle before this time. */
static size_t count_frames_before(const nlds_clip *recording, double seconds)
{
    const nlds_clock *clock = &recording->clock;
    size_t low = 0;
    size_t high = nlds_clip_get_frame_count(recording);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (nlds_clock_get_seconds(clock, middle) + clock->interval / 2 < seconds) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Even the shortest interval gets a frame. */
static nlds_status label_frames(const nlds_labels *labels, const nlds_clip *recording,
                                const nlds_intervals *intervals, uint8_t *classes)
{
    const size_t frame_count = nlds_clip_get_frame_count(recording);
    const double start = nlds_clip_get_start_seconds(recording);
    const double end = nlds_clip_get_end_seconds(recording);
    memset(classes, NLDS_BACKGROUND, frame_count);
    for (size_t i = 0; intervals != NULL && i < intervals->count; i++) {
        const nlds_interval event = intervals->items[i];
        if (event.end <= start || event.start >= end) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "\"%.200s\" lasts from %g to %g s, but the recording from %g to %g s",
                             event.label, event.start, event.end, start, end);
        }
        const size_t first = nlds_min(count_frames_before(recording, event.start), frame_count - 1);
        const size_t after = nlds_max(count_frames_before(recording, event.end), first + 1);
        memset(classes + first, (int)nlds_labels_find(labels, event.label), after - first);
    }
    return NLDS_OK;
}

static nlds_status append_bouts(nlds_recording_set *self, const uint8_t *classes, size_t count)
{
    for (size_t frame = 0; frame < count; frame++) {
        if (frame == 0 || classes[frame] != classes[frame - 1]) {
            NLDS_TRY(NLDS_RESERVE(self->bouts, self->bout_capacity, self->bout_count + 1));
            self->bouts[self->bout_count++] = (nlds_bout){0, classes[frame], frame == 0};
        }
        self->bouts[self->bout_count - 1].length++;
    }
    return NLDS_OK;
}

static size_t choose_excerpt_length(const nlds_bout *bouts, size_t count)
{
    size_t events = 0;
    size_t frames = 0;
    for (size_t i = 0; i < count; i++) {
        events += bouts[i].class_index != NLDS_BACKGROUND;
        frames += bouts[i].class_index != NLDS_BACKGROUND ? bouts[i].length : 0;
    }
    const size_t length = events > 0 ? EXCERPT_EVENTS * frames / events : EVENTLESS_EXCERPT;
    return nlds_round_up(nlds_min(nlds_max(length, SHORTEST_EXCERPT), LONGEST_EXCERPT),
                         NLDS_SUMMARY_FRAMES);
}

static nlds_status append_excerpts(nlds_recording_set *self, const nlds_clip *recording,
                                   const uint8_t *classes, size_t length, uint64_t group)
{
    const size_t frame_count = nlds_clip_get_frame_count(recording);
    for (size_t start = 0, end = 0; end < frame_count; start = end) {
        /* The last one takes what would be too short for another. */
        end = frame_count - start < length + length / 2 ? frame_count : start + length;
        NLDS_TRY(NLDS_RESERVE(self->excerpts, self->excerpt_capacity, self->excerpt_count + 1));
        nlds_excerpt *excerpt = &self->excerpts[self->excerpt_count++];
        *excerpt =
            (nlds_excerpt){.start = start, .end = end, .recording = self->count, .group = group};
        nlds_timeline view = nlds_timeline_view_frames(&recording->extractor.timeline, start, end);
        view.count = 0;
        NLDS_TRY(nlds_timeline_copy(&view, &excerpt->timeline));
        NLDS_TRY(NLDS_NEW_COPY(excerpt->classes, classes + start, end - start));
    }
    return NLDS_OK;
}

static double count_frames(const nlds_excerpt *excerpt)
{
    return (double)(excerpt->end - excerpt->start);
}

static double count_bytes(const nlds_excerpt *excerpt)
{
    return (double)nlds_timeline_count_bytes(&excerpt->timeline) + count_frames(excerpt);
}

/* An excerpt's chance is inversely as the frames of its rarest class (priority sampling), so a rare
 * class is the last to be thinned. `order` is room for one item an excerpt. */
static void choose(const nlds_recording_set *self, double (*cost)(const nlds_excerpt *),
                   double budget, nlds_keyed *order, bool *chosen)
{
    for (size_t i = 0; i < self->excerpt_count; i++) {
        const nlds_excerpt *excerpt = &self->excerpts[i];
        double rarest = INFINITY;
        for (size_t j = 0; j <= NLDS_BACKGROUND; j++) {
            rarest = excerpt->has_class[j] ? fmin(rarest, self->class_frames[j]) : rarest;
        }
        order[i] = (nlds_keyed){(uint64_t)(excerpt->draw * rarest * KEY_UNITS), i};
    }
    nlds_keep_least(order, self->excerpt_count, self->excerpt_count);
    for (size_t i = 0; i < self->excerpt_count; i++) {
        budget -= cost(&self->excerpts[order[i].index]);
        chosen[order[i].index] = i == 0 || budget >= 0;
    }
}

nlds_status nlds_recording_set_sample(const nlds_recording_set *set, double most_frames,
                                      bool **chosen)
{
    nlds_keyed *order = NULL;
    NLDS_TRY(NLDS_NEW(order, set->excerpt_count));
    const nlds_status status = NLDS_NEW(*chosen, set->excerpt_count);
    if (status == NLDS_OK) {
        choose(set, count_frames, most_frames, order, *chosen);
    }
    nlds_free(order);
    return status;
}

static void thin_out(nlds_recording_set *self, double most_bytes, nlds_keyed *order, bool *chosen)
{
    choose(self, count_bytes, most_bytes, order, chosen);
    size_t kept = 0;
    for (size_t i = 0; i < self->excerpt_count; i++) {
        if (chosen[i]) {
            self->excerpts[kept++] = self->excerpts[i];
        } else {
            self->excerpt_bytes -= count_bytes(&self->excerpts[i]);
            release_excerpt(&self->excerpts[i]);
        }
    }
    self->excerpt_count = kept;
}

/* Counts the bouts and excerpts from these on. */
static void count_additions(nlds_recording_set *self, size_t first_bout, size_t first_excerpt)
{
    for (size_t i = first_bout; i < self->bout_count; i++) {
        self->class_frames[self->bouts[i].class_index] += self->bouts[i].length;
    }
    for (size_t i = first_excerpt; i < self->excerpt_count; i++) {
        nlds_excerpt *excerpt = &self->excerpts[i];
        excerpt->draw = nlds_random_uniform(&self->random);
        for (size_t frame = 0; frame < excerpt->end - excerpt->start; frame++) {
            excerpt->has_class[excerpt->classes[frame]] = true;
        }
        self->excerpt_bytes += count_bytes(excerpt);
    }
}

static nlds_status append(nlds_recording_set *self, const nlds_clip *recording,
                          const nlds_intervals *intervals, uint64_t group, uint8_t *classes)
{
    const size_t first_bout = self->bout_count;
    if (intervals != NULL) {
        NLDS_TRY(nlds_labels_merge(&self->labels, &intervals->labels));
    }
    NLDS_TRY(nlds_validate_size("the number of classes", self->labels.count, 0,
                                NLDS_RECORDING_MAX_CLASSES));
    NLDS_TRY(label_frames(&self->labels, recording, intervals, classes));
    NLDS_TRY(append_bouts(self, classes, nlds_clip_get_frame_count(recording)));
    const size_t length =
        choose_excerpt_length(self->bouts + first_bout, self->bout_count - first_bout);
    return append_excerpts(self, recording, classes, length, group);
}

nlds_status nlds_recording_set_add(nlds_recording_set *set, const nlds_options *options,
                                   const nlds_clip *recording, const nlds_intervals *intervals,
                                   uint64_t group)
{
    const size_t label_count = set->labels.count;
    const size_t bout_count = set->bout_count;
    const size_t excerpt_count = set->excerpt_count;
    const double most_bytes = fmin(nlds_own_option(options, NLDS_MOST_SAMPLE_BYTES), MOST_BYTES);
    nlds_status status = NLDS_OK;
    uint8_t *classes = NULL;
    nlds_keyed *order = NULL;
    bool *chosen = NULL;
    NLDS_TRY(validate_input(set, recording));
    NLDS_TRY(NLDS_NEW(classes, nlds_clip_get_frame_count(recording)));
    NLDS_TRY_OR_CLEAN_UP(append(set, recording, intervals, group, classes));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(order, set->excerpt_count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(chosen, set->excerpt_count));
    count_additions(set, bout_count, excerpt_count);
    set->count++;
    set->has_frames = recording->extractor.frame_count > 0;
    set->channel_count = nlds_timeline_count_channels(&recording->extractor.timeline);
    if (set->excerpt_bytes > most_bytes) {
        thin_out(set, THINNED_SHARE * most_bytes, order, chosen);
    }
clean_up:
    if (status != NLDS_OK) {
        nlds_labels_truncate(&set->labels, label_count);
        set->bout_count = bout_count;
        truncate_excerpts(set, excerpt_count);
    }
    nlds_free(classes);
    nlds_free(order);
    nlds_free(chosen);
    return status;
}

/* Of one class's bouts or, for NLDS_BACKGROUND, of all events. */
static double find_quantile(const nlds_recording_set *self, size_t class_index, double share,
                            float *lengths)
{
    size_t count = 0;
    for (const nlds_bout *bout = self->bouts; bout < self->bouts + self->bout_count; bout++) {
        if (bout->class_index != NLDS_BACKGROUND &&
            (class_index == NLDS_BACKGROUND || bout->class_index == class_index)) {
            lengths[count++] = (float)bout->length;
        }
    }
    return nlds_quantile(lengths, count, share);
}

nlds_status nlds_recording_set_find_short_length(const nlds_recording_set *set, double *out)
{
    float *lengths = NULL;
    NLDS_TRY(NLDS_NEW(lengths, set->bout_count));
    const double quartile = find_quantile(set, NLDS_BACKGROUND, 0.25, lengths);
    *out = quartile;
    for (size_t i = 0; i < set->labels.count; i++) {
        /* One very brief class must not take the context from all the others. */
        *out = fmin(*out, fmax(find_quantile(set, i, 0.5, lengths), quartile / 4));
    }
    nlds_free(lengths);
    return NLDS_OK;
}
