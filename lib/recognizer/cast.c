#include "recognizer/cast.h"

#include "core/memory.h"
#include "motion/occlusion.h"

#include <string.h>

enum {
    /* In windows. One who is hidden for longer is described as well as can be. */
    LONGEST_HIDING = 2,
    /* Most of what is seen just once is noise. */
    LEAST_FRAMES_SEEN = 2
};

void nlds_cast_release(nlds_cast *cast)
{
    for (size_t i = 0; i < cast->count; i++) {
        nlds_window_destroy(cast->members[i].window);
    }
    nlds_free(cast->mask);
}

static nlds_status dismiss(nlds_cast *self, nlds_context *context, size_t index, bool reports)
{
    nlds_member *member = &self->members[index];
    if (reports && member->window->current.actor != NLDS_SCENE) {
        NLDS_TRY(nlds_window_end_run(member->window, context));
    }
    nlds_window_destroy(member->window);
    memmove(member, member + 1, (--self->count - index) * sizeof *member);
    return NLDS_OK;
}

static nlds_status dismiss_absent(nlds_cast *self, nlds_context *context, const nlds_actors *actors)
{
    for (size_t i = 0; i < self->count;) {
        const nlds_member *member = &self->members[i];
        if (nlds_actors_find(actors, member->serial) != NULL) {
            i++;
            continue;
        }
        /* One that goes young and in plain view has proved to be a part of another. */
        const bool was_part = member->was_seen && member->age < 2 * member->window->scan->length;
        NLDS_TRY(dismiss(self, context, i, !was_part));
    }
    return NLDS_OK;
}

static nlds_status find_member(nlds_cast *self, const nlds_scan *scan, const nlds_stage *stage,
                               size_t serial, nlds_member **out)
{
    *out = self->members;
    while (*out < self->members + self->count && (*out)->serial != serial) {
        ++*out;
    }
    if (*out == self->members + self->count) {
        **out = (nlds_member){.serial = serial};
        NLDS_TRY(nlds_window_create(scan, stage->frame_number, &(*out)->window));
        (*out)->window->least_steps = SIZE_MAX;
        self->count++;
    }
    return NLDS_OK;
}

static nlds_status show_actor(nlds_cast *self, nlds_context *context, const nlds_stage *stage,
                              const nlds_actor *actor, nlds_window *window)
{
    nlds_extractor *extractor = &window->extractor;
    const nlds_viewport viewport = nlds_viewport_of_actor(
        extractor->viewport, actor, stage->frame, extractor->options.values[NLDS_MOTION_OPTIONS]);
    NLDS_TRY(NLDS_RESERVE(self->mask, self->mask_capacity, viewport.width * viewport.height));
    const nlds_image mask = nlds_image_u8(self->mask, viewport.width, viewport.height, 0);
    const bool masks =
        nlds_mask_others(viewport, actor, stage->found, stage->given, stage->mask, self->mask);
    nlds_extractor_aim(extractor, context, viewport, window->voted == 0);
    return nlds_extractor_add_cropped(extractor, context, stage->frame, stage->flow,
                                      masks ? &mask : NULL);
}

static nlds_status follow(nlds_cast *self, nlds_context *context, const nlds_stage *stage,
                          const nlds_actor *actor, nlds_member *member)
{
    nlds_window *window = member->window;
    const size_t length = window->scan->length;
    const bool is_hidden =
        nlds_actor_is_occluded(actor, stage->given != NULL ? stage->given : stage->found);
    NLDS_TRY(nlds_window_catch_up(window, context));
    if (is_hidden && member->frames_hidden < LONGEST_HIDING * length) {
        window->hidden_until = stage->frame_number;
        nlds_extractor_pass(&window->extractor, context);
    } else if (actor->is_in_doorway || actor->frames_unseen > length / 2) {
        nlds_extractor_pass(&window->extractor, context);
    } else {
        NLDS_TRY(show_actor(self, context, stage, actor, window));
    }
    member->frames_hidden = is_hidden ? member->frames_hidden + 1 : 0;
    member->age++;
    member->was_seen = actor->frames_unseen == 0;
    nlds_window_note_box(
        window, nlds_box_clipped(actor->box, nlds_viewport_box(nlds_viewport_whole(stage->frame))));
    if (actor->is_confirmed && window->current.actor == NLDS_SCENE) {
        window->current.actor = stage->given != NULL ? actor->serial : ++self->last_number;
        /* Less is a glimpse, whose label would be a guess. */
        window->least_steps = length / 2;
    }
    return NLDS_OK;
}

nlds_status nlds_cast_add(nlds_cast *cast, const nlds_scan *scan, nlds_context *context,
                          const nlds_stage *stage)
{
    const nlds_actors *actors = stage->given != NULL ? stage->given : stage->found;
    NLDS_TRY(dismiss_absent(cast, context, actors));
    for (const nlds_actor *actor = actors->list; actor < actors->list + actors->count; actor++) {
        nlds_member *member = NULL;
        if (actor->is_confirmed || actor->frames_seen >= LEAST_FRAMES_SEEN) {
            NLDS_TRY(find_member(cast, scan, stage, actor->serial, &member));
        }
        if (member != NULL && member->window->extractor.frame_count == stage->frame_number) {
            NLDS_TRY(follow(cast, context, stage, actor, member));
        }
    }
    return NLDS_OK;
}

nlds_status nlds_cast_finish(nlds_cast *cast, nlds_context *context)
{
    while (cast->count > 0) {
        NLDS_TRY(dismiss(cast, context, 0, true));
    }
    return NLDS_OK;
}

const nlds_span *nlds_cast_get(const nlds_cast *cast, size_t index)
{
    for (size_t i = 0; i < cast->count; i++) {
        const nlds_span *current = &cast->members[i].window->current;
        if (current->actor != NLDS_SCENE && index-- == 0) {
            return current;
        }
    }
    return NULL;
}
