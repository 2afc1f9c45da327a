#include "actors/tracker.h"

#include <string.h>

/* What a frame gives one track. */
typedef struct share {
    nlds_patch all;
    nlds_patch largest[2]; /* of the blobs that it has to itself */
    bool is_guessed;
} share;

nlds_status nlds_tracker_init(nlds_tracker *tracker, const nlds_actor_settings *settings,
                              const nlds_cells *grid)
{
    tracker->settings = settings;
    tracker->scene = (nlds_box){0, 0, (float)grid->columns, (float)grid->rows};
    tracker->last_serial = 0;
    tracker->count = 0;
    return nlds_blobs_init(&tracker->blobs, grid);
}

void nlds_tracker_release(nlds_tracker *tracker)
{
    nlds_blobs_release(&tracker->blobs);
}

static void start_track(nlds_tracker *self, const nlds_patch *patch, size_t frames_seen)
{
    if (self->count < NLDS_MOST_TRACKS && patch->cell_count >= self->settings->least_new_cells) {
        self->tracks[self->count] = nlds_track_start(self->settings, ++self->last_serial, patch);
        self->tracks[self->count++].frames_seen = frames_seen;
    }
}

static void remove_track(nlds_tracker *self, size_t index)
{
    self->count--;
    memmove(self->tracks + index, self->tracks + index + 1,
            (self->count - index) * sizeof *self->tracks);
}

/* Lists the tracks that reach a blob. Unconfirmed ones give way to confirmed ones. */
static size_t find_claims(const nlds_tracker *self, size_t track_count, const nlds_blob *blob,
                          size_t *claims)
{
    size_t count = 0;
    bool has_confirmed = false;
    for (size_t i = 0; i < track_count; i++) {
        const nlds_track *track = &self->tracks[i];
        const bool is_confirmed = nlds_track_is_confirmed(track);
        if (nlds_box_gap(track->extent, blob->patch.box) >
                0.5F + self->settings->reach * nlds_box_longer_side(track->extent) ||
            (has_confirmed && !is_confirmed)) {
            continue;
        }
        count = is_confirmed && !has_confirmed ? 0 : count;
        has_confirmed = has_confirmed || is_confirmed;
        claims[count++] = i;
    }
    return count;
}

static float cost_of_cell(const nlds_track *track, const nlds_patch *cell)
{
    const nlds_shift offset =
        nlds_shift_less(nlds_box_centre(cell->box), nlds_box_centre(track->extent));
    const float outside = fmaxf(nlds_box_gap(track->extent, cell->box) + 1, 0);
    const float off_centre = fabsf(offset.x) / nlds_box_width(track->extent);
    const nlds_shift flow_error = nlds_shift_less(cell->motion_sum, track->velocity);
    return outside + off_centre +
           track->settings->flow_cost * sqrtf(nlds_shift_squared_length(flow_error));
}

static void give_blob(share *given, const nlds_patch *patch)
{
    nlds_patch_add(&given->all, patch);
    if (patch->cell_count > given->largest[0].cell_count) {
        given->largest[1] = given->largest[0];
        given->largest[0] = *patch;
    } else if (patch->cell_count > given->largest[1].cell_count) {
        given->largest[1] = *patch;
    }
}

/* Each cell goes to the track whose place and velocity suit it best. */
static void divide_blob(const nlds_tracker *self, const nlds_cells *grid, const nlds_blob *blob,
                        const size_t *claims, size_t claim_count, share *shares)
{
    nlds_patch parts[NLDS_MOST_TRACKS];
    for (size_t i = 0; i < claim_count; i++) {
        parts[i] = NLDS_EMPTY_PATCH;
    }
    for (size_t k = 0; k < blob->patch.cell_count; k++) {
        const nlds_patch cell = nlds_patch_of_cell(grid, blob->cells[k]);
        size_t best = 0;
        float least = INFINITY;
        for (size_t i = 0; i < claim_count; i++) {
            const float cost = cost_of_cell(&self->tracks[claims[i]], &cell);
            best = cost < least ? i : best;
            least = fminf(cost, least);
        }
        nlds_patch_add(&parts[best], &cell);
    }
    for (size_t i = 0; i < claim_count; i++) {
        share *given = &shares[claims[i]];
        if (parts[i].cell_count == blob->patch.cell_count) {
            give_blob(given, &parts[i]);
        } else if (parts[i].cell_count > 0) {
            nlds_patch_add(&given->all, &parts[i]);
            given->is_guessed = true;
        }
    }
}

