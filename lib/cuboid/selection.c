#include "cuboid/selection.h"

#include "core/heap.h"
#include "core/memory.h"
#include "core/validate.h"

#include <math.h>

/* Past this, a position is no frame number that a double can hold exactly. */
static const double LARGEST_POSITION = 1e15;

static bool is_earlier(const void *earlier, const void *later)
{
    const nlds_point *a = earlier;
    const nlds_point *b = later;
    if (a->t != b->t) {
        return a->t < b->t;
    }
    return a->y != b->y ? a->y < b->y : a->x < b->x;
}

static bool is_stronger(const void *earlier, const void *later)
{
    const nlds_point *a = earlier;
    const nlds_point *b = later;
    return a->strength != b->strength ? a->strength > b->strength : is_earlier(a, b);
}

static bool was_chosen_before(const void *earlier, const void *later)
{
    const nlds_point *a = earlier;
    const nlds_point *b = later;
    return a->slot < b->slot;
}

static void sort_points(nlds_point *points, size_t count, nlds_order *precedes)
{
    const nlds_heap heap = {points, sizeof *points, count, precedes};
    nlds_point spare;
    nlds_heap_build(heap, &spare);
    nlds_heap_sort(heap, &spare);
}

void nlds_selection_free(nlds_selection *selection)
{
    nlds_free(selection->points);
    nlds_free(selection->covariances);
}

void nlds_selection_reset(nlds_selection *selection)
{
    selection->is_chosen = false;
    selection->count = 0;
    selection->strongest = 0;
    selection->described = 0;
}

static nlds_status validate_positions(const double *points, size_t count)
{
    static const char axes[] = "xyt";
    NLDS_TRY(nlds_validate_size("count", count, 0, NLDS_DETECTOR_MAX_POINTS));
    NLDS_TRY(nlds_validate_matrix("points", points, count, NLDS_POINT_SIZE));
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axes[axis] != '\0'; axis++) {
            const double position = points[i * NLDS_POINT_SIZE + axis];
            if (round(position) < 0 || position > LARGEST_POSITION) {
                return NLDS_FAIL(NLDS_ERROR_DATA, "point %zu has %c %g, which is outside any clip",
                                 i, axes[axis], position);
            }
        }
    }
    return NLDS_OK;
}

nlds_status nlds_selection_choose(nlds_selection *selection, const double *points, size_t count)
{
    NLDS_TRY(validate_positions(points, count));
    NLDS_TRY(nlds_selection_reserve(selection, count));
    for (size_t i = 0; i < count; i++) {
        const double *point = points + i * NLDS_POINT_SIZE;
        selection->points[i] = (nlds_point){(size_t)round(point[0]), (size_t)round(point[1]),
                                            (size_t)round(point[2]), point[3], i};
    }
    sort_points(selection->points, count, is_earlier);
    selection->is_chosen = true;
    selection->count = count;
    return NLDS_OK;
}

nlds_status nlds_selection_validate_inside(const nlds_selection *selection, size_t width,
                                           size_t height, size_t frame_count)
{
    for (size_t i = 0; selection->is_chosen && i < selection->count; i++) {
        const nlds_point *point = &selection->points[i];
        if (point->t >= frame_count) {
            return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                             "point %zu has t %zu, but the clip has %zu frames", point->slot,
                             point->t, frame_count);
        }
        if (point->x >= width || point->y >= height) {
            return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                             "point %zu has x %zu, y %zu, but the frame is %zu x %zu", point->slot,
                             point->x, point->y, width, height);
        }
    }
    return NLDS_OK;
}

size_t nlds_selection_most(const nlds_selection *selection, size_t maxima)
{
    return selection->is_chosen ? selection->count
                                : nlds_min(selection->count + maxima, selection->max_points);
}

nlds_status nlds_selection_reserve(nlds_selection *selection, size_t count)
{
    if (selection->with_covariances) {
        NLDS_TRY(NLDS_RESERVE(selection->covariances, selection->covariance_capacity,
                              count * NLDS_CUBOID_COVARIANCE_SIZE));
    }
    return NLDS_RESERVE(selection->points, selection->capacity, count);
}

static void describe(nlds_selection *selection, const nlds_cuboid_stream *stream,
                     const nlds_context *context, const nlds_point *point)
{
    if (selection->with_covariances) {
        nlds_cuboid_stream_covariance(stream, context, point->x, point->y,
                                      selection->covariances +
                                          point->slot * NLDS_CUBOID_COVARIANCE_SIZE);
    }
}

static bool passes_threshold(const nlds_selection *selection, const nlds_point *point)
{
    return point->strength >= selection->threshold * selection->strongest;
}

/* Gives the point a slot if it is among the strongest so far. The heap is built once it is full. */
static bool admit(nlds_selection *selection, nlds_point *point)
{
    const nlds_heap heap = {selection->points, sizeof *point, selection->max_points, is_stronger};
    if (selection->count < selection->max_points) {
        point->slot = selection->count;
        selection->points[selection->count++] = *point;
        if (selection->count == selection->max_points) {
            nlds_point spare;
            nlds_heap_build(heap, &spare);
        }
        return true;
    }
    if (!is_stronger(point, &selection->points[0])) {
        return false;
    }
    point->slot = selection->points[0].slot;
    nlds_heap_replace(heap, 0, point);
    return true;
}

void nlds_selection_update(nlds_selection *selection, const nlds_cuboid_stream *stream,
                           const nlds_context *context)
{
    const size_t time = nlds_cuboid_stream_get_time(stream);
    while (selection->is_chosen && selection->described < selection->count &&
           selection->points[selection->described].t == time) {
        describe(selection, stream, context, &selection->points[selection->described++]);
    }
    size_t count = 0;
    const nlds_cuboid_maximum *maxima = nlds_cuboid_stream_get_maxima(stream, &count);
    for (size_t i = 0; i < count; i++) {
        selection->strongest = fmax(selection->strongest, maxima[i].strength);
    }
    for (size_t i = 0; i < count; i++) {
        nlds_point point = {maxima[i].x, maxima[i].y, time, maxima[i].strength, 0};
        if (passes_threshold(selection, &point) && admit(selection, &point)) {
            describe(selection, stream, context, &point);
        }
    }
}

void nlds_selection_settle(nlds_selection *selection)
{
    sort_points(selection->points, selection->count,
                selection->is_chosen ? was_chosen_before : is_stronger);
    while (!selection->is_chosen && selection->count > 0 &&
           !passes_threshold(selection, &selection->points[selection->count - 1])) {
        selection->count--;
    }
}
