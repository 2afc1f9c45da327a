#include "support/generate.h"
#include "support/suite.h"

#include <nlds/hoof.h>

#include <float.h>
#include <math.h>
#include <string.h>

/* What the manual promises of a share, and of the total length. */
#define PRECISION 1e-6

static nlds_hoof *make_hoof(size_t bins, size_t bands, double least_length)
{
    nlds_hoof *hoof = NULL;
    assert_ok(nlds_hoof_create(bins, &hoof));
    assert_ok(nlds_hoof_set_bands(hoof, bands));
    assert_ok(nlds_hoof_set_least_length(hoof, least_length));
    return hoof;
}

/* The histogram, followed by the total length. */
static double *compute(const nlds_hoof *hoof, nlds_context *context, nlds_flow flow,
                       const nlds_image *mask)
{
    const size_t size = nlds_hoof_get_size(hoof);
    double *result = scratch(size + 1, sizeof *result);
    assert_ok(nlds_hoof_compute(hoof, context, &flow, mask, result, size, result + size));
    return result;
}

static size_t bin_of(nlds_context *context, size_t bins, float u, float v)
{
    static double histogram[NLDS_HOOF_MAX_BINS];
    nlds_hoof *hoof = make_hoof(bins, 1, 0);
    const nlds_flow flow = nlds_flow_planar(&u, &v, 1, 1, 0);
    assert_ok(nlds_hoof_compute(hoof, context, &flow, NULL, histogram, bins, NULL));
    nlds_hoof_destroy(hoof);
    size_t bin = 0;
    while (bin < bins && histogram[bin] != 1) {
        bin++;
    }
    return bin;
}

/* The angle, in bins from straight up. */
static double place_of(size_t bins, double u, double v)
{
    return (atan2(v, fabs(u)) / M_PI + 0.5) * (double)bins;
}

/* Random (u, v) pairs, none of them near the edge of a bin. */
static float *make_pairs(nlds_random *random, size_t count, size_t bins)
{
    float *pairs = scratch(2 * count, sizeof *pairs);
    for (size_t i = 0; i < count;) {
        pairs[2 * i] = (float)random_normal(random);
        pairs[2 * i + 1] = (float)random_normal(random);
        const double place = place_of(bins, pairs[2 * i], pairs[2 * i + 1]);
        i += fabs(place - round(place)) * M_PI / (double)bins > 1e-6;
    }
    return pairs;
}

/* The definition: each row covers an interval of the total length, and so does each band. */
static double *define_hoof(const nlds_hoof *hoof, const float *pairs, const unsigned char *mask,
                           size_t width, size_t height)
{
    const size_t bins = nlds_hoof_get_bins(hoof), bands = nlds_hoof_get_bands(hoof);
    double *rows = scratch(height * bins, sizeof *rows);
    double *ends = scratch(height + 1, sizeof *ends);
    double total = 0;
    for (size_t i = 0; i < width * height; i++) {
        const double u = pairs[2 * i], v = pairs[2 * i + 1], length = hypot(u, v);
        if ((mask == NULL || mask[i] > 0) && length >= nlds_hoof_get_least_length(hoof)) {
            const size_t bin = (size_t)fmin(place_of(bins, u, v), (double)bins - 1);
            rows[i / width * bins + bin] += length;
            total += length;
        }
        ends[i / width + 1] = total;
    }
    double *result = scratch(bands * bins + 1, sizeof *result);
    for (size_t i = 0; i < bands * bins; i++) {
        const size_t band = i / bins;
        for (size_t y = 0; y < height; y++) {
            const double overlap = fmin(ends[y + 1], total * (double)(band + 1) / (double)bands) -
                                   fmax(ends[y], total * (double)band / (double)bands);
            result[i] += overlap > 0
                             ? overlap / (ends[y + 1] - ends[y]) * rows[y * bins + i % bins] / total
                             : 0;
        }
    }
    result[bands * bins] = total;
    return result;
}

