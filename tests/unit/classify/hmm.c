/* The fixed-lag decoder against a sum over every path. */
#include "classify/hmm.h"

#include "core/random.h"
#include "support/suite.h"

#include <stdbool.h>

enum {
    CLASSES = 3,
    STEPS = 9
};

typedef struct problem {
    nlds_hmm hmm;
    nlds_hmm_decoder decoder;
    double log_likelihoods[STEPS][CLASSES];
    double totals[STEPS][CLASSES];
    size_t path[STEPS];
} problem;

/* Adds the weight of every path that is in `state` at `step`, and goes on from there. */
static void walk(problem *self, size_t step, size_t state, double weight)
{
    const size_t from = state / NLDS_HMM_CHAIN;
    const double advance = self->decoder.advances[from];
    self->path[step] = from;
    weight *= exp(self->log_likelihoods[step][from]);
    if (step == STEPS - 1) {
        for (size_t t = 0; t < STEPS; t++) {
            self->totals[t][self->path[t]] += weight;
        }
        return;
    }
    walk(self, step + 1, state, weight * (1 - advance));
    if ((state + 1) % NLDS_HMM_CHAIN != 0) {
        walk(self, step + 1, state + 1, weight * advance);
        return;
    }
    for (size_t to = 0; to < CLASSES; to++) {
        walk(self, step + 1, self->decoder.entries[to],
             weight * advance * self->hmm.successors[from * CLASSES + to]);
    }
}

START_TEST(posteriors_are_the_sums_over_all_paths)
{
    problem self = {0};
    nlds_random random = {(uint64_t)_i};
    assert_ok(nlds_hmm_init(&self.hmm, CLASSES));
    for (size_t i = 0; i < CLASSES; i++) {
        self.hmm.durations[i] = 1 + 20 * nlds_random_uniform(&random);
        self.hmm.deviations[i] = 8 * nlds_random_uniform(&random);
        self.hmm.successors[i * CLASSES + nlds_random_index(&random, CLASSES)] = 2;
    }
    nlds_hmm_smooth_counts(&self.hmm);
    assert_ok(nlds_hmm_decoder_init(&self.decoder, &self.hmm));
    for (size_t t = 0; t < STEPS; t++) {
        for (size_t i = 0; i < CLASSES; i++) {
            self.log_likelihoods[t][i] = 2 * nlds_random_normal(&random);
        }
        nlds_hmm_decoder_add(&self.decoder, self.log_likelihoods[t]);
    }
    for (size_t i = 0; i < CLASSES; i++) {
        const size_t end = (i + 1) * NLDS_HMM_CHAIN;
        for (size_t state = self.decoder.entries[i]; state < end; state++) {
            walk(&self, 0, state, 1 / (double)(end - self.decoder.entries[i]));
        }
        /* The chain's mean duration is the class's, unless that is too short for it. */
        const double mean = (double)(end - self.decoder.entries[i]) / self.decoder.advances[i];
        assert_true(fabs(mean - self.hmm.durations[i]) < 1e-9 || self.hmm.durations[i] < 3);
    }
    for (size_t t = 0; t < STEPS; t++) {
        double posterior[CLASSES];
        nlds_hmm_decoder_get_posterior(&self.decoder, t, posterior);
        const double *totals = self.totals[t];
        for (size_t i = 0; i < CLASSES; i++) {
            assert_close(posterior[i], totals[i] / (totals[0] + totals[1] + totals[2]), 1e-9);
        }
    }
    nlds_hmm_decoder_release(&self.decoder);
    nlds_hmm_release(&self.hmm);
}
END_TEST

START_TEST(a_glitch_is_ignored_and_a_change_is_followed_for_ever)
{
    nlds_hmm hmm = {0};
    nlds_hmm_decoder decoder;
    assert_ok(nlds_hmm_init(&hmm, 2));
    hmm.durations[0] = hmm.durations[1] = hmm.deviations[0] = hmm.deviations[1] = 50;
    nlds_hmm_smooth_counts(&hmm);
    assert_ok(nlds_hmm_decoder_init(&decoder, &hmm));
    for (size_t t = 0; t < 20000; t++) {
        const bool shows_second = (t / 50 % 2 == 1) != (t % 50 == 25);
        nlds_hmm_decoder_add(&decoder, (double[]){0, shows_second ? 3 : -3});
        if (t >= NLDS_HMM_LAG) {
            double posterior[2];
            nlds_hmm_decoder_get_posterior(&decoder, t - NLDS_HMM_LAG, posterior);
            assert_true(posterior[(t - NLDS_HMM_LAG) / 50 % 2] > 0.5);
        }
    }
    nlds_hmm_decoder_release(&decoder);
    nlds_hmm_release(&hmm);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, posteriors_are_the_sums_over_all_paths, 0, 5);
    tcase_add_test(tests, a_glitch_is_ignored_and_a_change_is_followed_for_ever);
}
