#include "clip/extractor.h"

#include "clip/features.h"
#include "clip/summary.h"
#include "core/memory.h"
#include "core/validate.h"
#include "core/view.h"
#include "motion/options.h"

#include <string.h>

/* NULL if the cue takes no frames. */
static const nlds_observer *observer_of(const nlds_extractor *self, size_t cue)
{
    return nlds_cue_is_on(&self->options, cue) ? nlds_cues[cue]->observer : NULL;
}

/* NULL unless the cue's observer has started, and looks at several steps. */
static const nlds_observer *lagging_observer_of(const nlds_extractor *self, size_t cue)
{
    const nlds_observer *observer = self->observers[cue] != NULL ? observer_of(self, cue) : NULL;
    return observer != NULL && observer->flush != NULL ? observer : NULL;
}

static void stop_observing(nlds_extractor *self)
{
    nlds_analyser_destroy(self->analyser);
    self->analyser = NULL;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (self->observers[cue] != NULL) {
            nlds_cues[cue]->observer->destroy(self->observers[cue]);
            self->observers[cue] = NULL;
        }
    }
}

static nlds_status start_observing(nlds_extractor *self, const nlds_context *context,
                                   const nlds_image *frame, const nlds_image *mask)
{
    nlds_status status = NLDS_OK;
    const double *motion_options = self->options.values[NLDS_MOTION_OPTIONS];
    size_t width = frame->width;
    size_t height = frame->height;
    nlds_motion_fit_size(motion_options, &width, &height);
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_observer *observer = observer_of(self, cue);
        if (observer != NULL && observer->create != NULL) {
            NLDS_TRY_OR_CLEAN_UP(observer->create(nlds_cue_options(&self->options, cue), context,
                                                  width, height, self->is_for_clip,
                                                  &self->observers[cue]));
        }
    }
    NLDS_TRY_OR_CLEAN_UP(nlds_analyser_create(motion_options, frame, mask, &self->analyser));
    return NLDS_OK;
clean_up:
    stop_observing(self);
    return status;
}

nlds_extractor nlds_extractor_for_clip(const nlds_options *options, bool is_recording)
{
    return (nlds_extractor){.options = *options,
                            .actor_settings = nlds_actor_settings_of(options),
                            .is_for_clip = true,
                            .keeps_all_time = is_recording,
                            .timeline = nlds_timeline_start(options)};
}

nlds_extractor nlds_extractor_for_window(const nlds_options *options, nlds_window_needs needs)
{
    return (nlds_extractor){.options = *options,
                            .actor_settings = nlds_actor_settings_of(options),
                            .keeps_all_time = needs.keeps_all_time,
                            .window = needs,
                            .frame_count = needs.first_frame,
                            .timeline = nlds_timeline_start(options)};
}

void nlds_extractor_release(nlds_extractor *extractor)
{
    stop_observing(extractor);
    nlds_timeline_release(&extractor->timeline);
}

static nlds_status validate_unfinished(const nlds_extractor *self)
{
    return self->is_finished
               ? NLDS_FAIL(NLDS_ERROR_STATE, "the video is finished, and takes no more frames")
               : NLDS_OK;
}

nlds_status nlds_extractor_validate_mask(const nlds_extractor *extractor, const nlds_image *mask)
{
    NLDS_TRY(validate_unfinished(extractor));
    if (extractor->source_width > 0) {
        return nlds_validate_mask(mask, extractor->source_width, extractor->source_height);
    }
    return mask != NULL ? nlds_validate_image("mask", mask) : NLDS_OK;
}

nlds_status nlds_extractor_validate(const nlds_extractor *extractor, const nlds_image *frame,
                                    const nlds_flow *flow, const nlds_image *mask)
{
    NLDS_TRY(validate_unfinished(extractor));
    NLDS_TRY(nlds_validate_image("frame", frame));
    if (extractor->source_width > 0) {
        if (frame->width != extractor->source_width || frame->height != extractor->source_height) {
            return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                             "frame %zu is %zu x %zu, but the first was %zu x %zu",
                             extractor->frame_count, frame->width, frame->height,
                             extractor->source_width, extractor->source_height);
        }
        NLDS_TRY(nlds_validate_flow_of_frame(flow, frame));
    }
    NLDS_TRY(nlds_validate_mask(mask, frame->width, frame->height));
    return nlds_validate_frame("frame", frame);
}

static bool skips(const nlds_extractor *self, const nlds_motion *motion, bool is_at_border)
{
    /* A model that was trained with its pauses is shown those within a window's run of steps. */
    const bool skips_stillness = nlds_own_option(&self->options, NLDS_SKIPS_STILL_FRAMES) != 0 ||
                                 (!self->is_for_clip && self->timeline.count == 0);
    const bool skips_drift = !self->is_for_clip && !self->window.keeps_drift;
    const bool is_unwanted = (motion->kind == NLDS_STEP_STILL && skips_stillness) ||
                             (motion->kind == NLDS_STEP_DRIFT && skips_drift) ||
                             (is_at_border && self->border_steps < self->window.most_border_steps);
    return (is_unwanted && !self->window.takes_features && !self->keeps_all_time) ||
           motion->grid->rows == 0;
}

