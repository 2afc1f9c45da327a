#include "cues/cuboids/strongest.h"

#include "core/memory.h"
#include "core/size.h"
#include "cuboid/stream.h"
#include "motion/warp.h"

#include <math.h>
#include <string.h>

/* In pixels. Scrolling touches all the stream's frames, so it is put off until this is lost. */
static const float LONGEST_LEAD = 6;

enum {
    CUBOIDS_PER_STEP = 4,
    /* Above the stream's delay at the largest tau. */
    MOST_WAITING = 16
};

typedef struct waiting_step {
    size_t frame;
    bool shows_action;
} waiting_step;

/* The stream's frames follow the scene by whole pixels; each new frame is shifted by the rest. */
typedef struct observer {
    nlds_cuboid_stream *stream;
    size_t width;
    size_t height;
    nlds_shift lead;                    /* how far the scene is ahead of the stream's frames */
    waiting_step waiting[MOST_WAITING]; /* a ring */
    size_t pushed;
    size_t completed;
} observer;

static size_t count_numbers(const double *options)
{
    (void)options;
    return sizeof(nlds_observed_cuboid) / sizeof(float);
}

static void destroy(void *state)
{
    observer *self = state;
    nlds_cuboid_stream_destroy(self->stream);
    nlds_free(self);
}

static nlds_status create(const double *options, const nlds_context *context, size_t width,
                          size_t height, bool keeps_all, void **out)
{
    (void)context, (void)keeps_all;
    nlds_status status = NLDS_OK;
    observer *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->width = width;
    self->height = height;
    NLDS_TRY_OR_CLEAN_UP(nlds_cuboid_stream_create(width, height, options[NLDS_CUBOIDS_SIGMA],
                                                   options[NLDS_CUBOIDS_TAU], NLDS_CUBOID_ALL_JOBS,
                                                   &self->stream));
    *out = self;
    return NLDS_OK;
clean_up:
    destroy(self);
    return status;
}

static size_t count_waiting(const void *state)
{
    const observer *self = state;
    return self->pushed - self->completed;
}

/* Beyond a frame's length nothing is left to follow. */
static float advance(float lead, float pan, size_t length)
{
    return fmaxf(-(float)length, fminf(lead + pan, (float)length));
}

static void follow_camera(void *state, const nlds_motion *motion)
{
    observer *self = state;
    self->lead.x = advance(self->lead.x, motion->camera.pan.x, self->width);
    self->lead.y = advance(self->lead.y, motion->camera.pan.y, self->height);
}

static size_t find_strongest(const nlds_cuboid_stream *stream, nlds_cuboid_maximum *strongest)
{
    size_t total = 0;
    const nlds_cuboid_maximum *maxima = nlds_cuboid_stream_get_maxima(stream, &total);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        size_t place = count;
        while (place > 0 && strongest[place - 1].strength < maxima[i].strength) {
            place--;
        }
        if (place < CUBOIDS_PER_STEP) {
            count = nlds_min(count + 1, CUBOIDS_PER_STEP);
            memmove(strongest + place + 1, strongest + place,
                    (count - 1 - place) * sizeof *strongest);
            strongest[place] = maxima[i];
        }
    }
    return count;
}

static void complete_step(observer *self, const nlds_context *context, nlds_observations *out)
{
    const waiting_step step = self->waiting[self->completed++ % MOST_WAITING];
    nlds_cuboid_maximum strongest[CUBOIDS_PER_STEP];
    const size_t count = step.shows_action ? find_strongest(self->stream, strongest) : 0;
    for (size_t i = 0; i < count; i++) {
        double covariance[NLDS_CUBOID_FEATURES * NLDS_CUBOID_FEATURES];
        nlds_cuboid_stream_covariance(self->stream, context, strongest[i].x, strongest[i].y,
                                      covariance);
        nlds_observed_cuboid *cuboid = nlds_observations_append(out, step.frame);
        cuboid->strength = (float)strongest[i].strength;
        float *kept = cuboid->covariance;
        for (size_t row = 0; row < NLDS_CUBOID_FEATURES; row++) {
            for (size_t column = row; column < NLDS_CUBOID_FEATURES; column++) {
                *kept++ = (float)covariance[row * NLDS_CUBOID_FEATURES + column];
            }
        }
    }
}

