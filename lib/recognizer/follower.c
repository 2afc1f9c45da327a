#include "recognizer/follower.h"

#include "core/memory.h"
#include "core/size.h"
#include "cuboid/stream.h"
#include "recognizer/motion.h"
#include "recognizer/pan.h"

#include <math.h>
#include <string.h>

/* In pixels. Scrolling rewrites all the stream's frames, so it is put off until this is lost. */
static const float LONGEST_LEAD = 6;

enum {
    GREY,
    FLOW_U,
    FLOW_V,
    MASK,
    UNSHIFTED_MASK,
    PLANES
};

/* The stream's frames follow the scene by whole pixels; each new frame is shifted by the rest. */
struct nlds_follower {
    nlds_cuboid_stream *stream;
    size_t width;
    size_t height;
    float *planes[PLANES];
    nlds_shift lead; /* how far the scene is ahead of the stream's frames */
    size_t waiting;
};

nlds_status nlds_follower_create(size_t width, size_t height, nlds_follower **out)
{
    nlds_status status = NLDS_OK;
    nlds_follower *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->width = width;
    self->height = height;
    NLDS_TRY_OR_CLEAN_UP(nlds_cuboid_stream_create(width, height, NLDS_DEFAULT_SIGMA,
                                                   NLDS_DEFAULT_TAU,
                                                   NLDS_CUBOID_DETECT_AND_DESCRIBE, &self->stream));
    for (size_t plane = 0; plane < PLANES; plane++) {
        NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->planes[plane], width * height));
    }
    *out = self;
    self = NULL;
clean_up:
    nlds_follower_destroy(self);
    return status;
}

void nlds_follower_destroy(nlds_follower *follower)
{
    if (follower != NULL) {
        nlds_cuboid_stream_destroy(follower->stream);
        for (size_t plane = 0; plane < PLANES; plane++) {
            nlds_free(follower->planes[plane]);
        }
        nlds_free(follower);
    }
}

size_t nlds_follower_get_waiting(const nlds_follower *follower)
{
    return follower->waiting;
}

/* Beyond a frame's length nothing is left to follow. */
static float advance(float lead, float pan, size_t length)
{
    return fmaxf(-(float)length, fminf(lead + pan, (float)length));
}

void nlds_follower_skip(nlds_follower *follower, nlds_shift pan)
{
    follower->lead.x = advance(follower->lead.x, pan.x, follower->width);
    follower->lead.y = advance(follower->lead.y, pan.y, follower->height);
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
        if (place < NLDS_MOMENT_CUBOIDS) {
            count = nlds_min(count + 1, NLDS_MOMENT_CUBOIDS);
            memmove(strongest + place + 1, strongest + place,
                    (count - 1 - place) * sizeof *strongest);
            strongest[place] = maxima[i];
        }
    }
    return count;
}

static void complete_moment(nlds_follower *self, const nlds_context *context, nlds_track *track)
{
    nlds_moment *moment = &track->moments[track->count - self->waiting--];
    nlds_cuboid_maximum strongest[NLDS_MOMENT_CUBOIDS];
    moment->cuboid_count =
        moment->kind == NLDS_MOMENT_ACTION ? find_strongest(self->stream, strongest) : 0;
    for (size_t i = 0; i < moment->cuboid_count; i++) {
        double covariance[NLDS_CUBOID_FEATURES * NLDS_CUBOID_FEATURES];
        nlds_cuboid_stream_covariance(self->stream, context, strongest[i].x, strongest[i].y,
                                      covariance);
        moment->cuboids[i].strength = (float)strongest[i].strength;
        float *kept = moment->cuboids[i].covariance;
        for (size_t row = 0; row < NLDS_CUBOID_FEATURES; row++) {
            for (size_t column = row; column < NLDS_CUBOID_FEATURES; column++) {
                *kept++ = (float)covariance[row * NLDS_CUBOID_FEATURES + column];
            }
        }
    }
}

/* The source itself if there is nothing to change, and otherwise plane number `plane`. */
static const float *shifted(nlds_follower *self, const nlds_context *context, const float *source,
                            nlds_shift shift, float addend, size_t plane)
{
    if (!nlds_is_panning(shift) && addend == 0) {
        return source;
    }
    nlds_plane_loops_for(context)->shift(source, self->width, self->height, shift.x, shift.y,
                                         addend, self->planes[plane]);
    return self->planes[plane];
}

static nlds_shift whole_pixels(nlds_shift shift)
{
    return (nlds_shift){roundf(shift.x), roundf(shift.y)};
}

void nlds_follower_push(nlds_follower *follower, const nlds_context *context,
                        const nlds_working_frame *frame, nlds_track *track)
{
    nlds_follower_skip(follower, frame->pan);
    if (fmaxf(fabsf(follower->lead.x), fabsf(follower->lead.y)) > LONGEST_LEAD) {
        const nlds_shift scroll = whole_pixels(follower->lead);
        nlds_cuboid_stream_scroll(follower->stream, (ptrdiff_t)scroll.x, (ptrdiff_t)scroll.y);
        follower->lead = nlds_shift_less(follower->lead, scroll);
    }
    const size_t width = follower->width;
    const size_t height = follower->height;
    const nlds_shift back = whole_pixels(nlds_shift_less(follower->lead, frame->pan));
    float *unshifted_mask = follower->planes[UNSHIFTED_MASK];
    nlds_draw_motion(frame->grid, unshifted_mask);
    const nlds_image grey = nlds_image_f32(
        shifted(follower, context, frame->grey, follower->lead, 0, GREY), width, height, 0);
    const nlds_flow flow = nlds_flow_planar(
        shifted(follower, context, frame->u, back, -frame->pan.x, FLOW_U),
        shifted(follower, context, frame->v, back, -frame->pan.y, FLOW_V), width, height, 0);
    const nlds_image mask =
        nlds_image_f32(shifted(follower, context, unshifted_mask, back, 0, MASK), width, height, 0);
    follower->waiting++;
    if (nlds_cuboid_stream_push(follower->stream, context, &grey, &flow, &mask)) {
        complete_moment(follower, context, track);
    }
}

void nlds_follower_flush(nlds_follower *follower, const nlds_context *context, nlds_track *track)
{
    while (nlds_cuboid_stream_flush(follower->stream, context)) {
        complete_moment(follower, context, track);
    }
    nlds_cuboid_stream_reset(follower->stream);
    follower->lead = (nlds_shift){0, 0};
}
