#include "scan/scanner.h"

#include "clip/clip.h"
#include "clip/scene.h"
#include "core/memory.h"
#include "core/validate.h"
#include "scan/decoding.h"
#include "scan/kinds.h"

#include <nlds/recording.h>

#include <string.h>

_Static_assert(NLDS_SCANNER_MAX_ACTORS == NLDS_MOST_TRACKS && NLDS_MOST_TRACKS == 64,
               "the header and a note state the tracker's limit");

static void call_back(void *user_data, const nlds_span *span)
{
    const nlds_scanner *self = user_data;
    self->callback(self->callback_data, span->start, span->end, span->label, span->score);
}

static size_t count_channels(const nlds_scanner *self)
{
    return nlds_fusion_count_channels(&self->scan.model->fusion);
}

nlds_status nlds_scanner_start_scene(nlds_scanner *self, size_t length)
{
    nlds_scan scan = self->scan;
    nlds_subject *scene = NULL;
    scan.length = length;
    NLDS_TRY(nlds_scan_create_scene(&scan, &scene));
    nlds_subject_destroy(self->scene);
    self->scan = scan;
    self->scene = scene;
    scene->scan = &self->scan;
    return NLDS_OK;
}

nlds_status nlds_scanner_create_on(nlds_model *model, const nlds_options *options,
                                   nlds_scanner_outlet outlet, nlds_scanner **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    nlds_status status = NLDS_OK;
    nlds_scanner *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->scan = (nlds_scan){.model = nlds_model_hold(model),
                             .clock = &self->clock,
                             .enlargement = {1, 1},
                             .keeps_current_labels = true,
                             .listener = outlet.callback != NULL ? call_back : outlet.listener,
                             .vector_listener = outlet.vector_listener,
                             .threshold = nlds_novelty_get_threshold(options),
                             .user_data = outlet.callback != NULL ? self : outlet.user_data};
    self->clock.interval = 1 / nlds_own_option(options, NLDS_FRAME_RATE);
    self->callback = outlet.callback;
    self->callback_data = outlet.user_data;
    if (outlet.embedding != NULL) {
        NLDS_TRY_OR_CLEAN_UP(nlds_embedding_copy(outlet.embedding, &self->scan.embedding));
    }
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self->scan.log_sensitivities, model->labels.count));
    NLDS_TRY_OR_CLEAN_UP(nlds_scanner_start_scene(self, nlds_scan_get_usual_length(&self->scan)));
    *out = self;
    self = NULL;
clean_up:
    nlds_scanner_destroy(self);
    return status;
}

void nlds_scanner_destroy(nlds_scanner *scanner)
{
    if (scanner != NULL) {
        nlds_actor_windows_release(&scanner->actor_windows);
        nlds_finder_destroy(scanner->finder);
        nlds_subject_destroy(scanner->scene);
        nlds_mask_release(&scanner->mask);
        nlds_clock_release(&scanner->clock);
        nlds_free(scanner->scan.embedding.rows);
        nlds_free(scanner->scan.unknown_label);
        nlds_free(scanner->scan.log_sensitivities);
        nlds_model_release(scanner->scan.model);
        nlds_free(scanner);
    }
}

nlds_status nlds_scanner_validate_unstarted(const nlds_scanner *scanner)
{
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    const nlds_extractor *extractor = &scanner->scene->extractor;
    if (extractor->frame_count > 0 || extractor->feature_count > 0 || extractor->is_finished ||
        scanner->actor_windows.count > 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "a scanner's options cannot change after its first frame");
    }
    return NLDS_OK;
}

/* One of frames and features is kept while it waits for the other. */
static nlds_status validate_lead(const nlds_scanner *self, const char *name, size_t own,
                                 size_t other)
{
    const nlds_window_needs *needs = &self->scene->extractor.window;
    if (needs->takes_features && needs->takes_frames && own > other + NLDS_SCANNER_MAX_WINDOW) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT,
                         "the model needs both frames and features, and the %s are ahead by %zu, "
                         "but the limit is %d",
                         name, own - other, NLDS_SCANNER_MAX_WINDOW);
    }
    return NLDS_OK;
}

