#include "codebook/codebook.h"
#include "codebook/clustering.h"
#include "support/generate.h"
#include "support/suite.h"

#include <nlds/kmeans.h>

#include <math.h>
#include <string.h>

static nlds_codebook *fit(nlds_context *context, size_t dimension, const double *points,
                          size_t count, size_t word_count, uint64_t seed, size_t max_passes)
{
    nlds_kmeans *kmeans = NULL;
    nlds_codebook *codebook = NULL;
    assert_ok(nlds_kmeans_create(&kmeans));
    assert_ok(nlds_kmeans_set_word_count(kmeans, word_count));
    assert_ok(nlds_kmeans_set_seed(kmeans, seed));
    assert_ok(nlds_kmeans_set_max_passes(kmeans, max_passes));
    assert_ok(nlds_kmeans_fit(kmeans, context, dimension, points, count, &codebook));
    nlds_kmeans_destroy(kmeans);
    return codebook;
}

static size_t nearest_by_brute_force(size_t dimension, const double *words, size_t word_count,
                                     const double *point, double unit)
{
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t word = 0; word < word_count; word++) {
        double sum = 0;
        for (size_t k = 0; k < dimension; k++) {
            const double difference = (words[word * dimension + k] - point[k]) / unit;
            sum += difference * difference;
        }
        nearest = sum < least ? word : nearest;
        least = fmin(least, sum);
    }
    return nearest;
}

