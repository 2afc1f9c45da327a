/* Making each opportunity for a fault strike in turn, within one call. */
#ifndef NLDS_TESTS_FAULT_H
#define NLDS_TESTS_FAULT_H

#include <nlds/status.h>

#include <stdbool.h>
#include <stddef.h>

/* Repeats the call, with the fault one opportunity later each time, until none strikes. */
#define STEP(call)                                                                                 \
    do {                                                                                           \
        fault_arm();                                                                               \
    } while (fault_struck(__FILE__, __LINE__, (call)))

/* From now on a call that is struck must fail with this status and these words. */
void fault_expect(nlds_status status, const char *words);

/* An opportunity, on any thread: true if the fault is to strike now. */
bool fault_is_due(void);

size_t fault_strike_count(void);

void fault_arm(void);
bool fault_struck(const char *file, int line, nlds_status status);

#endif