START_TEST(histograms_follow_the_definition)
{
    static const size_t bin_counts[] = {1, 2, 5, 16, 32, 33, 360};
    nlds_context *context = make_context(1, _i);
    nlds_random random = {1};
    for (size_t round = 0; round < 84; round++) {
        const size_t width = 1 + nlds_random_index(&random, 200),
                     height = 6 + nlds_random_index(&random, 20);
        const size_t bins = bin_counts[round % COUNT_OF(bin_counts)];
        nlds_hoof *hoof = make_hoof(bins, round % 3 == 0 ? 1 : 1 + nlds_random_index(&random, 12),
                                    round % 4 < 2 ? 0 : 0.8);
        const float *pairs = make_pairs(&random, width * height, bins);
        unsigned char *bytes = round % 2 ? scratch(width * height, 1) : NULL;
        for (size_t i = 0; bytes != NULL && i < width * height; i++) {
            bytes[i] = i / width % 4 == 1 ? 0 : (unsigned char)(nlds_random_index(&random, 4) * 85);
        }
        const nlds_image mask = nlds_image_u8(bytes, width, height, 0);
        assert_all_close(compute(hoof, context, nlds_flow_interleaved(pairs, width, height, 0),
                                 bytes ? &mask : NULL),
                         define_hoof(hoof, pairs, bytes, width, height),
                         nlds_hoof_get_size(hoof) + 1, PRECISION);
        nlds_hoof_destroy(hoof);
    }
    nlds_context_destroy(context);
}
END_TEST

static void assert_follows_definition(const nlds_hoof *hoof, nlds_context *context,
                                      const float *pairs, size_t width, size_t height)
{
    const size_t size = nlds_hoof_get_size(hoof);
    const double *actual =
        compute(hoof, context, nlds_flow_interleaved(pairs, width, height, 0), NULL);
    const double *expected = define_hoof(hoof, pairs, NULL, width, height);
    assert_all_close(actual, expected, size, PRECISION);
    assert_true(fabs(actual[size] / expected[size] - 1) < PRECISION);
}

START_TEST(flow_of_any_size_keeps_its_precision)
{
    const size_t width = 61, height = 40, count = width * height;
    nlds_context *context = make_context(1, _i);
    nlds_random random = {5};
    float *pairs = scratch(2 * count, sizeof *pairs);
    for (int exponent = -149; exponent <= 26; exponent++) {
        /* Small whole numbers are exact even as subnormals, and lie near no edge of 7 bins. */
        for (size_t i = 0; i < 2 * count; i++) {
            pairs[i] = ldexpf((float)nlds_random_index(&random, 15) - 7, exponent);
        }
        nlds_hoof *hoof = make_hoof(7, 1 + nlds_random_index(&random, 3), 0);
        assert_follows_definition(hoof, context, pairs, width, height);
        nlds_hoof_destroy(hoof);
    }
    nlds_context_destroy(context);
}
END_TEST

