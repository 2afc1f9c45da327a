/* The inside of a resampler, for resample.c and resample_flow.c. */
#ifndef NLDS_MOTION_RESAMPLER_H
#define NLDS_MOTION_RESAMPLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Flow with unknown vectors is resampled as u, v and the weight of its known ones. */
    NLDS_FLOW_CHANNELS = 3,
    /* An enlarged row lies between this many of the source. */
    NLDS_ENLARGING_TAPS = 2
};

/* Target i is the weighted sum of `taps` sources from first[i] on. */
typedef struct nlds_axis {
    size_t source_count;
    size_t count;
    size_t taps;
    size_t *first;
    float *weights;
} nlds_axis;

typedef struct nlds_resampler {
    nlds_axis across;
    nlds_axis down;
    float *source_rows; /* these three hold one row for each channel */
    float *summed_rows;
    float *target_rows;
    /* Source rows of the present picture, brought to the target's width. Row y is in place y % 2.
     */
    float *widened_rows;
    size_t widened[NLDS_ENLARGING_TAPS];
} nlds_resampler;

typedef void nlds_row_reader(const void *view, size_t y, float *channels);

static inline void nlds_resampler_start_picture(nlds_resampler *self)
{
    self->widened[0] = self->widened[1] = SIZE_MAX;
}

/* Gives a source row its place among the widened ones. True if it is yet to be filled. */
static inline bool nlds_resampler_claim_row(nlds_resampler *self, size_t source_y, size_t channels,
                                            float **row)
{
    const size_t place = source_y % NLDS_ENLARGING_TAPS;
    const bool is_new = self->widened[place] != source_y;
    self->widened[place] = source_y;
    *row = self->widened_rows + place * channels * self->across.count;
    return is_new;
}

static inline bool nlds_resampler_keeps_size(const nlds_resampler *self)
{
    return self->across.count == self->across.source_count &&
           self->down.count == self->down.source_count;
}

/* Whether each target row lies between two of the source. */
static inline bool nlds_resampler_enlarges(const nlds_resampler *self)
{
    return self->down.count > self->down.source_count && self->down.taps == NLDS_ENLARGING_TAPS;
}

/* Then gives row y from those two, once they have the target's width. */
static inline void nlds_resampler_blend(const nlds_resampler *self, size_t y, const float *upper,
                                        const float *lower, size_t count, float *restrict out)
{
    const float *weights = self->down.weights + y * NLDS_ENLARGING_TAPS;
    for (size_t x = 0; x < count; x++) {
        out[x] = weights[0] * upper[x] + weights[1] * lower[x];
    }
}

/* Writes target row y of each channel. */
void nlds_resampler_make_row(nlds_resampler *self, nlds_row_reader *read, const void *view,
                             size_t channels, size_t y, float *out);

#endif