START_TEST(assignment_matches_brute_force)
{
    enum {
        COUNT = 150
    };
    static const struct {
        double unit, offset, grid, outlier;
    } layouts[] = {
        {1, 0, 0, 0},         {1, 1e8, 0, 0}, {1, 0, 1, 0},    {0x1p-900, 0, 0, 0},
        {0x1p400, 0, 0, 0},   {1, 0, 0, 1e6}, {1, 0, 0, 1e30}, {0x1p-900, 0, 0, 1},
        {0x1p-1070, 0, 1, 0}, {1, 0, 0.1, 0},
    };
    nlds_context *context = make_context(2, _i);
    nlds_random random = {1};
    double *points = scratch((size_t)(COUNT + 40) * 40, sizeof *points);
    for (size_t trial = 0; trial < 20 * COUNT_OF(layouts); trial++) {
        const size_t layout = trial % COUNT_OF(layouts);
        const size_t dimension = 1 + nlds_random_index(&random, 40);
        const size_t word_count = 1 + nlds_random_index(&random, 40);
        const size_t count = 1 + nlds_random_index(&random, COUNT);
        for (size_t i = 0; i < (count + word_count) * dimension; i++) {
            const double grid = layouts[layout].grid;
            const double value =
                grid > 0 ? round(random_normal(&random)) * grid : random_normal(&random);
            points[i] = value * layouts[layout].unit + layouts[layout].offset;
        }
        double *words = &points[count * dimension];
        (trial % 20 < 10 ? words : points)[0] += layouts[layout].outlier;
        nlds_codebook *codebook = NULL;
        size_t assigned[COUNT];
        assert_ok(nlds_codebook_create(dimension, words, word_count, &codebook));
        assert_ok(nlds_codebook_assign(codebook, context, points, count, assigned, count));
        for (size_t i = 0; i < count; i++) {
            assert_true(assigned[i] == nearest_by_brute_force(dimension, words, word_count,
                                                              &points[i * dimension],
                                                              layouts[layout].unit));
        }
        nlds_codebook_destroy(codebook);
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(a_signature_is_the_share_on_each_word_under_a_shift_of_1e8)
{
    const double words[] = {1e8, 1e8, 1e8 + 3, 1e8 + 4, 0, 0};
    const double points[] = {1e8 + 1.5, 1e8 + 2.001, 1e8 + 1.5, 1e8 + 1.999,
                             1e8 + 3,   1e8 + 4,     1e8 + 2,   1e8 + 3};
    nlds_codebook *codebook = NULL;
    double signature[3];
    assert_ok(nlds_codebook_create(2, words, 3, &codebook));
    assert_ok(nlds_codebook_signature(codebook, NULL, points, 4, signature, 3));
    assert_all_close(signature, ((const double[]){0.25, 0.75, 0}), 3, 0);
    assert_ok(nlds_codebook_signature(codebook, NULL, NULL, 0, signature, 3));
    assert_all_close(signature, ((const double[]){0, 0, 0}), 3, 0);
    nlds_codebook_destroy(codebook);
}
END_TEST

START_TEST(nine_distinct_points_give_nine_words)
{
    static const double units[] = {0.1, 1e-300, 5e-324, 1e139};
    double points[17];
    for (size_t i = 0; i < 17; i++) {
        points[i] = (double)(i % 9) * units[_i];
    }
    for (uint64_t seed = 0; seed < 20; seed++) {
        nlds_codebook *codebook = fit(NULL, 1, points, 17, 10, seed, 100);
        double words[9];
        size_t assigned[17];
        assert_true(nlds_codebook_get_word_count(codebook) == 9);
        assert_ok(nlds_codebook_get_words(codebook, words, 9));
        assert_ok(nlds_codebook_assign(codebook, NULL, points, 17, assigned, 17));
        for (size_t i = 0; i < 17; i++) {
            assert_true(words[assigned[i]] == points[i]);
        }
        nlds_codebook_destroy(codebook);
    }
}
END_TEST

START_TEST(one_seed_gives_one_codebook_on_1_2_and_4_threads)
{
    const size_t count = 20000;
    const size_t dimension = 12;
    const size_t bytes = 30 * dimension * sizeof(double);
    nlds_random random = {2};
    double *points = scratch(count * dimension, sizeof *points);
    fill_normal(&random, points, count * dimension);
    nlds_codebook *expected = fit(NULL, dimension, points, count, 30, 7, 4);
    for (size_t threads = 1; threads <= 8; threads *= 2) {
        nlds_context *context = make_context(threads, NLDS_SIMD_AVX512);
        const uint64_t seed = threads <= 4 ? 7 : 8;
        nlds_codebook *actual = fit(context, dimension, points, count, 30, seed, 4);
        const int order = memcmp(nlds_codebook_words(actual), nlds_codebook_words(expected), bytes);
        assert_true((order == 0) == (seed == 7));
        nlds_codebook_destroy(actual);
        nlds_context_destroy(context);
    }
    nlds_codebook_destroy(expected);
}
END_TEST

START_TEST(converged_words_are_the_means_of_their_points)
{
    enum {
        COUNT = 300,
        DIMENSION = 5,
        MOST_WORDS = 60
    };
    const double offset = _i == 0 ? 0 : 1e8;
    nlds_random random = {3};
    for (uint64_t seed = 0; seed < 50; seed++) {
        double points[COUNT * DIMENSION];
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            points[i] = offset + pow(random_normal(&random), 3);
        }
        const size_t word_count = 1 + nlds_random_index(&random, MOST_WORDS);
        nlds_codebook *codebook = fit(NULL, DIMENSION, points, COUNT, word_count, seed, 1000);
        assert_true(nlds_codebook_get_word_count(codebook) == word_count);
        const double *words = nlds_codebook_words(codebook);
        double sums[MOST_WORDS * DIMENSION] = {0};
        double members[MOST_WORDS] = {0};
        for (const double *point = points; point < points + COUNT_OF(points); point += DIMENSION) {
            const size_t word = nearest_by_brute_force(DIMENSION, words, word_count, point, 1);
            members[word]++;
            for (size_t k = 0; k < DIMENSION; k++) {
                sums[word * DIMENSION + k] += point[k] - offset;
            }
        }
        for (size_t i = 0; i < word_count * DIMENSION; i++) {
            assert_close(words[i] - offset, sums[i] / members[i / DIMENSION],
                         1e-13 + 2e-16 * offset);
        }
        nlds_codebook_destroy(codebook);
    }
}
END_TEST

/* After 0, the next word is 1 or 3 with chances 1 : 9. The points lie in different tiles. */
START_TEST(starting_words_are_drawn_by_squared_distance)
{
    double points[200] = {[70] = 1, [190] = 3};
    double threes = 0;
    double draws = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        nlds_codebook *codebook = fit(NULL, 1, points, COUNT_OF(points), 2, seed, 0);
        const double *words = nlds_codebook_words(codebook);
        draws += words[0] == 0;
        threes += words[0] == 0 && words[1] == 3;
        nlds_codebook_destroy(codebook);
    }
    assert_close(draws / 2000, 0.99, 0.01);
    assert_close(threes / draws, 0.9, 0.025);
}
END_TEST

/* After 0 and 30, the third word is -10 or 25 with chances 100 : 25, not 100 : 625. */
START_TEST(a_draw_heeds_the_words_drawn_just_before_it)
{
    const double points[40] = {30, 25, -10};
    double far = 0;
    double draws = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        nlds_codebook *codebook = fit(NULL, 1, points, COUNT_OF(points), 3, seed, 0);
        const double *words = nlds_codebook_words(codebook);
        draws += words[0] == 0 && words[1] == 30;
        far += words[0] == 0 && words[1] == 30 && words[2] == -10;
        nlds_codebook_destroy(codebook);
    }
    assert_close(far / draws, 0.8, 0.035);
}
END_TEST

