/* The public calls on matrices and flow, on hostile arguments. A handle that could not be made goes
 * on as NULL. */
#include "faults/hostility.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST = 6, /* of members in a set, and of numbers in a member */
    LONGEST_SERIES = 12
};

static double first[HOSTILE_ROOM];
static double second[HOSTILE_ROOM];
static size_t indices[HOSTILE_ROOM];
static unsigned char saved[1 << 16];

/* Pairs of arguments: an array and its count or capacity. */
#define ROWS(array, count) OR_NULL(numbers_or_worse(array, 256)), size_or_worse(count)
#define TWO_SETS ROWS(first, a_count), ROWS(second, b_count)
#define SET OR_NULL(systems), size_or_worse(count)
#define INDICES OR_NULL(indices), capacity_or_less()

static void assert_within(double least, double most)
{
    for (size_t i = 0; i < (size_t)MOST * MOST; i++) {
        assert_true(out[i] >= least && out[i] <= most);
    }
}

static void assert_sums_to_one(size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(out[i] >= 0);
        sum += out[i];
    }
    assert_close(sum, 1, 1e-9);
}

static void assert_euclidean(size_t dimension, double distance)
{
    double expected = 0;
    for (size_t i = 0; i < dimension; i++) {
        expected = hypot(expected, first[i] - second[i]);
    }
    assert_true(fabs(distance - expected) <= 1e-9 * expected + 1e-320);
}

static void context_and_hoof_round(void)
{
    nlds_context *context = NULL;
    nlds_hoof *hoof = NULL;
    nlds_image mask;
    nlds_flow flow;
    double length = 0;
    JUDGE(nlds_context_create(OR_NULL(&context)));
    JUDGE(nlds_context_set_threads(context, size_or_worse(2)));
    JUDGE(nlds_context_set_simd(context, enum_or_worse(4)));
    JUDGE(nlds_context_set_progress(context, NULL, NULL));
    assert_true(nlds_context_get_threads(context) > 0 &&
                nlds_context_get_simd(context) <= NLDS_SIMD_AVX512);
    assert_true(strlen(nlds_status_name(enum_or_worse(12))) > 0);
    JUDGE(nlds_hoof_create(size_or_worse(1 + pick(40)), OR_NULL(&hoof)));
    JUDGE(nlds_hoof_set_bands(hoof, size_or_worse(1 + pick(30))));
    JUDGE(nlds_hoof_set_least_length(hoof, number_or_worse(0.1)));
    assert_true(nlds_hoof_get_size(hoof) == nlds_hoof_get_bins(hoof) * nlds_hoof_get_bands(hoof));
    assert_true(nlds_hoof_get_least_length(hoof) >= 0);
    for (size_t t = 0; t < 8; t++) {
        views_or_worse(pick(16), t, &mask, &flow);
        if (JUDGE(nlds_hoof_compute(hoof, context, OR_NULL(&flow), t % 2 ? &mask : NULL, OUTPUT,
                                    &length))) {
            assert_sums_to_one(nlds_hoof_get_size(hoof));
            assert_true(isfinite(length));
        }
    }
    nlds_hoof_destroy(hoof);
    nlds_context_destroy(context);
}

static double first_product(void *user_data, size_t dimension, const double *a, const double *b)
{
    (void)user_data;
    (void)dimension;
    return a[0] * b[0];
}

static nlds_kernel *any_kernel(void)
{
    nlds_kernel *kernel = NULL;
    if (pick(7) == 0) {
        JUDGE(nlds_kernel_create_custom(OR_NULL(first_product), NULL, OR_NULL(&kernel)));
    } else {
        JUDGE(nlds_kernel_create(enum_or_worse(6), OR_NULL(&kernel)));
    }
    JUDGE(nlds_kernel_set_gamma(kernel, number_or_worse(2)));
    JUDGE(nlds_kernel_set_bands(kernel, size_or_worse(1 + pick(8) / 7)));
    assert_true(isfinite(nlds_kernel_get_gamma(kernel)) &&
                nlds_kernel_get_bands(kernel) <= NLDS_MAX_DIMENSION);
    return kernel;
}

