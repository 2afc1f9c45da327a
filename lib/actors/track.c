#include "actors/track.h"

#include "core/size.h"

#include <string.h>

/* A traveller has gone this share of its own width across, or of its height up or down. */
static const float LEAST_TRAVEL_ACROSS = 0.6F;
static const float LEAST_TRAVEL_DOWN = 0.25F;
static const float WHOLE_BODY_FULLNESS = 0.8F;
/* A second limb widens a track by more than this factor, and a mere piece by less. */
static const float PAIR_WIDENING = 1.6F;
static const float STATURE_GAIN = 0.05F;
/* How far a guess moves a track towards its cells. */
static const float STEERING_GAIN = 0.5F;

enum {
    /* With fewer sightings, the flow tells the velocity better than they do. */
    LEAST_FITTED_SIGHTINGS = 8,
    /* One step. Older sightings of a traveller that turns would smear its extent. */
    TRAVELLER_SIGHTINGS = 12,
    /* A traveller that stays unseen for longer has stopped, and is not just behind something. */
    LONGEST_COAST = 20,
    /* A jump or a bow goes up or down as far as a walk in depth, but not for so long. */
    LEAST_FRAMES_IN_DEPTH = 30
};

bool nlds_track_is_whole_body(const nlds_track *track)
{
    return track->fullness >= WHOLE_BODY_FULLNESS;
}

nlds_track nlds_track_start(size_t serial, const nlds_patch *patch)
{
    return (nlds_track){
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
    if (++track->frames_unseen <= LONGEST_COAST && nlds_track_is_whole_body(track)) {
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
        const float frames = (float)nlds_min(seen->age, LONGEST_COAST);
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
    track->frames_in_depth = down >= LEAST_TRAVEL_DOWN ? track->frames_in_depth + 1 : 0;
    return (track->sighting_count >= LEAST_FITTED_SIGHTINGS && across >= LEAST_TRAVEL_ACROSS) ||
           track->frames_in_depth >= (track->stature > 0 ? 1 : LEAST_FRAMES_IN_DEPTH);
}

/* A body shows its extent at once, and a limb only over a whole gesture. */
static void fit_extent(nlds_track *track)
{
    sweep(track, nlds_min(track->sighting_count, TRAVELLER_SIGHTINGS), track->velocity);
    track->travels = has_gone_far(track) && (track->travels || nlds_track_is_whole_body(track));
    const float moving_height = track->fullness * nlds_box_height(track->extent);
    if (!track->travels &&
        (track->stature == 0 || moving_height < WHOLE_BODY_FULLNESS * track->stature)) {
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
    if (track->sighting_count >= LEAST_FITTED_SIGHTINGS) {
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
        track->stature += track->stature > 0 ? STATURE_GAIN * change : change;
    }
}

void nlds_track_steer(nlds_track *track, const nlds_patch *patch, nlds_box scene)
{
    const nlds_box both = nlds_box_union(track->extent, patch->box);
    const nlds_shift overhang =
        nlds_shift_less(nlds_box_centre(both), nlds_box_centre(track->extent));
    const nlds_sighting last = track->sightings[0];
    const nlds_box expected =
        nlds_box_moved(last.box, track->velocity, (float)nlds_min(last.age, LONGEST_COAST));
    track->extent = nlds_box_moved(track->extent, overhang, STEERING_GAIN);
    add_sighting(track, nlds_box_moved(expected, overhang, STEERING_GAIN),
                 nlds_patch_get_motion(patch), scene);
}

void nlds_track_absorb(nlds_track *track, const nlds_track *part, nlds_box scene)
{
    const float width = fmaxf(nlds_box_width(track->extent), nlds_box_width(part->extent));
    const float joint_width = nlds_box_width(nlds_box_union(track->extent, part->extent));
    track->is_pair = track->is_pair || part->is_pair || joint_width > PAIR_WIDENING * width;
    /* Beyond its own history, the part is taken to have kept its place on the body. */
    for (size_t i = 0; i < track->sighting_count; i++) {
        nlds_sighting *own = &track->sightings[i];
        const nlds_sighting *other = &part->sightings[nlds_min(i, part->sighting_count - 1)];
        own->box = nlds_box_union(own->box, nlds_box_moved(other->box, track->velocity,
                                                           (float)other->age - (float)own->age));
    }
    track->frames_unseen = nlds_min(track->frames_unseen, part->frames_unseen);
    track->frames_joined = 0;
    if (track->sighting_count >= LEAST_FITTED_SIGHTINGS) {
        fit_velocity(track, scene);
    }
    fit_extent(track);
}