static bool is_upright(const nlds_actor_settings *settings, nlds_box box)
{
    const float slenderness = nlds_box_height(box) / nlds_box_width(box);
    return slenderness >= settings->least_slenderness && slenderness <= settings->most_slenderness;
}

/* For how many frames two pieces must lie as these do to be two things; 0 if they never are. Limbs
 * get longer, since they come together again. */
static size_t frames_to_part(const nlds_track *track, const share *given)
{
    if (given->is_guessed || given->largest[1].cell_count < track->settings->least_new_cells) {
        return 0;
    }
    const nlds_box first = given->largest[0].box;
    const nlds_box second = given->largest[1].box;
    const float gap = nlds_box_gap(first, second);
    const float taller = fmaxf(nlds_box_height(first), nlds_box_height(second));
    const float shorter = fminf(nlds_box_height(first), nlds_box_height(second));
    const nlds_shift gaps = nlds_box_gaps(first, second);
    const bool lie_aslant = gaps.x >= 0 && gaps.y > -0.5F * shorter;
    const bool stand_abreast = is_upright(track->settings, first) &&
                               is_upright(track->settings, second) &&
                               shorter > track->settings->alike_height * taller &&
                               (gaps.x > track->settings->reach * taller || lie_aslant);
    const float size = track->stature > 0 ? track->stature : nlds_box_longer_side(track->extent);
    if (track->travels || taller >= track->settings->alike_height * size) {
        return stand_abreast || gap > track->settings->parting_gap * taller
                   ? track->settings->parting_frames
                   : 0;
    }
    const float longest = fmaxf(nlds_box_longer_side(first), nlds_box_longer_side(second));
    return stand_abreast || gap > longest ? track->settings->limb_parting_frames : 0;
}

/* The track goes on with the piece that keeps its pace. */
static void split(nlds_tracker *self, nlds_track *track, const share *given)
{
    float misfits[2];
    for (size_t i = 0; i < 2; i++) {
        const nlds_patch *piece = &given->largest[i];
        const nlds_shift error = nlds_shift_less(nlds_patch_get_motion(piece), track->velocity);
        misfits[i] = (nlds_shift_squared_length(error) + 0.01F) / (float)piece->cell_count;
    }
    const size_t kept = misfits[1] < misfits[0];
    const size_t frames_seen = track->frames_seen;
    *track = nlds_track_start(self->settings, track->serial, &given->largest[kept]);
    track->frames_seen = frames_seen;
    start_track(self, &given->largest[1 - kept], frames_seen);
}

static void update_track(nlds_tracker *self, nlds_track *track, const share *given)
{
    if (given->all.cell_count == 0) {
        return;
    }
    const size_t parting_frames = frames_to_part(track, given);
    track->frames_apart = parting_frames > 0 ? track->frames_apart + 1 : 0;
    track->frames_joined = given->is_guessed ? track->frames_joined + 1 : 0;
    if (parting_frames > 0 && track->frames_apart >= parting_frames) {
        split(self, track, given);
    } else if (given->is_guessed && nlds_track_is_confirmed(track)) {
        nlds_track_steer(track, &given->all, self->scene);
    } else {
        nlds_track_observe(track, &given->all, self->scene);
    }
}

static bool is_limb(const nlds_track *track)
{
    return !nlds_track_is_whole_body(track) && track->stature == 0 &&
           !(nlds_track_is_confirmed(track) && is_upright(track->settings, track->extent));
}

/* A limb that pulls at its body fills its extent as a body does, but is less slender. */
static bool may_be_limb(const nlds_track *track)
{
    return track->stature == 0 && nlds_track_is_confirmed(track) &&
           nlds_box_height(track->extent) <
               track->settings->least_slenderness * nlds_box_width(track->extent);
}