static void kernel_round(void)
{
    const size_t dimension = 1 + pick(MOST), a_count = 1 + pick(MOST), b_count = 1 + pick(MOST);
    nlds_kernel *kernel = any_kernel();
    const nlds_kernel_type type = nlds_kernel_get_type(kernel);
    if (JUDGE(nlds_kernel_values(kernel, NULL, size_or_worse(dimension), TWO_SETS, OUTPUT)) &&
        type < NLDS_KERNEL_LINEAR) {
        assert_within(0, 1 + 1e-12);
    }
    if (JUDGE(nlds_kernel_distances(kernel, NULL, size_or_worse(dimension), TWO_SETS, OUTPUT))) {
        assert_within(0, DBL_MAX);
    }
    if (JUDGE(nlds_kernel_distances(kernel, NULL, dimension, first, 1, second, 1, out, 1)) &&
        type == NLDS_KERNEL_LINEAR) {
        assert_euclidean(dimension, out[0]);
    }
    if (JUDGE(nlds_kernel_mean(kernel, NULL, size_or_worse(dimension), ROWS(first, a_count),
                               OUTPUT)) &&
        type < NLDS_KERNEL_LINEAR) {
        assert_sums_to_one(dimension);
    }
    nlds_kernel_destroy(kernel);
}

static void read_system(const nlds_system *system, nlds_system **copy, nlds_system **loaded)
{
    JUDGE(nlds_system_get_transition(system, OUTPUT));
    JUDGE(nlds_system_get_state_noise(system, OUTPUT));
    JUDGE(nlds_system_get_noise_gain(system, OUTPUT));
    JUDGE(nlds_system_get_observation(system, OUTPUT));
    JUDGE(nlds_system_get_states(system, OUTPUT));
    JUDGE(nlds_system_get_mean(system, OUTPUT));
    JUDGE(nlds_system_forecast(system, NULL, ROWS(second, pick(4)), size_or_worse(3), OUTPUT));
    JUDGE(nlds_system_synthesize(system, NULL, pick(9), pick(2), size_or_worse(3), OUTPUT));
    assert_true(nlds_system_get_order(system) <= LONGEST_SERIES);
    assert_true(nlds_system_get_delays(system) <= 2 && nlds_system_get_delay_step(system) <= 2);
    assert_true(nlds_system_get_output_noise(system) >= 0 &&
                nlds_system_get_dimension(system) <= MOST);
    assert_true(!nlds_system_was_scaled(system) || nlds_system_get_order(system) > 0);
    JUDGE(nlds_system_copy(system, OR_NULL(copy)));
    if (JUDGE(nlds_system_save(system, OR_NULL(saved), capacity_or_less()))) {
        assert_true(nlds_system_load(OR_NULL(saved), pick(2) ? 0 : SIZE_MAX, loaded) != NLDS_OK);
        assert_ok(nlds_system_load(saved, nlds_system_get_saved_size(system), loaded));
    }
}

static void compare_systems(nlds_system **systems, size_t count)
{
    nlds_binet_cauchy *kernel = NULL;
    nlds_collection *collections[2] = {NULL, NULL};
    JUDGE(nlds_binet_cauchy_create(enum_or_worse(4), OR_NULL(&kernel)));
    JUDGE(nlds_binet_cauchy_set_decay(kernel, number_or_worse(0.999999)));
    assert_true(nlds_binet_cauchy_get_decay(kernel) < 1 && nlds_binet_cauchy_get_type(kernel) < 4);
    JUDGE(nlds_binet_cauchy_values(kernel, NULL, SET, SET, OUTPUT));
    if (JUDGE(nlds_binet_cauchy_similarities(kernel, NULL, SET, SET, OUTPUT))) {
        assert_within(-1e9, 1e9);
    }
    if (JUDGE(nlds_binet_cauchy_distances(kernel, NULL, SET, SET, OUTPUT))) {
        assert_within(0, 4 + 1e-6);
    }
    JUDGE(nlds_martin_distances(NULL, SET, SET, OUTPUT));
    if (JUDGE(nlds_martin_similarities(NULL, SET, SET, OUTPUT))) {
        assert_within(0, 1);
    }
    JUDGE(nlds_collection_create(kernel, NULL, SET, OR_NULL(&collections[0])));
    JUDGE(nlds_collection_create_martin(NULL, SET, OR_NULL(&collections[1])));
    for (size_t i = 0; i < 2; i++) {
        assert_true(nlds_collection_get_count(collections[i]) <= count);
        JUDGE(nlds_collection_values(collections[i], NULL, SET, OUTPUT));
        JUDGE(nlds_collection_similarities(collections[i], NULL, SET, OUTPUT));
        JUDGE(nlds_collection_distances(collections[i], NULL, SET, OUTPUT));
        JUDGE(nlds_collection_k_nearest(collections[i], NULL, size_or_worse(1), SET,
                                        OR_NULL(indices), OUTPUT));
        nlds_collection_destroy(collections[i]);
    }
    nlds_binet_cauchy_destroy(kernel);
}

