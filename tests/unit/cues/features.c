/* The recognizer's private stages, each against a closed form or brute force. */
#include "clip/clip.h"
#include "core/quantile.h"
#include "cues/mean/layout.h"
#include "motion/camera.h"
#include "motion/foreground.h"
#include "motion/resample.h"
#include "recognizer/recognizer.h"
#include "support/filming.h"
#include "support/generate.h"
#include "support/suite.h"
#include "train/landmarks.h"

#include <math.h>

START_TEST(a_rank_has_that_many_values_before_it)
{
    nlds_random random = {1};
    for (size_t trial = 0; trial < 500; trial++) {
        float values[90];
        const size_t count = 1 + nlds_random_index(&random, COUNT_OF(values));
        const size_t rank = nlds_random_index(&random, count);
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)nlds_random_index(&random, 1 + trial % 50) * 0.3F - 3;
        }
        const float found = nlds_value_of_rank(values, count, rank);
        size_t below = 0;
        size_t up_to = 0;
        for (size_t i = 0; i < count; i++) {
            below += values[i] < found;
            up_to += values[i] <= found;
        }
        assert_true(below <= rank && rank < up_to);
    }
    assert_close(nlds_median((float[]){9, 1, 4, 2}, 4), 3, 0);
    assert_close(nlds_quantile((float[]){5, 1, 4, 2, 3}, 5, 0.75), 4, 0);
}
END_TEST

/* Averaging and interpolation both keep a ramp, but for the steps of its pixels. */
START_TEST(resampling_keeps_a_ramp_and_scales_flow)
{
    enum {
        WIDTH = 30,
        HEIGHT = 24,
        PIXELS = WIDTH * HEIGHT
    };
    static const size_t sizes[][2] = {{30, 24}, {15, 12}, {11, 7}, {70, 50}, {1, 1}};
    const size_t width = sizes[_i][0];
    const size_t height = sizes[_i][1];
    float source[PIXELS];
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            source[y * WIDTH + x] = ((float)x + 0.5F) / 100 + ((float)y + 0.5F) / 50;
        }
    }
    float *planes = scratch(3 * width * height, sizeof *planes);
    float *u = planes + width * height;
    float *v = u + width * height;
    const nlds_image frame = nlds_image_f32(source, WIDTH, HEIGHT, 0);
    const nlds_flow flow = nlds_flow_planar(source, source, WIDTH, HEIGHT, 0);
    nlds_resampler *resampler = NULL;
    assert_ok(nlds_resampler_create(WIDTH, HEIGHT, width, height, &resampler));
    nlds_resample_frame(resampler, &frame, planes);
    nlds_resample_flow(resampler, &flow, u, v);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            const double from_x =
                fmin(fmax(((double)x + 0.5) * WIDTH / (double)width, 0.5), WIDTH - 0.5);
            const double from_y =
                fmin(fmax(((double)y + 0.5) * HEIGHT / (double)height, 0.5), HEIGHT - 0.5);
            const double grey = planes[y * width + x];
            assert_close(grey, from_x / 100 + from_y / 50, width == 11 ? 2e-3 : 1e-6);
            assert_close(u[y * width + x], grey * (double)width / WIDTH, 1e-6);
            assert_close(v[y * width + x], grey * (double)height / HEIGHT, 1e-6);
        }
    }
    nlds_resampler_destroy(resampler);
}
END_TEST

