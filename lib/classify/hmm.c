#include "classify/hmm.h"

#include "core/memory.h"

#include <math.h>
#include <string.h>

enum {
    CHAIN = NLDS_HMM_CHAIN,
    SHORTEST_CHAIN = 2,
    RING = NLDS_HMM_LAG + 1
};

/* Added to each count of a change, so that one never seen stays possible. */
static const double PRIOR_COUNT = 0.05;
/* On average, so that a bout may still be shorter than any that was seen. */
static const double LEAST_STATE_STEPS = 1.5;
/* A longer mean counts as this, or hours of background would make every event too costly to begin.
 */
static const double LONGEST_MEAN = 100;
/* Every state may last another step, however brief its class. */
static const double GREATEST_ADVANCE = 0.9;
/* With floors under the likelihoods and the states, no evidence can rule out every path. */
static const double LEAST_LIKELIHOOD = 1e-30;
static const double LEAST_PROBABILITY = 1e-100;

nlds_status nlds_hmm_init(nlds_hmm *hmm, size_t class_count)
{
    hmm->class_count = class_count;
    NLDS_TRY(NLDS_NEW_ZEROED(hmm->durations, class_count));
    NLDS_TRY(NLDS_NEW_ZEROED(hmm->deviations, class_count));
    return NLDS_NEW_ZEROED(hmm->successors, class_count * class_count);
}

void nlds_hmm_release(nlds_hmm *hmm)
{
    nlds_free(hmm->durations);
    nlds_free(hmm->deviations);
    nlds_free(hmm->successors);
}

static void normalise(double *values, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] += LEAST_PROBABILITY;
        total += values[i];
    }
    for (size_t i = 0; i < count; i++) {
        values[i] /= total;
    }
}

void nlds_hmm_smooth_counts(nlds_hmm *hmm)
{
    const size_t count = hmm->class_count;
    for (size_t from = 0; from < count; from++) {
        double *row = hmm->successors + from * count;
        for (size_t to = 0; to < count; to++) {
            row[to] = to == from ? 0 : row[to] + PRIOR_COUNT;
        }
        normalise(row, count);
    }
}

/* A chain of k states has a variance of mean^2 / k - mean. */
static size_t count_states(const nlds_hmm *hmm, size_t class_index)
{
    const double mean = hmm->durations[class_index];
    if (mean > LONGEST_MEAN) {
        return SHORTEST_CHAIN;
    }
    const double regularity = mean * mean / fmax(pow(hmm->deviations[class_index], 2) + mean, 1);
    return (size_t)fmax(fmin(fmin(regularity, mean / LEAST_STATE_STEPS), CHAIN), SHORTEST_CHAIN);
}

nlds_status nlds_hmm_decoder_init(nlds_hmm_decoder *decoder, const nlds_hmm *hmm)
{
    *decoder = (nlds_hmm_decoder){.hmm = hmm};
    NLDS_TRY(NLDS_NEW(decoder->likelihoods, RING * hmm->class_count));
    NLDS_TRY(NLDS_NEW(decoder->forward, RING * hmm->class_count * CHAIN));
    NLDS_TRY(NLDS_NEW(decoder->scratch, 2 * hmm->class_count * CHAIN));
    NLDS_TRY(NLDS_NEW(decoder->entries, hmm->class_count));
    NLDS_TRY(NLDS_NEW(decoder->advances, hmm->class_count));
    for (size_t i = 0; i < hmm->class_count; i++) {
        const size_t states = count_states(hmm, i);
        decoder->entries[i] = (i + 1) * CHAIN - states;
        decoder->advances[i] =
            fmin((double)states / fmax(fmin(hmm->durations[i], LONGEST_MEAN), 1), GREATEST_ADVANCE);
    }
    return NLDS_OK;
}

void nlds_hmm_decoder_release(nlds_hmm_decoder *decoder)
{
    nlds_free(decoder->likelihoods);
    nlds_free(decoder->forward);
    nlds_free(decoder->scratch);
    nlds_free(decoder->entries);
    nlds_free(decoder->advances);
}