static void system_round(void)
{
    const size_t dimension = 1 + pick(MOST);
    nlds_kernel *kernel = any_kernel();
    nlds_identifier *identifier = NULL;
    nlds_system *systems[5] = {NULL};
    JUDGE(nlds_identifier_create(kernel, size_or_worse(2), OR_NULL(&identifier)));
    JUDGE(nlds_identifier_set_order(identifier, size_or_worse(1 + pick(MOST))));
    assert_true(nlds_identifier_get_order(identifier) <= MOST);
    JUDGE(nlds_identifier_set_delays(identifier, size_or_worse(1 + pick(2))));
    JUDGE(nlds_identifier_set_delay_step(identifier, size_or_worse(1 + pick(2))));
    assert_true(nlds_identifier_get_delays(identifier) <= 2 &&
                nlds_identifier_get_delay_step(identifier) <= 2);
    JUDGE(nlds_identifier_fit(identifier, NULL, size_or_worse(dimension),
                              ROWS(first, 1 + pick(LONGEST_SERIES)), OR_NULL(&systems[0])));
    double *series[] = {OR_NULL(first), numbers_or_worse(second, 256)};
    const size_t lengths[] = {size_or_worse(5), LONGEST_SERIES};
    JUDGE(nlds_identifier_fit_many(identifier, NULL, dimension, OR_NULL(series), OR_NULL(lengths),
                                   size_or_worse(2), OR_NULL(systems + 1), 2));
    JUDGE(nlds_system_get_eigenvalues(systems[0], OUTPUT));
    read_system(systems[0], &systems[3], &systems[4]);
    compare_systems(systems, 1 + pick(COUNT_OF(systems)));
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        nlds_system_destroy(systems[i]);
    }
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
}

static void given_system_round(void)
{
    const size_t order = 1 + pick(2);
    const double transition[] = {number_or_worse(0.5), number_or_worse(3), 0, 0.9999};
    const double noise[] = {number_or_worse(1), 0, 0, number_or_worse(0)};
    nlds_kernel *kernel = any_kernel();
    nlds_system *systems[3] = {NULL};
    JUDGE(nlds_system_create(
        kernel, size_or_worse(1 + pick(MOST)), size_or_worse(order), OR_NULL(transition),
        OR_NULL(numbers_or_worse(first, 256)), OR_NULL(noise), number_or_worse(1),
        OR_NULL(numbers_or_worse(second, 256)), OR_NULL(second), OR_NULL(&systems[0])));
    read_system(systems[0], &systems[1], &systems[2]);
    compare_systems(systems, 1 + pick(COUNT_OF(systems)));
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        nlds_system_destroy(systems[i]);
    }
    nlds_kernel_destroy(kernel);
}

