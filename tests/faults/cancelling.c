/* Every call is cancelled at each of its reports of progress in turn. */
#include "faults/fault.h"
#include "faults/journeys.h"
#include "support/suite.h"

#include <pthread.h>

static int cancel_when_due(void *caller, const char *stage, size_t done, size_t total)
{
    assert_true(pthread_equal(*(pthread_t *)caller, pthread_self()));
    assert_true(stage[0] != '\0' && done <= total);
    return fault_is_due();
}

START_TEST(a_cancelled_call_says_so_and_changes_nothing)
{
    const int journey = _i % JOURNEY_COUNT;
    const uint64_t undisturbed = run_journey(journey, NULL);
    pthread_t caller = pthread_self();
    nlds_context *context = make_context(_i < JOURNEY_COUNT ? 1 : 3, NLDS_SIMD_AVX512);
    assert_ok(nlds_context_set_progress(context, cancel_when_due, &caller));
    fault_expect(NLDS_ERROR_CANCELLED, "cancelled");
    ck_assert_uint_eq(run_journey(journey, context), undisturbed);
    ck_assert_uint_gt(fault_strike_count(), 5);
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_cancelled_call_says_so_and_changes_nothing, 0, 2 * JOURNEY_COUNT);
}
