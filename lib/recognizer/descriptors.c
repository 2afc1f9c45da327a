#include "recognizer/descriptors.h"

#include "core/memory.h"
#include "cuboid/contrast.h"
#include "cuboid/stream.h"
#include "recognizer/quantile.h"

#include <nlds/logcov.h>

#include <math.h>

enum {
    FEATURES = NLDS_CUBOID_FEATURES,
    MATRIX_SIZE = NLDS_CUBOID_COVARIANCE_SIZE
};

/* Weaker cuboids than this share of the strongest are noise. */
static const float LEAST_STRENGTH_SHARE = 0.01F;

static float find_least_strength(const nlds_track *track, size_t most, float *strengths)
{
    size_t count = 0;
    float strongest = 0;
    for (size_t i = 0; i < track->count; i++) {
        for (size_t j = 0; j < track->moments[i].cuboid_count; j++) {
            strengths[count] = track->moments[i].cuboids[j].strength;
            strongest = fmaxf(strongest, strengths[count++]);
        }
    }
    const float last_kept = count > most ? nlds_value_of_rank(strengths, count, count - most) : 0;
    return fmaxf(last_kept, LEAST_STRENGTH_SHARE * strongest);
}

static void unpack(const float *triangle, double *matrix)
{
    for (size_t row = 0; row < FEATURES; row++) {
        for (size_t column = row; column < FEATURES; column++) {
            matrix[row * FEATURES + column] = matrix[column * FEATURES + row] = *triangle++;
        }
    }
}

static size_t gather(const nlds_track *track, float least_strength, size_t most,
                     double *covariances)
{
    size_t count = 0;
    for (size_t i = 0; i < track->count; i++) {
        for (size_t j = 0; j < track->moments[i].cuboid_count && count < most; j++) {
            const nlds_kept_cuboid *cuboid = &track->moments[i].cuboids[j];
            if (cuboid->strength >= least_strength) {
                unpack(cuboid->covariance, covariances + count++ * MATRIX_SIZE);
            }
        }
    }
    return count;
}

/* The ridge goes in here, since rounding to float can leave a singular covariance indefinite. */
static void add_ridge(double *matrix)
{
    double trace = 0;
    for (size_t feature = 0; feature < FEATURES; feature++) {
        trace += matrix[feature * (FEATURES + 1)];
    }
    for (size_t feature = 0; feature < FEATURES; feature++) {
        matrix[feature * (FEATURES + 1)] += NLDS_DEFAULT_CUBOID_RIDGE * trace / FEATURES;
    }
}

nlds_status nlds_describe_cuboids(nlds_context *context, const nlds_track *track,
                                  bool even_contrast, size_t most, double *descriptors,
                                  size_t *count)
{
    nlds_status status = NLDS_OK;
    float *strengths = NULL;
    double *covariances = NULL;
    nlds_logcov *logcov = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(strengths, track->count * NLDS_MOMENT_CUBOIDS));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(covariances, most * MATRIX_SIZE));
    NLDS_TRY_OR_CLEAN_UP(nlds_logcov_create(FEATURES, &logcov));
    *count = gather(track, find_least_strength(track, most, strengths), most, covariances);
    nlds_contrast contrast = {0};
    for (size_t i = 0; i < *count; i++) {
        nlds_contrast_add(&contrast, covariances + i * MATRIX_SIZE);
    }
    for (size_t i = 0; i < *count; i++) {
        if (even_contrast) {
            nlds_contrast_even_out(&contrast, covariances + i * MATRIX_SIZE);
        }
        add_ridge(covariances + i * MATRIX_SIZE);
    }
    status = nlds_logcov_from_covariances(logcov, context, covariances, *count, descriptors,
                                          most * NLDS_CUBOID_DESCRIPTOR_SIZE);
clean_up:
    nlds_free(strengths);
    nlds_free(covariances);
    nlds_logcov_destroy(logcov);
    return status;
}
