#include "feed/levels.h"

#include "core/quantile.h"
#include "core/size.h"
#include "core/view.h"
#include "feed/options.h"
#include "feed/pixels.h"

#include <math.h>

enum {
    SAMPLED_SIDE = 32,
    SPECK_SIDE = 2 /* the most pixels that one of the source's is shared among, when it is shrunk */
};

static const float LEAST_STEP = 1.0F / UINT16_MAX;
static const nlds_tone UNCHANGED = {0, 1, 1};

float nlds_measure_quantum(const nlds_image *frame)
{
    float quantum = 1.0F / UINT8_MAX;
    nlds_image middle = *frame;
    middle.width = nlds_min(frame->width, SAMPLED_SIDE);
    middle.data = (const char *)frame->data +
                  (ptrdiff_t)(frame->width - middle.width) / 2 * frame->pixel_stride;
    for (size_t i = 0; frame->type != NLDS_PIXEL_U8 && i < SAMPLED_SIDE; i++) {
        float values[SAMPLED_SIDE];
        nlds_image_read_row(&middle, i * frame->height / SAMPLED_SIDE, values);
        for (size_t x = 1; x < middle.width; x++) {
            const float step = fabsf(values[x] - values[x - 1]);
            quantum = step > 0 && step < quantum ? step : quantum;
        }
    }
    return fmaxf(quantum, LEAST_STEP);
}

/* Bytes cannot hold all of a deep picture, so its dead pixels must not set its levels. Each pixel
 * then stands for the median of three on a diagonal, which also passes over dead rows and columns.
 * Gives their spacing in memory, or 0. */
static size_t find_extremes(nlds_picture *picture, const nlds_context *context)
{
    const struct nlds_pixel_loops *loops = nlds_pixel_loops_for(context);
    const size_t count = nlds_pixel_count(picture->size);
    const size_t diagonal = SPECK_SIDE * (picture->size.width + 1);
    nlds_brightness *brightness = &picture->brightness;
    const bool is_deep = (UINT8_MAX + 1) * brightness->quantum < 1;
    const size_t spacing = is_deep && 2 * diagonal < count ? diagonal : 0;
    uint16_t extremes[2];
    loops->find_extremes(picture->pixels, count, spacing, extremes);
    brightness->least = LEAST_STEP * (float)extremes[0];
    brightness->most = LEAST_STEP * (float)extremes[1];
    return spacing;
}

void nlds_measure_brightness(nlds_picture *picture, const nlds_context *context,
                             const double *options)
{
    const nlds_frame_size size = picture->size;
    nlds_brightness *brightness = &picture->brightness;
    const size_t spacing = find_extremes(picture, context);
    const size_t last = nlds_pixel_count(size) - 1 - spacing;
    float samples[SAMPLED_SIDE * SAMPLED_SIDE];
    size_t count = 0;
    for (size_t i = 0; i < SAMPLED_SIDE; i++) {
        const size_t row = (2 * i + 1) * size.height / 2 / SAMPLED_SIDE * size.width;
        for (size_t j = 0; j < SAMPLED_SIDE; j++) {
            const size_t at = row + (2 * j + 1) * size.width / 2 / SAMPLED_SIDE;
            const uint16_t *middle = picture->pixels + nlds_min(nlds_max(at, spacing), last);
            const uint16_t value =
                nlds_median_of_words(*(middle - spacing), *middle, middle[spacing]);
            samples[count] = LEAST_STEP * (float)value;
            count += value > 0 && value < UINT16_MAX;
        }
    }
    brightness->low = nlds_quantile(samples, count, options[NLDS_FEED_OUTLYING_SHARE]);
    brightness->median = nlds_quantile(samples, count, 0.5);
    brightness->high = nlds_quantile(samples, count, 1 - options[NLDS_FEED_OUTLYING_SHARE]);
    brightness->below_lamps = nlds_quantile(samples, count, 1 - options[NLDS_FEED_LAMP_SHARE]);
}

float nlds_bulk_range(const nlds_brightness *brightness, const double *options)
{
    return fmaxf(brightness->high - brightness->low,
                 (float)options[NLDS_FEED_LEAST_BULK] * brightness->quantum);
}

