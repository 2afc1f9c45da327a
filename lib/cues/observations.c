#include "cues/observations.h"

#include "core/memory.h"
#include "core/size.h"

#include <math.h>
#include <string.h>

void nlds_observations_release(nlds_observations *observations)
{
    nlds_free(observations->frames);
    nlds_free(observations->bytes);
    *observations = (nlds_observations){.size = observations->size};
}

nlds_status nlds_observations_reserve(nlds_observations *observations, size_t more)
{
    const size_t count = observations->count + more;
    NLDS_TRY(NLDS_RESERVE(observations->frames, observations->frame_capacity, count));
    return NLDS_RESERVE(observations->bytes, observations->byte_capacity,
                        nlds_size_product(count, observations->size));
}

bool nlds_observation_is_missing(const nlds_observations *rows, size_t index)
{
    const double *row = nlds_observation_at(rows, index);
    for (size_t i = 0; i < rows->size / sizeof *row; i++) {
        if (!isnan(row[i])) {
            return false;
        }
    }
    return true;
}

size_t nlds_observations_count_before(const nlds_observations *observations, size_t frame)
{
    size_t low = 0;
    size_t high = observations->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (observations->frames[middle] < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void nlds_observations_move(nlds_observations *observations, size_t to, size_t from, size_t count)
{
    if (count > 0 && to != from) {
        memmove(observations->frames + to, observations->frames + from,
                count * sizeof *observations->frames);
        memmove(nlds_observation_at(observations, to), nlds_observation_at(observations, from),
                count * observations->size);
    }
}

nlds_observations nlds_observations_view(const nlds_observations *observations, size_t start,
                                         size_t end)
{
    const size_t first = nlds_observations_count_before(observations, start);
    nlds_observations view = {.size = observations->size,
                              .count = nlds_observations_count_before(observations, end) - first};
    if (view.count > 0) {
        view.frames = observations->frames + first;
        view.bytes = nlds_observation_at(observations, first);
    }
    return view;
}

nlds_status nlds_observations_copy(const nlds_observations *observations, nlds_observations *copy)
{
    const size_t count = observations->count;
    *copy = (nlds_observations){.size = observations->size};
    if (count > 0) {
        NLDS_TRY(NLDS_NEW_COPY(copy->frames, observations->frames, count));
        NLDS_TRY(NLDS_NEW_COPY(copy->bytes, observations->bytes, count * copy->size));
        copy->count = copy->frame_capacity = count;
        copy->byte_capacity = count * copy->size;
    }
    return NLDS_OK;
}