static void skip_step(nlds_extractor *self, const nlds_motion *motion)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_observer *observer = lagging_observer_of(self, cue);
        if (observer != NULL && observer->skip != NULL) {
            observer->skip(self->observers[cue], motion);
        }
    }
}

static nlds_status push(nlds_extractor *self, nlds_context *context, const nlds_motion *motion,
                        bool to_lagging)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_observer *observer = observer_of(self, cue);
        if (observer != NULL && (observer->flush != NULL) == to_lagging) {
            NLDS_TRY(observer->push(self->observers[cue], nlds_cue_options(&self->options, cue),
                                    context, motion, self->frame_count,
                                    &self->timeline.observations[cue]));
        }
    }
    return NLDS_OK;
}

/* Observers that may fail go first: they remember nothing, so their work is easily undone. */
static nlds_status add_step(nlds_extractor *self, nlds_context *context, const nlds_motion *motion)
{
    nlds_timeline *timeline = &self->timeline;
    size_t counts[NLDS_CUE_COUNT];
    NLDS_TRY(NLDS_RESERVE(timeline->steps, timeline->capacity, timeline->count + 1));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_observer *observer = observer_of(self, cue);
        counts[cue] = timeline->observations[cue].count;
        if (observer != NULL) {
            NLDS_TRY(nlds_observations_reserve(&timeline->observations[cue],
                                               observer->most_observations));
        }
    }
    if (self->keeps_all_time) {
        NLDS_TRY(nlds_observations_reserve(&timeline->summaries, 1));
    }
    const nlds_status status = push(self, context, motion, false);
    if (status != NLDS_OK) {
        for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
            timeline->observations[cue].count = counts[cue];
        }
        return status;
    }
    timeline->steps[timeline->count++] =
        (nlds_step){self->frame_count, motion->kind, (float)motion->moving_cells};
    if (self->keeps_all_time) {
        nlds_summaries_add(&timeline->summaries, motion, self->frame_count,
                           (float)self->source_width / (float)self->source_height);
    }
    return push(self, context, motion, true);
}

static nlds_box locate_view(const nlds_extractor *self)
{
    const nlds_box box = nlds_viewport_box(self->viewport);
    const float height = (float)self->source_height;
    const float middle = 0.5F * (float)self->source_width;
    return (nlds_box){(box.left - middle) / height, box.top / height - 0.5F,
                      (box.right - middle) / height, box.bottom / height - 0.5F};
}

static nlds_status measure(nlds_extractor *self, nlds_context *context, const nlds_image *frame,
                           const nlds_flow *flow, const nlds_image *mask)
{
    nlds_motion motion = nlds_analyser_measure(self->analyser, context, frame, flow, mask);
    motion.view = locate_view(self);
    const bool is_at_border =
        self->window.most_border_steps > 0 &&
        nlds_foreground_is_at_border(motion.grid, self->actor_settings.side_strip);
    if (skips(self, &motion, is_at_border)) {
        skip_step(self, &motion);
    } else {
        NLDS_TRY(add_step(self, context, &motion));
    }
    if (self->is_for_clip && !self->keeps_all_time) {
        nlds_removals_add(&self->removals, &motion,
                          self->fed_height > 0 ? self->fed_height : self->source_height);
    }
    if (motion.kind != NLDS_STEP_STILL) {
        self->border_steps = is_at_border ? self->border_steps + 1 : 0;
    }
    nlds_analyser_advance(self->analyser);
    return NLDS_OK;
}

static nlds_viewport viewport_in(const nlds_extractor *self, const nlds_image *frame)
{
    return self->viewport.height > 0 ? self->viewport : nlds_viewport_whole(frame);
}

nlds_status nlds_extractor_add_cropped(nlds_extractor *extractor, nlds_context *context,
                                       const nlds_image *frame, const nlds_flow *flow,
                                       const nlds_image *mask)
{
    const nlds_viewport viewport = viewport_in(extractor, frame);
    const nlds_image seen = nlds_viewport_crop_image(viewport, frame);
    if (extractor->analyser == NULL) {
        NLDS_TRY(start_observing(extractor, context, &seen, mask));
    } else {
        const nlds_flow seen_flow = nlds_viewport_crop_flow(viewport, flow);
        NLDS_TRY(measure(extractor, context, &seen, &seen_flow, mask));
    }
    nlds_extractor_note_size(extractor, frame);
    extractor->viewport = viewport;
    extractor->frame_count++;
    return NLDS_OK;
}

nlds_status nlds_extractor_add(nlds_extractor *extractor, nlds_context *context,
                               const nlds_image *frame, const nlds_flow *flow,
                               const nlds_image *mask)
{
    if (mask == NULL) {
        return nlds_extractor_add_cropped(extractor, context, frame, flow, NULL);
    }
    const nlds_image seen = nlds_viewport_crop_image(viewport_in(extractor, frame), mask);
    return nlds_extractor_add_cropped(extractor, context, frame, flow, &seen);
}