static bool are_one_body(const nlds_track *older, const nlds_track *newer)
{
    const float size =
        fmaxf(nlds_box_longer_side(older->extent), nlds_box_longer_side(newer->extent));
    const nlds_shift gaps = nlds_box_gaps(older->extent, newer->extent);
    const float gap = fmaxf(gaps.x, gaps.y);
    const float smaller = fminf(nlds_box_area(older->extent), nlds_box_area(newer->extent));
    const float larger = fmaxf(nlds_box_area(older->extent), nlds_box_area(newer->extent));
    const float limb_size =
        fminf(nlds_box_longer_side(older->extent), nlds_box_longer_side(newer->extent));
    const float limb_gap =
        older->is_pair || newer->is_pair ? older->settings->reach : older->settings->limb_gap;
    if ((is_limb(older) && is_limb(newer) && gap <= limb_gap * limb_size) ||
        (may_be_limb(older) && may_be_limb(newer) && gap <= 0)) {
        return true;
    }
    if (!nlds_track_is_confirmed(older) || !nlds_track_is_confirmed(newer)) {
        const bool is_piece = smaller < older->settings->piece_area * larger || gaps.x < 0;
        return is_piece && gap < older->settings->piece_gap * size + 1;
    }
    const float pace = older->settings->alike_velocity * size;
    const float narrower = fminf(nlds_box_width(older->extent), nlds_box_width(newer->extent));
    return older->frames_joined >= older->settings->joining_frames &&
           newer->frames_joined >= older->settings->joining_frames && gaps.y <= 1 &&
           -gaps.x > older->settings->least_joined_overlap * narrower &&
           nlds_shift_squared_length(nlds_shift_less(older->velocity, newer->velocity)) <
               pace * pace;
}

static void merge_parts(nlds_tracker *self)
{
    for (size_t older = 0; older < self->count; older++) {
        for (size_t newer = self->count - 1; newer > older; newer--) {
            nlds_track *kept = &self->tracks[older];
            if (are_one_body(kept, &self->tracks[newer])) {
                if (!nlds_track_is_confirmed(kept) &&
                    nlds_track_is_confirmed(&self->tracks[newer])) {
                    nlds_track_absorb(&self->tracks[newer], kept, self->scene);
                    remove_track(self, older--);
                    break;
                }
                nlds_track_absorb(kept, &self->tracks[newer], self->scene);
                remove_track(self, newer);
            }
        }
    }
}

static bool is_gone(const nlds_track *track, nlds_box scene)
{
    const bool has_left =
        nlds_box_shared_area(track->extent, scene) < 0.5F * nlds_box_area(track->extent);
    const bool waits = nlds_track_is_confirmed(track) && !has_left;
    return track->frames_unseen >
           (waits ? track->settings->longest_pause : track->settings->longest_unconfirmed_pause);
}

void nlds_tracker_update(nlds_tracker *tracker, const nlds_cells *grid)
{
    const size_t track_count = tracker->count;
    share shares[NLDS_MOST_TRACKS];
    for (size_t i = 0; i < track_count; i++) {
        shares[i] = (share){.all = NLDS_EMPTY_PATCH};
    }
    nlds_blobs_find(&tracker->blobs, grid);
    for (size_t i = 0; i < tracker->blobs.count; i++) {
        const nlds_blob *blob = &tracker->blobs.blobs[i];
        size_t claims[NLDS_MOST_TRACKS];
        const size_t claim_count = find_claims(tracker, track_count, blob, claims);
        if (claim_count == 0) {
            start_track(tracker, &blob->patch, 1);
        } else if (claim_count == 1) {
            give_blob(&shares[claims[0]], &blob->patch);
        } else {
            divide_blob(tracker, grid, blob, claims, claim_count, shares);
        }
    }
    for (size_t i = 0; i < track_count; i++) {
        update_track(tracker, &tracker->tracks[i], &shares[i]);
    }
    for (size_t i = tracker->count; i-- > 0;) {
        if (is_gone(&tracker->tracks[i], tracker->scene)) {
            remove_track(tracker, i);
        }
    }
    merge_parts(tracker);
}
