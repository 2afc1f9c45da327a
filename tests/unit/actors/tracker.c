/* The tracker, on foregrounds that are painted as boxes. Lengths are in cells. */
#include "actors/tracker.h"
#include "clip/options.h"
#include "core/random.h"
#include "support/suite.h"

#include <string.h>

enum {
    COLUMNS = 120,
    ROWS = 50
};

static nlds_actor_settings settings;
static nlds_cells grid;
static nlds_tracker tracker;

static void start(void)
{
    const nlds_options options = nlds_options_default();
    settings = nlds_actor_settings_of(&options);
    assert_ok(nlds_cells_init(&grid, COLUMNS * NLDS_CELL_SIDE + 2, ROWS * NLDS_CELL_SIDE + 2, 1));
    assert_ok(nlds_tracker_init(&tracker, &settings, &grid));
}

static void stop(void)
{
    nlds_tracker_release(&tracker);
    nlds_cells_release(&grid);
}

static void paint(nlds_box box, float velocity)
{
    for (size_t i = 0; i < (size_t)COLUMNS * ROWS; i++) {
        const nlds_shift centre = nlds_box_centre(nlds_patch_of_cell(&grid, i).box);
        if (nlds_box_holds(box, (nlds_box){centre.x, centre.y, centre.x, centre.y})) {
            grid.cells[i].weight = 1;
            grid.cells[i].motion = (nlds_shift){NLDS_CELL_SIDE * velocity, 0};
        }
    }
}

static nlds_box walker_at(float x)
{
    return (nlds_box){x - 4, 15, x + 4, 35};
}

static void step(void)
{
    for (size_t i = 0; i < tracker.count; i++) {
        nlds_track_predict(&tracker.tracks[i], (nlds_shift){0, 0});
    }
    nlds_tracker_update(&tracker, &grid);
    memset(grid.cells, 0, (size_t)COLUMNS * ROWS * sizeof *grid.cells);
}

static void assert_track_at(size_t index, size_t serial, float x)
{
    assert_true(index < tracker.count && nlds_track_is_confirmed(&tracker.tracks[index]));
    ck_assert_uint_eq(tracker.tracks[index].serial, serial);
    ck_assert_float_eq_tol(nlds_box_centre(tracker.tracks[index].extent).x, x, 2);
}

START_TEST(blobs_are_the_connected_components)
{
    paint((nlds_box){0, 0, 3, 2}, 1);
    paint((nlds_box){3, 2, 5, 6}, 1); /* touches the first at a corner */
    paint((nlds_box){6, 2, 7, ROWS}, -2);
    nlds_blobs_find(&tracker.blobs, &grid);
    ck_assert_uint_eq(tracker.blobs.count, 2);
    const nlds_patch first = tracker.blobs.blobs[0].patch;
    const nlds_patch second = tracker.blobs.blobs[1].patch;
    assert_true(first.cell_count == 14 && nlds_box_area(first.box) == 30);
    assert_true(second.cell_count == ROWS - 2 && nlds_patch_get_motion(&second).x == -2);
}
END_TEST

/* The second meets the first, overtakes it, or jumps where it passes. */
START_TEST(serials_survive_a_crossing)
{
    const float velocity = (float[]){-0.4F, -1, 0.9F, 0}[_i];
    for (int frame = 0; frame <= 100; frame++) {
        const float t = (float)frame - 50;
        paint(walker_at(60 + 0.4F * t), 0.4F);
        if (t > -50) {
            paint(walker_at(60 + velocity * t), velocity);
        }
        step();
    }
    ck_assert_uint_eq(tracker.count, 2);
    assert_track_at(0, 1, 80);
    assert_track_at(1, 2, 60 + 50 * velocity);
}
END_TEST

START_TEST(a_track_outlasts_a_post_and_a_short_pause_but_not_a_long_one)
{
    for (size_t t = 0; t < 80; t++) {
        if (t < 40 || t > 55) {
            paint(walker_at(10 + 0.6F * (float)t), 0.6F);
        }
        step();
    }
    assert_track_at(0, 1, 57.4F);
    for (size_t t = 0; t < 160; t++) {
        if (t < 40 || t >= 100) {
            paint(walker_at(58), 0);
        }
        step();
    }
    ck_assert_uint_eq(tracker.count, 1);
    assert_track_at(0, 1, 58);
    for (size_t t = 0; t <= settings.longest_pause; t++) {
        step();
    }
    ck_assert_uint_eq(tracker.count, 0);
}
END_TEST

