#include "support/generate.h"

#include <math.h>

double random_normal(nlds_random *random)
{
    return nlds_random_normal(random);
}

void fill_normal(nlds_random *random, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = random_normal(random);
    }
}

void fill_uniform(nlds_random *random, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = nlds_random_uniform(random);
    }
}

static void scale_rows_to_one(double *rows, size_t count, size_t bins)
{
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t bin = 0; bin < bins; bin++) {
            sum += rows[i * bins + bin];
        }
        for (size_t bin = 0; bin < bins; bin++) {
            rows[i * bins + bin] = sum > 0 ? rows[i * bins + bin] / sum : 1 / (double)bins;
        }
    }
}

void fill_histograms(nlds_random *random, double *rows, size_t count, size_t bins)
{
    for (size_t i = 0; i < count * bins; i++) {
        rows[i] = fmax(0, nlds_random_uniform(random) - 0.2);
    }
    scale_rows_to_one(rows, count, bins);
}

void fill_histogram_series(nlds_random *random, double *frames, size_t count, size_t bins)
{
    const double frequency = 0.2 + 0.6 * nlds_random_uniform(random);
    for (size_t bin = 0; bin < bins; bin++) {
        const double phase = 2 * M_PI * nlds_random_uniform(random);
        const double overtone_phase = 2 * M_PI * nlds_random_uniform(random);
        for (size_t t = 0; t < count; t++) {
            const double angle = frequency * (double)t;
            frames[t * bins + bin] =
                exp(sin(angle + phase) + 0.5 * sin(2 * angle + overtone_phase) +
                    0.2 * random_normal(random));
        }
    }
    scale_rows_to_one(frames, count, bins);
}
