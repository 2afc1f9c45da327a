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

/* The voters come nearest first. */
static size_t count_votes(const size_t *labels, nlds_keyed *voters, size_t count)
{
    for (size_t rank = 0; rank < count; rank++) {
        voters[rank] = (nlds_keyed){labels[voters[rank].index], rank};
    }
    nlds_keep_least(voters, count, count);
    nlds_keyed winner = {0};
    size_t most_votes = 0;
    for (size_t start = 0; start < count;) {
        const size_t votes = nlds_run_end(voters, count, start) - start;
        if (votes > most_votes || (votes == most_votes && voters[start].index < winner.index)) {
            winner = voters[start];
            most_votes = votes;
        }
        start += votes;
    }
    return (size_t)winner.key;
}

static size_t elect(const election *self, nlds_keyed *candidates, size_t count)
{
    size_t finite = 0;
    for (size_t i = 0; i < count; i++) {
        finite += candidates[i].key != key_of(INFINITY);
    }
    const size_t voters = finite > 0 ? nlds_min(self->k, finite) : count;
    nlds_keep_least(candidates, count, voters);
    return count_votes(self->labels, candidates, voters);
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
        predicted[query] = elect(self, candidates, count);
    }
clean_up:
    nlds_free(candidates);
    return status;
}

nlds_status nlds_neighbours_classify(size_t k, const double *distances, size_t query_count,
                                     size_t train_count, const size_t *labels, size_t *predicted,
                                     size_t capacity)
{
    const election self = {k, distances, train_count, labels, false, NULL};
    return label_queries(&self, query_count, predicted, capacity);
}

nlds_status nlds_neighbours_cross_validate(size_t k, const double *distances, size_t count,
                                           const size_t *labels, const size_t *groups,
                                           size_t *predicted, size_t capacity)
{
    const election self = {k, distances, count, labels, true, groups};
    return label_queries(&self, count, predicted, capacity);
}
