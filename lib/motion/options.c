#include "motion/options.h"

#include "core/size.h"

#include <math.h>

enum {
    WIDEST_ASPECT = 8
};

static const nlds_option OPTIONS[] = {
    [NLDS_MOTION_RESAMPLES] = {"resamples", "the remedy for size", NLDS_OPTION_WHOLE,
                               NLDS_SHAPES_FEATURES, 0, 1, 1, 1},
    [NLDS_MOTION_WORKING_HEIGHT] = {"working height", "the working height", NLDS_OPTION_WHOLE,
                                    NLDS_SHAPES_FEATURES, 16, 1080, 144, 144},
    [NLDS_MOTION_SEEKS_SMALL_ACTORS] = {"seeks small actors", "the remedy for small actors",
                                        NLDS_OPTION_WHOLE, NLDS_SHAPES_FEATURES, 0, 1, 1, 0},
    [NLDS_MOTION_REMOVES_CAMERA] = {"removes camera", "the remedy for pans", NLDS_OPTION_WHOLE,
                                    NLDS_SHAPES_FEATURES, 0, 1, 1, 1},

    [NLDS_MOTION_CAMERA_IS_AFFINE] = {"camera is affine", "the model of the camera",
                                      NLDS_OPTION_WHOLE, NLDS_SHAPES_FEATURES, 0, 1, 1, 0},
    /* Cells beyond this many median distances from the camera's flow get no weight in its fit. */
    [NLDS_MOTION_TUKEY_MULTIPLE] = NLDS_THRESHOLD("tukey multiple", 1, 100, 2.5),
    /* Of least squares, in the fit of the camera's motion. */
    [NLDS_MOTION_CAMERA_ROUNDS] = NLDS_THRESHOLD("camera rounds", 0, 100, 4),
    /* From this speed on, the camera's motion is taken out no less exactly. */
    [NLDS_MOTION_UNSTEADY_SPEED] = NLDS_THRESHOLD("unsteady speed", 0.01, 100, 0.5),
    /* A scene that slides at under this share of that speed is a camera that sways. */
    [NLDS_MOTION_LEAST_DRIFT] = NLDS_THRESHOLD("least drift", 0.001, 1, 0.4),
    /* The camera's motion is false if taking it out multiplies the frames' difference by this. */
    [NLDS_MOTION_FALSE_CAMERA_RATIO] = NLDS_THRESHOLD("false camera ratio", 1, 100, 1.15),
    /* A smaller pan is the flow's own bias. */
    [NLDS_MOTION_LEAST_PAN] = NLDS_THRESHOLD("least pan", 0.001, 10, 0.05),
    /* A pan is rigid if half the cells are within this length, plus this share of the pan, of it.
     */
    [NLDS_MOTION_SCATTER] = NLDS_THRESHOLD("scatter", 0.01, 10, 0.15),
    [NLDS_MOTION_SCATTER_SHARE] = NLDS_THRESHOLD("scatter share", 0, 1, 0.1),
    /* A pan by a larger share of the frame is a cut, or flow that means nothing. */
    [NLDS_MOTION_LARGEST_PAN_SHARE] = NLDS_THRESHOLD("largest pan share", 0, 0.5, 0.25),
    /* Flow cannot be measured on sky, walls and black bars. A cell is flat below this share of the
     * mean energy of edges. */
    [NLDS_MOTION_FLAT_SHARE] = NLDS_THRESHOLD("flat share", 0, 1, 0.01),
    /* If a smaller share of the cells has texture, those may be an actor on a plain ground. */
    [NLDS_MOTION_LEAST_TEXTURED_SHARE] = NLDS_THRESHOLD("least textured share", 0, 1, 0.3),

    [NLDS_MOTION_LEAST_SPEED] = NLDS_THRESHOLD("least speed", 0.001, 10, 0.1),
    /* Change counts above this many deviations of noise. */
    [NLDS_MOTION_NOISE_MULTIPLE] = NLDS_THRESHOLD("noise multiple", 0, 100, 2),
    /* Smeared noise averages out less within a cell. */
    [NLDS_MOTION_SMEARED_NOISE_MULTIPLE] = NLDS_THRESHOLD("smeared noise multiple", 0, 100, 3.5),
    /* Larger change without fine detail is a scene that moves all over. */
    [NLDS_MOTION_LARGEST_SMOOTH_NOISE] = NLDS_THRESHOLD("largest smooth noise", 0, 1, 3.0 / 255),
    /* A codec's flicker stays below this share of the frame's contrast. */
    [NLDS_MOTION_CLEAR_CONTRAST_SHARE] = NLDS_THRESHOLD("clear contrast share", 0, 1, 0.1),
    /* An edge that is out of place by this much shows no motion. A pan is taken out less exactly.
     */
    [NLDS_MOTION_STILL_MISPLACEMENT] = NLDS_THRESHOLD("still misplacement", 0, 10, 0.1),
    [NLDS_MOTION_PAN_MISPLACEMENT] = NLDS_THRESHOLD("pan misplacement", 0, 10, 0.25),
    /* Fainter change counts if the flow leaves no more than this share of its energy unexplained.
     */
    [NLDS_MOTION_UNEXPLAINED_SHARE] = NLDS_THRESHOLD("unexplained share", 0, 1, 0.3),
    /* A frame surely moves if one cell passes the threshold so many times over, if the flow leaves
     * only this share of its moving cells' energy unexplained, or if they cover this share of it.
     */
    [NLDS_MOTION_SURE_MULTIPLE] = NLDS_THRESHOLD("sure multiple", 0, 100, 3),
    [NLDS_MOTION_SURE_UNEXPLAINED_SHARE] = NLDS_THRESHOLD("sure unexplained share", 0, 1, 0.6),
    [NLDS_MOTION_SURE_FRAME_SHARE] = NLDS_THRESHOLD("sure frame share", 0, 1, 0.2),
    /* Fewer moving cells are no motion. */
    [NLDS_MOTION_LEAST_MOVING_CELLS] = NLDS_THRESHOLD("least moving cells", 1, 1000, 3),

    [NLDS_MOTION_EVENS_LIGHT] = {"evens light", "the remedy for lighting", NLDS_OPTION_WHOLE,
                                 NLDS_SHAPES_FEATURES, 0, 1, 1, 0},
    /* In frames: far longer than the period of any flicker. */
    [NLDS_MOTION_LIGHT_MEMORY] = NLDS_THRESHOLD("light memory", 1, 1000, 25),
    [NLDS_MOTION_LARGEST_LIGHT_CHANGE] = NLDS_THRESHOLD("largest light change", 0, 1, 0.5),
    /* Gains start to count when they explain this share of the change, and fully at twice that. */
    [NLDS_MOTION_LEAST_LIGHT_SHARE] = NLDS_THRESHOLD("least light share", 0.01, 1, 0.2),
    /* Outside these, noise or saturation hides a change of light. */
    [NLDS_MOTION_DARKEST] = NLDS_THRESHOLD("darkest", 0.001, 1, 0.04),
    [NLDS_MOTION_BRIGHTEST] = NLDS_THRESHOLD("brightest", 0, 1, 0.98),

    [NLDS_MOTION_REMOVES_CLUTTER] = {"removes clutter", "the remedy for clutter", NLDS_OPTION_WHOLE,
                                     NLDS_SHAPES_FEATURES, 0, 1, 1, 0},
    /* A blob earns one credit in a step in which both of these are reached. */
    [NLDS_MOTION_LEAST_EXPLAINED_SHARE] = NLDS_THRESHOLD("least explained share", -10, 1, 0.4),
    [NLDS_MOTION_LEAST_STEADINESS] = NLDS_THRESHOLD("least steadiness", -1, 1, 0.5),
    [NLDS_MOTION_LEAST_CREDIT] = NLDS_THRESHOLD("least credit", 0, 100, 3),
    /* As a share of a square of the working height. */
    [NLDS_MOTION_LARGE_BLOB] = NLDS_THRESHOLD("large blob", 0, 100, 0.025),
    /* It also earns one if its flow explains this share, and led to it so a step before. */
    [NLDS_MOTION_SURE_EXPLAINED_SHARE] =
        NLDS_CHANGED_THRESHOLD("sure explained share", 0, 2, 0.7, 2),
    /* So many of a blob's cells tell well enough what its flow explains. */
    [NLDS_MOTION_TRIED_CELLS] = NLDS_THRESHOLD("tried cells", 1, 1e+06, 24),
    /* Credit falls by the first in a step that earns none, and by the second where nothing moves.
     */
    [NLDS_MOTION_CREDIT_LOSS] = NLDS_THRESHOLD("credit loss", 0, 100, 0.5),
    [NLDS_MOTION_CREDIT_FADING] = NLDS_THRESHOLD("credit fading", 0, 100, 0.25),
};

const nlds_option_table nlds_motion_options = NLDS_OPTION_TABLE(OPTIONS);

void nlds_fit_to_height(double rows, size_t *width, size_t *height)
{
    const double scale = rows / fmax((double)*height, (double)*width / WIDEST_ASPECT);
    *width = nlds_max(1, (size_t)lround((double)*width * scale));
    *height = nlds_max(1, (size_t)lround((double)*height * scale));
}

void nlds_motion_fit_size(const double *options, size_t *width, size_t *height)
{
    if (options[NLDS_MOTION_RESAMPLES] != 0) {
        nlds_fit_to_height(options[NLDS_MOTION_WORKING_HEIGHT], width, height);
    }
}
