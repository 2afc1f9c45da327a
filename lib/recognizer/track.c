#include "recognizer/track.h"

#include "core/memory.h"
#include "core/size.h"
#include "recognizer/quantile.h"

#include <string.h>

/* A moment is faint below this share of the cells that move at this quantile of the clip. */
static const float FAINT_SHARE = 0.1F;
static const double USUAL_QUANTILE = 0.9;

enum {
    /* So many moments of action, or half as many as there are of drift, make the drift a pan. */
    ENOUGH_ACTION = 10
};

void nlds_track_release(nlds_track *track)
{
    nlds_free(track->moments);
    nlds_free(track->histograms);
    *track = (nlds_track){.histogram_size = track->histogram_size};
}

nlds_status nlds_track_reserve(nlds_track *track, size_t count)
{
    NLDS_TRY(NLDS_RESERVE(track->moments, track->moment_capacity, count));
    return NLDS_RESERVE(track->histograms, track->histogram_capacity,
                        count * track->histogram_size);
}

nlds_track nlds_track_view(const nlds_track *track, size_t first, size_t count)
{
    return (nlds_track){
        .histogram_size = track->histogram_size,
        .count = count,
        .moments = track->moments + first,
        .histograms = track->histograms + first * track->histogram_size,
    };
}

static void move_moments(nlds_track *target, size_t to, const nlds_track *source, size_t from,
                         size_t count)
{
    const size_t size = source->histogram_size;
    if (count > 0) {
        memmove(target->moments + to, source->moments + from, count * sizeof *source->moments);
        memmove(target->histograms + to * size, source->histograms + from * size,
                count * size * sizeof *source->histograms);
    }
}

nlds_status nlds_track_copy(const nlds_track *track, nlds_track *copy)
{
    *copy = (nlds_track){.histogram_size = track->histogram_size};
    NLDS_TRY(nlds_track_reserve(copy, track->count));
    move_moments(copy, 0, track, 0, track->count);
    copy->count = track->count;
    return NLDS_OK;
}

void nlds_track_drop_first(nlds_track *track, size_t count)
{
    track->count -= count;
    move_moments(track, 0, track, count, track->count);
}

size_t nlds_track_count_kind(const nlds_track *track, nlds_moment_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < track->count; i++) {
        count += track->moments[i].kind == kind;
    }
    return count;
}

static nlds_moment_kind kind_of_action(const nlds_track *track)
{
    const size_t actions = nlds_track_count_kind(track, NLDS_MOMENT_ACTION);
    const size_t drifts = nlds_track_count_kind(track, NLDS_MOMENT_DRIFT);
    return actions >= ENOUGH_ACTION || 2 * actions >= drifts ? NLDS_MOMENT_ACTION
                                                             : NLDS_MOMENT_DRIFT;
}

void nlds_track_keep_action(nlds_track *track, bool skip_faint, float *scratch)
{
    const nlds_moment_kind kind = kind_of_action(track);
    size_t moving = 0;
    for (size_t i = 0; i < track->count; i++) {
        if (track->moments[i].kind == kind) {
            scratch[moving++] = track->moments[i].moving_cells;
        }
    }
    if (moving < NLDS_LEAST_MOVING_FRAMES) {
        track->count = 0;
        return;
    }
    /* The few largest are left out, so that a cut in a short track does not set the measure. */
    const size_t usual_rank =
        nlds_min((size_t)(USUAL_QUANTILE * (double)moving), moving - NLDS_LEAST_MOVING_FRAMES);
    const float least_cells =
        skip_faint ? FAINT_SHARE * nlds_value_of_rank(scratch, moving, usual_rank) : 0;
    size_t kept = 0;
    for (size_t i = 0; i < track->count; i++) {
        const nlds_moment *moment = &track->moments[i];
        if ((moment->kind == kind || moment->kind == NLDS_MOMENT_STILL) &&
            moment->moving_cells >= least_cells) {
            move_moments(track, kept++, track, i, 1);
        }
    }
    track->count = kept;
}