/* Rows take another way from the first unknown vector on. */
START_TEST(an_unknown_vector_changes_only_its_neighbours_in_any_layout)
{
    enum {
        WIDTH = 30,
        HEIGHT = 24,
        PIXELS = WIDTH * HEIGHT
    };
    static const size_t sizes[][2] = {{15, 12}, {11, 7}, {7, 5}, {70, 50}, {70, 9}, {9, 50}};
    const size_t width = sizes[_i][0];
    const size_t count = width * sizes[_i][1];
    nlds_random random = {(uint64_t)_i};
    float planes[2][PIXELS];
    float pairs[PIXELS][2];
    for (size_t i = 0; i < 2 * (size_t)PIXELS; i++) {
        const bool is_still = i / 2 / WIDTH % 12 < 6;
        pairs[i / 2][i % 2] = planes[i % 2][i / 2] = is_still ? 0 : (float)random_normal(&random);
    }
    const nlds_flow planar = nlds_flow_planar(planes[0], planes[1], WIDTH, HEIGHT, 0);
    const nlds_flow interleaved = nlds_flow_interleaved(pairs[0], WIDTH, HEIGHT, 0);
    float *expected = scratch(4 * count, sizeof *expected);
    float *found = expected + 2 * count;
    nlds_resampler *resampler = NULL;
    assert_ok(nlds_resampler_create(WIDTH, HEIGHT, width, sizes[_i][1], &resampler));
    nlds_resample_flow(resampler, &planar, expected, expected + count);
    nlds_resample_flow(resampler, &interleaved, found, found + count);
    ck_assert_mem_eq(found, expected, 2 * count * sizeof *found);
    pairs[(size_t)8 * WIDTH][1] = 1e10F;
    nlds_resample_flow(resampler, &interleaved, found, found + count);
    for (size_t i = 0; i < 2 * count; i++) {
        assert_true(!(fabsf(found[i]) > 20));
        if (i % width > width / 8) {
            assert_close(found[i], expected[i], 1e-5);
        }
    }
    nlds_resampler_destroy(resampler);
}
END_TEST

START_TEST(unknown_flow_is_left_out_of_the_average)
{
    const float across[] = {NAN, 6, 1e10F, NAN, 2, 100, INFINITY, NAN};
    const float down[] = {0, 8, 0, 0, 4, NAN, 0, 0};
    const nlds_flow flow = nlds_flow_planar(across, down, 4, 2, 0);
    float u[2];
    float v[2];
    nlds_resampler *resampler = NULL;
    assert_ok(nlds_resampler_create(4, 2, 2, 1, &resampler));
    nlds_resample_flow(resampler, &flow, u, v);
    assert_true(u[0] == 2 && v[0] == 3 && isnan(u[1]));
    nlds_resampler_destroy(resampler);
}
END_TEST

/* Of ten columns of cells, the first few have texture and move; the others are flat and read 0. */
START_TEST(a_pan_is_found_beside_flat_sky_but_not_in_an_actor_or_in_turbulence)
{
    static const struct {
        size_t textured;
        float scatter;
        float pan;
    } scenes[] = {{10, 0.1F, 2}, {4, 0.1F, 2}, {2, 0.1F, 0}, {10, 0.6F, 0}};
    nlds_cells grid;
    assert_ok(nlds_cells_init(&grid, 42, 42, 1));
    grid.edge_energy = (float)scenes[_i].textured / 10;
    for (size_t i = 0; i < 100; i++) {
        if (i % 10 < scenes[_i].textured) {
            grid.cells[i].change[NLDS_SUM_XX] = 1;
            grid.cells[i].flow = (nlds_shift){2, i % 2 ? scenes[_i].scatter : -scenes[_i].scatter};
        }
    }
    const nlds_shift pan =
        nlds_find_camera(&grid, nlds_options_implied().values[NLDS_MOTION_OPTIONS]).pan;
    assert_true(pan.x == scenes[_i].pan && pan.y == 0);
    nlds_cells_release(&grid);
}
END_TEST

/* Cells of a still, noiseless picture of deviation 0.2 change: 0.02 is the threshold. */
START_TEST(weak_unexplained_patches_are_noise_unless_they_are_everywhere)
{
    static const struct {
        size_t cells;
        float change;
        bool is_explained;
        size_t moving;
    } patches[] = {{6, 0.04F, false, 0},
                   {6, 0.07F, false, 6},
                   {6, 0.01F, true, 6},
                   {30, 0.04F, false, 30},
                   {2, 0.5F, true, 0}};
    const float *picture = scratch((size_t)42 * 42, sizeof *picture);
    nlds_cells grid;
    assert_ok(nlds_cells_init(&grid, 42, 42, 1));
    grid.contrast = 0.2F;
    for (nlds_cell *cell = grid.cells; cell < grid.cells + patches[_i].cells; cell++) {
        const float energy = patches[_i].change * patches[_i].change;
        cell->flow.x = 1;
        cell->change[NLDS_SUM_TT] = energy;
        cell->change[NLDS_SUM_XX] = energy;
        cell->change[NLDS_SUM_XT] = patches[_i].is_explained ? -energy : 0;
    }
    ck_assert_uint_eq(nlds_find_foreground(&grid,
                                           nlds_options_default().values[NLDS_MOTION_OPTIONS],
                                           picture, picture, &(nlds_camera){0}),
                      patches[_i].moving);
    nlds_cells_release(&grid);
}
END_TEST

