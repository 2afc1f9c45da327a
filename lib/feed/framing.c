#include "feed/framing.h"

#include "feed/options.h"

static nlds_shot shot_of(const nlds_changes *changes, size_t height, const double *options)
{
    for (size_t i = 0; i < changes->count; i++) {
        const float without_margins = nlds_box_height(changes->boxes[i]) - 2 * NLDS_CHANGE_BLOCK;
        if (without_margins > options[NLDS_FEED_CLOSE_UP_SHARE] * (double)height) {
            return NLDS_SHOT_CLOSE_UP;
        }
    }
    return changes->count > 0 ? NLDS_SHOT_WIDE : NLDS_SHOT_UNDECIDED;
}

void nlds_framing_follow(nlds_framing *framing, const nlds_changes *changes, size_t height,
                         const double *options)
{
    const nlds_shot seen = shot_of(changes, height, options);
    const bool is_open = framing->shot == NLDS_SHOT_UNDECIDED;
    const bool confirms = is_open ? seen != NLDS_SHOT_UNDECIDED : seen == framing->shot;
    framing->frames_unconfirmed = confirms ? 0 : framing->frames_unconfirmed + 1;
    if ((double)framing->frames_unconfirmed > options[NLDS_FEED_VIEW_MEMORY]) {
        *framing = (nlds_framing){0};
    } else if (is_open) {
        const double half = options[NLDS_FEED_JUDGED_FRAMES] / 2;
        framing->close_frames += seen == NLDS_SHOT_CLOSE_UP;
        framing->wide_frames += seen == NLDS_SHOT_WIDE;
        if ((double)framing->close_frames > half || (double)framing->wide_frames >= half) {
            nlds_framing_conclude(framing);
        }
    }
}

void nlds_framing_conclude(nlds_framing *framing)
{
    if (framing->shot == NLDS_SHOT_UNDECIDED) {
        const bool is_wide =
            framing->wide_frames > 0 && framing->wide_frames >= framing->close_frames;
        framing->shot = is_wide ? NLDS_SHOT_WIDE : NLDS_SHOT_CLOSE_UP;
    }
}