static nlds_status add_to_scene(nlds_scanner *self, nlds_context *context,
                                const nlds_actor_frame *input)
{
    nlds_subject *scene = self->scene;
    if (self->subjects != NLDS_SUBJECTS_ACTORS) {
        NLDS_TRY(scene->methods->catch_up(scene, context));
        NLDS_TRY(nlds_scene_add(&scene->extractor, &self->finder, scene->may_forget, context,
                                input->frame, input->flow, input->mask));
    } else {
        if (input->frame_number > 0) {
            nlds_finder_update(self->finder, context, input->frame, input->flow, input->mask);
        }
        nlds_extractor_note_size(&scene->extractor, input->frame);
        nlds_extractor_pass(&scene->extractor, context);
    }
    nlds_subject_note_box(scene, nlds_viewport_box(nlds_viewport_whole(input->frame)));
    return NLDS_OK;
}

static nlds_status add_to_actors(nlds_scanner *self, nlds_context *context, nlds_actor_frame input)
{
    if (self->subjects == NLDS_SUBJECTS_SCENE) {
        return NLDS_OK;
    }
    nlds_actors given = self->given;
    nlds_actors boxes = self->boxes;
    for (size_t i = 0; i < boxes.count; i++) {
        const nlds_shift enlargement = self->scan.enlargement;
        boxes.list[i].box =
            nlds_box_scaled(boxes.list[i].box, (nlds_shift){1 / enlargement.x, 1 / enlargement.y});
    }
    nlds_actors_follow(&self->scene->extractor.actor_settings, &given, &boxes,
                       nlds_viewport_box(nlds_viewport_whole(input.frame)));
    input.found = nlds_finder_get_actors(self->finder);
    input.given = self->has_boxes ? &given : NULL;
    NLDS_TRY(nlds_actor_windows_add(&self->actor_windows, &self->scan, context, &input));
    self->given = given;
    return NLDS_OK;
}

/* Nothing has been reported yet, so a failure can undo it all. */
static nlds_status add_first_frame(nlds_scanner *self, nlds_context *context,
                                   const nlds_actor_frame *input)
{
    nlds_status status = NLDS_OK;
    if (self->subjects != NLDS_SUBJECTS_SCENE) {
        NLDS_TRY(nlds_finder_create(&self->scene->extractor.actor_settings,
                                    self->scan.model->options.values[NLDS_MOTION_OPTIONS],
                                    input->frame, input->mask, &self->finder));
    }
    NLDS_TRY_OR_CLEAN_UP(add_to_actors(self, context, *input));
    NLDS_TRY_OR_CLEAN_UP(add_to_scene(self, context, input));
    return NLDS_OK;
clean_up:
    nlds_actor_windows_release(&self->actor_windows);
    self->actor_windows = (nlds_actor_windows){0};
    self->given.count = 0;
    nlds_finder_destroy(self->finder);
    self->finder = NULL;
    return status;
}

/* Each window does the work that earlier frames left due before it takes this one. */
static nlds_status add_frame(nlds_scanner *scanner, nlds_context *context, const nlds_image *frame,
                             const nlds_flow *flow, const nlds_image *mask)
{
    const nlds_extractor *extractor = &scanner->scene->extractor;
    const nlds_actor_frame input = {
        .frame_number = scanner->frame_count, .frame = frame, .flow = flow, .mask = mask};
    NLDS_TRY(nlds_extractor_validate(extractor, frame, flow, mask));
    if (!extractor->window.takes_frames) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                         "the model knows no frames, only the caller's features");
    }
    NLDS_TRY(validate_lead(scanner, "frames", scanner->frame_count + 1, extractor->feature_count));
    if (scanner->frame_count == 0) {
        NLDS_TRY(add_first_frame(scanner, context, &input));
    } else {
        if (extractor->frame_count == scanner->frame_count) {
            NLDS_TRY(add_to_scene(scanner, context, &input));
        }
        NLDS_TRY(add_to_actors(scanner, context, input));
    }
    scanner->has_been_crowded |=
        nlds_scanner_get_actor(scanner, NLDS_SCANNER_MAX_ACTORS - 1) != NULL;
    scanner->frame_count++;
    return NLDS_OK;
}

