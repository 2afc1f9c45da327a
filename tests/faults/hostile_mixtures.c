/* The public calls on mixtures and Fisher encoders, on hostile arguments. A handle that could not
 * be made goes on as NULL. */
#include "faults/hostility.h"
#include "support/suite.h"

#include <math.h>

enum {
    MOST = 6, /* of Gaussians, and of numbers in a point */
    MOST_POINTS = 40
};

static double arrays[3][HOSTILE_ROOM];
static unsigned char saved[HOSTILE_ROOM];

#define NUMBERS(index) OR_NULL(numbers_or_worse(arrays[index], 256))
#define POINTS NUMBERS(0), size_or_worse(1 + pick(MOST_POINTS))

static double sum_of_powers(size_t count, double power)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += pow(out[i], power);
    }
    return sum;
}

static void use_mixture(nlds_mixture *mixture)
{
    const size_t count = nlds_mixture_get_gaussian_count(mixture);
    assert_true(count <= 64 && nlds_mixture_get_dimension(mixture) <= MOST);
    if (JUDGE(nlds_mixture_get_weights(mixture, OUTPUT))) {
        assert_close(sum_of_powers(count, 1), 1, 1e-12);
    }
    JUDGE(nlds_mixture_get_means(mixture, OUTPUT));
    if (JUDGE(nlds_mixture_get_variances(mixture, OUTPUT))) {
        assert_true(out[0] > 0 && isfinite(out[0]));
    }
    if (JUDGE(nlds_mixture_posteriors(mixture, NULL, NUMBERS(0), 2, OUTPUT))) {
        assert_close(sum_of_powers(count, 1), 1, 1e-12);
    }
    if (JUDGE(nlds_mixture_log_densities(mixture, NULL, POINTS, OUTPUT))) {
        assert_true(isfinite(out[0]));
    }
    if (JUDGE(nlds_mixture_save(mixture, OR_NULL(saved), capacity_or_less()))) {
        nlds_mixture *loaded = NULL;
        assert_ok(nlds_mixture_load(saved, nlds_mixture_get_saved_size(mixture), &loaded));
        nlds_mixture_destroy(loaded);
    }
    nlds_mixture_destroy(mixture);
}

static void mixture_round(void)
{
    nlds_mixture_fitter *fitter = NULL;
    nlds_mixture *fitted = NULL;
    nlds_mixture *given = NULL;
    JUDGE(nlds_mixture_fitter_create(OR_NULL(&fitter)));
    JUDGE(nlds_mixture_fitter_set_gaussian_count(fitter, size_or_worse(1 + pick(MOST))));
    JUDGE(nlds_mixture_fitter_set_seed(fitter, size_or_worse(pick(9))));
    JUDGE(nlds_mixture_fitter_set_least_variance(fitter, number_or_worse(1e-12)));
    JUDGE(nlds_mixture_fitter_set_max_passes(fitter, size_or_worse(5)));
    JUDGE(nlds_mixture_fitter_set_tolerance(fitter, number_or_worse(0.01)));
    assert_true(nlds_mixture_fitter_get_least_variance(fitter) <= 1 &&
                nlds_mixture_fitter_get_tolerance(fitter) >= 0 &&
                nlds_mixture_fitter_get_max_passes(fitter) <= 100);
    assert_true(fitter != NULL || nlds_mixture_fitter_get_seed(fitter) == 0);
    JUDGE(nlds_mixture_fitter_fit(fitter, NULL, size_or_worse(1 + pick(MOST)), POINTS,
                                  OR_NULL(&fitted)));
    JUDGE(nlds_mixture_create(size_or_worse(1 + pick(MOST)), NUMBERS(0), NUMBERS(1), NUMBERS(2),
                              size_or_worse(1 + pick(MOST)), OR_NULL(&given)));
    use_mixture(fitted);
    use_mixture(given);
    nlds_mixture_fitter_destroy(fitter);
}

static void encoder_round(void)
{
    nlds_fisher_fitter *fitter = NULL;
    nlds_fisher_encoder *encoder = NULL;
    nlds_fisher_encoder *loaded = NULL;
    nlds_mixture *mixture = NULL;
    JUDGE(nlds_fisher_fitter_create(OR_NULL(&fitter)));
    JUDGE(nlds_fisher_fitter_set_component_count(fitter, size_or_worse(1 + pick(MOST))));
    JUDGE(nlds_fisher_fitter_set_gaussian_count(fitter, size_or_worse(1 + pick(MOST))));
    JUDGE(nlds_fisher_fitter_set_seed(fitter, size_or_worse(pick(9))));
    JUDGE(nlds_fisher_fitter_set_least_variance(fitter, number_or_worse(1e-12)));
    assert_true(nlds_fisher_fitter_get_least_variance(fitter) <= 1);
    assert_true(fitter != NULL || nlds_fisher_fitter_get_seed(fitter) == 0);
    JUDGE(nlds_fisher_fitter_fit(fitter, NULL, size_or_worse(1 + pick(MOST)), POINTS,
                                 OR_NULL(&encoder)));
    const size_t size = nlds_fisher_encoder_get_size(encoder);
    assert_true(size <= 2 * nlds_fisher_fitter_get_gaussian_count(fitter) *
                            nlds_fisher_fitter_get_component_count(fitter));
    assert_true(nlds_fisher_encoder_get_component_count(encoder) <=
                nlds_fisher_encoder_get_dimension(encoder));
    JUDGE(nlds_fisher_encoder_get_mean(encoder, OUTPUT));
    JUDGE(nlds_fisher_encoder_get_whitening(encoder, OUTPUT));
    JUDGE(nlds_fisher_encoder_encode(encoder, NULL, POINTS, OUTPUT));
    if (JUDGE(nlds_fisher_encoder_encode(encoder, NULL, NUMBERS(1), 3, OUTPUT))) {
        assert_close(sum_of_powers(size, 2), 1, 1e-6);
    }
    if (JUDGE(nlds_fisher_encoder_save(encoder, OR_NULL(saved), capacity_or_less()))) {
        assert_ok(
            nlds_fisher_encoder_load(saved, nlds_fisher_encoder_get_saved_size(encoder), &loaded));
    }
    JUDGE(nlds_fisher_encoder_copy_mixture(loaded, OR_NULL(&mixture)));
    use_mixture(mixture);
    nlds_fisher_encoder_destroy(loaded);
    nlds_fisher_encoder_destroy(encoder);
    nlds_fisher_fitter_destroy(fitter);
}

START_TEST(calls_on_mixtures_give_an_answer_or_a_status)
{
    play_rounds(_i == 0 ? mixture_round : encoder_round, 2000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, calls_on_mixtures_give_an_answer_or_a_status, 0, 2);
}
