#include "clip/clock.h"

#include "core/memory.h"

#include <nlds/recording.h>

#include <math.h>
#include <string.h>

/* In intervals. Containers round their times, which is no change of pace. */
static const double TOLERANCE = 0.1;
static const double LEAST_PAUSE = 0.5; /* likewise */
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

/* Copies to the front those of the first `count` knots that are not within `slack` seconds of the
 * line from the last one kept to the next. Tells how many. */
static size_t keep_bends(nlds_knot *knots, size_t count, double slack)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        const double expected = follow_line(knots[kept - 1], knots[i + 1], knots[i].frame);
        if (fabs(expected - knots[i].seconds) > slack) {
            knots[kept++] = knots[i];
        }
    }
    return kept;
}

/* Jitter goes first, and pauses last. */
static void thin_out(nlds_clock *self)
{
    size_t older = MOST_KNOTS / 2;
    double slack = self->interval;
    while (older > MOST_KNOTS / 4) {
        const size_t kept = keep_bends(self->knots, older, slack);
        memmove(self->knots + kept, self->knots + older,
                (self->count - older) * sizeof *self->knots);
        self->count -= older - kept;
        older = kept;
        slack *= 2;
    }
}

nlds_status nlds_clock_add(nlds_clock *clock, size_t frame, double seconds)
{
    if (clock->count > 0 && clock->knots[clock->count - 1].frame == frame) {
        return NLDS_OK;
    }
    NLDS_TRY(NLDS_RESERVE(clock->knots, clock->capacity, clock->count + 1));
    if (clock->count == MOST_KNOTS && !clock->keeps_all_knots) {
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
    size_t later = clock->count > 0;
    for (size_t end = clock->count; later < end;) {
        const size_t middle = later + (end - later) / 2;
        if (clock->knots[middle].frame <= frame) {
            later = middle + 1;
        } else {
            end = middle;
        }
    }
    const nlds_knot from = later > 0 ? clock->knots[later - 1] : (nlds_knot){0};
    return later < clock->count ? follow_line(from, clock->knots[later], frame)
                                : from.seconds + (double)(frame - from.frame) * clock->interval;
}

double nlds_clock_measure_pause(const nlds_clock *clock, size_t frame)
{
    const double step =
        nlds_clock_get_seconds(clock, frame) - nlds_clock_get_seconds(clock, frame - 1);
    return step / clock->interval - 1;
}

double nlds_clock_get_end(const nlds_clock *clock, size_t start, size_t end)
{
    return end > start && nlds_clock_measure_pause(clock, end) >= LEAST_PAUSE
               ? nlds_clock_get_seconds(clock, end - 1) + clock->interval
               : nlds_clock_get_seconds(clock, end);
}

nlds_status nlds_clock_copy(const nlds_clock *clock, nlds_clock *copy)
{
    nlds_knot *knots = NULL;
    if (clock->count > 0) {
        NLDS_TRY(NLDS_NEW_COPY(knots, clock->knots, clock->count));
    }
    nlds_clock_release(copy);
    *copy =
        (nlds_clock){clock->interval, knots, clock->count, clock->count, clock->keeps_all_knots};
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
    NLDS_TRY(
        nlds_read_size(reader, "the count of knots", 0, NLDS_RECORDING_MAX_FRAMES + 1, &count));
    NLDS_TRY(nlds_reader_expect(reader, "the knots", count, sizeof(uint64_t) + sizeof(double)));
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
