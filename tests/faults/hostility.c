#include "faults/hostility.h"

#include "core/error.h"
#include "figures.h"
#include "support/generate.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LINES = 512,
    WIDTH = 32,
    HEIGHT = 24,
    PIXELS = WIDTH * HEIGHT
};

double out[HOSTILE_ROOM];

static nlds_random dice = {2026};
static const char *judged_file;
static size_t calls[MOST_LINES];
static size_t successes[MOST_LINES];

static const double EXTREMES[] = {NAN,          INFINITY, -INFINITY, 0,      -0.0,
                                  DBL_TRUE_MIN, 1e-310,   1e-160,    1e-40,  -1,
                                  1e9,          1e150,    1e300,     -1e300, DBL_MAX};

void play_rounds(void (*round)(void), size_t count)
{
    FILE *printed = tmpfile();
    const int kept[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    assert_true(printed != NULL);
    dup2(fileno(printed), STDOUT_FILENO);
    dup2(fileno(printed), STDERR_FILENO);
    for (size_t i = 0; i < count; i++) {
        round();
    }
    fflush(NULL);
    dup2(kept[0], STDOUT_FILENO);
    dup2(kept[1], STDERR_FILENO);
    ck_assert_int_eq(lseek(fileno(printed), 0, SEEK_END), 0);
    fclose(printed);
    for (int line = 0; line < MOST_LINES; line++) {
        if (calls[line] > 0 && successes[line] == 0) {
            fail_at(judged_file, line, "this call never succeeded");
        }
    }
}

void begin_call(void)
{
    memset(out, 0, sizeof out);
    nlds_error_set("%s", "");
}

bool end_call(const char *file, int line, nlds_status status)
{
    assert_true(line < MOST_LINES);
    judged_file = file;
    calls[line]++;
    if (status != NLDS_OK) {
        /* Running out of memory would mean that a huge size was not refused at once. */
        if (status > NLDS_ERROR_FORMAT || status == NLDS_ERROR_MEMORY ||
            strlen(nlds_last_error()) < 8) {
            fail_at(file, line, nlds_status_name(status));
        }
        return false;
    }
    int strays = 0;
    for (size_t i = 0; i < HOSTILE_ROOM; i++) {
        strays |= isnan(out[i]);
    }
    if (strays != 0) {
        fail_at(file, line, "a result is NaN");
    }
    successes[line]++;
    return true;
}

size_t pick(size_t count)
{
    return nlds_random_index(&dice, count);
}

size_t size_or_worse(size_t sane)
{
    static const size_t sizes[] = {
        0, 0, SIZE_MAX, SIZE_MAX / 2 + 1, SIZE_MAX / 8 + 2, ((size_t)1 << 32) + 2};
    return pick(25) == 0 ? sizes[pick(COUNT_OF(sizes))] : sane;
}

double number_or_worse(double sane)
{
    return pick(4) == 0 ? EXTREMES[pick(COUNT_OF(EXTREMES))] : sane;
}

unsigned enum_or_worse(size_t count)
{
    static const unsigned values[] = {0xffffffff, 99, 0x7fffffff};
    return pick(25) == 0 ? values[pick(COUNT_OF(values))] : (unsigned)pick(count);
}

size_t capacity_or_less(void)
{
    return pick(25) == 0 ? pick(2) : HOSTILE_ROOM;
}

double *numbers_or_worse(double *numbers, size_t count)
{
    const size_t style = pick(6);
    const double extreme = EXTREMES[pick(COUNT_OF(EXTREMES))];
    fill_uniform(&dice, numbers, count);
    for (size_t i = 0; i < count && style < 3; i++) {
        if (style == 0) {
            numbers[i] *= extreme;
        } else if (style == 1 || pick(8) == 0) {
            numbers[i] = pick(3) == 0 ? numbers[i] : extreme;
        }
    }
    return numbers;
}

static float to_float(double number)
{
    return fabs(number) > FLT_MAX && isfinite(number) ? copysignf(FLT_MAX, number > 0 ? 1 : -1)
                                                      : (float)number;
}

static void spoil(float *values, size_t count)
{
    const float extreme = to_float(EXTREMES[pick(COUNT_OF(EXTREMES))]);
    const size_t style = pick(20);
    for (size_t i = 0; i < count && style < 3; i++) {
        if (style == 0) {
            values[i] *= extreme;
        } else if (style == 1 || pick(8) == 0) {
            values[i] = extreme;
        }
    }
}

void views_or_worse(size_t seed, size_t t, nlds_image *frame, nlds_flow *flow)
{
    static float grey[PIXELS];
    static float pairs[2 * PIXELS];
    figure *actor = figure_create(seed % 2 ? FIGURE_JUMP : FIGURE_WALK, seed, WIDTH, HEIGHT, false);
    assert_true(actor != NULL);
    const unsigned char *bytes = figure_frame(actor, t + 1)->data;
    for (size_t i = 0; i < PIXELS; i++) {
        grey[i] = (float)bytes[i] / 255;
    }
    memcpy(pairs, figure_flow(actor, t + 1)->u, sizeof pairs);
    figure_destroy(actor);
    spoil(grey, COUNT_OF(grey));
    spoil(pairs, COUNT_OF(pairs));
    /* One clip in eight is a sliver. */
    const size_t width = seed % 16 == 7 ? 1 : WIDTH;
    const size_t height = seed % 16 == 8 ? 2 : HEIGHT;
    *frame = pick(2) ? nlds_image_f32(OR_NULL(grey), size_or_worse(width), height, 0)
                     : nlds_image_u8((const unsigned char *)grey + 2, width, size_or_worse(height),
                                     (ptrdiff_t)4 * WIDTH);
    frame->pixel_stride = 4;
    *flow = pick(20)
                ? nlds_flow_interleaved(OR_NULL(pairs), width, size_or_worse(height), 0)
                : nlds_flow_planar(pairs, pairs + PIXELS, width, height, pick(2) ? 0 : PTRDIFF_MIN);
}