/* What lies outside the bulk may be a small actor, and is kept as far as bytes have room for it:
 * always, in clean 8-bit footage. In noisy footage it is lamps, which would leave the rest dark. */
nlds_tone nlds_choose_tone(const nlds_brightness *brightness, float noisiness,
                           const double *options)
{
    const float bulk = nlds_bulk_range(brightness, options);
    const float room =
        fmaxf((float)options[NLDS_FEED_CLEAN_REACH] * bulk, UINT8_MAX * brightness->quantum);
    const float reach = noisiness > 0.5F ? (float)options[NLDS_FEED_NOISY_REACH] * bulk : room;
    const float least = fmaxf(brightness->least, brightness->low - reach);
    const float range = fmaxf(fminf(brightness->most, brightness->high + reach) - least, bulk);
    if (options[NLDS_FEED_STRETCHES] == 0) {
        return UNCHANGED;
    }
    nlds_tone tone = UNCHANGED;
    if (range < options[NLDS_FEED_WIDEST_STRETCHED]) {
        const float headroom = (float)options[NLDS_FEED_HEADROOM] * range;
        tone.black = fmaxf(least - headroom, 0);
        tone.white = least + range + headroom;
    }
    const float median = (brightness->median - tone.black) / (tone.white - tone.black);
    if (median > 0 && median < options[NLDS_FEED_MIDDLE_GREY]) {
        const double power = log(options[NLDS_FEED_MIDDLE_GREY]) / log((double)median);
        tone.power = 1 - noisiness * (float)(1 - fmax(power, options[NLDS_FEED_LEAST_POWER]));
    }
    return tone;
}

float nlds_range_in_use(nlds_tone tone, float quantum)
{
    return fminf(fmaxf(tone.white - tone.black, UINT8_MAX * quantum), 1);
}

void nlds_levels_follow(nlds_levels *levels, nlds_tone wanted, float quantum, const double *options)
{
    const nlds_tone held = levels->tone;
    const float range = held.white - held.black;
    /* The wanted tone has headroom too, so at twice that a little is cut off. */
    const float slack = 2 * (float)options[NLDS_FEED_HEADROOM] * range;
    const bool cuts_off = wanted.black < held.black - slack || wanted.white > held.white + slack;
    const bool is_unsuited =
        2 * (wanted.white - wanted.black) < range ||
        2 * fabsf(wanted.power - held.power) > 1 - (float)options[NLDS_FEED_LEAST_POWER];
    /* After a flash, the held levels may round all of a deep picture away. That cannot wait. */
    const float loss = range / nlds_range_in_use(wanted, quantum) / 2;
    levels->urgency = is_unsuited ? levels->urgency + fmaxf(loss * loss, 1) : 0;
    if (cuts_off || levels->urgency >= options[NLDS_FEED_LEVEL_MEMORY]) {
        levels->tone = wanted;
        levels->urgency = 0;
        for (size_t i = 0; wanted.power < 1 && i < NLDS_CURVE_SIZE; i++) {
            levels->curve[i] = (unsigned char)lroundf(
                UINT8_MAX * powf((float)i / (NLDS_CURVE_SIZE - 1), wanted.power));
        }
    }
}

void nlds_levels_apply(const nlds_levels *levels, const nlds_context *context,
                       const nlds_picture *picture, nlds_byte_picture *out)
{
    const nlds_tone tone = levels->tone;
    const float top = tone.power < 1 ? NLDS_CURVE_SIZE - 1 : UINT8_MAX;
    const float gain = top / (tone.white - tone.black);
    const nlds_ramp ramp = {gain * LEAST_STEP, -gain * tone.black};
    const size_t count = nlds_pixel_count(picture->size);
    out->size = picture->size;
    out->seconds = picture->seconds;
    if (tone.power == 1) {
        nlds_pixel_loops_for(context)->words_to_bytes(picture->pixels, count, ramp, out->pixels);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const float place = ramp.gain * (float)picture->pixels[i] + ramp.offset + 0.5F;
        out->pixels[i] = levels->curve[place < 0 ? 0 : (size_t)(place < top ? place : top)];
    }
}
