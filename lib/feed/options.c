#include "feed/options.h"

#define SWITCH(key, name, initial, implied)                                                        \
    {                                                                                              \
        (key), (name), NLDS_OPTION_WHOLE, NLDS_SHAPES_FEATURES, 0, 1, (initial), (implied)         \
    }

static const nlds_option OPTIONS[] = {
    [NLDS_FEED_ENLARGES] = SWITCH("enlarges", "whether small frames are enlarged", 0, 0),
    /* Even without the remedy for size, as models of 1.1 expect. */
    [NLDS_FEED_ALWAYS_SHRINKS] = SWITCH("always shrinks", "whether frames are always shrunk", 0, 1),
    [NLDS_FEED_MOST_WIDE_ROWS] = NLDS_THRESHOLD("most wide rows", 16, 2160, 1080),
    /* A view is a close-up if what changes is mostly taller than this share of the frame. */
    [NLDS_FEED_CLOSE_UP_SHARE] = NLDS_THRESHOLD("close-up share", 0, 1, 0.35),
    /* So many frames that change decide it. */
    [NLDS_FEED_JUDGED_FRAMES] = NLDS_THRESHOLD("judged frames", 1, 12, 12),
    /* It is judged again after so many frames in a row that disagree. */
    [NLDS_FEED_VIEW_MEMORY] = NLDS_THRESHOLD("view memory", 12, 1e9, 125),

    /* A block changes above this multiple of the median change, plus a share of the range. */
    [NLDS_FEED_CHANGE_MULTIPLE] = NLDS_THRESHOLD("change multiple", 0, 100, 2),
    [NLDS_FEED_LEAST_CHANGE] = NLDS_THRESHOLD("least change", 0, 1, 2.4 / 255),
    /* Frames whose strongest change is under this share of the range get no flow. */
    [NLDS_FEED_STILL_CHANGE] = NLDS_CHANGED_THRESHOLD("still change", 0, 1, 2.0 / 255, 0),
    /* A frame near the working height gets flow only in the columns around its changes, if they are
     * under this share of all. */
    [NLDS_FEED_WIDEST_STRIP] = NLDS_CHANGED_THRESHOLD("widest strip", 0, 1, 0.8, 0),
    [NLDS_FEED_IGNORES_MASKED_CHANGE] =
        SWITCH("ignores masked change", "whether change under the mask is ignored", 1, 0),
    /* In blocks. A plain body changes only at its edges, which must join across small gaps. */
    [NLDS_FEED_JOINING_REACH] = NLDS_THRESHOLD("joining reach", 1, 8, 3),
    /* In working heights: a taller frame gets flow only around its changes. */
    [NLDS_FEED_SPARSE_HEIGHT] = NLDS_THRESHOLD("sparse height", 1, 1e4, 1.5),
    /* In working heights: a change is shrunk to below this before its flow is computed. */
    [NLDS_FEED_TALLEST_BODY] = NLDS_THRESHOLD("tallest body", 0.1, 10, 0.9),
    /* In working heights around a change: the flow that is kept, and what the flow function sees.
     */
    [NLDS_FEED_FLOW_REACH] = NLDS_THRESHOLD("flow reach", 0, 1, 0.1),
    [NLDS_FEED_FLOW_SURROUND] = NLDS_THRESHOLD("flow surround", 0, 1, 0.2),
    /* In squares of the working height. More changes than fit are shrunk further. */
    [NLDS_FEED_MOST_FLOW_AREA] = NLDS_THRESHOLD("most flow area", 1, 1000, 10),
    /* Each body adds this to that area. */
    [NLDS_FEED_AREA_PER_BODY] = NLDS_CHANGED_THRESHOLD("area per body", 0, 100, 2, 0),
    /* In working heights: a change that is as tall counts as a body. */
    [NLDS_FEED_LEAST_BODY] = NLDS_THRESHOLD("least body", 0, 10, 0.2),

    [NLDS_FEED_STRETCHES] = SWITCH("stretches", "whether levels are stretched", 1, 0),
    /* Frames that use more of their range than this keep their levels. */
    [NLDS_FEED_WIDEST_STRETCHED] = NLDS_THRESHOLD("widest stretched", 0, 1, 0.4),
    /* The bulk of a frame is all but this share of its pixels at each end. It counts as so many
       grey levels at least, since rounding is all that would be seen of fewer. */
    [NLDS_FEED_OUTLYING_SHARE] = NLDS_THRESHOLD("outlying share", 0, 0.5, 0.005),
    [NLDS_FEED_LEAST_BULK] = NLDS_THRESHOLD("least bulk", 1, 255, 16),
    /* Levels reach so many times the bulk's range beyond it, in clean frames and in noisy ones. */
    [NLDS_FEED_CLEAN_REACH] = NLDS_THRESHOLD("clean reach", 0, 100, 4),
    [NLDS_FEED_NOISY_REACH] = NLDS_THRESHOLD("noisy reach", 0, 100, 0.5),
    /* Left free at each end, as a share of the range in use, so that levels seldom change. */
    [NLDS_FEED_HEADROOM] = NLDS_THRESHOLD("headroom", 0.01, 1, 0.1),
    /* Noisy frames are raised to a power that lifts their median to middle grey. */
    [NLDS_FEED_LEAST_POWER] = NLDS_THRESHOLD("least power", 0.1, 1, 0.6),
    [NLDS_FEED_MIDDLE_GREY] = NLDS_THRESHOLD("middle grey", 0.01, 0.99, 0.4),
    /* Levels that have been too wide for so many frames are narrowed; sooner if they lose much. */
    [NLDS_FEED_LEVEL_MEMORY] = NLDS_THRESHOLD("level memory", 1, 1e9, 50),

    [NLDS_FEED_DENOISES] = SWITCH("denoises", "whether noise is smoothed", 1, 0),
    /* Noise changes all blocks alike, and motion spares the flat ones. So this quantile of the
       blocks' change is the noise, even under a moving camera. */
    [NLDS_FEED_QUIET_SHARE] = NLDS_THRESHOLD("quiet share", 0, 1, 0.15),
    /* Of noise to contrast: smoothing starts at the clean ratio, and is full from the noisy one. */
    [NLDS_FEED_CLEAN_RATIO] = NLDS_THRESHOLD("clean ratio", 1e-4, 1, 0.03),
    [NLDS_FEED_NOISY_RATIO] = NLDS_THRESHOLD("noisy ratio", 1e-4, 1, 0.07),
    /* So much of a dark frame may be lamps or lettering, which add nothing to its contrast. */
    [NLDS_FEED_LAMP_SHARE] = NLDS_THRESHOLD("lamp share", 0, 0.5, 0.05),
    /* In the source's grey levels. A codec errs by about one, even where it has wiped out the
       noise. */
    [NLDS_FEED_LEAST_NOISE] = NLDS_THRESHOLD("least noise", 0, 100, 1),
    [NLDS_FEED_NOISE_MEMORY] = NLDS_THRESHOLD("noise memory", 1, 1000, 25),
    /* Where contrast leaps by this factor, as when the light goes out, noise is measured anew. */
    [NLDS_FEED_CUT_RATIO] = NLDS_THRESHOLD("cut ratio", 1, 1e9, 4),
    /* Of the Gaussians at full strength, in working frames and in pixels. */
    [NLDS_FEED_TIME_SIGMA] = NLDS_THRESHOLD("time sigma", 0.01, 10, 1.6),
    [NLDS_FEED_SPACE_SIGMA] = NLDS_THRESHOLD("space sigma", 0.01, 2, 1),
    /* In deviations of the noise: a neighbour in time that differs by this counts half. */
    [NLDS_FEED_GREY_SIGMA] = NLDS_THRESHOLD("grey sigma", 0.01, 1000, 0.8),

    [NLDS_FEED_DEFLICKERS] =
        SWITCH("deflickers", "whether flicker is taken out before the flow", 1, 1),

    /* Frames that come within this share of the working rate are used one by one. */
    [NLDS_FEED_RATE_TOLERANCE] = NLDS_THRESHOLD("rate tolerance", 0, 0.5, 0.05),
    /* In working frames: a picture this near to a frame's time is that frame. */
    [NLDS_FEED_SLACK] = NLDS_THRESHOLD("slack", 0, 0.5, 0.125),
    /* Pictures that are so many working frames apart share their flow with the frames between them,
       which hold nothing new. */
    [NLDS_FEED_LEAST_SHARED_STEP] = NLDS_CHANGED_THRESHOLD("least shared step", 1, 1e9, 2.9, 1e9),
    /* A gap of more seconds is a pause, of which so many still frames are shown at most. */
    [NLDS_FEED_LEAST_PAUSE] = NLDS_THRESHOLD("least pause", 0.001, 10, 1.01),
    [NLDS_FEED_LONGEST_HOLD] = NLDS_THRESHOLD("longest hold", 0, 1e5, 50),
    /* In pixels: how far around each one the flow is judged, for what follows. */
    [NLDS_FEED_TRUST_REACH] = NLDS_THRESHOLD("trust reach", 0, 100, 7),
    /* Frames are interpolated along flow only where it leaves under this share of their change. */
    [NLDS_FEED_MOST_UNEXPLAINED] = NLDS_THRESHOLD("most unexplained", 0, 1, 0.5),
};

const nlds_option_table nlds_feed_options = NLDS_OPTION_TABLE(OPTIONS);
