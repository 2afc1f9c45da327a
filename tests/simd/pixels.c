/* The feed's loops at each level, against their definitions, on every tail. */
#include "feed/pixels.h"
#include "core/random.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <math.h>
#include <stdlib.h>

static double ramped(double value, nlds_ramp ramp, double most)
{
    return fmin(fmax(floor(ramp.gain * value + ramp.offset + 0.5), 0), most);
}

static void check_loops(const struct nlds_pixel_loops *loops, size_t count, nlds_random *random)
{
    const nlds_ramp widening = {300, -2000}, narrowing = {1.0F / 128, -100};
    unsigned char *bytes = guarded_allocate(count);
    unsigned char *narrowed = guarded_allocate(count);
    uint16_t *widened = guarded_allocate(2 * count);
    uint16_t *rounded = guarded_allocate(2 * count);
    float *sums = guarded_allocate(4 * count);
    float *halves = guarded_allocate(4 * count);
    int32_t *differences = guarded_allocate(4 * count);
    uint16_t extremes[2], least = UINT16_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (unsigned char)nlds_random_index(random, 256);
        sums[i] = halves[i] = 1;
        differences[i] = 0;
    }
    loops->bytes_to_words(bytes, count, widening, widened);
    loops->words_to_bytes(widened, count, narrowing, narrowed);
    loops->add_weighted_words(widened, count, 0.25F, sums);
    loops->add_weighted_floats(sums, count, 0.5F, halves);
    loops->floats_to_words(halves, count, (nlds_ramp){2, 0}, rounded);
    loops->add_byte_differences(bytes, narrowed, count, differences);
    loops->add_word_differences(widened, rounded, count, differences);
    const size_t spacing = count % 3 == 0 ? 0 : count / 4;
    loops->find_extremes(rounded, count, spacing, extremes);
    for (size_t i = 0; i < count; i++) {
        assert_close(widened[i], ramped(bytes[i], widening, UINT16_MAX), 0);
        assert_close(narrowed[i], ramped(widened[i], narrowing, UINT8_MAX), 0);
        assert_close(rounded[i], floor(3.5 + widened[i] / 4.0), 0);
        assert_true(differences[i] == abs(bytes[i] - narrowed[i]) + abs(widened[i] - rounded[i]));
    }
    for (size_t i = 0; i + 2 * spacing < count; i++) {
        const double a = rounded[i], b = rounded[i + spacing], c = rounded[i + 2 * spacing];
        const uint16_t median = (uint16_t)(a + b + c - fmin(a, fmin(b, c)) - fmax(a, fmax(b, c)));
        least = median < least ? median : least;
        most = median > most ? median : most;
    }
    assert_true(extremes[0] == least && extremes[1] == most);
    /* Each other value is one reach away, and so counts half. */
    for (size_t i = 0; i < count; i++) {
        sums[i] = (float)bytes[i];
        halves[i] = sums[i] + (i % 2 == 0 ? 4.0F : -4.0F);
    }
    float *weighted = guarded_allocate(8 * count);
    loops->add_weighted_bytes(bytes, count, 2, weighted);
    loops->add_weighted_floats(sums, count, -2, weighted); /* which leaves 0 */
    loops->add_alike(sums, halves, count, 0.5F, 4, weighted, weighted + count);
    for (size_t i = 0; i < count; i++) {
        assert_true(weighted[i] == 0.25F * halves[i] && weighted[count + i] == 0.25F);
    }
    guarded_free(weighted, 8 * count);
    guarded_free(bytes, count);
    guarded_free(narrowed, count);
    guarded_free(widened, 2 * count);
    guarded_free(rounded, 2 * count);
    guarded_free(sums, 4 * count);
    guarded_free(halves, 4 * count);
    guarded_free(differences, 4 * count);
}

START_TEST(each_loop_is_its_definition)
{
    nlds_context *context = make_context(1, _i);
    nlds_random random = {7};
    for (size_t count = 1; count < 140; count += 1 + count / 40) {
        check_loops(nlds_pixel_loops_for(context), count, &random);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_loop_is_its_definition, 0, simd_level_count());
}