nlds_status nlds_scanner_add_frame(nlds_scanner *scanner, nlds_context *context,
                                   const nlds_image *frame, const nlds_flow *flow)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    NLDS_TRY(add_frame(scanner, context, frame, flow, nlds_mask_view(&scanner->mask)));
    scanner->source_size = (nlds_frame_size){frame->width, frame->height};
    return NLDS_OK;
}

static nlds_status add_working_frame(void *target, nlds_context *context,
                                     const nlds_working_frame *working)
{
    nlds_scanner *self = target;
    const nlds_image *frame = working->frame;
    self->clock.interval = working->interval;
    NLDS_TRY(nlds_clock_add(&self->clock, self->frame_count, working->seconds));
    self->source_size = working->source;
    self->scan.enlargement = (nlds_shift){(float)working->source.width / (float)frame->width,
                                          (float)working->source.height / (float)frame->height};
    nlds_scene_follow_size(&self->scene->extractor, &self->finder, context, frame);
    return add_frame(self, context, frame, working->flow,
                     working->mask != NULL ? working->mask : nlds_mask_view(&self->mask));
}

static const char *get_note(const void *target)
{
    return ((const nlds_scanner *)target)->has_been_crowded
               ? "the video reaches the limit of 64 actors at one time, and any more are left out"
               : NULL;
}

static nlds_status finish_feeding(void *target, nlds_context *context)
{
    return nlds_scanner_finish(target, context);
}

nlds_status nlds_scanner_get_sink(nlds_scanner *scanner, nlds_feed_sink *out, nlds_options *options)
{
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    if (scanner->frame_count > 0 || scanner->scene->extractor.is_finished) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "a feed needs a scanner that has no frames yet");
    }
    scanner->has_feed = true;
    *options = scanner->scan.model->options;
    options->values[NLDS_OWN_OPTIONS][NLDS_FRAME_RATE] = 1 / scanner->clock.interval;
    *out = (nlds_feed_sink){
        .target = scanner,
        .add = add_working_frame,
        .finish = finish_feeding,
        .get_note = get_note,
        .mask = nlds_mask_view(&scanner->mask),
        .wants_wide_views = scanner->subjects != NLDS_SUBJECTS_SCENE,
        /* Enough to end any span of a window; recordings were learnt without. */
        .least_hold =
            nlds_scan_get_kind(&scanner->scan) == NLDS_SCAN_DECODING ? 0 : 2 * scanner->scan.length,
    };
    return NLDS_OK;
}

static nlds_status add_row(nlds_scanner *self, nlds_context *context, const double *row)
{
    nlds_extractor *extractor = &self->scene->extractor;
    NLDS_TRY(self->scene->methods->catch_up(self->scene, context));
    NLDS_TRY(nlds_extractor_add_features(extractor, row, 1, count_channels(self)));
    nlds_subject_note_box(self->scene, (nlds_box){0, 0, (float)extractor->source_width,
                                                  (float)extractor->source_height});
    return NLDS_OK;
}

