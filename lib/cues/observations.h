/* What one cue keeps of a video: items of one size, each stamped with a frame number. */
#ifndef NLDS_CUES_OBSERVATIONS_H
#define NLDS_CUES_OBSERVATIONS_H

#include <nlds/status.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct nlds_observations {
    size_t size; /* of one, in bytes */
    size_t count;
    size_t *frames; /* never falling */
    unsigned char *bytes;
    size_t frame_capacity;
    size_t byte_capacity;
} nlds_observations;

void nlds_observations_release(nlds_observations *observations);

/* Makes room for `more` beyond those held. */
nlds_status nlds_observations_reserve(nlds_observations *observations, size_t more);

static inline void *nlds_observation_at(const nlds_observations *observations, size_t index)
{
    return observations->bytes + index * observations->size;
}

/* Takes reserved room, and gives the bytes to fill. */
static inline void *nlds_observations_append(nlds_observations *observations, size_t frame)
{
    observations->frames[observations->count] = frame;
    return nlds_observation_at(observations, observations->count++);
}

/* For rows of doubles: whether this one holds nothing but NaN. */
bool nlds_observation_is_missing(const nlds_observations *rows, size_t index);

/* How many are stamped earlier than `frame`. */
size_t nlds_observations_count_before(const nlds_observations *observations, size_t frame);

/* Moves `count` of them towards the front. */
void nlds_observations_move(nlds_observations *observations, size_t to, size_t from, size_t count);

/* Those of frames `start` to `end - 1`, in the same memory. */
nlds_observations nlds_observations_view(const nlds_observations *observations, size_t start,
                                         size_t end);

/* After a failure too, the copy is to be released. */
nlds_status nlds_observations_copy(const nlds_observations *observations, nlds_observations *copy);

#endif
