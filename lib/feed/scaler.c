#include "feed/scaler.h"

#include "core/memory.h"
#include "core/size.h"
#include "core/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Sizes are rounded, so a frame whose proportions are off by less than this fills the picture. */
static const double PROPORTION_TOLERANCE = 0.05;

/* A turned or mirrored frame is read in the order of its memory, which is many times faster, and
 * the far smaller result is turned instead. */
typedef struct scaling {
    nlds_image source;
    nlds_frame_size size;
    ptrdiff_t first; /* in the picture's pixels */
    ptrdiff_t pixel_step;
    ptrdiff_t row_step;
} scaling;

static nlds_frame_size fit_within(const nlds_image *frame, nlds_frame_size size)
{
    const double widening =
        (double)(size.width * frame->height) / (double)(size.height * frame->width);
    if (widening > 1 + PROPORTION_TOLERANCE) {
        size.width = (size_t)ceil((double)size.width / widening);
    } else if (widening < 1 - PROPORTION_TOLERANCE) {
        size.height = (size_t)ceil((double)size.height * widening);
    }
    return size;
}

static scaling plan_scaling(const nlds_image *frame, nlds_frame_size whole)
{
    const nlds_frame_size size = fit_within(frame, whole);
    const size_t first =
        (whole.height - size.height) / 2 * whole.width + (whole.width - size.width) / 2;
    scaling plan = {*frame, size, (ptrdiff_t)first, 1, (ptrdiff_t)whole.width};
    nlds_image *source = &plan.source;
    if (llabs(frame->pixel_stride) > llabs(frame->row_stride)) {
        *source = (nlds_image){frame->data,       frame->height,       frame->width,
                               frame->row_stride, frame->pixel_stride, frame->type};
        plan.size = (nlds_frame_size){size.height, size.width};
        plan.pixel_step = plan.row_step;
        plan.row_step = 1;
    }
    if (source->pixel_stride < 0 && source->width > 1) {
        source->data =
            (const char *)source->data + (ptrdiff_t)(source->width - 1) * source->pixel_stride;
        source->pixel_stride = -source->pixel_stride;
        plan.first += (ptrdiff_t)(plan.size.width - 1) * plan.pixel_step;
        plan.pixel_step = -plan.pixel_step;
    }
    return plan;
}

void nlds_scaler_release(nlds_scaler *scaler)
{
    nlds_resampler_destroy(scaler->resampler);
    nlds_free(scaler->row);
    nlds_free(scaler->source_row);
}

nlds_status nlds_scaler_prepare(nlds_scaler *scaler, const nlds_image *frame, nlds_frame_size size)
{
    const scaling plan = plan_scaling(frame, size);
    const nlds_frame_size from = {plan.source.width, plan.source.height};
    if (nlds_same_size(from, scaler->from) && nlds_same_size(plan.size, scaler->to)) {
        return NLDS_OK;
    }
    nlds_resampler *resampler = NULL;
    NLDS_TRY(NLDS_RESERVE(scaler->row, scaler->row_capacity, plan.size.width));
    NLDS_TRY(NLDS_RESERVE(scaler->source_row, scaler->source_row_capacity, from.width));
    NLDS_TRY(nlds_resampler_create(from.width, from.height, plan.size.width, plan.size.height,
                                   &resampler));
    nlds_resampler_destroy(scaler->resampler);
    scaler->resampler = resampler;
    scaler->from = from;
    scaler->to = plan.size;
    return NLDS_OK;
}

typedef struct row_source {
    const nlds_image *frame;
    const struct nlds_pixel_loops *loops;
    float *row;
} row_source;

static void add_row(const void *image, size_t y, float weight, float *sums)
{
    const row_source *source = image;
    const nlds_image *frame = source->frame;
    const void *row = (const char *)frame->data + (ptrdiff_t)y * frame->row_stride;
    if (frame->type == NLDS_PIXEL_U8 && frame->pixel_stride == 1) {
        source->loops->add_weighted_bytes(row, frame->width, weight / UINT8_MAX, sums);
    } else if (frame->type == NLDS_PIXEL_U16 && frame->pixel_stride == sizeof(uint16_t) &&
               (uintptr_t)row % sizeof(uint16_t) == 0) {
        source->loops->add_weighted_words(row, frame->width, weight / UINT16_MAX, sums);
    } else {
        nlds_image_read_row(frame, y, source->row);
        source->loops->add_weighted_floats(source->row, frame->width, weight, sums);
    }
}

void nlds_scaler_run(nlds_scaler *scaler, const nlds_context *context, const nlds_image *frame,
                     nlds_ramp levels, nlds_picture *picture)
{
    const struct nlds_pixel_loops *loops = nlds_pixel_loops_for(context);
    const scaling plan = plan_scaling(frame, picture->size);
    const nlds_image *source = &plan.source;
    const row_source rows = {source, loops, scaler->source_row};
    const nlds_ramp of_floats = {UINT16_MAX * levels.gain, UINT16_MAX * levels.offset};
    const nlds_ramp of_bytes = {of_floats.gain / UINT8_MAX, of_floats.offset};
    const bool only_widens = nlds_same_size(scaler->from, scaler->to) &&
                             source->type == NLDS_PIXEL_U8 && source->pixel_stride == 1;
    if (nlds_pixel_count(plan.size) < nlds_pixel_count(picture->size)) {
        memset(picture->pixels, 0, nlds_pixel_count(picture->size) * sizeof *picture->pixels);
    }
    for (size_t y = 0; y < plan.size.height; y++) {
        uint16_t *target = picture->pixels + plan.first + (ptrdiff_t)y * plan.row_step;
        uint16_t *row = plan.pixel_step == 1 ? target : scaler->row;
        if (only_widens) {
            loops->bytes_to_words((const unsigned char *)source->data +
                                      (ptrdiff_t)y * source->row_stride,
                                  plan.size.width, of_bytes, row);
        } else {
            loops->floats_to_words(nlds_resample_row(scaler->resampler, add_row, &rows, y),
                                   plan.size.width, of_floats, row);
        }
        for (size_t x = 0; row != target && x < plan.size.width; x++) {
            target[(ptrdiff_t)x * plan.pixel_step] = row[x];
        }
    }
}