static void logcov_round(void)
{
    const size_t a_count = 1 + pick(MOST), b_count = 1 + pick(MOST);
    nlds_logcov *logcov = NULL;
    JUDGE(nlds_logcov_create(size_or_worse(1 + pick(MOST)), OR_NULL(&logcov)));
    JUDGE(nlds_logcov_set_ridge(logcov, number_or_worse(0)));
    JUDGE(nlds_logcov_set_floor(logcov, number_or_worse(pick(2) == 0 ? 0 : 100)));
    JUDGE(nlds_logcov_set_shrinkage(logcov, (nlds_shrinkage)pick(4)));
    assert_true(nlds_logcov_get_ridge(logcov) >= 0 &&
                nlds_logcov_get_size(logcov) >= nlds_logcov_get_dimension(logcov));
    if (JUDGE(nlds_logcov_from_samples(logcov, NULL, ROWS(first, 2 * a_count), OUTPUT))) {
        assert_within(-1e4, 1e4);
    }
    if (JUDGE(nlds_logcov_from_covariances(logcov, NULL, ROWS(first, a_count), OUTPUT))) {
        assert_within(-1e4, 1e4);
    }
    JUDGE(nlds_logcov_to_covariances(logcov, NULL, ROWS(first, a_count), OUTPUT));
    JUDGE(nlds_logcov_distances(logcov, NULL, TWO_SETS, OUTPUT));
    JUDGE(nlds_logcov_mean(logcov, NULL, ROWS(first, a_count),
                           OR_NULL(numbers_or_worse(second, MOST)), OUTPUT));
    const size_t start = size_or_worse(pick(MOST)), length = size_or_worse(1 + a_count);
    if (JUDGE(nlds_logcov_from_windows(logcov, NULL, ROWS(first, LONGEST_SERIES), OR_NULL(&start),
                                       OR_NULL(&length), 1, OUTPUT))) {
        assert_within(-1e4, 1e4);
    }
    if (JUDGE(nlds_logcov_affine_distances(logcov, NULL, TWO_SETS, OUTPUT))) {
        assert_within(-1e4, 1e4);
    }
    if (JUDGE(
            nlds_logcov_to_tangent(logcov, NULL, OR_NULL(second), ROWS(first, a_count), OUTPUT))) {
        assert_within(-1e4, 1e4);
    }
    JUDGE(nlds_logcov_from_tangent(logcov, NULL, OR_NULL(second), ROWS(first, a_count), OUTPUT));
    JUDGE(nlds_logcov_affine_mean(logcov, NULL, ROWS(first, a_count),
                                  OR_NULL(numbers_or_worse(second, MOST)), OUTPUT));
    nlds_logcov_destroy(logcov);
}

static void codebook_round(void)
{
    const size_t dimension = 1 + pick(MOST), count = 1 + pick(30);
    nlds_kmeans *kmeans = NULL;
    nlds_codebook *codebooks[3] = {NULL};
    JUDGE(nlds_kmeans_create(OR_NULL(&kmeans)));
    JUDGE(nlds_kmeans_set_word_count(kmeans, size_or_worse(1 + pick(MOST))));
    JUDGE(nlds_kmeans_set_max_passes(kmeans, size_or_worse(5)));
    JUDGE(nlds_kmeans_set_seed(kmeans, size_or_worse(count)));
    assert_true(kmeans != NULL ||
                nlds_kmeans_get_seed(kmeans) + nlds_kmeans_get_max_passes(kmeans) == 0);
    JUDGE(nlds_kmeans_fit(kmeans, NULL, size_or_worse(dimension), ROWS(first, count),
                          OR_NULL(&codebooks[0])));
    assert_true(nlds_codebook_get_word_count(codebooks[0]) <= nlds_kmeans_get_word_count(kmeans));
    JUDGE(
        nlds_codebook_create(size_or_worse(dimension), ROWS(first, MOST), OR_NULL(&codebooks[1])));
    if (JUDGE(nlds_codebook_save(codebooks[0], OR_NULL(saved), capacity_or_less()))) {
        JUDGE(nlds_codebook_load(OR_NULL(saved),
                                 nlds_codebook_get_saved_size(codebooks[0]) - pick(2),
                                 OR_NULL(&codebooks[2])));
    }
    for (size_t i = 0; i < COUNT_OF(codebooks); i++) {
        assert_true(nlds_codebook_get_dimension(codebooks[i]) <= dimension);
        JUDGE(nlds_codebook_get_words(codebooks[i], OUTPUT));
        JUDGE(nlds_codebook_assign(codebooks[i], NULL, ROWS(second, count), OR_NULL(indices),
                                   capacity_or_less()));
        if (JUDGE(nlds_codebook_signature(codebooks[i], NULL, numbers_or_worse(second, 256), count,
                                          OUTPUT))) {
            assert_sums_to_one(nlds_codebook_get_word_count(codebooks[i]));
        }
        nlds_codebook_destroy(codebooks[i]);
    }
    nlds_kmeans_destroy(kmeans);
}