void nlds_extractor_aim(nlds_extractor *extractor, const nlds_context *context,
                        nlds_viewport viewport, bool may_forget)
{
    if (memcmp(&viewport, &extractor->viewport, sizeof viewport) == 0) {
        return;
    }
    nlds_extractor_flush(extractor, context);
    stop_observing(extractor);
    nlds_timeline *timeline = &extractor->timeline;
    if (may_forget && !extractor->keeps_all_time && extractor->feature_count == 0 &&
        timeline->count <= extractor->actor_settings.most_forgotten_steps &&
        nlds_viewports_differ_in_scale(&extractor->actor_settings, viewport, extractor->viewport)) {
        nlds_timeline_drop_first(timeline, timeline->count);
    }
    extractor->viewport = viewport;
}

void nlds_extractor_pass(nlds_extractor *extractor, const nlds_context *context)
{
    nlds_extractor_flush(extractor, context);
    stop_observing(extractor);
    extractor->frame_count++;
}

void nlds_extractor_note_size(nlds_extractor *extractor, const nlds_image *frame)
{
    extractor->source_width = frame->width;
    extractor->source_height = frame->height;
}

void nlds_extractor_forget_size(nlds_extractor *extractor, const nlds_context *context)
{
    nlds_extractor_aim(extractor, context, (nlds_viewport){0}, false);
    extractor->source_width = extractor->source_height = 0;
}

nlds_status nlds_extractor_validate_features(const nlds_extractor *extractor,
                                             const double *features, size_t frame_count,
                                             size_t channel_count)
{
    NLDS_TRY(validate_unfinished(extractor));
    return nlds_features_validate(&extractor->timeline, &extractor->options, features, frame_count,
                                  channel_count);
}

nlds_status nlds_extractor_add_features(nlds_extractor *extractor, const double *features,
                                        size_t frame_count, size_t channel_count)
{
    nlds_timeline *timeline = &extractor->timeline;
    const size_t steps = extractor->is_for_clip || extractor->window.takes_frames ? 0 : frame_count;
    NLDS_TRY(nlds_extractor_validate_features(extractor, features, frame_count, channel_count));
    NLDS_TRY(NLDS_RESERVE(timeline->steps, timeline->capacity, timeline->count + steps));
    NLDS_TRY(nlds_features_append(timeline, extractor->feature_count, features, frame_count,
                                  channel_count));
    for (size_t i = 0; i < steps; i++) {
        const nlds_observations *rows = nlds_features_of(timeline);
        const bool is_missing = nlds_observation_is_missing(rows, rows->count - steps + i);
        timeline->steps[timeline->count++] =
            (nlds_step){.frame = extractor->feature_count + i,
                        .kind = is_missing ? NLDS_STEP_STILL : NLDS_STEP_ACTION};
    }
    extractor->feature_count += frame_count;
    return NLDS_OK;
}

nlds_status nlds_extractor_validate_counts(const nlds_extractor *extractor, const char *owner)
{
    const bool has_both = extractor->is_for_clip
                              ? extractor->frame_count > 0 && extractor->feature_count > 0
                              : extractor->window.takes_frames && extractor->window.takes_features;
    if (has_both && extractor->frame_count != extractor->feature_count) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "the %s has %zu frames, but features for %zu", owner,
                         extractor->frame_count, extractor->feature_count);
    }
    return NLDS_OK;
}

size_t nlds_extractor_get_complete(const nlds_extractor *extractor)
{
    size_t waiting = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_observer *observer = lagging_observer_of(extractor, cue);
        if (observer != NULL) {
            waiting = nlds_max(waiting, observer->count_waiting(extractor->observers[cue]));
        }
    }
    size_t count = extractor->timeline.count - waiting;
    while (extractor->window.takes_features && count > 0 &&
           extractor->timeline.steps[count - 1].frame >= extractor->feature_count) {
        count--;
    }
    return count;
}

size_t nlds_extractor_count_complete_frames(const nlds_extractor *extractor)
{
    const nlds_window_needs *needs = &extractor->window;
    const size_t steps = nlds_extractor_get_complete(extractor);
    const size_t taken = nlds_min(needs->takes_frames ? extractor->frame_count : SIZE_MAX,
                                  needs->takes_features ? extractor->feature_count : SIZE_MAX);
    return steps < extractor->timeline.count
               ? nlds_min(extractor->timeline.steps[steps].frame, taken)
               : taken;
}

void nlds_extractor_flush(nlds_extractor *extractor, const nlds_context *context)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_observer *observer = lagging_observer_of(extractor, cue);
        if (observer != NULL) {
            observer->flush(extractor->observers[cue], context,
                            &extractor->timeline.observations[cue]);
        }
    }
}

void nlds_extractor_finish(nlds_extractor *extractor, const nlds_context *context)
{
    nlds_extractor_flush(extractor, context);
    stop_observing(extractor);
    extractor->is_finished = true;
}
