/* The seconds of frames, against a list of them all. */
#include "clip/clock.h"
#include "support/suite.h"

#include <math.h>

START_TEST(rounded_times_take_few_knots_and_a_pause_belongs_to_no_span)
{
    nlds_clock clock = {.interval = 0.04};
    double times[3000];
    assert_close(nlds_clock_get_end(&clock, 0, 50), 2, 1e-12);
    for (size_t t = 0; t < COUNT_OF(times); t++) {
        times[t] = round((double)t * 1001 / 24) / 1000 + (t >= 1000 ? 77 : 5);
        assert_ok(nlds_clock_add(&clock, t, times[t]));
    }
    assert_true(clock.count <= 6);
    for (size_t t = 0; t < COUNT_OF(times); t++) {
        assert_true(fabs(nlds_clock_get_seconds(&clock, t) - times[t]) < 2e-3);
    }
    assert_true(fabs(nlds_clock_get_end(&clock, 10, 500) - times[500]) < 2e-3);
    assert_true(fabs(nlds_clock_get_end(&clock, 10, 1000) - (times[999] + 0.04)) < 2e-3);
    nlds_clock_release(&clock);
}
END_TEST

START_TEST(endless_pauses_take_bounded_memory_and_the_latest_stay_exact)
{
    nlds_clock clock = {.interval = 1};
    for (size_t t = 0; t < 30000; t++) {
        const size_t seconds = t + t / 3 * 10;
        assert_ok(nlds_clock_add(&clock, t, (double)seconds));
    }
    assert_true(clock.count <= 4096);
    for (size_t t = 29000; t < 30000; t++) {
        const size_t expected = t + t / 3 * 10;
        assert_close(nlds_clock_get_seconds(&clock, t), (double)expected, 1e-12);
    }
    nlds_clock_release(&clock);
}
END_TEST

/* One clock keeps all, and the other must thin its knots many times. */
START_TEST(jitter_does_not_wear_an_early_pause_away)
{
    nlds_clock clock = {.interval = 1, .keeps_all_knots = _i == 0};
    double *times = scratch(30000, sizeof *times);
    for (size_t t = 0; t < 30000; t++) {
        times[t] = (double)t + 0.3 * sin((double)(t * t)) + (t >= 501 ? 900 : 0);
        assert_ok(nlds_clock_add(&clock, t, times[t]));
    }
    for (size_t t = 0; t < 30000; t++) {
        assert_true(fabs(nlds_clock_get_seconds(&clock, t) - times[t]) < (_i == 0 ? 0.3 : 2));
    }
    nlds_clock_release(&clock);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rounded_times_take_few_knots_and_a_pause_belongs_to_no_span);
    tcase_add_test(tests, endless_pauses_take_bounded_memory_and_the_latest_stay_exact);
    tcase_add_loop_test(tests, jitter_does_not_wear_an_early_pause_away, 0, 2);
}
