/* Resampling against a ramp, which linear interpolation and even averaging both keep. */
#include "motion/resample.h"
#include "support/suite.h"

#include <math.h>

enum {
    WIDTH = 16,
    HEIGHT = 8,
    MOST_PIXELS = 36 * 18
};

static const size_t SIZES[][2] = {{36, 18}, {8, 18}, {36, 4}, {16, 9}, {8, 4}};

static double source_of(size_t target, size_t count, size_t source_count)
{
    const double place = ((double)target + 0.5) * (double)source_count / (double)count - 0.5;
    return fmin(fmax(place, 0), (double)source_count - 1);
}

START_TEST(each_ramp_stays_that_ramp)
{
    const size_t width = SIZES[_i][0];
    const size_t height = SIZES[_i][1];
    nlds_resampler *resampler = NULL;
    assert_ok(nlds_resampler_create(WIDTH, HEIGHT, width, height, &resampler));
    for (size_t offset = 0; offset < 100; offset += 50) {
        uint8_t pixels[HEIGHT][WIDTH];
        for (size_t i = 0; i < sizeof pixels; i++) {
            pixels[i / WIDTH][i % WIDTH] = (uint8_t)(offset + 3 * (i % WIDTH) + 10 * (i / WIDTH));
        }
        const nlds_image frame = {pixels, WIDTH, HEIGHT, 1, WIDTH, NLDS_PIXEL_U8};
        float grey[MOST_PIXELS];
        nlds_resample_frame(resampler, &frame, grey);
        for (size_t i = 0; i < width * height; i++) {
            assert_close(255 * grey[i],
                         (double)offset + 3 * source_of(i % width, width, WIDTH) +
                             10 * source_of(i / width, height, HEIGHT),
                         1e-4);
        }
    }
    nlds_resampler_destroy(resampler);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_ramp_stays_that_ramp, 0, sizeof SIZES / sizeof *SIZES);
}