START_TEST(words_without_points_move_to_the_farthest_ones)
{
    const double points[] = {0, 1, 2, 10, 30};
    const double words[] = {1, -100, 1};
    nlds_clustering clustering;
    assert_ok(nlds_clustering_begin(&clustering, NULL, 1, points, 5, 3));
    for (size_t word = 0; word < 3; word++) {
        nlds_lexicon_set_word(&clustering.lexicon, word, &words[word]);
    }
    assert_ok(nlds_clustering_assign(&clustering));
    assert_all_close(clustering.lexicon.words, ((const double[]){1, 30, 10}), 3, 0);
    assert_true(memcmp(clustering.labels, (size_t[]){0, 0, 0, 2, 1}, 5 * sizeof(size_t)) == 0);
    nlds_clustering_release(&clustering);
}
END_TEST

START_TEST(a_saved_codebook_loads_with_the_same_bits)
{
    const double words[] = {0.1, -0.0, 5e-324, -1e140, 3, 4};
    nlds_codebook *codebook = NULL;
    nlds_codebook *loaded = NULL;
    assert_ok(nlds_codebook_create(3, words, 2, &codebook));
    const size_t size = nlds_codebook_get_saved_size(codebook);
    unsigned char *buffer = scratch(size, 1);
    assert_fails(nlds_codebook_save(codebook, buffer, size - 1), NLDS_ERROR_CAPACITY, "");
    assert_ok(nlds_codebook_save(codebook, buffer, size));
    assert_ok(nlds_codebook_load(buffer, size, &loaded));
    assert_true(nlds_codebook_get_dimension(loaded) == 3);
    assert_true(nlds_codebook_get_word_count(loaded) == 2);
    assert_true(memcmp(nlds_codebook_words(loaded), words, sizeof words) == 0);
    nlds_codebook_destroy(loaded);
    for (size_t i = 0; i < size; i++) {
        assert_fails(nlds_codebook_load(buffer, i, &loaded), NLDS_ERROR_FORMAT, "");
        buffer[i] ^= 1;
        assert_fails(nlds_codebook_load(buffer, size, &loaded), NLDS_ERROR_FORMAT, "");
        buffer[i] ^= 1;
    }
    assert_true(loaded == NULL);
    nlds_codebook_destroy(codebook);
}
END_TEST

typedef struct payload {
    uint64_t dimension;
    uint64_t word_count;
    double words[2];
} payload;

static void write_payload(nlds_writer *writer, const void *object)
{
    const payload *fields = object;
    nlds_write_u64(writer, fields->dimension);
    nlds_write_u64(writer, fields->word_count);
    nlds_write_doubles(writer, fields->words, 2);
}

START_TEST(a_wrong_payload_under_a_right_checksum_is_refused)
{
    const payload payloads[] = {
        {0, 2, {0}}, {2, 0, {0}},   {1 << 24, 1 << 20, {0}},
        {1, 1, {0}}, {1, 2, {NAN}}, {1, 2, {1e300}},
    };
    for (size_t i = 0; i < COUNT_OF(payloads); i++) {
        unsigned char buffer[128];
        const size_t size = nlds_record_size(write_payload, &payloads[i]);
        assert_ok(nlds_record_write(NLDS_RECORD_CODEBOOK, write_payload, &payloads[i], buffer,
                                    sizeof buffer));
        nlds_codebook *loaded = NULL;
        assert_fails(nlds_codebook_load(buffer, size, &loaded), NLDS_ERROR_FORMAT, "");
        assert_true(loaded == NULL);
    }
}
END_TEST

START_TEST(bad_input_to_a_codebook_is_named)
{
    const double good[] = {1, 2, 3, 4};
    nlds_codebook *codebook = NULL;
    assert_fails(nlds_codebook_create(0, good, 2, &codebook), NLDS_ERROR_ARGUMENT, "dimension");
    assert_fails(nlds_codebook_create(2, good, 0, &codebook), NLDS_ERROR_ARGUMENT, "word_count");
    assert_fails(nlds_codebook_create(2, good, SIZE_MAX, &codebook), NLDS_ERROR_LIMIT,
                 "word_count");
    assert_fails(nlds_codebook_create(2, NULL, 2, &codebook), NLDS_ERROR_ARGUMENT, "words");
    assert_ok(nlds_codebook_create(2, good, 2, &codebook));
    size_t words[2];
    double out[4];
    static const double unusable[] = {NAN, -INFINITY, 1e300};
    for (size_t i = 0; i < COUNT_OF(unusable); i++) {
        const double points[] = {1, 2, unusable[i], 4};
        assert_fails(nlds_codebook_signature(codebook, NULL, points, 2, out, 2), NLDS_ERROR_DATA,
                     "row 1, column 0");
    }
    assert_fails(nlds_codebook_assign(codebook, NULL, good, 2, words, 1), NLDS_ERROR_CAPACITY,
                 "words");
    assert_fails(nlds_codebook_assign(NULL, NULL, good, 2, words, 2), NLDS_ERROR_ARGUMENT,
                 "codebook");
    assert_fails(nlds_codebook_signature(codebook, NULL, good, 2, out, 1), NLDS_ERROR_CAPACITY,
                 "signature");
    assert_fails(nlds_codebook_signature(codebook, NULL, good, SIZE_MAX, out, 2), NLDS_ERROR_LIMIT,
                 "points");
    assert_fails(nlds_codebook_get_words(codebook, out, 3), NLDS_ERROR_CAPACITY, "out");
    assert_true(nlds_codebook_get_dimension(NULL) + nlds_codebook_get_word_count(NULL) +
                    nlds_codebook_get_saved_size(NULL) ==
                0);
    nlds_codebook_destroy(codebook);
}
END_TEST

