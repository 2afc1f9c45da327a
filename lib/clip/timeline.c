#include "clip/timeline.h"

#include "clip/summary.h"
#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"

#include <string.h>

nlds_timeline nlds_timeline_start(const nlds_options *options)
{
    nlds_timeline timeline = {.summaries.size = NLDS_SUMMARY_NUMBERS * sizeof(float)};
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        timeline.observations[cue].size = nlds_observation_size(options, cue);
    }
    return timeline;
}

void nlds_timeline_release(nlds_timeline *timeline)
{
    nlds_free(timeline->steps);
    timeline->steps = NULL;
    timeline->count = timeline->capacity = 0;
    nlds_observations_release(&timeline->summaries);
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        nlds_observations_release(&timeline->observations[cue]);
    }
}

nlds_timeline nlds_timeline_view_frames(const nlds_timeline *timeline, size_t start, size_t end)
{
    nlds_timeline view = {.count = end - start,
                          .summaries = nlds_observations_view(&timeline->summaries, start, end)};
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        view.observations[cue] = nlds_observations_view(&timeline->observations[cue], start, end);
    }
    return view;
}

nlds_timeline nlds_timeline_view(const nlds_timeline *timeline, size_t first, size_t count)
{
    nlds_step *steps = timeline->steps + first;
    nlds_timeline view =
        nlds_timeline_view_frames(timeline, steps[0].frame, steps[count - 1].frame + 1);
    view.count = count;
    view.steps = steps;
    return view;
}

static size_t count_bytes(const nlds_observations *observations)
{
    return observations->count * (observations->size + sizeof *observations->frames);
}

size_t nlds_timeline_count_bytes(const nlds_timeline *timeline)
{
    size_t bytes = count_bytes(&timeline->summaries);
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        bytes += count_bytes(&timeline->observations[cue]);
    }
    return bytes;
}

static size_t count_steps_before(const nlds_timeline *timeline, size_t frame)
{
    size_t count = 0;
    for (size_t left = timeline->count; left > 0; left /= 2) {
        if (timeline->steps[count + left / 2].frame < frame) {
            count += left / 2 + 1;
            left--;
        }
    }
    return count;
}

nlds_timeline nlds_timeline_view_steps(const nlds_timeline *timeline, size_t start, size_t end)
{
    const size_t first = count_steps_before(timeline, start);
    const size_t count = count_steps_before(timeline, end) - first;
    return count > 0 ? nlds_timeline_view(timeline, first, count) : (nlds_timeline){0};
}

nlds_status nlds_timeline_copy(const nlds_timeline *timeline, nlds_timeline *copy)
{
    *copy = (nlds_timeline){0};
    if (timeline->count > 0) {
        NLDS_TRY(NLDS_NEW_COPY(copy->steps, timeline->steps, timeline->count));
        copy->count = copy->capacity = timeline->count;
    }
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        NLDS_TRY(nlds_observations_copy(&timeline->observations[cue], &copy->observations[cue]));
    }
    return nlds_observations_copy(&timeline->summaries, &copy->summaries);
}

static void drop_observations(nlds_observations *observations, size_t frame)
{
    const size_t dropped = nlds_observations_count_before(observations, frame);
    observations->count -= dropped;
    nlds_observations_move(observations, 0, dropped, observations->count);
}

void nlds_timeline_drop_before(nlds_timeline *timeline, size_t frame)
{
    size_t count = 0;
    while (count < timeline->count && timeline->steps[count].frame < frame) {
        count++;
    }
    if (count > 0) {
        timeline->count -= count;
        memmove(timeline->steps, timeline->steps + count,
                timeline->count * sizeof *timeline->steps);
    }
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        drop_observations(&timeline->observations[cue], frame);
    }
    drop_observations(&timeline->summaries, frame);
}

void nlds_timeline_drop_first(nlds_timeline *timeline, size_t count)
{
    if (count > 0) {
        nlds_timeline_drop_before(timeline, timeline->steps[count - 1].frame + 1);
    }
}

size_t nlds_timeline_count_kind(const nlds_timeline *timeline, nlds_step_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < timeline->count; i++) {
        count += timeline->steps[i].kind == kind;
    }
    return count;
}