START_TEST(a_mirrored_clip_has_the_mirrored_layout)
{
    nlds_recognizer *recognizer = small_recognizer();
    nlds_clip *clips[2];
    const nlds_timeline *timelines[2];
    for (size_t side = 0; side < 2; side++) {
        clips[side] = film_clip(recognizer, NULL,
                                (take){.action = FIGURE_CARTWHEEL, .frames = 12, .mirrored = side});
        assert_ok(nlds_clip_get_timeline(clips[side], &recognizer->options, &timelines[side]));
        ck_assert_uint_eq(timelines[side]->count, 11);
    }
    for (size_t t = 0; t < 11; t++) {
        const float *layout = nlds_observation_at(&timelines[0]->observations[NLDS_CUE_MEAN], t);
        const float *mirrored = nlds_observation_at(&timelines[1]->observations[NLDS_CUE_MEAN], t);
        double squares = 0;
        for (size_t i = 0; i < NLDS_LAYOUT_SIZE; i++) {
            const double value = layout[i];
            assert_close(mirrored[nlds_layout_mirrored_index(i)], value, 2e-3);
            squares += value * value;
        }
        assert_true(squares > 2 && squares < 3);
    }
    nlds_clip_destroy(clips[0]);
    nlds_clip_destroy(clips[1]);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(many_clips_share_the_windows_evenly_between_classes)
{
    enum {
        CLIPS = 2 * NLDS_MOST_WINDOWS,
        LENGTH = 60
    };
    const nlds_timeline timeline = {.count = LENGTH, .steps = scratch(LENGTH, sizeof(nlds_step))};
    const nlds_options options = nlds_options_default();
    nlds_training_set set = {.labels.count = 2, .count = CLIPS};
    set.clips = scratch(CLIPS, sizeof *set.clips);
    for (size_t i = 0; i < CLIPS; i++) {
        set.clips[i] = (nlds_training_clip){.timeline = timeline, .class_index = i % 2};
    }
    nlds_landmarks examples = {0};
    size_t of_second_class = 0;
    assert_ok(nlds_landmarks_choose(&examples, &set, &options));
    ck_assert_uint_eq(examples.count, CLIPS + NLDS_MOST_WINDOWS);
    for (size_t i = CLIPS; i < examples.count; i++) {
        assert_true(examples.timelines[i].count == 20);
        of_second_class += examples.clips[i] % 2;
    }
    ck_assert_uint_eq(of_second_class, NLDS_MOST_WINDOWS / 2);
    nlds_landmarks_release(&examples);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_rank_has_that_many_values_before_it);
    tcase_add_loop_test(tests, resampling_keeps_a_ramp_and_scales_flow, 0, 5);
    tcase_add_loop_test(tests, an_unknown_vector_changes_only_its_neighbours_in_any_layout, 0, 6);
    tcase_add_test(tests, unknown_flow_is_left_out_of_the_average);
    tcase_add_loop_test(tests, a_pan_is_found_beside_flat_sky_but_not_in_an_actor_or_in_turbulence,
                        0, 4);
    tcase_add_loop_test(tests, weak_unexplained_patches_are_noise_unless_they_are_everywhere, 0, 5);
    tcase_add_test(tests, a_mirrored_clip_has_the_mirrored_layout);
    tcase_add_test(tests, many_clips_share_the_windows_evenly_between_classes);
}
