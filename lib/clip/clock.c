#include "clip/clock.h"

#include "core/memory.h"

#include <math.h>
#include <string.h>

/* In intervals. Containers round their times, which is no change of pace. */
static const double TOLERANCE = 0.1;
static const double LARGEST = 1e100;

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

nlds_status nlds_clock_copy(const nlds_clock *clock, nlds_clock *copy)
{
    nlds_knot *knots = NULL;
    if (clock->count > 0) {
        NLDS_TRY(NLDS_NEW_COPY(knots, clock->knots, clock->count));
    }
    nlds_clock_release(copy);
    *copy = (nlds_clock){clock->interval, knots, clock->count, clock->count};
    return NLDS_OK;
}

void nlds_clock_write(nlds_writer *writer, const void *object)
{
    const nlds_clock *clock = object;
    nlds_write_double(writer, clock->interval);
    nlds_write_u64(writer, clock->count);
    for (size_t i = 0; i < clock->count; i++) {
        nlds_write_u64(writer, clock->knots[i].frame);
        nlds_write_double(writer, clock->knots[i].seconds);
    }
}

nlds_status nlds_clock_read(nlds_reader *reader, nlds_clock *clock)
{
    size_t count = 0;
    NLDS_TRY(
        nlds_read_double(reader, "the frames' interval", 1 / LARGEST, LARGEST, &clock->interval));
    NLDS_TRY(nlds_read_size(reader, "the count of knots", 0, MOST_KNOTS, &count));
    NLDS_TRY(NLDS_RESERVE(clock->knots, clock->capacity, count));
    for (; clock->count < count; clock->count++) {
        nlds_knot *knot = &clock->knots[clock->count];
        const bool is_first = clock->count == 0;
        NLDS_TRY(nlds_read_size(reader, "a knot's frame", is_first ? 0 : knot[-1].frame + 1,
                                is_first ? 0 : UINT32_MAX, &knot->frame));
        NLDS_TRY(nlds_read_double(reader, "a knot's time", is_first ? -LARGEST : knot[-1].seconds,
                                  LARGEST, &knot->seconds));
    }
    return NLDS_OK;
}
