/* From the caller's frames and flow to the camera's motion and the foreground, a step at a time.
 * A step leads from one frame to the next. */
#ifndef NLDS_MOTION_ANALYSER_H
#define NLDS_MOTION_ANALYSER_H

#include "motion/box.h"
#include "motion/camera.h"

#include <nlds/view.h>

typedef enum nlds_step_kind {
    NLDS_STEP_STILL,
    NLDS_STEP_ACTION,
    /* The whole scene slides and nothing moves within it: an empty pan, or the action itself.
     * An affine camera then counts as at rest, so that the cues see the sliding. */
    NLDS_STEP_DRIFT
} nlds_step_kind;

/* One step at the working size. The flow and the cells lie on the earlier frame. */
typedef struct nlds_motion {
    nlds_step_kind kind;
    size_t moving_cells;
    const float *earlier_grey;
    const float *grey;
    const float *steadied_grey; /* the later frame, with the camera's motion taken out */
    const float *u;             /* less the camera's; unknown where masked */
    const float *v;
    const nlds_cells *grid;
    nlds_camera camera;
    /* What the remedies took out: the rows' mean gain less 1, and the cells of clutter. */
    float light_gain;
    size_t clutter_cells;
    /* What part of the whole frame this shows, in the frame's heights from its centre. The caller
     * of the analyser sets it. */
    nlds_box view;
} nlds_motion;

typedef struct nlds_analyser nlds_analyser;

/* Starts on the first frame. Here and below the views are valid and of one size, and the mask is
 * NULL or above 0 where pixels count. */
nlds_status nlds_analyser_create(const double *options, const nlds_image *frame,
                                 const nlds_image *mask, nlds_analyser **out);
void nlds_analyser_destroy(nlds_analyser *analyser);

/* The step to a new frame. It points into the analyser, and nothing lasts of it unless
 * nlds_analyser_advance() follows. */
nlds_motion nlds_analyser_measure(nlds_analyser *analyser, const nlds_context *context,
                                  const nlds_image *frame, const nlds_flow *flow,
                                  const nlds_image *mask);
void nlds_analyser_advance(nlds_analyser *analyser);

/* The cells of the step that was last measured. */
const nlds_cells *nlds_analyser_get_grid(const nlds_analyser *analyser);

#endif
