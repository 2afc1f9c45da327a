/** @file
 *  Histograms of oriented optical flow (HOOF).
 *
 *  Each vector (u, v) adds its length to the bin of its angle `atan2(v, |u|)`, and the histogram is
 *  scaled to sum 1, so neither mirroring nor the size of the motion changes it. Bin 0 starts at
 *  straight up (v < 0) and the last ends at straight down. A bin is closed below and open above,
 *  but for the last. Horizontal, vertical and exactly diagonal vectors are binned exactly; any
 *  other within 1e-6 rad of an edge may fall on either side. Lengths are in single precision: each
 *  share is good to 1e-6, and the total length to one part in a million. */
#ifndef NLDS_HOOF_H
#define NLDS_HOOF_H

#include <nlds/context.h>
#include <nlds/view.h>

NLDS_BEGIN_DECLARATIONS

/** The most bins in a band. */
#define NLDS_HOOF_MAX_BINS 4096

/** The most bands. */
#define NLDS_HOOF_MAX_BANDS 1024

/** The settings that turn a flow field into a histogram. */
typedef struct nlds_hoof nlds_hoof;

/** Creates settings with one band and no least length.
 *  @param bins     1 to #NLDS_HOOF_MAX_BINS.
 *  @param[out] out The settings, for nlds_hoof_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_hoof_create(size_t bins, nlds_hoof **out);

/** Frees the settings. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_hoof_destroy(nlds_hoof *hoof);

/** The number of bins in a band; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_hoof_get_bins(const nlds_hoof *hoof);

/** Splits each frame's rows, top to bottom, into bands of equal flow length, each with bins of its
 *  own. A row on a boundary is shared in proportion.
 *  @param bands 1 (the default) to #NLDS_HOOF_MAX_BANDS.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_hoof_set_bands(nlds_hoof *hoof, size_t bands);

/** The number of bands; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_hoof_get_bands(const nlds_hoof *hoof);

/** Skips vectors that are shorter than this.
 *  @param least_length In pixels a frame, from 0 (the default) to 1e9.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_hoof_set_least_length(nlds_hoof *hoof, double least_length);

/** The least length; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API double nlds_hoof_get_least_length(const nlds_hoof *hoof);

/** The numbers in a histogram, bands x bins; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_hoof_get_size(const nlds_hoof *hoof);

/** Computes the histogram of one flow field. Unknown vectors (see #nlds_flow) are skipped.
 *  @param mask              NULL, or an image of the flow's size that is above 0 where vectors
 *                           count.
 *  @param[out] histogram    bands x bins numbers that sum to 1; uniform if nothing moves.
 *  @param[out] total_length NULL, or gets the summed length of the vectors counted: 0 if nothing
 *                           moves.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH (the mask's size), #NLDS_ERROR_CAPACITY,
 *          #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_hoof_compute(const nlds_hoof *hoof, nlds_context *context,
                                       const nlds_flow *flow, const nlds_image *mask,
                                       double *histogram, size_t capacity, double *total_length);

NLDS_END_DECLARATIONS

#endif
