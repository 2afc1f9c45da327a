/* The numbers that decide what counts as moving. Lengths are in pixels a frame, at the working
 * size. */
#ifndef NLDS_MOTION_OPTIONS_H
#define NLDS_MOTION_OPTIONS_H

#include "core/option.h"

enum {
    NLDS_MOTION_RESAMPLES,
    NLDS_MOTION_WORKING_HEIGHT,
    NLDS_MOTION_SEEKS_SMALL_ACTORS,
    NLDS_MOTION_REMOVES_CAMERA,
    NLDS_MOTION_LEAST_PAN,
    NLDS_MOTION_SCATTER,
    NLDS_MOTION_SCATTER_SHARE,
    NLDS_MOTION_LARGEST_PAN_SHARE,
    NLDS_MOTION_FLAT_SHARE,
    NLDS_MOTION_LEAST_TEXTURED_SHARE,
    NLDS_MOTION_LEAST_SPEED,
    NLDS_MOTION_NOISE_MULTIPLE,
    NLDS_MOTION_SMEARED_NOISE_MULTIPLE,
    NLDS_MOTION_LARGEST_SMOOTH_NOISE,
    NLDS_MOTION_CLEAR_CONTRAST_SHARE,
    NLDS_MOTION_STILL_MISPLACEMENT,
    NLDS_MOTION_PAN_MISPLACEMENT,
    NLDS_MOTION_UNEXPLAINED_SHARE,
    NLDS_MOTION_SURE_MULTIPLE,
    NLDS_MOTION_SURE_UNEXPLAINED_SHARE,
    NLDS_MOTION_SURE_FRAME_SHARE
};

extern const nlds_option_table nlds_motion_options;

/* Turns a frame's size into the working size. */
void nlds_motion_fit_size(const double *options, size_t *width, size_t *height);

#endif
