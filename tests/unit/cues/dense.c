/* The dense cue: mirror images, long clips, and cells that are summed on demand. */
#include "clip/clip.h"
#include "core/memory.h"
#include "cues/dense/blocks.h"
#include "cues/dense/levels.h"
#include "cues/dense/place.h"
#include "cues/dense/slabs.h"
#include "recognizer/recognizer.h"
#include "support/generate.h"
#include "support/recognizing.h"

/* Both scales of cells lie evenly about the middle of such frames. */
enum {
    WIDTH = 82,
    HEIGHT = 66
};

static nlds_recognizer *dense_recognizer(void)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, HEIGHT));
    /* It samples a blob's cells from left to right, so a mirror image may lose another step. */
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_CLUTTER, false));
    for (nlds_cue cue = 0; cue < NLDS_CUE_DENSE; cue++) {
        assert_ok(nlds_recognizer_set_cue(recognizer, cue, false));
    }
    assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_DENSE, true));
    assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_EDGES, true));
    return recognizer;
}

static nlds_clip *figure_clip(const nlds_recognizer *recognizer, size_t action, uint64_t seed,
                              bool is_mirrored)
{
    nlds_clip *clip = NULL;
    figure *actor = figure_create((figure_action)action, seed, WIDTH, HEIGHT, is_mirrored);
    assert_true(actor != NULL);
    assert_ok(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 20; t++) {
        assert_ok(nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    figure_destroy(actor);
    return clip;
}

START_TEST(a_mirror_image_is_the_same_clip_only_under_the_remedy)
{
    nlds_recognizer *recognizer = dense_recognizer();
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_MIRROR, _i == 0));
    for (size_t i = 0; i < FIGURE_ACTION_COUNT; i++) {
        add_once(recognizer, figure_clip(recognizer, i, i, false), class_label(i));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    for (size_t i = 0; i < FIGURE_ACTION_COUNT; i++) {
        double distances[FIGURE_ACTION_COUNT];
        nlds_prediction *prediction = predict_once(recognizer, figure_clip(recognizer, i, i, true));
        assert_ok(nlds_prediction_get_distances(prediction, NLDS_CUE_DENSE, distances,
                                                FIGURE_ACTION_COUNT));
        assert_true(_i == 0 ? distances[i] < 0.005 : distances[i] > 0.05);
        assert_ok(nlds_prediction_get_distances(prediction, NLDS_CUE_EDGES, distances,
                                                FIGURE_ACTION_COUNT));
        assert_true(_i == 0 ? distances[i] < 0.005 : distances[i] > 0.05);
        nlds_prediction_destroy(prediction);
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* Windows of any length slide, jump back, and change their clip and SIMD level. */
START_TEST(what_is_kept_of_earlier_windows_changes_no_distance)
{
    nlds_recognizer *recognizer = dense_recognizer();
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_MIRROR, _i == 0));
    assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_SIDE, true));
    assert_ok(nlds_recognizer_set_option(recognizer, "side/weight", 1));
    assert_ok(nlds_recognizer_set_option(recognizer, "side/weight is fixed", 1));
    for (size_t i = 0; i < FIGURE_ACTION_COUNT; i++) {
        add_once(recognizer, figure_clip(recognizer, i, i, false), class_label(i));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    const nlds_fusion *fusion = &recognizer->model->fusion;
    nlds_clip *clips[] = {figure_clip(recognizer, 0, 7, false),
                          figure_clip(recognizer, 1, 8, true)};
    nlds_random random = {1};
    nlds_memos memos = {0};
    for (size_t i = 0; i < 24; i++) {
        const nlds_timeline *whole = &clips[i / 6 % 2]->extractor.timeline;
        const size_t first = nlds_random_index(&random, whole->count / 2);
        const nlds_timeline window = nlds_timeline_view(
            whole, first, whole->count / 3 + nlds_random_index(&random, whole->count / 6));
        nlds_distances *expected = NULL;
        nlds_distances *found = NULL;
        const int level = i % 8 < 6 ? (int)nlds_context_get_simd(NULL) : NLDS_SIMD_SCALAR;
        nlds_context *alone = make_context(1, level);
        nlds_context *context = make_context(3, level);
        assert_ok(nlds_fusion_measure_timeline(fusion, alone, &window, NULL, &expected));
        assert_ok(nlds_fusion_measure_timeline(fusion, context, &window, &memos, &found));
        ck_assert_mem_eq(found, expected, fusion->count * sizeof *found);
        nlds_free(expected);
        nlds_free(found);
        nlds_context_destroy(alone);
        nlds_context_destroy(context);
    }
    assert_true(memos.by_cue[NLDS_CUE_DENSE] != NULL && memos.by_cue[NLDS_CUE_SIDE] != NULL &&
                memos.by_cue[NLDS_CUE_EDGES] != NULL);
    nlds_memos_release(&memos);
    nlds_clip_destroy(clips[0]);
    nlds_clip_destroy(clips[1]);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* The scene moves all over and alike throughout, so each part of the clip has as many blocks. */
START_TEST(a_long_clip_keeps_an_even_sample_in_the_same_memory)
{
    enum {
        FRAMES = 600,
        PARTS = 4
    };
    nlds_recognizer *recognizer = dense_recognizer();
    nlds_clip *clip = NULL;
    nlds_image frame;
    nlds_flow flow;
    film *reel = film_create((take){.scene = SCENERY_CROWD, .frames = FRAMES});
    assert_ok(nlds_clip_create(recognizer, &clip));
    const nlds_observations *blocks = &clip->extractor.timeline.observations[NLDS_CUE_DENSE];
    const double *options = nlds_cue_options(&clip->extractor.options, NLDS_CUE_DENSE);
    const size_t most = (size_t)options[NLDS_DENSE_CLIP_BLOCKS];
    size_t capacity_halfway = 0;
    for (size_t t = 0; film_advance(reel, &frame, &flow); t++) {
        assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &flow));
        assert_true(blocks->count < most + most / 10 && (t < FRAMES / 2 || blocks->count >= most));
        capacity_halfway = t == FRAMES / 2 ? blocks->byte_capacity : capacity_halfway;
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    ck_assert_uint_eq(blocks->count, most);
    ck_assert_uint_eq(blocks->byte_capacity, capacity_halfway);
    for (size_t part = 0; part < PARTS; part++) {
        const nlds_observations some =
            nlds_observations_view(blocks, part * FRAMES / PARTS, (part + 1) * FRAMES / PARTS);
        assert_close((double)some.count / (double)most, 1.0 / PARTS, 0.05);
    }
    nlds_clip_destroy(clip);
    film_destroy(reel);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* The figure is so small that it is seen through a viewport. */
START_TEST(blocks_know_their_place_in_the_whole_frame)
{
    const double width = 480, height = 300, side = 60, left = 330, top = 50;
    nlds_recognizer *recognizer = dense_recognizer();
    nlds_clip *clip = NULL;
    crowd *people = crowd_create((size_t)width, (size_t)height);
    crowd_add(people, figure_create(FIGURE_JUMP, 1, (size_t)side, (size_t)side, false), (long)left,
              (long)top);
    assert_ok(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 30; t++) {
        assert_ok(nlds_clip_add_frame(clip, NULL, crowd_frame(people, t), crowd_flow(people, t)));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    const nlds_observations *blocks = &clip->extractor.timeline.observations[NLDS_CUE_DENSE];
    const double pixel = (double)clip->extractor.viewport.height / HEIGHT;
    assert_true(blocks->count > 0 && pixel < 2);
    for (size_t i = 0; i < blocks->count; i++) {
        const nlds_block_place place =
            nlds_block_get_place(nlds_observation_at(blocks, i), blocks->size);
        assert_close(width / 2 + place.x * height, left + side / 2, side / 2);
        assert_close(height / 2 + place.y * height, top + side / 2, side / 2 + 8);
        assert_close(place.side * height, (24 << place.scale) * pixel, 0.2);
    }
    nlds_clip_destroy(clip);
    crowd_destroy(people);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* u is the slab's number plus a hundredth of x, and v is the number of the row of fine cells. */
static void fill_slab(nlds_slabs *slabs, size_t number)
{
    const size_t pixels = (size_t)WIDTH * HEIGHT;
    float *u = scratch(2 * pixels, sizeof *u);
    float *v = u + pixels;
    for (size_t i = 0; i < pixels; i++) {
        const size_t row = (i / WIDTH + NLDS_DENSE_CELL_SIDE - slabs->top) / NLDS_DENSE_CELL_SIDE;
        u[i] = (float)number + 0.01F * (float)(i % WIDTH);
        v[i] = (float)row - 1;
    }
    const nlds_motion motion = {.earlier_grey = u, .u = u, .v = v, .grid = &(nlds_cells){0}};
    for (size_t step = 0; step <= number % 3; step++) {
        nlds_slabs_add_step(slabs, NULL, &motion);
    }
}

static void check_cell(const nlds_slabs *slabs, const nlds_slab *slab, size_t number, size_t scale,
                       size_t cell)
{
    const size_t row = cell / slabs->columns[scale];
    const size_t column = cell % slabs->columns[scale];
    const double side = NLDS_DENSE_CELL_SIDE << scale;
    const double x = (double)slabs->left + side * ((double)column + 0.5) - 0.5;
    const float *features = slab->cells[scale][cell].means + NLDS_DENSE_FIRST_MOMENTS;
    assert_close(features[4], (double)number + 0.01 * x, 1e-5);
    assert_close(features[5], (double)(row << scale) + 0.5 * (double)scale, 1e-5);
}

START_TEST(wanted_cells_hold_their_own_means_whatever_was_wanted_before)
{
    nlds_random random = {2};
    nlds_slabs slabs = {0};
    assert_ok(nlds_slabs_init(&slabs, WIDTH, HEIGHT, 3));
    fill_slab(&slabs, 0);
    for (size_t number = 1; number < 50; number++) {
        size_t firsts[NLDS_DENSE_SCALES];
        const size_t scales = 1 + nlds_random_index(&random, NLDS_DENSE_SCALES);
        nlds_slabs_turn(&slabs);
        fill_slab(&slabs, number);
        for (size_t scale = 0; scale < scales; scale++) {
            const size_t row = nlds_random_index(&random, slabs.rows[scale] - 1);
            firsts[scale] =
                row * slabs.columns[scale] + nlds_random_index(&random, slabs.columns[scale] - 1);
            nlds_slabs_want(&slabs, 0, scale, firsts[scale], 2);
            nlds_slabs_want(&slabs, 1, scale, firsts[scale], 2);
        }
        nlds_slabs_sum(&slabs, NULL, 0);
        for (size_t i = 0; i < 4 * scales; i++) {
            const size_t scale = i / 4;
            const size_t cell = firsts[scale] + i / 2 % 2 * slabs.columns[scale] + i % 2;
            check_cell(&slabs, &slabs.by_age[1], number - 1, scale, cell);
            check_cell(&slabs, &slabs.by_age[0], number, scale, cell);
        }
    }
    nlds_slabs_release(&slabs);
}
END_TEST

START_TEST(coarse_levels_keep_the_direction_of_a_vector_of_any_length)
{
    enum {
        SIZE = 4096
    };
    nlds_random random = {(uint64_t)_i};
    float vector[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        vector[i] = (float)(random_normal(&random) * pow(1000, _i - 1));
    }
    uint8_t codes[SIZE / 2];
    nlds_levels_round(vector, SIZE, true, codes);
    double product = 0;
    double squares[2] = {0};
    for (size_t i = 0; i < SIZE; i++) {
        const double level = nlds_coarse_levels[i % 2 == 0 ? codes[i / 2] % 16 : codes[i / 2] / 16];
        product += vector[i] * level;
        squares[0] += (double)vector[i] * vector[i];
        squares[1] += level * level;
    }
    assert_true(product / sqrt(squares[0] * squares[1]) > 0.99);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, coarse_levels_keep_the_direction_of_a_vector_of_any_length, 0, 3);
    tcase_add_loop_test(tests, a_mirror_image_is_the_same_clip_only_under_the_remedy, 0, 2);
    tcase_add_loop_test(tests, what_is_kept_of_earlier_windows_changes_no_distance, 0, 2);
    tcase_add_test(tests, a_long_clip_keeps_an_even_sample_in_the_same_memory);
    tcase_add_test(tests, blocks_know_their_place_in_the_whole_frame);
    tcase_add_test(tests, wanted_cells_hold_their_own_means_whatever_was_wanted_before);
}
