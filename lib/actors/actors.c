#include "actors/actors.h"

#include "core/memory.h"
#include "core/validate.h"
#include "motion/analyser.h"
#include "motion/options.h"

#include <string.h>

/* In pixels: far beyond any frame, and exact as a float. */
static const double LARGEST_COORDINATE = 1e6;

enum {
    BOX_SIZE = 4
};

struct nlds_finder {
    nlds_actor_settings settings;
    nlds_analyser *analyser;
    const nlds_cells *grid;
    size_t width; /* of the caller's frames */
    size_t height;
    nlds_tracker tracker;
    nlds_actors actors;
};

const nlds_actor *nlds_actors_find(const nlds_actors *actors, size_t serial)
{
    for (size_t i = 0; i < actors->count; i++) {
        if (actors->list[i].serial == serial) {
            return &actors->list[i];
        }
    }
    return NULL;
}

static nlds_status read_box(const double *box, size_t index, nlds_box *out)
{
    static const char *const NAMES[] = {"x", "y", "width", "height"};
    for (size_t i = 0; i < BOX_SIZE; i++) {
        const double least = i < 2 ? -LARGEST_COORDINATE : 0;
        if (box[i] < least || box[i] > LARGEST_COORDINATE) {
            return NLDS_FAIL(NLDS_ERROR_DATA, "the %s of box %zu is %g, but must be from %g to %g",
                             NAMES[i], index, box[i], least, LARGEST_COORDINATE);
        }
    }
    *out = (nlds_box){(float)box[0], (float)box[1], (float)(box[0] + box[2]),
                      (float)(box[1] + box[3])};
    return NLDS_OK;
}

nlds_status nlds_actors_from_boxes(const size_t *numbers, const double *boxes, size_t count,
                                   nlds_actors *out)
{
    nlds_actors actors = {0};
    NLDS_TRY(nlds_validate_size("count", count, 0, NLDS_MOST_TRACKS));
    NLDS_TRY(nlds_validate_array("actors", numbers, count, 1));
    NLDS_TRY(nlds_validate_matrix("boxes", boxes, count, BOX_SIZE));
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] == 0 || nlds_actors_find(&actors, numbers[i]) != NULL) {
            return NLDS_FAIL(NLDS_ERROR_ARGUMENT,
                             "actors[%zu] is %zu, but each box needs a number of its own from 1", i,
                             numbers[i]);
        }
        NLDS_TRY(read_box(boxes + i * BOX_SIZE, i, &actors.list[i].box));
        actors.list[actors.count++].serial = numbers[i];
    }
    *out = actors;
    return NLDS_OK;
}

/* One who stays at an edge, like a speaker seen from the waist up, is not. */
static bool is_crossing_border(const nlds_actor_settings *settings, nlds_box box,
                               nlds_shift velocity, nlds_box frame)
{
    const float least = settings->least_crossing_speed * nlds_box_height(box);
    return ((box.left <= frame.left || box.right >= frame.right) && fabsf(velocity.x) > least) ||
           ((box.top <= frame.top) != (box.bottom >= frame.bottom) && fabsf(velocity.y) > least);
}

static nlds_actor follow_box(const nlds_actor_settings *settings, const nlds_actor *before,
                             const nlds_actor *given, nlds_box frame)
{
    nlds_actor actor = {.serial = given->serial, .box = given->box, .is_confirmed = true};
    actor.frames_seen = before != NULL ? before->frames_seen + 1 : 1;
    actor.least_height = nlds_box_height(actor.box);
    if (before != NULL) {
        const float gain = fmaxf(settings->box_gain, 1 / (float)actor.frames_seen);
        const float frames = (float)before->frames_unseen + 1;
        const nlds_shift step =
            nlds_shift_less(nlds_box_centre(actor.box), nlds_box_centre(before->box));
        actor.velocity.x = (1 - gain) * before->velocity.x + gain * step.x / frames;
        actor.velocity.y = (1 - gain) * before->velocity.y + gain * step.y / frames;
        actor.least_height = (1 - gain) * before->least_height + gain * actor.least_height;
    }
    actor.most_height = actor.least_height;
    actor.is_crossing_border = is_crossing_border(settings, actor.box, actor.velocity, frame);
    return actor;
}

void nlds_actors_follow(const nlds_actor_settings *settings, nlds_actors *actors,
                        const nlds_actors *given, nlds_box frame)
{
    nlds_actors next = {0};
    for (const nlds_actor *actor = given->list; actor < given->list + given->count; actor++) {
        if (nlds_box_shared_area(actor->box, frame) > 0) {
            next.list[next.count++] =
                follow_box(settings, nlds_actors_find(actors, actor->serial), actor, frame);
        }
    }
    for (size_t i = 0; i < actors->count && next.count < NLDS_MOST_TRACKS; i++) {
        nlds_actor missing = actors->list[i];
        if (nlds_actors_find(&next, missing.serial) == NULL &&
            ++missing.frames_unseen <= settings->longest_pause) {
            next.list[next.count++] = missing;
        }
    }
    *actors = next;
}

