#include "actors/track.h"

#include "core/size.h"

#include <string.h>

bool nlds_track_is_whole_body(const nlds_track *track)
{
    return track->fullness >= track->settings->whole_body_fullness;
}

nlds_track nlds_track_start(const nlds_actor_settings *settings, size_t serial,
                            const nlds_patch *patch)
{
    return (nlds_track){
        .settings = settings,
        .serial = serial,
        .frames_seen = 1,
        .sighting_count = 1,
        .sightings = {{patch->box, 0}},
        .velocity = nlds_patch_get_motion(patch),
        .extent = patch->box,
        .fullness = 1,
    };
}

void nlds_track_predict(nlds_track *track, nlds_shift camera)
{
    for (size_t i = 0; i < track->sighting_count; i++) {
        track->sightings[i].box = nlds_box_moved(track->sightings[i].box, camera, 1);
        track->sightings[i].age++;
    }
    track->extent = nlds_box_moved(track->extent, camera, 1);
    if (++track->frames_unseen <= track->settings->longest_coast &&
        nlds_track_is_whole_body(track)) {
        track->extent = nlds_box_moved(track->extent, track->velocity, 1);
    }
}

/* The least-squares velocity of each edge. */
static nlds_box fit_edges(const nlds_track *track)
{
    float mean_age = 0;
    for (size_t i = 0; i < track->sighting_count; i++) {
        mean_age += (float)track->sightings[i].age / (float)track->sighting_count;
    }
    nlds_box sums = {0};
    float squares = 0;
    for (size_t i = 0; i < track->sighting_count; i++) {
        const nlds_box box = track->sightings[i].box;
        const float time = mean_age - (float)track->sightings[i].age;
        sums = (nlds_box){sums.left + time * box.left, sums.top + time * box.top,
                          sums.right + time * box.right, sums.bottom + time * box.bottom};
        squares += time * time;
    }
    return (nlds_box){sums.left / squares, sums.top / squares, sums.right / squares,
                      sums.bottom / squares};
}

/* A body carries both of its edges along, and a limb only one. The frame may hold one still. */
static float shared_velocity(float first, float second, bool is_cut)
{
    const bool first_is_slower = fabsf(first) < fabsf(second);
    if (is_cut) {
        return first_is_slower ? second : first;
    }
    return first * second <= 0 ? 0 : first_is_slower ? first : second;
}

static void fit_velocity(nlds_track *track, nlds_box scene)
{
    const nlds_box edges = fit_edges(track);
    const nlds_box seen =
        nlds_box_union(track->sightings[0].box, track->sightings[track->sighting_count - 1].box);
    track->velocity.x = shared_velocity(edges.left, edges.right,
                                        seen.left <= scene.left || seen.right >= scene.right);
    track->velocity.y = shared_velocity(edges.top, edges.bottom, false);
}

static void sweep(nlds_track *track, size_t count, nlds_shift velocity)
{
    float height_sum = 0;
    track->extent = NLDS_EMPTY_BOX;
    for (const nlds_sighting *seen = track->sightings; seen < track->sightings + count; seen++) {
        const float frames = (float)nlds_min(seen->age, track->settings->longest_coast);
        track->extent = nlds_box_union(track->extent, nlds_box_moved(seen->box, velocity, frames));
        height_sum += nlds_box_height(seen->box);
    }
    track->fullness = height_sum / (float)count / nlds_box_height(track->extent);
}

static bool has_gone_far(nlds_track *track)
{
    const float frames = (float)track->sighting_count;
    const float across = fabsf(track->velocity.x) * frames / nlds_box_width(track->extent);
    const float down = fabsf(track->velocity.y) * frames / nlds_box_height(track->extent);
    track->frames_in_depth =
        down >= track->settings->least_travel_down ? track->frames_in_depth + 1 : 0;
    return (track->sighting_count >= track->settings->least_fitted_sightings &&
            across >= track->settings->least_travel_across) ||
           track->frames_in_depth >=
               (track->stature > 0 ? 1 : track->settings->least_frames_in_depth);
}

/* A body shows its extent at once, and a limb only over a whole gesture. */
static void fit_extent(nlds_track *track)
{
    sweep(track, nlds_min(track->sighting_count, track->settings->traveller_sightings),
          track->velocity);
    track->travels = has_gone_far(track) && (track->travels || nlds_track_is_whole_body(track));
    const float moving_height = track->fullness * nlds_box_height(track->extent);
    if (!track->travels &&
        (track->stature == 0 ||
         moving_height < track->settings->whole_body_fullness * track->stature)) {
        sweep(track, track->sighting_count, (nlds_shift){0, 0});
    }
}

static void add_sighting(nlds_track *track, nlds_box box, nlds_shift flow, nlds_box scene)
{
    track->sighting_count = nlds_min(track->sighting_count + 1, NLDS_TRACK_SIGHTINGS);
    memmove(track->sightings + 1, track->sightings,
            (track->sighting_count - 1) * sizeof *track->sightings);
    track->sightings[0] = (nlds_sighting){box, 0};
    track->frames_seen++;
    track->frames_unseen = 0;
    if (track->sighting_count >= track->settings->least_fitted_sightings) {
        fit_velocity(track, scene);
    } else {
        track->velocity.x += (flow.x - track->velocity.x) / (float)track->sighting_count;
        track->velocity.y += (flow.y - track->velocity.y) / (float)track->sighting_count;
    }
}

void nlds_track_observe(nlds_track *track, const nlds_patch *patch, nlds_box scene)
{
    add_sighting(track, patch->box, nlds_patch_get_motion(patch), scene);
    fit_extent(track);
    if (track->travels && track->frames_apart == 0) {
        const float change = nlds_box_height(patch->box) - track->stature;
        track->stature += track->stature > 0 ? track->settings->stature_gain * change : change;
    }
}

void nlds_track_steer(nlds_track *track, const nlds_patch *patch, nlds_box scene)
{
    const nlds_box both = nlds_box_union(track->extent, patch->box);
    const nlds_shift overhang =
        nlds_shift_less(nlds_box_centre(both), nlds_box_centre(track->extent));
    const nlds_sighting last = track->sightings[0];
    const nlds_box expected = nlds_box_moved(
        last.box, track->velocity, (float)nlds_min(last.age, track->settings->longest_coast));
    track->extent = nlds_box_moved(track->extent, overhang, track->settings->steering_gain);
    add_sighting(track, nlds_box_moved(expected, overhang, track->settings->steering_gain),
                 nlds_patch_get_motion(patch), scene);
}

void nlds_track_absorb(nlds_track *track, const nlds_track *part, nlds_box scene)
{
    const float width = fmaxf(nlds_box_width(track->extent), nlds_box_width(part->extent));
    const float joint_width = nlds_box_width(nlds_box_union(track->extent, part->extent));
    track->is_pair =
        track->is_pair || part->is_pair || joint_width > track->settings->pair_widening * width;
    /* Beyond its own history, the part is taken to have kept its place on the body. */
    for (size_t i = 0; i < track->sighting_count; i++) {
        nlds_sighting *own = &track->sightings[i];
        const nlds_sighting *other = &part->sightings[nlds_min(i, part->sighting_count - 1)];
        own->box = nlds_box_union(own->box, nlds_box_moved(other->box, track->velocity,
                                                           (float)other->age - (float)own->age));
    }
    track->frames_unseen = nlds_min(track->frames_unseen, part->frames_unseen);
    track->frames_joined = 0;
    if (track->sighting_count >= track->settings->least_fitted_sightings) {
        fit_velocity(track, scene);
    }
    fit_extent(track);
}