START_TEST(two_waving_arms_are_one_actor_and_two_walkers_abreast_are_two)
{
    for (size_t t = 0; t < 90; t++) {
        const float y = 20 + 4 * sinf(0.23F * (float)t);
        paint((nlds_box){10, y - 2, 16, y + 2}, 0);
        paint((nlds_box){19, y - 2, 25, y + 2}, 0);
        paint(walker_at(50 + 0.4F * (float)t), 0.4F);
        paint(walker_at(62 + 0.4F * (float)t), 0.4F);
        step();
    }
    ck_assert_uint_eq(tracker.count, 3);
    assert_track_at(0, 1, 85.6F);
    assert_track_at(1, 2, 97.6F);
    assert_track_at(2, 3, 17.5F);
    assert_true(tracker.tracks[0].travels && nlds_track_is_whole_body(&tracker.tracks[0]));
    assert_true(!tracker.tracks[2].travels && !nlds_track_is_whole_body(&tracker.tracks[2]));
    ck_assert_float_eq_tol(tracker.tracks[0].stature, 20, 0.01F);
    ck_assert_float_eq_tol(tracker.tracks[0].velocity.x, 0.4F, 0.02F);
}
END_TEST

/* The gap between the two is as small beside their sweeps as that between their arms is. */
START_TEST(neighbours_who_wave_are_two_actors)
{
    for (size_t t = 0; t < 90; t++) {
        const float y = 20 + 4 * sinf(0.23F * (float)t);
        for (size_t arm = 0; arm < 4; arm++) {
            const float x = (float[]){10, 19, 32, 41}[arm];
            paint((nlds_box){x, y - 2, x + 6, y + 2}, 0);
        }
        step();
    }
    ck_assert_uint_eq(tracker.count, 2);
    assert_track_at(0, 1, 17.5F);
    assert_track_at(1, 3, 39.5F);
}
END_TEST

START_TEST(two_who_start_as_one_are_told_apart_when_they_part)
{
    for (size_t t = 0; t < 60; t++) {
        paint(walker_at(60 - 0.4F * (float)t), -0.4F);
        paint(walker_at(60 + 0.4F * (float)t), 0.4F);
        step();
    }
    ck_assert_uint_eq(tracker.count, 2);
    const float side = tracker.tracks[0].velocity.x > 0 ? 1 : -1;
    assert_track_at(0, 1, 60 + side * 23.6F);
    assert_track_at(1, 2, 60 - side * 23.6F);
}
END_TEST

START_TEST(any_foreground_leaves_tracks_sound)
{
    nlds_random random = {7};
    for (size_t t = 0; t < 300; t++) {
        for (size_t i = 0; i < (size_t)COLUMNS * ROWS; i++) {
            grid.cells[i].weight =
                (float)(nlds_random_uniform(&random) < 0.004 * (double)(t % 100));
            grid.cells[i].motion.x = t % 7 == 0 ? 1e9F : 2.0F;
        }
        step();
        assert_true(tracker.count <= NLDS_MOST_TRACKS);
        for (size_t i = 0; i < tracker.count; i++) {
            const nlds_track *track = &tracker.tracks[i];
            assert_true(isfinite(nlds_box_area(track->extent)) && isfinite(track->fullness));
            assert_true(i == 0 || track[-1].serial < track->serial);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, blobs_are_the_connected_components);
    tcase_add_loop_test(tests, serials_survive_a_crossing, 0, 4);
    tcase_add_test(tests, a_track_outlasts_a_post_and_a_short_pause_but_not_a_long_one);
    tcase_add_test(tests, two_waving_arms_are_one_actor_and_two_walkers_abreast_are_two);
    tcase_add_test(tests, neighbours_who_wave_are_two_actors);
    tcase_add_test(tests, two_who_start_as_one_are_told_apart_when_they_part);
    tcase_add_test(tests, any_foreground_leaves_tracks_sound);
}
