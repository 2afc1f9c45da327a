#include "scan/actor_windows.h"

#include "actors/occlusion.h"
#include "core/memory.h"

#include <string.h>

void nlds_actor_windows_release(nlds_actor_windows *actor_windows)
{
    for (size_t i = 0; i < actor_windows->count; i++) {
        nlds_subject_destroy(&actor_windows->members[i].window->subject);
    }
    nlds_free(actor_windows->mask);
}

static nlds_status close_window(nlds_actor_windows *self, nlds_context *context, size_t index,
                                bool reports)
{
    nlds_actor_window *member = &self->members[index];
    nlds_subject *subject = &member->window->subject;
    if (reports && subject->current.actor != NLDS_SCENE) {
        NLDS_TRY(subject->methods->finish(subject, context));
    }
    nlds_subject_destroy(subject);
    memmove(member, member + 1, (--self->count - index) * sizeof *member);
    return NLDS_OK;
}

static nlds_status close_absent(nlds_actor_windows *self, nlds_context *context,
                                const nlds_actors *actors)
{
    for (size_t i = 0; i < self->count;) {
        const nlds_actor_window *member = &self->members[i];
        if (nlds_actors_find(actors, member->serial) != NULL) {
            i++;
            continue;
        }
        /* One that goes young and in plain view has proved to be a part of another. */
        const bool was_part =
            member->was_seen && member->age < 2 * member->window->subject.scan->length;
        NLDS_TRY(close_window(self, context, i, !was_part));
    }
    return NLDS_OK;
}

static nlds_status find_window(nlds_actor_windows *self, const nlds_scan *scan,
                               const nlds_actor_frame *input, size_t serial,
                               nlds_actor_window **out)
{
    *out = self->members;
    while (*out < self->members + self->count && (*out)->serial != serial) {
        ++*out;
    }
    if (*out == self->members + self->count) {
        **out = (nlds_actor_window){.serial = serial};
        NLDS_TRY(nlds_window_create_for_actor(scan, input->frame_number, &(*out)->window));
        (*out)->window->least_steps = SIZE_MAX;
        self->count++;
    }
    return NLDS_OK;
}

static nlds_status show_actor(nlds_actor_windows *self, nlds_context *context,
                              const nlds_actor_frame *input, const nlds_actor *actor,
                              nlds_subject *subject)
{
    nlds_extractor *extractor = &subject->extractor;
    const nlds_viewport viewport = nlds_viewport_of_actor(&extractor->actor_settings,
                                                          extractor->viewport, actor, input->frame);
    NLDS_TRY(NLDS_RESERVE(self->mask, self->mask_capacity, viewport.width * viewport.height));
    const nlds_image mask = nlds_image_u8(self->mask, viewport.width, viewport.height, 0);
    const bool masks = nlds_mask_others(&extractor->actor_settings, viewport, actor, input->found,
                                        input->given, input->mask, self->mask);
    nlds_extractor_aim(extractor, context, viewport, subject->may_forget);
    return nlds_extractor_add_cropped(extractor, context, input->frame, input->flow,
                                      masks ? &mask : NULL);
}

static nlds_status follow(nlds_actor_windows *self, nlds_context *context,
                          const nlds_actor_frame *input, const nlds_actor *actor,
                          nlds_actor_window *member)
{
    nlds_window *window = member->window;
    nlds_subject *subject = &window->subject;
    const nlds_actor_settings *settings = &subject->extractor.actor_settings;
    const size_t length = subject->scan->length;
    const bool is_hidden =
        nlds_actor_is_occluded(settings, actor, input->given != NULL ? input->given : input->found);
    NLDS_TRY(subject->methods->catch_up(subject, context));
    if (is_hidden && member->frames_hidden < settings->longest_hiding * length) {
        window->hidden_until = input->frame_number;
        nlds_extractor_pass(&subject->extractor, context);
    } else if (actor->is_crossing_border || actor->frames_unseen > length / 2) {
        nlds_extractor_pass(&subject->extractor, context);
    } else {
        NLDS_TRY(show_actor(self, context, input, actor, subject));
    }
    member->frames_hidden = is_hidden ? member->frames_hidden + 1 : 0;
    member->age++;
    member->was_seen = actor->frames_unseen == 0;
    nlds_subject_note_box(
        subject,
        nlds_box_clipped(actor->box, nlds_viewport_box(nlds_viewport_whole(input->frame))));
    if (actor->is_confirmed && subject->current.actor == NLDS_SCENE) {
        subject->current.actor = input->given != NULL ? actor->serial : ++self->last_number;
        /* Less is a glimpse, whose label would be a guess. */
        window->least_steps = length / 2;
    }
    return NLDS_OK;
}

nlds_status nlds_actor_windows_add(nlds_actor_windows *actor_windows, const nlds_scan *scan,
                                   nlds_context *context, const nlds_actor_frame *input)
{
    const nlds_actors *actors = input->given != NULL ? input->given : input->found;
    const size_t least_frames_seen =
        nlds_actor_settings_of(&scan->model->options).least_frames_seen;
    NLDS_TRY(close_absent(actor_windows, context, actors));
    for (const nlds_actor *actor = actors->list; actor < actors->list + actors->count; actor++) {
        nlds_actor_window *member = NULL;
        if (actor->is_confirmed || actor->frames_seen >= least_frames_seen) {
            NLDS_TRY(find_window(actor_windows, scan, input, actor->serial, &member));
        }
        if (member != NULL &&
            member->window->subject.extractor.frame_count == input->frame_number) {
            NLDS_TRY(follow(actor_windows, context, input, actor, member));
        }
    }
    return NLDS_OK;
}

nlds_status nlds_actor_windows_finish(nlds_actor_windows *actor_windows, nlds_context *context)
{
    while (actor_windows->count > 0) {
        NLDS_TRY(close_window(actor_windows, context, 0, true));
    }
    return NLDS_OK;
}

const nlds_span *nlds_actor_windows_get(const nlds_actor_windows *actor_windows, size_t index)
{
    for (size_t i = 0; i < actor_windows->count; i++) {
        const nlds_span *current = &actor_windows->members[i].window->subject.current;
        if (current->actor != NLDS_SCENE && index-- == 0) {
            return current;
        }
    }
    return NULL;
}