static void copy_shifted(const observer *self, const nlds_context *context, const float *source,
                         nlds_shift shift, float *target, size_t stride)
{
    const nlds_affine field = {{shift.x}, {shift.y}};
    nlds_warp_loops_for(context)->warp(source, self->width, self->height, &field, target, stride);
}

/* The moving cells, less a shift of whole pixels. */
static void add_foreground(nlds_region *mask, const nlds_cells *grid, nlds_shift shift)
{
    const ptrdiff_t left = (ptrdiff_t)grid->left - (ptrdiff_t)shift.x;
    const ptrdiff_t top = (ptrdiff_t)grid->top - (ptrdiff_t)shift.y;
    const ptrdiff_t columns = (ptrdiff_t)grid->columns;
    for (ptrdiff_t row = 0; row < (ptrdiff_t)grid->rows; row++) {
        const nlds_cell *cells = grid->cells + row * columns;
        ptrdiff_t start = 0;
        ptrdiff_t end = columns;
        while (start < end && cells[start].weight == 0) {
            start++;
        }
        while (start < end && cells[end - 1].weight == 0) {
            end--;
        }
        for (ptrdiff_t y = row * NLDS_CELL_SIDE; y < (row + 1) * NLDS_CELL_SIDE; y++) {
            for (ptrdiff_t column = start; column < end; column++) {
                const ptrdiff_t first = column;
                while (column < end && cells[column].weight > 0) {
                    column++;
                }
                nlds_region_add(mask, top + y, left + first * NLDS_CELL_SIDE,
                                left + column * NLDS_CELL_SIDE);
            }
        }
    }
}

static nlds_shift whole_pixels(nlds_shift shift)
{
    return (nlds_shift){roundf(shift.x), roundf(shift.y)};
}

static nlds_status push(void *state, const double *options, nlds_context *context,
                        const nlds_motion *motion, size_t frame, nlds_observations *out)
{
    (void)options;
    observer *self = state;
    follow_camera(self, motion);
    if (fmaxf(fabsf(self->lead.x), fabsf(self->lead.y)) > LONGEST_LEAD) {
        const nlds_shift scroll = whole_pixels(self->lead);
        nlds_cuboid_stream_scroll(self->stream, (ptrdiff_t)scroll.x, (ptrdiff_t)scroll.y);
        self->lead = nlds_shift_less(self->lead, scroll);
    }
    const nlds_shift back = whole_pixels(nlds_shift_less(self->lead, motion->camera.pan));
    const nlds_cuboid_slot slot = nlds_cuboid_stream_open(self->stream);
    add_foreground(slot.mask, motion->grid, back);
    if (slot.u != NULL) {
        copy_shifted(self, context, motion->u, back, slot.u, slot.stride);
        copy_shifted(self, context, motion->v, back, slot.v, slot.stride);
    }
    copy_shifted(self, context, motion->grey, self->lead, slot.grey, slot.stride);
    self->waiting[self->pushed++ % MOST_WAITING] =
        (waiting_step){frame, motion->kind == NLDS_STEP_ACTION};
    if (nlds_cuboid_stream_close(self->stream, context)) {
        complete_step(self, context, out);
    }
    return NLDS_OK;
}

static void flush(void *state, const nlds_context *context, nlds_observations *out)
{
    observer *self = state;
    if (count_waiting(self) > 0) {
        while (nlds_cuboid_stream_flush(self->stream, context)) {
            complete_step(self, context, out);
        }
        nlds_cuboid_stream_reset(self->stream);
        self->lead = (nlds_shift){0, 0};
    }
}

const nlds_observer nlds_cuboid_observer = {
    .count_numbers = count_numbers,
    .most_observations = (size_t)MOST_WAITING * CUBOIDS_PER_STEP,
    .create = create,
    .destroy = destroy,
    .push = push,
    .skip = follow_camera,
    .flush = flush,
    .count_waiting = count_waiting,
};
