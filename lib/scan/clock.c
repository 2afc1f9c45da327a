#include "scan/clock.h"

#include "core/memory.h"

#include <math.h>
#include <string.h>

/* In intervals. Containers round their times, which is no change of pace. */
static const double TOLERANCE = 0.1;

enum {
    /* Beyond so many, the older half is thinned out, which only very long spans notice. */
    MOST_KNOTS = 4096
};

void nlds_clock_release(nlds_clock *clock)
{
    nlds_free(clock->knots);
}

static double follow_line(nlds_knot from, nlds_knot to, size_t frame)
{
    return from.seconds + (to.seconds - from.seconds) * (double)(frame - from.frame) /
                              (double)(to.frame - from.frame);
}

static void thin_out(nlds_clock *self)
{
    const size_t half = MOST_KNOTS / 2;
    for (size_t i = 0; i < half / 2; i++) {
        self->knots[i] = self->knots[2 * i];
    }
    memmove(self->knots + half / 2, self->knots + half, half * sizeof *self->knots);
    self->count -= half / 2;
}

nlds_status nlds_clock_add(nlds_clock *clock, size_t frame, double seconds)
{
    if (clock->count > 0 && clock->knots[clock->count - 1].frame == frame) {
        return NLDS_OK;
    }
    NLDS_TRY(NLDS_RESERVE(clock->knots, clock->capacity, clock->count + 1));
    if (clock->count == MOST_KNOTS) {
        thin_out(clock);
    }
    const nlds_knot *end = clock->knots + clock->count;
    const bool keeps_pace = clock->count >= 2 && fabs(follow_line(end[-2], end[-1], frame) -
                                                      seconds) <= TOLERANCE * clock->interval;
    clock->count += !keeps_pace;
    clock->knots[clock->count - 1] = (nlds_knot){frame, seconds};
    return NLDS_OK;
}

double nlds_clock_get_seconds(const nlds_clock *clock, size_t frame)
{
    size_t later = clock->count;
    while (later > 1 && clock->knots[later - 1].frame > frame) {
        later--;
    }
    const nlds_knot from = later > 0 ? clock->knots[later - 1] : (nlds_knot){0};
    return later < clock->count ? follow_line(from, clock->knots[later], frame)
                                : from.seconds + (double)(frame - from.frame) * clock->interval;
}

double nlds_clock_get_end(const nlds_clock *clock, size_t start, size_t end)
{
    const double next = nlds_clock_get_seconds(clock, end);
    const double last = end > start ? nlds_clock_get_seconds(clock, end - 1) : next;
    return next - last < 1.5 * clock->interval ? next : last + clock->interval;
}