static nlds_step_kind kind_of_action(const nlds_timeline *timeline, const nlds_options *options)
{
    const size_t actions = nlds_timeline_count_kind(timeline, NLDS_STEP_ACTION);
    const size_t drifts = nlds_timeline_count_kind(timeline, NLDS_STEP_DRIFT);
    return (double)actions >= nlds_own_option(options, NLDS_ENOUGH_ACTION) || 2 * actions >= drifts
               ? NLDS_STEP_ACTION
               : NLDS_STEP_DRIFT;
}

static void keep_steps(nlds_timeline *timeline, const nlds_options *options, float *scratch)
{
    const nlds_step_kind kind = kind_of_action(timeline, options);
    size_t moving = 0;
    for (size_t i = 0; i < timeline->count; i++) {
        if (timeline->steps[i].kind == kind) {
            scratch[moving++] = timeline->steps[i].moving_cells;
        }
    }
    if (moving < NLDS_LEAST_MOVING_FRAMES) {
        timeline->count = 0;
        return;
    }
    /* The few largest are left out, so that a cut in a short clip does not set the measure. */
    const size_t usual_rank =
        nlds_min((size_t)(nlds_own_option(options, NLDS_USUAL_QUANTILE) * (double)moving),
                 moving - NLDS_LEAST_MOVING_FRAMES);
    const float least_cells = nlds_own_option(options, NLDS_SKIPS_STILL_FRAMES) != 0
                                  ? (float)nlds_own_option(options, NLDS_FAINT_SHARE) *
                                        nlds_value_of_rank(scratch, moving, usual_rank)
                                  : 0;
    size_t kept = 0;
    for (size_t i = 0; i < timeline->count; i++) {
        const nlds_step step = timeline->steps[i];
        if ((step.kind == kind || step.kind == NLDS_STEP_STILL) &&
            step.moving_cells >= least_cells) {
            timeline->steps[kept++] = step;
        }
    }
    timeline->count = kept;
}

static void keep_observations_of_steps(const nlds_timeline *timeline,
                                       nlds_observations *observations)
{
    size_t kept = 0;
    for (size_t i = 0, step = 0; i < observations->count; i++) {
        while (step < timeline->count && timeline->steps[step].frame < observations->frames[i]) {
            step++;
        }
        if (step < timeline->count && timeline->steps[step].frame == observations->frames[i]) {
            nlds_observations_move(observations, kept++, i, 1);
        }
    }
    observations->count = kept;
}

/* Unless there is motion, rows of NaN at either end are padding. */
static void make_steps_of_rows(nlds_timeline *timeline, const nlds_observations *rows)
{
    size_t first = 0;
    size_t end = rows->count;
    while (timeline->count == 0 && first < end && nlds_observation_is_missing(rows, first)) {
        first++;
    }
    while (timeline->count == 0 && first < end && nlds_observation_is_missing(rows, end - 1)) {
        end--;
    }
    timeline->count = end - first;
    for (size_t i = 0; i < timeline->count; i++) {
        timeline->steps[i] = (nlds_step){rows->frames[first + i], NLDS_STEP_ACTION, 0};
    }
}

nlds_status nlds_timeline_prepare_to_keep(nlds_timeline *timeline, float **scratch)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (!nlds_cue_takes_frames(cue)) {
            NLDS_TRY(NLDS_RESERVE(timeline->steps, timeline->capacity,
                                  timeline->observations[cue].count));
        }
    }
    return NLDS_NEW(*scratch, timeline->count);
}

void nlds_timeline_keep_action(nlds_timeline *timeline, const nlds_options *options, float *scratch)
{
    keep_steps(timeline, options, scratch);
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (nlds_cue_takes_frames(cue)) {
            keep_observations_of_steps(timeline, &timeline->observations[cue]);
        }
    }
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (!nlds_cue_takes_frames(cue) && timeline->observations[cue].count > 0) {
            make_steps_of_rows(timeline, &timeline->observations[cue]);
        }
    }
}

nlds_status nlds_timeline_copy_action(const nlds_timeline *timeline, const nlds_options *options,
                                      nlds_timeline *copy)
{
    float *scratch = NULL;
    NLDS_TRY(nlds_timeline_copy(timeline, copy));
    NLDS_TRY(nlds_timeline_prepare_to_keep(copy, &scratch));
    nlds_timeline_keep_action(copy, options, scratch);
    nlds_free(scratch);
    return NLDS_OK;
}
