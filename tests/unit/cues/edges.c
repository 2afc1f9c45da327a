/* The edge cue: normal flow against its closed form, and which blocks are sampled. */
#include "clip/options.h"
#include "cues/dense/blocks.h"
#include "cues/dense/place.h"
#include "support/generate.h"
#include "support/recognizing.h"

enum {
    WIDTH = 78, /* its cells end within a vector */
    HEIGHT = 42,
    PIXELS = WIDTH * HEIGHT
};

/* A ramp that rises towards `angle`, and has slid `shift` pixels that way. */
static float *make_ramp(double angle, double slope, double shift)
{
    float *grey = scratch(PIXELS, sizeof *grey);
    for (size_t i = 0; i < PIXELS; i++) {
        const size_t row = i / WIDTH;
        grey[i] =
            (float)(slope * ((double)(i % WIDTH) * cos(angle) + (double)row * sin(angle) - shift));
    }
    return grey;
}

START_TEST(a_sliding_ramp_gives_its_speed_in_its_direction_at_every_simd_level)
{
    const size_t length = WIDTH - 3;
    const double speed = _i % 2 == 0 ? 0.7 : -1.5;
    const size_t direction = ((size_t)_i + (speed < 0 ? 4 : 0)) % NLDS_DIRECTIONS;
    const nlds_edge_strip strip = {.before = make_ramp(_i * M_PI / 4, 0.01, 0) + WIDTH + 1,
                                   .after = make_ramp(_i * M_PI / 4, 0.01, speed) + WIDTH + 1,
                                   .stride = WIDTH,
                                   .length = length,
                                   .faint_gradient = 1e-7F,
                                   .greatest_speed = 6};
    const double expected = NLDS_CELL_SIDE / (1 / fabs(speed) + 1.0 / 6);
    for (int level = NLDS_SIMD_SCALAR; level <= (int)nlds_context_get_simd(NULL); level++) {
        nlds_context *context = make_context(1, level);
        float *sums = scratch(NLDS_DIRECTIONS * length, sizeof *sums);
        memset(sums, 0, NLDS_DIRECTIONS * length * sizeof *sums);
        nlds_dense_loops_for(context)->add_normal_flow(&strip, sums);
        for (size_t i = 0; i < NLDS_DIRECTIONS * length; i++) {
            assert_close(sums[i], i / length == direction ? expected : 0, 1e-3);
        }
        nlds_context_destroy(context);
    }
}
END_TEST

/* A ramp slides downwards. The cells of the left half change four times as much as the others. */
static nlds_observations observe(size_t step_count, double clip_blocks)
{
    nlds_options options = nlds_options_default();
    assert_ok(nlds_options_set(&options, "edges/clip blocks", clip_blocks));
    const double *own = nlds_cue_options(&options, NLDS_CUE_EDGES);
    nlds_observations blocks = {.size = sizeof(nlds_edge_block)};
    nlds_cells grid;
    assert_ok(nlds_cells_init(&grid, WIDTH, HEIGHT, 1));
    grid.contrast = 0.1F;
    for (size_t i = 0; i < grid.rows * grid.columns; i++) {
        const size_t column = i % grid.columns;
        grid.cells[i].weight = column < grid.columns / 2   ? 0.8F
                               : column > grid.columns / 2 ? 0.2F
                                                           : 0;
    }
    const nlds_motion motion = {.earlier_grey = make_ramp(M_PI / 2, 0.01, 0),
                                .steadied_grey = make_ramp(M_PI / 2, 0.01, 1),
                                .grid = &grid,
                                .view = {-1, -0.5F, 1, 0.5F}};
    void *state = NULL;
    assert_ok(nlds_edge_observer.create(own, NULL, WIDTH, HEIGHT, true, &state));
    for (size_t step = 0; step < step_count; step++) {
        assert_ok(nlds_observations_reserve(&blocks, nlds_edge_observer.most_observations));
        assert_ok(nlds_edge_observer.push(state, own, NULL, &motion, step, &blocks));
    }
    nlds_edge_observer.flush(state, NULL, &blocks);
    ck_assert_uint_eq(nlds_edge_observer.count_waiting(state), 0);
    nlds_edge_observer.destroy(state);
    nlds_cells_release(&grid);
    return blocks;
}

START_TEST(even_motion_has_equal_shares_in_all_cells_however_few_the_steps)
{
    nlds_observations blocks = observe((size_t)_i, 1000);
    assert_true(blocks.count > 0);
    for (size_t i = 0; i < blocks.count; i++) {
        const nlds_edge_block *block = nlds_observation_at(&blocks, i);
        assert_true(blocks.frames[i] < (size_t)_i);
        for (size_t j = 0; j < NLDS_EDGE_NUMBERS; j++) {
            assert_close(block->numbers[j],
                         j % NLDS_DIRECTIONS == 2 ? 400 / sqrt(NLDS_BLOCK_CELLS) : 0, 1);
        }
    }
    nlds_observations_release(&blocks);
}
END_TEST

START_TEST(cells_are_sampled_in_proportion_to_their_change)
{
    nlds_observations blocks = observe(400, 2000);
    ck_assert_uint_eq(blocks.count, 2000);
    double left = 0;
    for (size_t i = 0; i < blocks.count; i++) {
        const float x = nlds_block_get_place(nlds_observation_at(&blocks, i), blocks.size).x;
        assert_true(fabsf(x) > 0.05F);
        left += x < 0;
    }
    assert_close(left / 2000, 0.8, 0.03);
    nlds_observations_release(&blocks);
}
END_TEST

START_TEST(it_goes_off_with_the_dense_cue_but_can_be_on_alone)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_true(nlds_recognizer_get_cue(recognizer, NLDS_CUE_EDGES));
    assert_ok(_i == 0 ? nlds_recognizer_set_cue(recognizer, NLDS_CUE_DENSE, false)
                      : nlds_recognizer_set_option(recognizer, "dense/is on", 0));
    assert_true(!nlds_recognizer_get_cue(recognizer, NLDS_CUE_EDGES));
    assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_EDGES, true));
    assert_true(nlds_recognizer_get_cue(recognizer, NLDS_CUE_EDGES) &&
                !nlds_recognizer_get_cue(recognizer, NLDS_CUE_DENSE));
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(it_starts_without_weight_beside_a_fixed_dense_cue_unless_it_is_fixed_too)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    if (_i == 1) {
        assert_ok(nlds_recognizer_set_weight(recognizer, NLDS_CUE_EDGES, 1));
    }
    assert_ok(nlds_recognizer_set_weight(recognizer, NLDS_CUE_DENSE, 3));
    assert_close(nlds_recognizer_get_weight(recognizer, NLDS_CUE_EDGES), _i, 0);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_sliding_ramp_gives_its_speed_in_its_direction_at_every_simd_level,
                        0, NLDS_DIRECTIONS);
    tcase_add_loop_test(tests, even_motion_has_equal_shares_in_all_cells_however_few_the_steps, 1,
                        8);
    tcase_add_test(tests, cells_are_sampled_in_proportion_to_their_change);
    tcase_add_loop_test(tests, it_goes_off_with_the_dense_cue_but_can_be_on_alone, 0, 2);
    tcase_add_loop_test(
        tests, it_starts_without_weight_beside_a_fixed_dense_cue_unless_it_is_fixed_too, 0, 2);
}