START_TEST(kmeans_keeps_valid_settings_and_names_bad_input)
{
    const double points[] = {1, 2, NAN};
    nlds_kmeans *kmeans = NULL;
    nlds_codebook *codebook = NULL;
    assert_ok(nlds_kmeans_create(&kmeans));
    assert_fails(nlds_kmeans_set_word_count(kmeans, 0), NLDS_ERROR_ARGUMENT, "word_count");
    assert_fails(nlds_kmeans_set_max_passes(kmeans, SIZE_MAX), NLDS_ERROR_LIMIT, "max_passes");
    assert_true(nlds_kmeans_get_word_count(kmeans) == 300);
    assert_true(nlds_kmeans_get_max_passes(kmeans) == 100);
    assert_true(nlds_kmeans_get_seed(kmeans) == 0);
    assert_ok(nlds_kmeans_set_seed(kmeans, UINT64_MAX));
    assert_true(nlds_kmeans_get_seed(kmeans) == UINT64_MAX);
    assert_fails(nlds_kmeans_fit(kmeans, NULL, 1, points, 0, &codebook), NLDS_ERROR_ARGUMENT,
                 "count");
    assert_fails(nlds_kmeans_fit(kmeans, NULL, 1, points, 3, &codebook), NLDS_ERROR_DATA, "row 2");
    assert_fails(nlds_kmeans_fit(NULL, NULL, 1, points, 2, &codebook), NLDS_ERROR_ARGUMENT,
                 "kmeans");
    assert_true(codebook == NULL);
    nlds_kmeans_destroy(kmeans);
}
END_TEST

START_TEST(a_few_long_points_cluster_as_their_short_forms_do)
{
    const size_t length = 5000;
    static const size_t counts[] = {4, 8, 31, 32};
    nlds_random random = {9};
    for (size_t trial = 0; trial < COUNT_OF(counts); trial++) {
        const size_t count = counts[trial];
        const size_t word_count = 2 + 3 * trial;
        double *numbers = scratch(count, sizeof *numbers);
        double *points = scratch(count * length, sizeof *points);
        for (size_t i = 0; i < count; i++) {
            numbers[i] = points[i * length] = random_normal(&random);
        }
        nlds_codebook *expected = fit(NULL, 1, numbers, count, word_count, trial, 100);
        nlds_codebook *actual = fit(NULL, length, points, count, word_count, trial, 100);
        const double *words = nlds_codebook_words(expected);
        for (size_t word = 0; word < word_count; word++) {
            assert_close(nlds_codebook_words(actual)[word * length], words[word], 0);
        }
        size_t assigned[32];
        assert_ok(nlds_codebook_assign(actual, NULL, points, count, assigned, count));
        for (size_t i = 0; i < count; i++) {
            assert_true(assigned[i] ==
                        nearest_by_brute_force(1, words, word_count, &numbers[i], 1));
        }
        nlds_codebook_destroy(expected);
        nlds_codebook_destroy(actual);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, assignment_matches_brute_force, 0, simd_level_count());
    tcase_add_test(tests, a_signature_is_the_share_on_each_word_under_a_shift_of_1e8);
    tcase_add_loop_test(tests, nine_distinct_points_give_nine_words, 0, 4);
    tcase_add_test(tests, one_seed_gives_one_codebook_on_1_2_and_4_threads);
    tcase_add_loop_test(tests, converged_words_are_the_means_of_their_points, 0, 2);
    tcase_add_test(tests, starting_words_are_drawn_by_squared_distance);
    tcase_add_test(tests, a_draw_heeds_the_words_drawn_just_before_it);
    tcase_add_test(tests, words_without_points_move_to_the_farthest_ones);
    tcase_add_test(tests, a_saved_codebook_loads_with_the_same_bits);
    tcase_add_test(tests, a_wrong_payload_under_a_right_checksum_is_refused);
    tcase_add_test(tests, bad_input_to_a_codebook_is_named);
    tcase_add_test(tests, kmeans_keeps_valid_settings_and_names_bad_input);
    tcase_add_test(tests, a_few_long_points_cluster_as_their_short_forms_do);
}
