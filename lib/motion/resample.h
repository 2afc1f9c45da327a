/* Bringing the caller's frames and flow to the working size, as packed float planes. */
#ifndef NLDS_MOTION_RESAMPLE_H
#define NLDS_MOTION_RESAMPLE_H

#include <nlds/status.h>
#include <nlds/view.h>

typedef struct nlds_resampler nlds_resampler;

/* It averages areas when shrinking and interpolates linearly when enlarging. */
nlds_status nlds_resampler_create(size_t source_width, size_t source_height, size_t width,
                                  size_t height, nlds_resampler **out);
void nlds_resampler_destroy(nlds_resampler *resampler);

void nlds_resample_frame(nlds_resampler *resampler, const nlds_image *frame, float *grey);

/* Adds row y of an image, times the weight, to sums as wide as it. */
typedef void nlds_row_adder(const void *image, size_t y, float weight, float *sums);

/* One row of an image that only the caller can read. It lasts until the next call. */
const float *nlds_resample_row(nlds_resampler *resampler, nlds_row_adder *add, const void *image,
                               size_t y);

/* How much of each pixel comes from where the mask is not above 0. */
void nlds_resample_masked_share(nlds_resampler *resampler, const nlds_image *mask, float *shares);

/* Vectors are scaled with the frame. One that no known vector contributes to is unknown. The
 * flow may also be a sample of the source's that has the working size. */
void nlds_resample_flow(nlds_resampler *resampler, const nlds_flow *flow, float *u, float *v);

#endif
