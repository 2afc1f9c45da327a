#include "faults/journeys.h"

#include "faults/trip.h"
#include "support/filming.h"
#include "support/generate.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

static void compare_systems(journey *trip, nlds_system **systems, size_t count)
{
    nlds_context *context = trip->context;
    nlds_collection *collection = NULL;
    for (nlds_binet_cauchy_type type = 0; type <= NLDS_BINET_CAUCHY_FROBENIUS; type++) {
        nlds_binet_cauchy *kernel = NULL;
        STEP(nlds_binet_cauchy_create(type, &kernel));
        RESULT(
            nlds_binet_cauchy_values(kernel, context, systems, 1, systems + 1, 2, trip->out, ROOM),
            2);
        RESULT(nlds_binet_cauchy_distances(kernel, context, systems, count, systems, count,
                                           trip->out, ROOM),
               count * count);
        STEP(nlds_collection_create(kernel, context, systems, count, &collection));
        RESULT(nlds_collection_similarities(collection, context, systems, 1, trip->out, ROOM),
               count);
        nlds_collection_destroy(collection);
        nlds_binet_cauchy_destroy(kernel);
    }
    RESULT(nlds_martin_distances(context, systems, count, systems, count, trip->out, ROOM),
           count * count);
    STEP(nlds_collection_create_martin(context, systems, count, &collection));
    RESULT(nlds_collection_distances(collection, context, systems, 1, trip->out, ROOM), count);
    size_t nearest[2];
    RESULT(nlds_collection_k_nearest(collection, context, 2, systems, 1, nearest, trip->out, 2), 2);
    nlds_collection_destroy(collection);
}

