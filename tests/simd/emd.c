#include "emd/problem.h"
#include "emd/signatures.h"
#include "emd/small.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"
#include "support/transport.h"

#include <math.h>

enum {
    WORDS = 150
};

START_TEST(every_level_gives_the_scalar_bits)
{
    nlds_context *contexts[] = {make_context(1, NLDS_SIMD_SCALAR), make_context(1, _i)};
    nlds_random random = {1};
    for (size_t columns = 1; columns <= WORDS; columns += 1 + columns / 20) {
        const size_t rows = 1 + nlds_random_index(&random, 70);
        const size_t bytes = (rows * columns + 2 * rows + 3 * columns) * sizeof(double);
        double *ground = guarded_allocate(bytes);
        double *a = &ground[rows * columns];
        double *b = &a[2 * rows];
        fill_uniform(&random, ground, bytes / sizeof(double));
        for (size_t i = 0; columns % 2 == 0 && i < bytes / sizeof(double); i++) {
            ground[i] = ceil(4 * ground[i]); /* ties */
        }
        nlds_emd *emd = NULL;
        assert_ok(nlds_emd_create(ground, rows, columns, &emd));
        double results[2][8];
        size_t nearest[2];
        for (size_t k = 0; k < 2; k++) {
            assert_ok(nlds_emd_distances(emd, contexts[k], a, 2, b, 3, results[k], 6));
            assert_ok(nlds_emd_nearest(emd, contexts[k], a, 2, b, 3, nearest, &results[k][6], 2));
        }
        assert_all_close(results[1], results[0], 8, 0);
        nlds_emd_destroy(emd);
        guarded_free(ground, bytes);
    }
    nlds_context_destroy(contexts[0]);
    nlds_context_destroy(contexts[1]);
}
END_TEST

static nlds_status assert_solved_as_small(void *argument, size_t index, nlds_problem *problem)
{
    const nlds_signature_sets *sets = argument;
    double distance = NAN;
    bool is_solved = false;
    assert_ok(nlds_problem_pose_whole(problem, sets->a[index], sets->b[index]));
    assert_ok(nlds_small_solve(problem, &distance, &is_solved));
    assert_true(is_solved);
    return NLDS_OK;
}

/* The general solver would hide a small one that always gave up. */
START_TEST(the_small_solver_takes_ordinary_problems_of_every_shape)
{
    const size_t count = NLDS_SMALL_MAX_NODES - 2;
    nlds_random random = {2};
    double *ground = scratch((size_t)WORDS * WORDS, sizeof *ground);
    double *a = scratch(2 * count * WORDS, sizeof *a);
    double *b = &a[count * WORDS];
    for (size_t i = 0; i < (size_t)WORDS * WORDS; i++) {
        ground[i] = 1 + (double)nlds_random_index(&random, 9);
    }
    for (size_t i = 0; i < count; i++) {
        fill_signatures(&random, &a[i * WORDS], 1, WORDS, 1 + i);
        fill_signatures(&random, &b[i * WORDS], 1, WORDS,
                        i % 2 == 0 ? count - i : 1 + (count - i) / 4);
    }
    nlds_emd *emd = NULL;
    nlds_context *context = make_context(1, _i);
    nlds_signature_sets sets = {0};
    assert_ok(nlds_emd_create(ground, WORDS, WORDS, &emd));
    assert_ok(nlds_signature_sets_read(&sets, emd, (nlds_masses){"a", a, count},
                                       (nlds_masses){"b", b, count}));
    assert_ok(nlds_problems_for(emd, context, "testing", count, assert_solved_as_small, &sets));
    nlds_signature_sets_release(&sets);
    nlds_context_destroy(context);
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(a_short_cut_is_found_through_any_word)
{
    nlds_context *context = make_context(1, _i);
    const struct nlds_scan_loops *loops = nlds_scan_loops_for(context);
    for (size_t size = 3; size < 45; size++) {
        double *table = guarded_allocate(size * size * sizeof *table);
        for (size_t via = 2; via < size; via++) {
            for (size_t i = 0; i < size * size; i++) {
                table[i] = i / size == i % size ? 0 : 2;
            }
            table[via] = table[via * size] = table[size + via] = table[via * size + 1] = 1;
            assert_true(!loops->has_short_cut(table, size));
            table[1] = table[size] = 2 + 1e-12;
            assert_true(loops->has_short_cut(table, size));
        }
        guarded_free(table, size * size * sizeof *table);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_level_gives_the_scalar_bits, 1, simd_level_count());
    tcase_add_loop_test(tests, the_small_solver_takes_ordinary_problems_of_every_shape, 0,
                        simd_level_count());
    tcase_add_loop_test(tests, a_short_cut_is_found_through_any_word, 0, simd_level_count());
}