nlds_status nlds_scanner_add_features(nlds_scanner *scanner, nlds_context *context,
                                      const double *features, size_t frame_count,
                                      size_t channel_count)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    const nlds_extractor *extractor = &scanner->scene->extractor;
    NLDS_TRY(nlds_extractor_validate_features(extractor, features, frame_count, channel_count));
    if (channel_count != count_channels(scanner)) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "channel_count is %zu, but the model has %zu",
                         channel_count, count_channels(scanner));
    }
    NLDS_TRY(validate_lead(scanner, "features",
                           extractor->feature_count - scanner->rows_taken + frame_count,
                           scanner->frame_count));
    for (; scanner->rows_taken < frame_count; scanner->rows_taken++) {
        NLDS_TRY(add_row(scanner, context, features + scanner->rows_taken * channel_count));
    }
    scanner->rows_taken = 0;
    return NLDS_OK;
}

nlds_status nlds_scanner_finish(nlds_scanner *scanner, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    nlds_extractor *extractor = &scanner->scene->extractor;
    if (extractor->is_finished) {
        return NLDS_OK;
    }
    NLDS_TRY(nlds_extractor_validate_counts(extractor, "scanner"));
    NLDS_TRY(scanner->scene->methods->finish(scanner->scene, context));
    NLDS_TRY(nlds_actor_windows_finish(&scanner->actor_windows, context));
    nlds_extractor_finish(extractor, context);
    return NLDS_OK;
}

static nlds_status validate_recording(const nlds_scanner *self, const nlds_clip *recording)
{
    const nlds_model *model = self->scan.model;
    if (nlds_scan_get_kind(&self->scan) != NLDS_SCAN_DECODING) {
        return NLDS_FAIL(
            NLDS_ERROR_STATE,
            "the model was trained on clips, or gives vectors, so it scans only frames");
    }
    NLDS_TRY(nlds_clip_validate_recording(recording, &model->options));
    NLDS_TRY(nlds_clip_validate_input(recording, model->segmenter->hops.takes_frames,
                                      count_channels(self)));
    if (recording != self->recording && nlds_scanner_validate_unstarted(self) != NLDS_OK) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "a recording needs a scanner that has had no frames");
    }
    return NLDS_OK;
}

nlds_status nlds_scanner_scan_recording(nlds_scanner *scanner, nlds_context *context,
                                        const nlds_clip *recording)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    NLDS_TRY(validate_recording(scanner, recording));
    NLDS_TRY(nlds_clock_copy(&recording->clock, &scanner->clock));
    scanner->recording = recording;
    nlds_extractor_finish(&scanner->scene->extractor, context);
    NLDS_TRY(nlds_decoding_scan_all(scanner->scene, context, &recording->extractor.timeline,
                                    nlds_clip_get_frame_count(recording)));
    scanner->recording = NULL;
    return NLDS_OK;
}

const nlds_span *nlds_scanner_get_scene(const nlds_scanner *scanner)
{
    return scanner != NULL ? &scanner->scene->current : NULL;
}

size_t nlds_scanner_get_actor_count(const nlds_scanner *scanner)
{
    size_t count = 0;
    while (nlds_scanner_get_actor(scanner, count) != NULL) {
        count++;
    }
    return count;
}

const nlds_span *nlds_scanner_get_actor(const nlds_scanner *scanner, size_t index)
{
    return scanner != NULL ? nlds_actor_windows_get(&scanner->actor_windows, index) : NULL;
}

nlds_status nlds_scanner_get_foreground(const nlds_scanner *scanner, unsigned char *out,
                                        size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    const nlds_extractor *extractor = &scanner->scene->extractor;
    const nlds_frame_size size = scanner->source_size;
    NLDS_TRY(nlds_validate_output("out", out, capacity, size.height, size.width));
    if (scanner->frame_count == 0) {
        return NLDS_OK;
    }
    memset(out, 0, nlds_pixel_count(size));
    const nlds_cells *grid = scanner->finder != NULL ? nlds_finder_get_grid(scanner->finder)
                             : extractor->analyser != NULL
                                 ? nlds_analyser_get_grid(extractor->analyser)
                                 : NULL;
    if (grid != NULL) {
        nlds_draw_cells(grid, size.width, size.height, out);
    }
    return NLDS_OK;
}
