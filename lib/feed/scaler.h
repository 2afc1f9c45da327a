/* From the caller's frames, of any type, size and strides, to pictures. */
#ifndef NLDS_FEED_SCALER_H
#define NLDS_FEED_SCALER_H

#include "feed/picture.h"
#include "feed/pixels.h"
#include "motion/resample.h"

/* All zeros is a scaler that is prepared for nothing. */
typedef struct nlds_scaler {
    nlds_frame_size from; /* both along the rows as they lie in memory */
    nlds_frame_size to;
    nlds_resampler *resampler;
    uint16_t *row;
    size_t row_capacity;
    float *source_row;
    size_t source_row_capacity;
} nlds_scaler;

void nlds_scaler_release(nlds_scaler *scaler);

/* Makes it ready for frames that are laid out as this one is. It reads no pixel, and costs nothing
 * if it is ready. */
nlds_status nlds_scaler_prepare(nlds_scaler *scaler, const nlds_image *frame, nlds_frame_size size);

/* Fills a picture of that size; a frame of other proportions gets black bars. `levels` takes grey
 * values from 0 to 1 to the same scale. */
void nlds_scaler_run(nlds_scaler *scaler, const nlds_context *context, const nlds_image *frame,
                     nlds_ramp levels, nlds_picture *picture);

#endif
