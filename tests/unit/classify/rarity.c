#include "classify/rarity.h"

#include "support/generate.h"
#include "support/suite.h"

#include <math.h>

static double draw_exponential(nlds_random *random)
{
    return -log(1 - nlds_random_uniform(random));
}

static double draw_light(nlds_random *random)
{
    return fabs(random_normal(random));
}

static double draw_heavy(nlds_random *random)
{
    return exp(random_normal(random));
}

static nlds_rarity_scale fit_draws(double (*draw)(nlds_random *), nlds_random *random, size_t count)
{
    float *values = scratch(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)draw(random);
    }
    return nlds_rarity_scale_fit(values, count, 1);
}

START_TEST(exponential_values_have_their_known_rarity_also_beyond_the_sample)
{
    const nlds_rarity_scale scale = fit_draws(draw_exponential, &(nlds_random){1}, 20000);
    for (int rarity = 1; rarity <= 7; rarity++) {
        assert_close(nlds_rarity_of(&scale, rarity * log(10)), rarity, 0.06 * rarity);
    }
    assert_close(nlds_rarity_of(&scale, 0), 0, 0);
    assert_true(nlds_rarity_of(&scale, 1000) > nlds_rarity_of(&scale, 999));
}
END_TEST

START_TEST(new_values_pass_a_rarity_at_most_twice_as_often_as_it_says)
{
    double (*const draws[])(nlds_random *) = {draw_exponential, draw_light, draw_heavy};
    const size_t count = _i / 3 == 0 ? 30 : 300;
    nlds_random random = {2};
    double passed[2] = {0};
    for (size_t trial = 0; trial < 200; trial++) {
        const nlds_rarity_scale scale = fit_draws(draws[_i % 3], &random, count);
        for (size_t i = 0; i < 200; i++) {
            const double rarity = nlds_rarity_of(&scale, draws[_i % 3](&random));
            passed[0] += (rarity > 1) / 40000.0;
            passed[1] += (rarity > 2) / 40000.0;
        }
    }
    assert_true(passed[0] > 0.025 && passed[0] < 0.12);
    assert_true(passed[1] > 0.001 && passed[1] < 0.02);
}
END_TEST

START_TEST(copies_or_no_values_still_give_a_rising_scale)
{
    const nlds_rarity_scale scale =
        nlds_rarity_scale_fit((float[]){2, 2, 2, 2}, _i == 0 ? 4 : 0, 1);
    for (size_t i = 1; i < NLDS_RARITY_KNOTS; i++) {
        assert_true(scale.knots[i] > scale.knots[i - 1]);
    }
    assert_true(nlds_rarity_of(&scale, _i == 0 ? 2.01 : 0.01) < 1);
    assert_true(nlds_rarity_of(&scale, 4) > 2);
}
END_TEST

START_TEST(the_highest_of_many_tries_is_that_much_less_rare)
{
    assert_close(nlds_rarity_among(0.7, 1), 0.7, 1e-12);
    assert_close(nlds_rarity_among(400, 100), 398, 1e-9);
    assert_close(nlds_rarity_among(0, 100), 0, 1e-12);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, exponential_values_have_their_known_rarity_also_beyond_the_sample);
    tcase_add_loop_test(tests, new_values_pass_a_rarity_at_most_twice_as_often_as_it_says, 0, 6);
    tcase_add_loop_test(tests, copies_or_no_values_still_give_a_rising_scale, 0, 2);
    tcase_add_test(tests, the_highest_of_many_tries_is_that_much_less_rare);
}
