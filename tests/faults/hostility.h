/* Seeded arguments, most of them sane and some not, and what any call must make of them. */
#ifndef NLDS_TESTS_HOSTILITY_H
#define NLDS_TESTS_HOSTILITY_H

#include <nlds/nlds.h>

#include <stdbool.h>

enum {
    /* Every array has this many elements, which is enough for any sane size. */
    HOSTILE_ROOM = 4096
};

/* Where calls write their numbers. */
extern double out[HOSTILE_ROOM];

/* Plays many rounds. Fails if one prints, or if some JUDGE() never saw a success. */
void play_rounds(void (*round)(void), size_t count);

/* The call either succeeds and leaves no NaN in `out`, or fails with a new sentence. */
#define JUDGE(call) (begin_call(), end_call(__FILE__, __LINE__, (call)))
void begin_call(void);
bool end_call(const char *file, int line, nlds_status status);

/* From 0 to count - 1. */
size_t pick(size_t count);

/* Each gives its argument, but now and then: 0 or a size past every limit; NaN, an infinity, a
 * denormal, 1e300 or the like; a value that is in no enum; NULL. */
size_t size_or_worse(size_t sane);
double number_or_worse(double sane);
unsigned enum_or_worse(size_t count);
#define OR_NULL(pointer) (pick(40) == 0 ? NULL : (pointer))

/* HOSTILE_ROOM, or now and then too little. */
size_t capacity_or_less(void);
#define OUTPUT OR_NULL(out), capacity_or_less()

/* Numbers from 0 to 1; or all of them scaled to an extreme; or some replaced by worse ones. */
double *numbers_or_worse(double *numbers, size_t count);

/* Frame t of a moving figure, spoilt now and then. Both stay valid until the next call. */
void views_or_worse(size_t seed, size_t t, nlds_image *frame, nlds_flow *flow);

#endif
