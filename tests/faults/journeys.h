/* Walks through the whole library, each call a STEP(). Each frees all that it made, and gives a
 * digest of its results: an equal digest shows that faults left every handle as it was. */
#ifndef NLDS_TESTS_JOURNEYS_H
#define NLDS_TESTS_JOURNEYS_H

#include <nlds/context.h>

#include <stdint.h>

enum {
    JOURNEY_COUNT = 9
};

uint64_t run_journey(int number, nlds_context *context);

/* With a context of its own that has so many threads. */
uint64_t run_journey_on_threads(int number, size_t threads);

/* Journeys in files of their own. */
uint64_t run_actor_journey(nlds_context *context);
uint64_t run_recording_journey(nlds_context *context);
uint64_t run_sequence_journey(nlds_context *context);

#endif