nlds_status nlds_finder_create(const nlds_actor_settings *settings, const double *options,
                               const nlds_image *frame, const nlds_image *mask, nlds_finder **out)
{
    nlds_status status = NLDS_OK;
    nlds_finder *self = NULL;
    const size_t factor = nlds_divide_up(frame->height, settings->most_rows);
    const size_t rows = frame->height / factor;
    double own_options[NLDS_MOST_OPTIONS];
    memcpy(own_options, options, sizeof own_options);
    own_options[NLDS_MOTION_RESAMPLES] = factor > 1;
    own_options[NLDS_MOTION_WORKING_HEIGHT] = (double)rows;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->settings = *settings;
    self->width = frame->width;
    self->height = frame->height;
    NLDS_TRY_OR_CLEAN_UP(nlds_analyser_create(own_options, frame, mask, &self->analyser));
    self->grid = nlds_analyser_get_grid(self->analyser);
    NLDS_TRY_OR_CLEAN_UP(nlds_tracker_init(&self->tracker, &self->settings, self->grid));
    *out = self;
    self = NULL;
clean_up:
    nlds_finder_destroy(self);
    return status;
}

void nlds_finder_destroy(nlds_finder *finder)
{
    if (finder != NULL) {
        nlds_analyser_destroy(finder->analyser);
        nlds_tracker_release(&finder->tracker);
        nlds_free(finder);
    }
}

static nlds_actor describe_track(const nlds_finder *self, const nlds_track *track)
{
    const float side = NLDS_CELL_SIDE * (float)self->height / (float)self->grid->height;
    const float height =
        side * (track->stature > 0 ? track->stature : nlds_box_height(track->extent));
    const bool is_mature = track->sighting_count == NLDS_TRACK_SIGHTINGS;
    const bool looks_whole = nlds_track_is_whole_body(track) &&
                             nlds_box_height(track->extent) >= nlds_box_width(track->extent);
    const bool is_body = track->stature > 0 || (is_mature && looks_whole);
    const bool is_limb = !is_body && !looks_whole;
    return (nlds_actor){
        .serial = track->serial,
        .box = nlds_cells_to_pixels(self->grid, track->extent, self->width, self->height),
        .velocity = track->travels
                        ? (nlds_shift){side * track->velocity.x, side * track->velocity.y}
                        : (nlds_shift){0, 0},
        .least_height = is_limb ? self->settings.least_body_per_limb * height : height,
        /* A young track may not have shown all of its sweep. */
        .most_height = is_body     ? height
                       : is_mature ? self->settings.most_body_per_limb * height
                                   : INFINITY,
        .frames_seen = track->frames_seen,
        .frames_unseen = track->frames_unseen,
        .is_confirmed = nlds_track_is_confirmed(track),
        .is_crossing_border = is_crossing_border(&self->settings, track->sightings[0].box,
                                                 track->velocity, self->tracker.scene),
    };
}

/* Flow is smooth, so one vector for each working pixel tells as much as their mean, for far less.
 */
static nlds_flow sample_flow(const nlds_flow *flow, const nlds_cells *grid)
{
    const size_t step = flow->height / grid->height;
    nlds_flow sample = *flow;
    if (flow->width / step == grid->width && flow->height / step == grid->height) {
        sample.width = grid->width;
        sample.height = grid->height;
        sample.pixel_stride *= (ptrdiff_t)step;
        sample.row_stride *= (ptrdiff_t)step;
    }
    return sample;
}

void nlds_finder_update(nlds_finder *finder, const nlds_context *context, const nlds_image *frame,
                        const nlds_flow *flow, const nlds_image *mask)
{
    nlds_tracker *tracker = &finder->tracker;
    const nlds_flow sample = sample_flow(flow, finder->grid);
    const nlds_motion motion =
        nlds_analyser_measure(finder->analyser, context, frame, &sample, mask);
    for (size_t i = 0; i < tracker->count; i++) {
        nlds_track_predict(&tracker->tracks[i], (nlds_shift){motion.camera.pan.x / NLDS_CELL_SIDE,
                                                             motion.camera.pan.y / NLDS_CELL_SIDE});
    }
    if (motion.kind != NLDS_STEP_DRIFT) {
        nlds_tracker_update(tracker, finder->grid);
    }
    nlds_analyser_advance(finder->analyser);
    nlds_actors actors = {0};
    for (const nlds_track *track = tracker->tracks; track < tracker->tracks + tracker->count;
         track++) {
        if (nlds_box_longer_side(track->extent) >= (float)finder->settings.least_side_in_cells ||
            nlds_actors_find(&finder->actors, track->serial) != NULL) {
            actors.list[actors.count++] = describe_track(finder, track);
        }
    }
    finder->actors = actors;
}

const nlds_actors *nlds_finder_get_actors(const nlds_finder *finder)
{
    return &finder->actors;
}

const nlds_cells *nlds_finder_get_grid(const nlds_finder *finder)
{
    return finder->grid;
}
