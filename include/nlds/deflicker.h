/** @file
 *  Taking flicker and rolling bands out of frames, before their flow is computed.
 *
 *  The recognizer evens out the light of the frames that it is given, but it cannot mend flow that
 *  the bands have spoilt. */
#ifndef NLDS_DEFLICKER_H
#define NLDS_DEFLICKER_H

#include <nlds/status.h>
#include <nlds/view.h>

NLDS_BEGIN_DECLARATIONS

/** The recent brightness of one video. */
typedef struct nlds_deflicker nlds_deflicker;

/** Creates one for frames of `width` x `height`.
 *  @param[out] out The handle, for nlds_deflicker_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_deflicker_create(size_t width, size_t height, nlds_deflicker **out);

/** Frees the handle. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_deflicker_destroy(nlds_deflicker *deflicker);

/** Takes the next frame, as it was filmed, and gives the number by which to multiply each of its
 *  rows. All are exactly 1 unless such gains explain much of the change from recent frames.
 *  @param[out] gains One number for each row, from 2/3 to 3/2.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_CAPACITY.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_deflicker_add_frame(nlds_deflicker *deflicker, const nlds_image *frame,
                                              double *gains, size_t capacity);

NLDS_END_DECLARATIONS

#endif