static void step_forward(const nlds_hmm_decoder *self, const double *before, double *after)
{
    const nlds_hmm *hmm = self->hmm;
    const size_t count = hmm->class_count;
    memset(after, 0, count * CHAIN * sizeof *after);
    for (size_t from = 0; from < count; from++) {
        const double advance = self->advances[from];
        const size_t last = from * CHAIN + CHAIN - 1;
        for (size_t state = from * CHAIN; state < last; state++) {
            after[state] += (1 - advance) * before[state];
            after[state + 1] += advance * before[state];
        }
        after[last] += (1 - advance) * before[last];
        for (size_t to = 0; to < count; to++) {
            after[self->entries[to]] += advance * before[last] * hmm->successors[from * count + to];
        }
    }
}

static void step_backward(const nlds_hmm_decoder *self, const double *after, double *before)
{
    const nlds_hmm *hmm = self->hmm;
    const size_t count = hmm->class_count;
    for (size_t from = 0; from < count; from++) {
        const double advance = self->advances[from];
        double next = 0;
        for (size_t to = 0; to < count; to++) {
            next += hmm->successors[from * count + to] * after[self->entries[to]];
        }
        for (size_t state = (from + 1) * CHAIN; state-- > from * CHAIN;) {
            before[state] = (1 - advance) * after[state] + advance * next;
            next = after[state];
        }
    }
}

static double *likelihoods_at(const nlds_hmm_decoder *self, size_t step)
{
    return self->likelihoods + step % RING * self->hmm->class_count;
}

static double *forward_at(const nlds_hmm_decoder *self, size_t step)
{
    return self->forward + step % RING * self->hmm->class_count * CHAIN;
}

static void weigh_by_step(const nlds_hmm_decoder *self, size_t step, double *states)
{
    const double *likelihoods = likelihoods_at(self, step);
    for (size_t state = 0; state < self->hmm->class_count * CHAIN; state++) {
        states[state] *= likelihoods[state / CHAIN];
    }
    normalise(states, self->hmm->class_count * CHAIN);
}

static void fill_with_ones(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = 1;
    }
}

void nlds_hmm_decoder_add(nlds_hmm_decoder *decoder, const double *log_likelihoods)
{
    const size_t count = decoder->hmm->class_count;
    const size_t step = decoder->step_count++;
    double greatest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        greatest = fmax(greatest, log_likelihoods[i]);
    }
    for (size_t i = 0; i < count; i++) {
        likelihoods_at(decoder, step)[i] =
            fmax(exp(log_likelihoods[i] - greatest), LEAST_LIKELIHOOD);
    }
    if (step == 0) {
        /* A recording may begin anywhere within a bout. */
        for (size_t state = 0; state < count * CHAIN; state++) {
            const size_t entry = decoder->entries[state / CHAIN];
            forward_at(decoder, step)[state] =
                state >= entry ? 1 / (double)(CHAIN - entry % CHAIN) : 0;
        }
    } else {
        step_forward(decoder, forward_at(decoder, step - 1), forward_at(decoder, step));
    }
    weigh_by_step(decoder, step, forward_at(decoder, step));
}

void nlds_hmm_decoder_get_posterior(nlds_hmm_decoder *decoder, size_t step, double *out)
{
    const size_t count = decoder->hmm->class_count;
    double *backward = decoder->scratch;
    double *earlier = backward + count * CHAIN;
    fill_with_ones(backward, count * CHAIN);
    for (size_t later = decoder->step_count - 1; later > step; later--) {
        weigh_by_step(decoder, later, backward);
        step_backward(decoder, backward, earlier);
        memcpy(backward, earlier, count * CHAIN * sizeof *backward);
    }
    const double *forward = forward_at(decoder, step);
    for (size_t state = 0; state < count * CHAIN; state++) {
        backward[state] *= forward[state];
    }
    normalise(backward, count * CHAIN);
    memset(out, 0, count * sizeof *out);
    for (size_t state = 0; state < count * CHAIN; state++) {
        out[state / CHAIN] += backward[state];
    }
}
