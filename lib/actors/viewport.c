#include "actors/viewport.h"

static const void *pixel_at(const void *first, nlds_viewport viewport, ptrdiff_t pixel_stride,
                            ptrdiff_t row_stride)
{
    return (const char *)first + (ptrdiff_t)viewport.top * row_stride +
           (ptrdiff_t)viewport.left * pixel_stride;
}

nlds_image nlds_viewport_crop_image(nlds_viewport viewport, const nlds_image *image)
{
    nlds_image crop = *image;
    crop.data = pixel_at(image->data, viewport, image->pixel_stride, image->row_stride);
    crop.width = viewport.width;
    crop.height = viewport.height;
    return crop;
}

nlds_flow nlds_viewport_crop_flow(nlds_viewport viewport, const nlds_flow *flow)
{
    nlds_flow crop = *flow;
    crop.u = pixel_at(flow->u, viewport, flow->pixel_stride, flow->row_stride);
    crop.v = pixel_at(flow->v, viewport, flow->pixel_stride, flow->row_stride);
    crop.width = viewport.width;
    crop.height = viewport.height;
    return crop;
}

static float clamped(float value, float least, float most)
{
    return fminf(fmaxf(value, least), most);
}

static bool are_within(float a, float b, float factor)
{
    return a <= factor * b && b <= factor * a;
}

bool nlds_viewports_differ_in_scale(const nlds_actor_settings *settings, nlds_viewport a,
                                    nlds_viewport b)
{
    return !are_within((float)a.height, (float)b.height, settings->other_scale);
}

/* Of the heights that suit the actor, the nearest to the one preferred. */
static float fit_height(const nlds_actor_settings *settings, const nlds_actor *actor,
                        float preferred, float frame_height)
{
    const float fitted = clamped(preferred, actor->least_height / settings->body_share,
                                 actor->most_height / settings->body_share);
    return clamped(fmaxf(fitted, nlds_box_height(actor->box) / (1 - 2 * settings->room)),
                   fminf(4 * NLDS_CELL_SIDE, frame_height), frame_height);
}

/* The first of `length` pixels around `centre`, within a frame of `limit` pixels. */
static size_t place(float centre, size_t length, size_t limit)
{
    return (size_t)clamped(roundf(centre - 0.5F * (float)length), 0, (float)(limit - length));
}

nlds_viewport nlds_viewport_of_actor(const nlds_actor_settings *settings, nlds_viewport current,
                                     const nlds_actor *actor, const nlds_image *frame)
{
    const float frame_height = (float)frame->height;
    const float native = fminf(settings->working_height, frame_height);
    const float fitted = fit_height(settings, actor, native, frame_height);
    const nlds_box needed = nlds_box_intersection(
        nlds_box_padded(actor->box, settings->nearest_edge * (float)current.height),
        nlds_viewport_box(nlds_viewport_whole(frame)));
    const bool keeps_scale = are_within(fitted, (float)current.height, settings->scale_tolerance);
    if (keeps_scale && nlds_box_holds(nlds_viewport_box(current), needed)) {
        return current;
    }
    /* At the native height nothing is resampled, which is sharper and faster. */
    const float height =
        are_within(fitted, native, sqrtf(settings->scale_tolerance)) ? native : fitted;
    const float box_height = nlds_box_height(actor->box);
    const float spare_height =
        fmaxf(0.5F * (height - box_height) - 0.5F * settings->room * height, 0);
    const nlds_shift ahead = {
        clamped(settings->frames_ahead * actor->velocity.x, -settings->most_room_ahead * height,
                settings->most_room_ahead * height),
        clamped(settings->frames_ahead * actor->velocity.y, -2 * spare_height, 2 * spare_height)};
    const float width =
        fmaxf(nlds_box_width(actor->box) + 2 * settings->room * height + fabsf(ahead.x),
              settings->least_width * height);
    const nlds_shift centre = nlds_box_centre(nlds_box_moved(actor->box, ahead, 0.5F));
    nlds_viewport next = {.width = (size_t)fminf(ceilf(width), (float)frame->width),
                          .height = (size_t)ceilf(height)};
    next.left = place(centre.x, next.width, frame->width);
    next.top = place(centre.y, next.height, frame->height);
    return next;
}

/* The main actors as one, of the tallest one's size. Its box is empty if there are none. */
static nlds_actor join_main_actors(const nlds_actor_settings *settings, const nlds_actors *actors)
{
    const nlds_actor *const end = actors->list + actors->count;
    bool has_confirmed = false;
    float largest = 0;
    for (const nlds_actor *actor = actors->list; actor < end; actor++) {
        has_confirmed = has_confirmed || actor->is_confirmed;
        largest = fmaxf(largest, nlds_box_area(actor->box));
    }
    nlds_actor all = {.box = NLDS_EMPTY_BOX};
    for (const nlds_actor *actor = actors->list; actor < end; actor++) {
        const float share = nlds_box_area(actor->box) / largest;
        if (share == 1 ||
            (share >= settings->main_area_share && actor->is_confirmed == has_confirmed)) {
            const nlds_box box = nlds_box_union(all.box, actor->box);
            all = actor->least_height > all.least_height ? *actor : all;
            all.box = box;
        }
    }
    return all;
}

nlds_viewport nlds_viewport_of_scene(const nlds_actor_settings *settings, nlds_viewport current,
                                     const nlds_actors *actors, const nlds_image *frame)
{
    const nlds_viewport whole = nlds_viewport_whole(frame);
    const nlds_actor all = join_main_actors(settings, actors);
    if (nlds_box_area(all.box) == 0) {
        return whole;
    }
    /* A limb that is large in the frame is no sign of a distant body. */
    const float body = fminf(all.most_height, settings->likely_body_per_least * all.least_height);
    const bool is_close_up = current.height > 0 && current.height < whole.height;
    const float most = settings->most_scene_share * (float)whole.height *
                       (is_close_up ? settings->scale_tolerance : 1);
    const nlds_viewport next = nlds_viewport_of_actor(settings, current, &all, frame);
    return (float)next.height <= most &&
                   body / settings->body_share <= settings->scale_tolerance * most
               ? next
               : whole;
}
