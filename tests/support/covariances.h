/* Seeded covariance matrices, and their logarithms in extended precision. */
#ifndef NLDS_TESTS_COVARIANCES_H
#define NLDS_TESTS_COVARIANCES_H

#include "support/generate.h"
#include "support/suite.h"

#include <nlds/logcov.h>

#include <math.h>
#include <stdbool.h>

static inline size_t size_of(size_t dimension)
{
    return dimension * (dimension + 1) / 2;
}

static inline void rotate(long double *a, long double *b, size_t count, size_t step,
                          long double tangent)
{
    const long double cosine = 1 / sqrtl(1 + tangent * tangent);
    for (size_t k = 0; k < count * step; k += step) {
        const long double first = a[k];
        a[k] = cosine * (first - tangent * b[k]);
        b[k] = cosine * (b[k] + tangent * first);
    }
}

/* The classical two-sided method, in extended precision. */
static inline void diagonalise(size_t d, long double *a, long double *vectors)
{
    for (bool rotated = true; rotated;) {
        rotated = false;
        for (size_t p = 0; p < d; p++) {
            for (size_t q = p + 1; q < d; q++) {
                if (fabsl(a[p * d + q]) > 1e-18L * sqrtl(fabsl(a[p * d + p] * a[q * d + q]))) {
                    const long double ratio = (a[q * d + q] - a[p * d + p]) / (2 * a[p * d + q]);
                    const long double tangent =
                        copysignl(1, ratio) / (fabsl(ratio) + hypotl(1, ratio));
                    rotate(a + p * d, a + q * d, d, 1, tangent);
                    rotate(a + p, a + q, d, d, tangent);
                    rotate(vectors + p * d, vectors + q * d, d, 1, tangent);
                    a[p * d + q] = a[q * d + p] = 0;
                    rotated = true;
                }
            }
        }
    }
}

/* Eigenvalues are first raised to the given share of the largest. */
static inline double *reference_descriptor(size_t d, const double *covariance, double least_share)
{
    long double *a = scratch(d * d, sizeof *a);
    long double *vectors = scratch(d * d, sizeof *vectors);
    for (size_t i = 0; i < d * d; i++) {
        a[i] = covariance[i];
        vectors[i] = i / d == i % d;
    }
    diagonalise(d, a, vectors);
    long double least = 0;
    for (size_t k = 0; k < d; k++) {
        least = fmaxl(least, least_share * a[k * d + k]);
    }
    double *descriptor = scratch(size_of(d), sizeof *descriptor);
    for (size_t k = 0; k < d; k++) {
        const long double logarithm = logl(fmaxl(a[k * d + k], least));
        double *entry = descriptor;
        for (size_t i = 0; i < d; i++) {
            for (size_t j = i; j < d; j++) {
                *entry++ += (double)(logarithm * vectors[k * d + i] * vectors[k * d + j]) *
                            (i == j ? 1 : sqrt(2));
            }
        }
    }
    return descriptor;
}

/* Correlated features whose scales run from 1 to `span` in no order. */
static inline double *make_samples(uint64_t seed, size_t d, size_t count, double span)
{
    nlds_random random = {seed};
    double *samples = scratch(count * d, sizeof *samples);
    fill_normal(&random, samples, count * d);
    for (size_t i = 1; i < count * d; i++) {
        samples[i] += i % d > 0 ? 0.7 * samples[i - 1] : 0;
    }
    for (size_t j = 0; j < d; j++) {
        const double scale = pow(span, j < 2 ? (double)j : nlds_random_uniform(&random));
        for (size_t i = 0; i < count; i++) {
            samples[i * d + j] *= scale;
        }
    }
    return samples;
}

static inline double *covariance_of(const double *samples, size_t d, size_t count)
{
    long double *mean = scratch(d, sizeof *mean);
    for (size_t i = 0; i < count * d; i++) {
        mean[i % d] += samples[i] / (long double)count;
    }
    double *covariance = scratch(d * d, sizeof *covariance);
    for (size_t entry = 0; entry < d * d; entry++) {
        long double sum = 0;
        for (const double *row = samples; row < samples + count * d; row += d) {
            sum += (row[entry / d] - mean[entry / d]) * (row[entry % d] - mean[entry % d]);
        }
        covariance[entry] = (double)(sum / (count - 1));
    }
    return covariance;
}

static inline double *make_covariance(uint64_t seed, size_t d, size_t sample_count, double span)
{
    return covariance_of(make_samples(seed, d, sample_count, span), d, sample_count);
}

static inline nlds_logcov *make_logcov(size_t d)
{
    nlds_logcov *logcov = NULL;
    assert_ok(nlds_logcov_create(d, &logcov));
    return logcov;
}

static inline nlds_status try_logarithm(size_t d, double ridge, const double *covariance,
                                        double *descriptor)
{
    nlds_logcov *logcov = make_logcov(d);
    assert_ok(nlds_logcov_set_ridge(logcov, ridge));
    const nlds_status status =
        nlds_logcov_from_covariances(logcov, NULL, covariance, 1, descriptor, size_of(d));
    nlds_logcov_destroy(logcov);
    return status;
}

static inline double *logarithm(size_t d, double ridge, const double *covariance)
{
    double *descriptor = scratch(size_of(d), sizeof *descriptor);
    assert_ok(try_logarithm(d, ridge, covariance, descriptor));
    return descriptor;
}

#endif