/* Equal vectors all round the same way, and all fill one sum. */
START_TEST(a_large_even_field_and_an_outlier_both_count)
{
    const size_t width = 16384, height = 9;
    const float sizes[][2] = {{256, 256},      {1e9F, 1e9F}, {0.1F, 1e9F},    {1e-5F, 200},
                              {1e-11F, 1e-5F}, {0, 1e-44F},  {1e-44F, 1e-38F}};
    nlds_context *context = make_context(1, _i);
    nlds_hoof *hoof = make_hoof(7, 1, 0);
    float *pairs = scratch(2 * width * height, sizeof *pairs);
    for (size_t round = 0; round < COUNT_OF(sizes); round++) {
        for (size_t i = 0; i < width * height; i++) {
            pairs[2 * i] = sizes[round][0];
        }
        pairs[0] = 0;
        pairs[1] = -sizes[round][1];
        assert_follows_definition(hoof, context, pairs, width, height);
    }
    nlds_hoof_destroy(hoof);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(axes_and_diagonals_are_binned_exactly)
{
    nlds_context *context = make_context(1, _i);
    const float sizes[] = {1, 0.3F, 1e9F, 1e-30F, 0x1p-149F};
    for (size_t bins = 1; bins <= NLDS_HOOF_MAX_BINS; bins += bins < 130 || bins > 4090 ? 1 : 99) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            const float s = sizes[i];
            assert_true(bin_of(context, bins, 0, s) == bins - 1);
            assert_true(bin_of(context, bins, -0.0F, s) == bins - 1);
            assert_true(bin_of(context, bins, 0, -s) == 0);
            assert_true(bin_of(context, bins, s, 0) == bins / 2);
            assert_true(bin_of(context, bins, -s, -0.0F) == bins / 2);
            assert_true(bin_of(context, bins, s, -s) == bins / 4);
            assert_true(bin_of(context, bins, -s, s) == 3 * bins / 4);
        }
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(vectors_a_microradian_from_an_edge_fall_on_their_side)
{
    static const size_t bin_counts[] = {7, 32, 1023, 4093, 4096};
    const size_t bins = bin_counts[_i];
    nlds_random random = {2};
    nlds_hoof *hoof = make_hoof(bins, 1, 0);
    const size_t width = 2 * (bins - 1), height = 8;
    float *pairs = scratch(2 * width * height, sizeof *pairs);
    for (size_t i = 0; i < width * height; i++) {
        const size_t edge = 1 + i % width / 2;
        const double angle =
            M_PI * ((double)edge / (double)bins - 0.5) + (i % 2 ? 0.95e-6 : -0.95e-6);
        const double length = 1 + nlds_random_uniform(&random);
        pairs[2 * i] = (float)(length * cos(angle));
        pairs[2 * i + 1] = (float)(length * sin(angle));
    }
    /* One vector in the wrong bin would move over 5e-6 of the total. */
    assert_follows_definition(hoof, NULL, pairs, width, height);
    nlds_hoof_destroy(hoof);
}
END_TEST

START_TEST(unknown_vectors_are_skipped)
{
    nlds_context *context = make_context(1, _i);
    nlds_hoof *hoof = make_hoof(4, 1, 0);
    const float pairs[] = {1e10F, 1e10F,     NAN, 0, 1,          0,       1,
                           -NAN,  -INFINITY, 1,   1, -1.0001e9F, FLT_MAX, 0};
    const double expected[] = {0, 0, 1, 0, 1};
    assert_all_close(compute(hoof, context, nlds_flow_interleaved(pairs, 7, 1, 0), NULL), expected,
                     5, 0);
    nlds_hoof_destroy(hoof);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(no_motion_gives_the_uniform_histogram)
{
    nlds_hoof *hoof = make_hoof(2, 2, 0);
    const double expected[] = {0.25, 0.25, 0.25, 0.25, 0};
    const float *zeros = scratch(600, sizeof *zeros);
    assert_all_close(compute(hoof, NULL, nlds_flow_interleaved(zeros, 30, 10, 0), NULL), expected,
                     5, 0);
    const float ones[] = {1, 1, 1};
    const nlds_image mask = nlds_image_f32((const float[]){0, -1, NAN}, 3, 1, 0);
    assert_all_close(compute(hoof, NULL, nlds_flow_planar(ones, ones, 3, 1, 0), &mask), expected, 5,
                     0);
    nlds_hoof_destroy(hoof);
}
END_TEST

START_TEST(a_vector_of_the_least_length_counts)
{
    nlds_hoof *hoof = make_hoof(4, 1, 0);
    const float pairs[][2] = {{5, 12}, {1, 1}, {0.1F, 0}, {0x1p-149F, 0x1p-149F}, {0, 1e9F}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const nlds_flow flow = nlds_flow_interleaved(pairs[i], 1, 1, 0);
        const double length = hypot((double)pairs[i][0], (double)pairs[i][1]);
        assert_ok(nlds_hoof_set_least_length(hoof, length));
        assert_true(fabs(compute(hoof, NULL, flow, NULL)[4] / length - 1) < PRECISION);
        if (length < 1e9) {
            assert_ok(nlds_hoof_set_least_length(hoof, nextafter(length, INFINITY)));
            assert_true(compute(hoof, NULL, flow, NULL)[4] == 0);
        }
    }
    nlds_hoof_destroy(hoof);
}
END_TEST

START_TEST(mirroring_and_scaling_change_nothing)
{
    const size_t width = 45, height = 31;
    nlds_random random = {3};
    nlds_hoof *hoof = make_hoof(16, 3, 0);
    const float *pairs = make_pairs(&random, width * height, 16);
    const double *expected =
        compute(hoof, NULL, nlds_flow_interleaved(pairs, width, height, 0), NULL);
    float *changed = scratch(2 * width * height, sizeof *changed);
    const float scales[] = {1, 0x1p24F, 0x1p-100F};
    for (size_t round = 0; round < COUNT_OF(scales); round++) {
        for (size_t i = 0; i < width * height; i++) {
            const size_t source = i / width * width + width - 1 - i % width;
            changed[2 * i] = -scales[round] * pairs[2 * source];
            changed[2 * i + 1] = scales[round] * pairs[2 * source + 1];
        }
        assert_all_close(
            compute(hoof, NULL, nlds_flow_interleaved(changed, width, height, 0), NULL), expected,
            48, 1e-9);
    }
    nlds_hoof_destroy(hoof);
}
END_TEST

START_TEST(threads_change_no_bit)
{
    const size_t width = 700, height = 500;
    nlds_random random = {4};
    nlds_hoof *hoof = make_hoof(16, (size_t)_i, 0.1);
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    const float *pairs = make_pairs(&random, width * height, 16);
    const nlds_flow flow = nlds_flow_interleaved(pairs, width, height, 0);
    const size_t size = nlds_hoof_get_size(hoof) + 1;
    const double *threaded = compute(hoof, context, flow, NULL);
    assert_all_close(threaded, compute(hoof, NULL, flow, NULL), size, 0);
    assert_all_close(threaded, define_hoof(hoof, pairs, NULL, width, height), size, PRECISION);
    nlds_context_destroy(context);
    nlds_hoof_destroy(hoof);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    nlds_hoof *hoof = NULL;
    assert_fails(nlds_hoof_create(0, &hoof), NLDS_ERROR_ARGUMENT, "bins is 0");
    assert_fails(nlds_hoof_create((size_t)-4, &hoof), NLDS_ERROR_LIMIT, "limit is 4096");
    assert_true(nlds_hoof_get_bins(NULL) + nlds_hoof_get_bands(NULL) + nlds_hoof_get_size(NULL) ==
                0);
    assert_true(nlds_hoof_get_least_length(NULL) == 0);
    hoof = make_hoof(4, 2, 0.5);
    assert_fails(nlds_hoof_set_bands(hoof, 0), NLDS_ERROR_ARGUMENT, "bands is 0");
    assert_fails(nlds_hoof_set_least_length(hoof, -1), NLDS_ERROR_ARGUMENT, "least_length is -1");
    assert_fails(nlds_hoof_set_least_length(hoof, NAN), NLDS_ERROR_ARGUMENT, "least_length is nan");
    assert_true(nlds_hoof_get_size(hoof) == 8 && nlds_hoof_get_least_length(hoof) == 0.5);

    const float pairs[4] = {0};
    const nlds_flow flow = nlds_flow_interleaved(pairs, 2, 1, 0);
    const nlds_image mask = nlds_image_f32(pairs, 1, 2, 0);
    double out[8];
    assert_fails(nlds_hoof_compute(NULL, NULL, &flow, NULL, out, 8, NULL), NLDS_ERROR_ARGUMENT,
                 "hoof is NULL");
    assert_fails(nlds_hoof_compute(hoof, NULL, NULL, NULL, out, 8, NULL), NLDS_ERROR_ARGUMENT,
                 "flow is NULL");
    assert_fails(nlds_hoof_compute(hoof, NULL, &flow, &mask, out, 8, NULL), NLDS_ERROR_MISMATCH,
                 "mask is 1 x 2");
    assert_fails(nlds_hoof_compute(hoof, NULL, &flow, NULL, out, 7, NULL), NLDS_ERROR_CAPACITY,
                 "needs 8");
    nlds_hoof_destroy(hoof);
}
END_TEST

START_TEST(tall_narrow_frames_with_many_bins_follow_the_definition)
{
    nlds_random random = {7};
    nlds_context *context = make_context(2, NLDS_SIMD_AVX512);
    static const size_t band_counts[] = {2, 3, 7, 40};
    for (size_t round = 0; round < 8; round++) {
        const size_t width = round == 7 ? 300 : 1 + round % 3;
        const size_t height = 450 + nlds_random_index(&random, 100);
        const size_t bins = round % 2 == 0 ? 500 : 1000;
        nlds_hoof *hoof = make_hoof(bins, band_counts[round % 4], round < 4 ? 0 : 2.5);
        const float *pairs = make_pairs(&random, width * height, bins);
        assert_follows_definition(hoof, context, pairs, width, height);
        nlds_hoof_destroy(hoof);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, histograms_follow_the_definition, 0, simd_level_count());
    tcase_add_loop_test(tests, flow_of_any_size_keeps_its_precision, 0, simd_level_count());
    tcase_add_loop_test(tests, a_large_even_field_and_an_outlier_both_count, 0, simd_level_count());
    tcase_add_loop_test(tests, axes_and_diagonals_are_binned_exactly, 0, simd_level_count());
    tcase_add_loop_test(tests, vectors_a_microradian_from_an_edge_fall_on_their_side, 0, 5);
    tcase_add_loop_test(tests, unknown_vectors_are_skipped, 0, simd_level_count());
    tcase_add_test(tests, no_motion_gives_the_uniform_histogram);
    tcase_add_test(tests, a_vector_of_the_least_length_counts);
    tcase_add_test(tests, mirroring_and_scaling_change_nothing);
    tcase_add_loop_test(tests, threads_change_no_bit, 1, 3);
    tcase_add_test(tests, bad_arguments_are_named);
    tcase_add_test(tests, tall_narrow_frames_with_many_bins_follow_the_definition);
}
