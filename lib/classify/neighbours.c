#include <nlds/neighbours.h>

#include "classify/labels.h"
#include "core/memory.h"
#include "core/validate.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct election {
    size_t k;
    const double *distances;
    size_t train_count;
    const size_t *labels;
    bool holds_out; /* the queries are the training items, and their own group may not vote */
    const size_t *groups;
} election;

/* An integer that orders as the number does, with both zeros equal. */
static uint64_t key_of(double distance)
{
    const uint64_t sign = UINT64_C(1) << 63;
    const double size = fabs(distance);
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    return distance < 0 ? sign - bits : sign + bits;
}

static bool may_vote(const election *self, size_t query, size_t item)
{
    if (!self->holds_out) {
        return true;
    }
    return self->groups != NULL ? self->groups[item] != self->groups[query] : item != query;
}

static nlds_status list_candidates(const election *self, size_t query, nlds_keyed *candidates,
                                   size_t *count)
{
    size_t listed = 0;
    for (size_t item = 0; item < self->train_count; item++) {
        const double distance = self->distances[query * self->train_count + item];
        if (!may_vote(self, query, item)) {
            continue;
        }
        if (!(distance > -INFINITY)) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "distances holds %g at row %zu, column %zu, but must be finite or "
                             "+infinity",
                             distance, query, item);
        }
        candidates[listed++] = (nlds_keyed){key_of(distance), item};
    }
    if (listed < self->k) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT,
                         "k is %zu, but holding out the group of item %zu leaves %zu to train on",
                         self->k, query, listed);
    }
    *count = listed;
    return NLDS_OK;
}

/* The distance of the k-th nearest, as a key. Infinity counts only if all are there. */
static uint64_t last_voting_key(size_t k, nlds_keyed *candidates, size_t count)
{
    nlds_keep_least(candidates, count, k);
    size_t last = k - 1;
    while (last > 0 && candidates[last].key == key_of(INFINITY)) {
        last--;
    }
    return candidates[last].key;
}

/* Items nearer than `last_key` have a vote each, and those at it share what is left of k. All votes
 * are multiplied by the number that share, to keep them whole. */
static size_t elect(const election *self, size_t query, uint64_t last_key, nlds_keyed *voters)
{
    const double *distances = &self->distances[query * self->train_count];
    size_t count = 0;
    uint64_t tied = 0;
    for (size_t item = 0; item < self->train_count; item++) {
        const uint64_t key = key_of(distances[item]);
        if (key <= last_key && may_vote(self, query, item)) {
            voters[count++] = (nlds_keyed){self->labels[item], item};
            tied += key == last_key;
        }
    }
    const uint64_t left = nlds_min(self->k, count) - (count - tied);
    nlds_keep_least(voters, count, count);

    size_t winner = 0;
    uint64_t most_votes = 0;
    uint64_t winners_nearest = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        uint64_t votes = 0;
        uint64_t nearest = last_key;
        end = nlds_run_end(voters, count, start);
        for (size_t i = start; i < end; i++) {
            const uint64_t key = key_of(distances[voters[i].index]);
            votes += key == last_key ? left : tied;
            nearest = key < nearest ? key : nearest;
        }
        if (votes > most_votes || (votes == most_votes && nearest < winners_nearest)) {
            winner = (size_t)voters[start].key;
            most_votes = votes;
            winners_nearest = nearest;
        }
    }
    return winner;
}

static nlds_status label_queries(const election *self, size_t query_count, size_t *predicted,
                                 size_t capacity)
{
    NLDS_TRY(nlds_validate_size("k", self->k, 1, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_array("distances", self->distances, query_count, self->train_count));
    NLDS_TRY(nlds_validate_array("labels", self->labels, self->train_count, 1));
    NLDS_TRY(nlds_validate_output("predicted", predicted, capacity, query_count, 1));
    if (query_count == 0) {
        return NLDS_OK;
    }
    if (self->k > self->train_count) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "k is %zu, but there are %zu items to train on",
                         self->k, self->train_count);
    }
    nlds_status status = NLDS_OK;
    nlds_keyed *candidates = NULL;
    NLDS_TRY(NLDS_NEW(candidates, self->train_count));
    for (size_t query = 0; query < query_count; query++) {
        size_t count = 0;
        NLDS_TRY_OR_CLEAN_UP(list_candidates(self, query, candidates, &count));
        predicted[query] =
            elect(self, query, last_voting_key(self->k, candidates, count), candidates);
    }
clean_up:
    nlds_free(candidates);
    return status;
}

nlds_status nlds_neighbours_classify(size_t k, const double *distances, size_t query_count,
                                     size_t train_count, const size_t *labels, size_t *predicted,
                                     size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    const election self = {k, distances, train_count, labels, false, NULL};
    return label_queries(&self, query_count, predicted, capacity);
}

nlds_status nlds_neighbours_cross_validate(size_t k, const double *distances, size_t count,
                                           const size_t *labels, const size_t *groups,
                                           size_t *predicted, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    const election self = {k, distances, count, labels, true, groups};
    return label_queries(&self, count, predicted, capacity);
}
