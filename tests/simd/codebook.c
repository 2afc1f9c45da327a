#include "codebook/codebook.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <nlds/kmeans.h>

#include <math.h>

START_TEST(every_level_learns_the_scalar_bits)
{
    nlds_context *contexts[] = {make_context(1, NLDS_SIMD_SCALAR), make_context(1, _i)};
    nlds_random random = {1};
    nlds_kmeans *kmeans = NULL;
    assert_ok(nlds_kmeans_create(&kmeans));
    for (size_t trial = 0; trial < 150; trial++) {
        const size_t count = 1 + trial;
        const size_t dimension = 1 + trial % 37;
        double *points = guarded_allocate(count * dimension * sizeof *points);
        fill_normal(&random, points, count * dimension);
        for (size_t i = 0; trial % 3 != 0 && i < count * dimension; i++) {
            /* Ties, or tight clusters that floats cannot tell apart. */
            points[i] =
                trial % 3 == 1 ? round(points[i]) : points[i] + 1e6 * (double)(i / dimension % 3);
        }
        assert_ok(nlds_kmeans_set_word_count(kmeans, 1 + trial % 19));
        nlds_codebook *codebooks[2];
        for (size_t k = 0; k < 2; k++) {
            assert_ok(
                nlds_kmeans_fit(kmeans, contexts[k], dimension, points, count, &codebooks[k]));
        }
        const size_t word_count = nlds_codebook_get_word_count(codebooks[0]);
        assert_true(nlds_codebook_get_word_count(codebooks[1]) == word_count);
        assert_all_close(nlds_codebook_words(codebooks[1]), nlds_codebook_words(codebooks[0]),
                         word_count * dimension, 0);
        nlds_codebook_destroy(codebooks[0]);
        nlds_codebook_destroy(codebooks[1]);
        guarded_free(points, count * dimension * sizeof *points);
    }
    nlds_kmeans_destroy(kmeans);
    nlds_context_destroy(contexts[0]);
    nlds_context_destroy(contexts[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_level_learns_the_scalar_bits, 1, simd_level_count());
}