static void emd_round(void)
{
    const size_t a_count = 1 + pick(MOST), b_count = 1 + pick(MOST);
    nlds_emd *emd = NULL;
    double distance = 0;
    if (pick(2)) {
        JUDGE(nlds_emd_create(ROWS(first, a_count), size_or_worse(b_count), OR_NULL(&emd)));
    } else if (JUDGE(nlds_emd_create_from_points(size_or_worse(3), TWO_SETS, OR_NULL(&emd)))) {
        const double lone_word[MOST] = {1e-300};
        if (JUDGE(nlds_emd_distances(emd, NULL, lone_word, 1, lone_word, 1, out, 1))) {
            assert_euclidean(3, out[0]);
        }
    }
    assert_true(nlds_emd_get_rows(emd) <= a_count && nlds_emd_get_columns(emd) <= b_count);
    if (JUDGE(nlds_emd_distances(emd, NULL, TWO_SETS, OUTPUT))) {
        assert_within(0, DBL_MAX);
    }
    if (JUDGE(nlds_emd_solve(emd, NULL, OR_NULL(first), OR_NULL(second), OR_NULL(&distance),
                             OUTPUT))) {
        assert_true(distance >= 0);
        assert_within(0, DBL_MAX);
    }
    JUDGE(nlds_emd_duals(emd, NULL, OR_NULL(first), OR_NULL(second), OR_NULL(out + MOST),
                         pick(MOST + 1), OUTPUT));
    JUDGE(nlds_emd_nearest(emd, NULL, TWO_SETS, OR_NULL(indices), OUTPUT));
    nlds_emd_destroy(emd);
}

static void classify_round(void)
{
    const size_t count = 2 + pick(MOST - 1);
    size_t labels[MOST];
    size_t groups[MOST] = {0, 1, 2, size_or_worse(3), 4, 5};
    nlds_ridge *ridge = NULL;
    numbers_or_worse(first, 256);
    for (size_t i = 0; i < count; i++) {
        labels[i] = size_or_worse(pick(3));
        for (size_t j = 0; j < i; j++) {
            first[i * count + j] = first[j * count + i];
        }
    }
    JUDGE(nlds_neighbours_classify(size_or_worse(2), ROWS(second, 3), size_or_worse(count),
                                   OR_NULL(labels), INDICES));
    JUDGE(nlds_neighbours_cross_validate(size_or_worse(1), ROWS(second, count), OR_NULL(labels),
                                         OR_NULL(groups), INDICES));
    JUDGE(nlds_folds_stratify(OR_NULL(labels), size_or_worse(count), size_or_worse(2), 1, INDICES));
    JUDGE(nlds_confusion_count(OR_NULL(labels), OR_NULL(groups), size_or_worse(count),
                               size_or_worse(MOST), INDICES));
    JUDGE(nlds_ridge_fit(NULL, OR_NULL(first), size_or_worse(count), OR_NULL(labels),
                         size_or_worse(3), number_or_worse(0.1), OR_NULL(&ridge)));
    assert_true(nlds_ridge_get_count(ridge) <= count && nlds_ridge_get_class_count(ridge) <= 3);
    assert_true(ridge != NULL || !nlds_ridge_was_indefinite(ridge));
    JUDGE(nlds_ridge_get_held_out_scores(ridge, OUTPUT));
    JUDGE(nlds_ridge_scores(ridge, NULL, ROWS(second, 2), OUTPUT));
    nlds_ridge_destroy(ridge);
}

START_TEST(calls_on_matrices_give_an_answer_or_a_status)
{
    static void (*const rounds[])(void) = {context_and_hoof_round, kernel_round,      system_round,
                                           logcov_round,           codebook_round,    emd_round,
                                           classify_round,         given_system_round};
    play_rounds(rounds[_i], _i == 0 ? 200 : 2000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, calls_on_matrices_give_an_answer_or_a_status, 0, 8);
}
