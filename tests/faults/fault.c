#include "faults/fault.h"

#include "support/suite.h"

#include <stdatomic.h>

static nlds_status expected_status;
static const char *expected_words;
static size_t strikes;
static size_t spared; /* the opportunities that this try lets pass */
static atomic_size_t opportunities;
static atomic_bool is_armed;

void fault_expect(nlds_status status, const char *words)
{
    expected_status = status;
    expected_words = words;
}

bool fault_is_due(void)
{
    return is_armed && opportunities++ == spared;
}

size_t fault_strike_count(void)
{
    return strikes;
}

void fault_arm(void)
{
    opportunities = 0;
    is_armed = expected_status != NLDS_OK;
}

bool fault_struck(const char *file, int line, nlds_status status)
{
    if (is_armed && opportunities > spared) {
        is_armed = false;
        assert_status_at(file, line, status, expected_status, expected_words);
        strikes++;
        spared++;
        return true;
    }
    if (is_armed) {
        is_armed = false;
        spared = 0;
    }
    assert_status_at(file, line, status, NLDS_OK, "");
    return false;
}
