#include "feed/intake.h"

#include "core/memory.h"
#include "feed/options.h"

#include <string.h>

void nlds_intake_release(nlds_intake *intake)
{
    for (size_t i = 0; i < NLDS_MOST_PICTURES; i++) {
        nlds_free(intake->pictures[i].pixels);
    }
    nlds_free(intake->spare.pixels);
    nlds_scaler_release(&intake->source_scaler);
    nlds_scaler_release(&intake->held_scaler);
    nlds_denoiser_release(&intake->denoiser);
}

static bool chooses_size(const nlds_intake *self)
{
    return !nlds_same_size(self->close_size, self->wide_size);
}

static void follow_framing(nlds_intake *self, const nlds_context *context,
                           const nlds_picture *earlier, const nlds_picture *later)
{
    const nlds_image views[] = {nlds_picture_view(earlier), nlds_picture_view(later)};
    const nlds_tone tone = nlds_choose_tone(&later->brightness, 0, self->options);
    const float range = nlds_range_in_use(tone, later->brightness.quantum);
    nlds_changes_measure(self->changes, context, &views[0], &views[1]);
    nlds_changes_find(self->changes, self->options, range);
    nlds_framing_follow(&self->framing, self->changes, later->size.height, self->options);
}

nlds_status nlds_intake_add(nlds_intake *intake, const nlds_context *context,
                            const nlds_image *frame, nlds_ramp range, double seconds)
{
    nlds_picture *picture = &intake->pictures[intake->count];
    const nlds_frame_size size =
        intake->framing.shot == NLDS_SHOT_CLOSE_UP ? intake->close_size : intake->wide_size;
    NLDS_TRY(NLDS_RESERVE(picture->pixels, picture->capacity, nlds_pixel_count(size)));
    NLDS_TRY(nlds_scaler_prepare(&intake->source_scaler, frame, size));
    picture->size = size;
    picture->seconds = seconds;
    picture->brightness.quantum = range.gain * nlds_measure_quantum(frame);
    nlds_scaler_run(&intake->source_scaler, context, frame, range, picture);
    nlds_measure_brightness(picture, context, intake->options);
    if (intake->count++ > 0 && chooses_size(intake) && nlds_same_size(picture[-1].size, size)) {
        follow_framing(intake, context, picture - 1, picture);
    }
    return NLDS_OK;
}

/* While nothing changes, pictures pass as close-ups, which is far cheaper. The last of them waits,
 * since the first step of an action starts from it. */
static bool is_held(const nlds_intake *self)
{
    const nlds_framing *framing = &self->framing;
    const size_t waiting = self->count - self->framed;
    const bool may_change = framing->close_frames + framing->wide_frames > 0;
    return chooses_size(self) && framing->shot == NLDS_SHOT_UNDECIDED &&
           waiting <= (may_change ? NLDS_MOST_HELD_PICTURES : 1);
}

static nlds_status shrink_held(nlds_intake *self, const nlds_context *context,
                               nlds_picture *picture)
{
    const nlds_image view = nlds_picture_view(picture);
    nlds_picture *spare = &self->spare;
    NLDS_TRY(NLDS_RESERVE(spare->pixels, spare->capacity, nlds_pixel_count(self->close_size)));
    NLDS_TRY(nlds_scaler_prepare(&self->held_scaler, &view, self->close_size));
    spare->size = self->close_size;
    nlds_scaler_run(&self->held_scaler, context, &view, (nlds_ramp){1, 0}, spare);
    picture->size = spare->size;
    memcpy(picture->pixels, spare->pixels, nlds_pixel_count(spare->size) * sizeof *spare->pixels);
    nlds_measure_brightness(picture, context, self->options);
    return NLDS_OK;
}

static nlds_status frame_picture(nlds_intake *self, const nlds_context *context)
{
    nlds_picture *picture = &self->pictures[self->framed];
    if (self->framing.shot != NLDS_SHOT_WIDE && !nlds_same_size(picture->size, self->close_size)) {
        NLDS_TRY(shrink_held(self, context, picture));
    }
    if (self->framed++ > 0 && self->smooths && nlds_same_size(picture[-1].size, picture->size)) {
        nlds_denoiser_measure(&self->denoiser, context, picture - 1, picture, self->changes,
                              self->options);
    }
    return NLDS_OK;
}

/* A picture waits for its later neighbours if it is to be smoothed, or until that is known. */
static bool is_due(const nlds_intake *self)
{
    const nlds_denoiser *denoiser = &self->denoiser;
    const bool may_smooth =
        self->smooths && (denoiser->strength > 0 || denoiser->measured < NLDS_SMOOTHING_RADIUS);
    const bool is_at_end = self->is_finished && self->framed == self->count;
    return self->next + (may_smooth && !is_at_end ? NLDS_SMOOTHING_RADIUS : 0) < self->framed;
}

nlds_status nlds_intake_peek(nlds_intake *intake, const nlds_context *context,
                             const nlds_picture **out)
{
    if (intake->is_finished) {
        nlds_framing_conclude(&intake->framing);
    }
    while (!is_due(intake) && intake->framed < intake->count && !is_held(intake)) {
        NLDS_TRY(frame_picture(intake, context));
    }
    *out = is_due(intake) ? &intake->pictures[intake->next] : NULL;
    if (*out != NULL && intake->denoiser.strength > 0) {
        *out = &intake->spare;
        return nlds_denoiser_smooth(&intake->denoiser, context, intake->pictures, intake->framed,
                                    intake->next, intake->interval, intake->options,
                                    &intake->spare);
    }
    return NLDS_OK;
}

void nlds_intake_take(nlds_intake *intake, const nlds_context *context, const nlds_picture *picture,
                      nlds_byte_picture *out)
{
    const nlds_brightness *brightness = &intake->pictures[intake->next].brightness;
    nlds_levels_follow(&intake->levels,
                       nlds_choose_tone(brightness, intake->denoiser.strength, intake->options),
                       brightness->quantum, intake->options);
    nlds_levels_apply(&intake->levels, context, picture, out);
    if (intake->next < NLDS_SMOOTHING_RADIUS) {
        intake->next++;
        return;
    }
    /* The oldest picture's memory is the next to be filled, while it is still in the cache. */
    const nlds_picture oldest = intake->pictures[0];
    memmove(intake->pictures, intake->pictures + 1, --intake->count * sizeof oldest);
    intake->pictures[intake->count] = oldest;
    intake->framed--;
}
