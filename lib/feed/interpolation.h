/* The picture that lies between two others. Repeating or dropping pictures instead would make
 * steady motion jerk. */
#ifndef NLDS_FEED_INTERPOLATION_H
#define NLDS_FEED_INTERPOLATION_H

#include "feed/sparse_flow.h"

/* Sets the flow to 0 wherever it leaves too much of the change unexplained. Noise that
 * was carried along its own chance flow would pass for motion. `scratch` is a float a pixel, and
 * one more row. */
void nlds_drop_untrusted_flow(nlds_flow_field *flow, const nlds_byte_picture *earlier,
                              const nlds_byte_picture *later, const double *options,
                              float *scratch);

/* Writes the pixels that lie `share` of the way from the earlier picture to the later. */
void nlds_interpolate_pictures(const nlds_flow_field *flow, const nlds_byte_picture *earlier,
                               const nlds_byte_picture *later, float share, unsigned char *out);

#endif
