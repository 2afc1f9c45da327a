/* Every allocation fails in turn. The linker sends posix_memalign() and free() here. */
#include "faults/fault.h"
#include "faults/journeys.h"
#include "support/suite.h"

#include <errno.h>
#include <pthread.h>

int real_posix_memalign(void **block, size_t alignment,
                        size_t size) __asm__("__real_posix_memalign");
int watched_posix_memalign(void **block, size_t alignment,
                           size_t size) __asm__("__wrap_posix_memalign");
void real_free(void *block) __asm__("__real_free");
void watched_free(void *block) __asm__("__wrap_free");

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *live_blocks[4096];
static size_t live_count;

int watched_posix_memalign(void **block, size_t alignment, size_t size)
{
    if (fault_is_due() || real_posix_memalign(block, alignment, size) != 0) {
        return ENOMEM;
    }
    pthread_mutex_lock(&mutex);
    assert_true(live_count < COUNT_OF(live_blocks));
    live_blocks[live_count++] = *block;
    pthread_mutex_unlock(&mutex);
    return 0;
}

void watched_free(void *block)
{
    pthread_mutex_lock(&mutex);
    for (size_t i = live_count; block != NULL && i-- > 0;) {
        if (live_blocks[i] == block) {
            live_blocks[i] = live_blocks[--live_count];
            break;
        }
    }
    pthread_mutex_unlock(&mutex);
    real_free(block);
}

START_TEST(a_failed_allocation_gives_a_status_and_changes_nothing)
{
    const int journey = _i % JOURNEY_COUNT;
    const uint64_t undisturbed = run_journey(journey, NULL);
    fault_expect(NLDS_ERROR_MEMORY, "no memory");
    ck_assert_uint_eq(run_journey_on_threads(journey, _i < JOURNEY_COUNT ? 1 : 3), undisturbed);
    ck_assert_uint_gt(fault_strike_count(), 20);
    ck_assert_uint_eq(live_count, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failed_allocation_gives_a_status_and_changes_nothing, 0,
                        2 * JOURNEY_COUNT);
}
