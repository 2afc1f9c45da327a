#include "scan/trail.h"

#include <string.h>

static void remove_points(nlds_trail *trail, size_t first, size_t count)
{
    trail->count -= count;
    memmove(trail->points + first, trail->points + first + count,
            (trail->count - first) * sizeof *trail->points);
}

/* The inner point whose neighbours are closest in time, so that those left are evenly spread. */
static size_t least_needed(const nlds_trail *trail)
{
    const nlds_trail_point *points = trail->points;
    size_t best = 1;
    for (size_t i = 2; i + 1 < trail->count; i++) {
        if (points[i + 1].frame - points[i - 1].frame <
            points[best + 1].frame - points[best - 1].frame) {
            best = i;
        }
    }
    return best;
}

void nlds_trail_add(nlds_trail *trail, size_t frame, nlds_box box)
{
    if (trail->count > 0 && trail->points[trail->count - 1].frame == frame) {
        trail->count--;
    } else if (trail->count == NLDS_TRAIL_BOXES) {
        remove_points(trail, least_needed(trail), 1);
    }
    trail->points[trail->count++] = (nlds_trail_point){frame, box};
}

/* The last point at or before the frame, or else the first. */
static size_t locate(const nlds_trail *trail, size_t frame)
{
    size_t index = 0;
    while (index + 1 < trail->count && trail->points[index + 1].frame <= frame) {
        index++;
    }
    return index;
}

void nlds_trail_drop_before(nlds_trail *trail, size_t frame)
{
    remove_points(trail, 0, locate(trail, frame));
}

void nlds_trail_drop_through(nlds_trail *trail, size_t frame)
{
    nlds_trail_drop_before(trail, frame);
    remove_points(trail, 0, trail->count > 0 && trail->points[0].frame <= frame);
}

nlds_box nlds_trail_get(const nlds_trail *trail, size_t frame)
{
    const size_t index = locate(trail, frame);
    const nlds_trail_point *before = &trail->points[index];
    if (frame <= before->frame || index + 1 == trail->count) {
        return before->box;
    }
    const nlds_box a = before->box;
    const nlds_box b = before[1].box;
    const float share = (float)(frame - before->frame) / (float)(before[1].frame - before->frame);
    return (nlds_box){a.left + share * (b.left - a.left), a.top + share * (b.top - a.top),
                      a.right + share * (b.right - a.right),
                      a.bottom + share * (b.bottom - a.bottom)};
}
