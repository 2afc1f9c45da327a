/* What the steps of a journey share. */
#ifndef NLDS_TESTS_TRIP_H
#define NLDS_TESTS_TRIP_H

#include "core/random.h"
#include "faults/fault.h"

#include <nlds/context.h>

enum {
    ROOM = 8192,
    SAVED_ROOM = 1 << 20
};

typedef struct journey {
    nlds_context *context;
    nlds_random random;
    uint64_t digest;
    double input[ROOM];
    double out[ROOM];
    unsigned char saved[SAVED_ROOM];
} journey;

/* FNV-1a. */
static inline void digest_bytes(journey *trip, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        trip->digest = (trip->digest ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
}

/* A step that writes `count` numbers to trip->out. */
#define RESULT(call, count)                                                                        \
    do {                                                                                           \
        STEP(call);                                                                                \
        digest_bytes(trip, trip->out, (count) * sizeof(double));                                   \
    } while (0)

/* In feed_journey.c. */
void feeding(journey *trip);

/* In recognizer_journeys.c. */
void recognition(journey *trip);
void landmarks(journey *trip);

/* In unlabelled_journey.c. */
void unlabelled(journey *trip);

#endif