static double dot_product(void *user_data, size_t dimension, const double *a, const double *b)
{
    (void)user_data;
    double sum = 0;
    for (size_t i = 0; i < dimension; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static void identify_systems(journey *trip, nlds_kernel_type type)
{
    enum {
        BINS = 12,
        SYSTEMS = 5
    };
    nlds_context *context = trip->context;
    double *frames = trip->input;
    double *series[] = {frames, frames + 24, frames + 48};
    const size_t lengths[] = {2, 9, 40};
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *systems[SYSTEMS];
    fill_histogram_series(&trip->random, frames, 50, BINS);
    STEP(type == NLDS_KERNEL_CUSTOM ? nlds_kernel_create_custom(dot_product, NULL, &kernel)
                                    : nlds_kernel_create(type, &kernel));
    RESULT(nlds_kernel_values(kernel, context, BINS, frames, 50, frames, 50, trip->out, ROOM),
           2500);
    RESULT(nlds_kernel_distances(kernel, context, BINS, frames, 3, frames, 50, trip->out, ROOM),
           150);
    RESULT(nlds_kernel_mean(kernel, context, BINS, frames, 50, trip->out, ROOM), BINS);
    STEP(nlds_identifier_create(kernel, 3, &identifier));
    STEP(nlds_identifier_fit_many(identifier, context, BINS, series, lengths, 3, systems, 3));
    STEP(nlds_identifier_fit(identifier, context, BINS, frames, 20, &systems[3]));
    if (type == NLDS_KERNEL_CUSTOM) {
        STEP(nlds_system_copy(systems[3], &systems[4]));
    } else {
        STEP(nlds_system_save(systems[3], trip->saved, SAVED_ROOM));
        STEP(nlds_system_load(trip->saved, nlds_system_get_saved_size(systems[3]), &systems[4]));
    }
    RESULT(nlds_system_get_noise_gain(systems[4], trip->out, ROOM), 9);
    compare_systems(trip, systems, SYSTEMS);
    for (size_t i = 0; i < SYSTEMS; i++) {
        nlds_system_destroy(systems[i]);
    }
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
}

static void run_systems(journey *trip)
{
    const double matrix[] = {0.5, 0.1, 0.1, 0.5};
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *systems[6];
    STEP(nlds_kernel_create(NLDS_KERNEL_LINEAR, &kernel));
    STEP(nlds_identifier_create(kernel, 3, &identifier));
    STEP(nlds_identifier_set_delays(identifier, 3));
    STEP(nlds_identifier_fit(identifier, trip->context, 2, trip->input, 20, &systems[0]));
    STEP(nlds_system_create(kernel, 2, 2, matrix, matrix, matrix, 1, NULL, NULL, &systems[1]));
    for (size_t i = 0; i < 2; i++) {
        STEP(nlds_system_save(systems[i], trip->saved, SAVED_ROOM));
        STEP(
            nlds_system_load(trip->saved, nlds_system_get_saved_size(systems[i]), &systems[2 + i]));
        STEP(nlds_system_copy(systems[2 + i], &systems[4 + i]));
        RESULT(
            nlds_system_forecast(systems[4 + i], trip->context, trip->input, 5, 3, trip->out, ROOM),
            6);
        RESULT(nlds_system_synthesize(systems[4 + i], trip->context, 1, true, 3, trip->out, ROOM),
               6);
    }
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        nlds_system_destroy(systems[i]);
    }
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
}

static void hoof_pipeline(journey *trip)
{
    nlds_image frame;
    nlds_flow flow;
    nlds_hoof *hoof = NULL;
    film *reel = film_create((take){.frames = 3, .enlargement = 6});
    STEP(nlds_hoof_create(16, &hoof));
    for (size_t bands = 1; film_advance(reel, &frame, &flow); bands++) {
        STEP(nlds_hoof_set_bands(hoof, bands));
        RESULT(nlds_hoof_compute(hoof, trip->context, &flow, &frame, trip->out, ROOM, NULL),
               16 * bands);
    }
    nlds_hoof_destroy(hoof);
    film_destroy(reel);
    identify_systems(trip, NLDS_KERNEL_GEODESIC);
    identify_systems(trip, NLDS_KERNEL_CHI2);
    identify_systems(trip, NLDS_KERNEL_CUSTOM);
    run_systems(trip);
}

static void match_signatures(journey *trip, const double *words, size_t dimension)
{
    enum {
        WORDS = 80,
        COUNT = 4
    };
    nlds_context *context = trip->context;
    double signatures[COUNT * WORDS];
    double *second = signatures + WORDS;
    size_t nearest[COUNT];
    double distance = 0;
    nlds_emd *grounds[2];
    fill_histograms(&trip->random, signatures, COUNT, WORDS);
    signatures[0] += 1;
    fill_uniform(&trip->random, trip->out, (size_t)WORDS * WORDS);
    STEP(nlds_emd_create(trip->out, WORDS, WORDS, &grounds[0]));
    STEP(nlds_emd_create_from_points(dimension, words, WORDS, words, WORDS, &grounds[1]));
    for (size_t i = 0; i < 2; i++) {
        nlds_emd *emd = grounds[i];
        RESULT(
            nlds_emd_distances(emd, context, signatures, COUNT, signatures, COUNT, trip->out, ROOM),
            (size_t)COUNT * COUNT);
        RESULT(nlds_emd_solve(emd, context, signatures, second, &distance, trip->out, ROOM),
               (size_t)WORDS * WORDS);
        RESULT(nlds_emd_duals(emd, context, signatures, second, trip->out, WORDS, trip->out + WORDS,
                              WORDS),
               (size_t)2 * WORDS);
        RESULT(nlds_emd_nearest(emd, context, signatures, 2, second + WORDS, 2, nearest, trip->out,
                                COUNT),
               2);
        nlds_emd_destroy(emd);
    }
}

static void match_point_sets(journey *trip, const double *points, size_t dimension)
{
    const nlds_point_cost cost = NLDS_POINT_COST_MANHATTAN;
    nlds_context *context = trip->context;
    nlds_point_set *sets[3];
    size_t nearest[2];
    for (size_t i = 0; i < 3; i++) {
        STEP(nlds_point_set_create(dimension, points + 50 * i, 3 + i, NULL, &sets[i]));
    }
    RESULT(nlds_point_set_solve(context, cost, sets[0], sets[1], trip->out, trip->out + 1, 12), 13);
    RESULT(nlds_point_set_distances(context, cost, sets, 3, sets, 3, trip->out, ROOM), 9);
    RESULT(nlds_point_set_k_nearest(context, cost, 2, sets, 1, sets, 3, nearest, trip->out, 2), 2);
    for (size_t i = 0; i < 3; i++) {
        nlds_point_set_destroy(sets[i]);
    }
}

static void quantise(journey *trip)
{
    enum {
        DIMENSION = 4,
        POINTS = 2000,
        WORDS = 6
    };
    nlds_kmeans *kmeans = NULL;
    nlds_codebook *learnt = NULL;
    nlds_codebook *loaded = NULL;
    fill_normal(&trip->random, trip->input, (size_t)DIMENSION * POINTS);
    STEP(nlds_kmeans_create(&kmeans));
    STEP(nlds_kmeans_set_word_count(kmeans, WORDS));
    STEP(nlds_kmeans_set_max_passes(kmeans, 4));
    STEP(nlds_kmeans_fit(kmeans, trip->context, DIMENSION, trip->input, POINTS, &learnt));
    STEP(nlds_codebook_save(learnt, trip->saved, SAVED_ROOM));
    STEP(nlds_codebook_load(trip->saved, nlds_codebook_get_saved_size(learnt), &loaded));
    RESULT(nlds_codebook_signature(loaded, trip->context, trip->input, POINTS, trip->out, ROOM),
           WORDS);
    nlds_kmeans_destroy(kmeans);
    nlds_codebook_destroy(learnt);
    nlds_codebook_destroy(loaded);
    match_signatures(trip, trip->input, DIMENSION);
    match_point_sets(trip, trip->input, DIMENSION);
}

static void cuboid_pipeline(journey *trip)
{
    nlds_context *context = trip->context;
    nlds_image frame;
    nlds_flow flow;
    nlds_detector *detector = NULL;
    nlds_cuboids *cuboids[2];
    film *reel = film_create((take){.frames = 14});
    STEP(nlds_detector_create(&detector));
    STEP(nlds_cuboids_create(detector, &cuboids[0]));
    STEP(nlds_cuboids_create(NULL, &cuboids[1]));
    STEP(nlds_cuboids_set_points(cuboids[1], (double[]){30, 30, 2, 1, 40, 20, 12, 1}, 2));
    while (film_advance(reel, &frame, &flow)) {
        STEP(nlds_detector_add_frame(detector, context, &frame, NULL));
        STEP(nlds_cuboids_add_frame(cuboids[0], context, &frame, &flow, NULL));
        STEP(nlds_cuboids_add_frame(cuboids[1], context, &frame, &flow, NULL));
    }
    STEP(nlds_detector_finish(detector, context));
    RESULT(nlds_detector_get_points(detector, trip->out, ROOM),
           4 * nlds_detector_get_point_count(detector));
    for (size_t i = 0; i < 2; i++) {
        STEP(nlds_cuboids_finish(cuboids[i], context));
        RESULT(nlds_cuboids_get_descriptors(cuboids[i], trip->out, ROOM),
               NLDS_CUBOID_DESCRIPTOR_SIZE * nlds_cuboids_get_point_count(cuboids[i]));
        nlds_cuboids_destroy(cuboids[i]);
    }
    nlds_detector_destroy(detector);
    film_destroy(reel);
    quantise(trip);
}

static void take_logarithms(journey *trip, size_t dimension)
{
    nlds_context *context = trip->context;
    nlds_logcov *logcov = NULL;
    double *input = trip->input;
    STEP(nlds_logcov_create(dimension, &logcov));
    const size_t size = nlds_logcov_get_size(logcov);
    fill_normal(&trip->random, input, ROOM);
    RESULT(nlds_logcov_from_samples(logcov, context, input, 100, trip->out, ROOM), size);
    memcpy(input, trip->out, size * sizeof *input);
    RESULT(nlds_logcov_distances(logcov, context, input, 2, input, 2, trip->out, ROOM), 4);
    RESULT(nlds_logcov_mean(logcov, context, input, 2, NULL, trip->out, ROOM), size);
    STEP(nlds_logcov_to_covariances(logcov, context, input, 1, trip->out, ROOM));
    STEP(nlds_logcov_from_covariances(logcov, context, trip->out, 1, input, ROOM));
    digest_bytes(trip, input, size * sizeof *input);
    nlds_logcov_destroy(logcov);
}

static void use_the_affine_metric(journey *trip, size_t dimension)
{
    nlds_context *context = trip->context;
    nlds_logcov *logcov = NULL;
    double *input = trip->input;
    STEP(nlds_logcov_create(dimension, &logcov));
    const size_t size = nlds_logcov_get_size(logcov);
    const size_t starts[] = {0, 5, 50};
    const size_t lengths[] = {60, 50, 50};
    const size_t square = dimension * dimension;
    double *mean = input + 3 * square;
    fill_normal(&trip->random, input, ROOM);
    STEP(nlds_logcov_set_shrinkage(logcov, NLDS_SHRINKAGE_LEDOIT_WOLF));
    RESULT(
        nlds_logcov_from_windows(logcov, context, input, 100, starts, lengths, 3, trip->out, ROOM),
        3 * size);
    STEP(nlds_logcov_estimate_covariances(logcov, context, input, 100, starts, lengths, 3,
                                          trip->out, ROOM));
    memcpy(input, trip->out, 3 * square * sizeof *input);
    RESULT(nlds_logcov_affine_distances(logcov, context, input, 2, input, 3, trip->out, ROOM), 6);
    STEP(nlds_logcov_affine_mean(logcov, context, input, 3, NULL, mean, square));
    RESULT(nlds_logcov_to_tangent(logcov, context, mean, input, 2, trip->out, ROOM), 2 * size);
    STEP(nlds_logcov_from_tangent(logcov, context, mean, trip->out, 2, input, 2 * square));
    digest_bytes(trip, input, 2 * square * sizeof *input);
    nlds_logcov_destroy(logcov);
}

static void fit_mixtures(journey *trip)
{
    enum {
        DIMENSION = 3,
        POINTS = 2100,
        GAUSSIANS = 3
    };
    nlds_context *context = trip->context;
    const double *points = trip->input;
    nlds_mixture_fitter *mixture_fitter = NULL;
    nlds_fisher_fitter *fisher_fitter = NULL;
    nlds_mixture *mixtures[4];
    nlds_fisher_encoder *encoders[2];
    fill_uniform(&trip->random, trip->input, ROOM);
    STEP(nlds_mixture_fitter_create(&mixture_fitter));
    STEP(nlds_mixture_fitter_set_gaussian_count(mixture_fitter, GAUSSIANS));
    STEP(nlds_mixture_fitter_set_max_passes(mixture_fitter, 2));
    STEP(nlds_mixture_fitter_fit(mixture_fitter, context, DIMENSION, points, POINTS, &mixtures[0]));
    STEP(nlds_mixture_save(mixtures[0], trip->saved, SAVED_ROOM));
    STEP(nlds_mixture_load(trip->saved, nlds_mixture_get_saved_size(mixtures[0]), &mixtures[1]));
    STEP(nlds_mixture_create(DIMENSION, points, points, points, GAUSSIANS, &mixtures[2]));
    STEP(nlds_fisher_fitter_create(&fisher_fitter));
    STEP(nlds_fisher_fitter_set_gaussian_count(fisher_fitter, GAUSSIANS));
    STEP(nlds_fisher_fitter_fit(fisher_fitter, context, DIMENSION, points, 100, &encoders[0]));
    STEP(nlds_fisher_encoder_save(encoders[0], trip->saved, SAVED_ROOM));
    STEP(nlds_fisher_encoder_load(trip->saved, nlds_fisher_encoder_get_saved_size(encoders[0]),
                                  &encoders[1]));
    RESULT(nlds_fisher_encoder_encode(encoders[1], context, points, POINTS, trip->out, ROOM),
           nlds_fisher_encoder_get_size(encoders[1]));
    STEP(nlds_fisher_encoder_copy_mixture(encoders[1], &mixtures[3]));
    RESULT(nlds_mixture_log_densities(mixtures[1], context, points, POINTS, trip->out, ROOM),
           POINTS);
    for (size_t i = 0; i < COUNT_OF(mixtures); i++) {
        RESULT(nlds_mixture_posteriors(mixtures[i], context, points, 1, trip->out, ROOM),
               GAUSSIANS);
        nlds_mixture_destroy(mixtures[i]);
    }
    nlds_fisher_encoder_destroy(encoders[0]);
    nlds_fisher_encoder_destroy(encoders[1]);
    nlds_fisher_fitter_destroy(fisher_fitter);
    nlds_mixture_fitter_destroy(mixture_fitter);
}

static void matrix_tools(journey *trip)
{
    take_logarithms(trip, 5);
    use_the_affine_metric(trip, 5);
    use_the_affine_metric(trip, 33);
    take_logarithms(trip, 70);
    fit_mixtures(trip);
    const size_t labels[] = {0, 1, 1};
    const double kernels[2][9] = {{1, 0.2, 0.1, 0.2, 1, 0.5, 0.1, 0.5, 1},
                                  {1, 2, 0, 2, 1, 0, 0, 0, 1}};
    size_t groups[3];
    size_t predicted[3];
    STEP(nlds_folds_stratify(labels, 3, 3, 0, groups, 3));
    for (size_t i = 0; i < 2; i++) {
        nlds_ridge *ridge = NULL;
        STEP(nlds_ridge_fit(trip->context, kernels[i], 3, labels, 2, 0.1, &ridge));
        STEP(nlds_ridge_save(ridge, trip->saved, SAVED_ROOM));
        const size_t saved_size = nlds_ridge_get_saved_size(ridge);
        nlds_ridge_destroy(ridge);
        STEP(nlds_ridge_load(trip->saved, saved_size, &ridge));
        RESULT(nlds_ridge_scores(ridge, trip->context, kernels[i], 3, trip->out, ROOM), 6);
        STEP(nlds_neighbours_classify(2, kernels[i], 3, 3, labels, predicted, 3));
        STEP(nlds_neighbours_cross_validate(1, kernels[i], 3, labels, groups, predicted, 3));
        digest_bytes(trip, predicted, sizeof predicted);
        nlds_ridge_destroy(ridge);
    }
}

static void actors(journey *trip)
{
    trip->digest = run_actor_journey(trip->context);
    feeding(trip);
}

static void sequences(journey *trip)
{
    trip->digest = run_sequence_journey(trip->context);
}

static void recordings(journey *trip)
{
    trip->digest = run_recording_journey(trip->context);
}

uint64_t run_journey(int number, nlds_context *context)
{
    static void (*const journeys[JOURNEY_COUNT])(journey *) = {
        hoof_pipeline, cuboid_pipeline, matrix_tools, recognition, actors,
        sequences,     landmarks,       recordings,   unlabelled};
    journey *trip = calloc(1, sizeof *trip);
    assert_true(trip != NULL);
    trip->context = context;
    journeys[number](trip);
    const uint64_t digest = trip->digest;
    free(trip);
    return digest;
}

uint64_t run_journey_on_threads(int number, size_t threads)
{
    nlds_context *context = NULL;
    STEP(nlds_context_create(&context));
    STEP(nlds_context_set_threads(context, threads));
    const uint64_t digest = run_journey(number, context);
    nlds_context_destroy(context);
    return digest;
}
