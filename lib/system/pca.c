/* PCA on the features where the kernel has them, and kernel PCA on the Gram matrix otherwise. */
#include "system/pca.h"

#include "core/memory.h"
#include "linalg/panel.h"
#include "system/centring.h"
#include "system/dynamics.h"
#include "system/spectrum.h"

#include <math.h>
#include <string.h>

static const char STAGE[] = "finding principal components";

/* Shares of a trace up to which eigenvalues are dropped. The second is of the trace before
 * centring: features lose far fewer digits to an offset than a Gram matrix does. */
static const double FLOOR_SHARE = 1e-10;
static const double OFFSET_FLOOR_SHARE = 1e-26;

typedef struct analysis {
    nlds_context *context;
    const nlds_series *series;
    size_t dimension, frame_count; /* of the stacked frames */
    double *prepared; /* frame_count x dimension; features come to have the longer side as rows */
    double *gram;
    double *mean; /* of the features, until the system takes it */
    nlds_spectrum spectrum;
} analysis;

static nlds_status find_spectrum(analysis *self, const nlds_gram *gram, bool varies)
{
    const size_t most = varies && self->frame_count > 2 ? self->frame_count - 2 : 0;
    return nlds_spectrum_find(self->context, gram, nlds_min(self->series->order, most),
                              &self->spectrum);
}

/* Makes the system, with its eigenvalues and output noise. The Gram matrix had been multiplied by
 * two scales, whose product may overflow. */
static nlds_status start_system(const analysis *self, double scale, double second_scale,
                                nlds_system **out)
{
    const nlds_spectrum *spectrum = &self->spectrum;
    NLDS_TRY(nlds_system_allocate(self->series->kernel, self->dimension, spectrum->order,
                                  self->frame_count, out));
    nlds_system *system = *out;
    system->delays = self->series->delays;
    system->output_noise = spectrum->left_over / (double)self->frame_count / scale / second_scale;
    bool too_large = system->output_noise > NLDS_LARGEST_EIGENVALUE;
    bool too_small = false;
    for (size_t i = 0; i < system->order; i++) {
        system->eigenvalues[i] = spectrum->values[i] / scale / second_scale;
        too_large |= system->eigenvalues[i] > NLDS_LARGEST_EIGENVALUE;
        too_small |= system->eigenvalues[i] < NLDS_LEAST_EIGENVALUE;
    }
    if (too_large || too_small) {
        return NLDS_FAIL(NLDS_ERROR_NUMERIC,
                         "the frames vary so %s that an eigenvalue is %s %g: scale them",
                         too_large ? "much" : "little", too_large ? "above" : "below",
                         too_large ? NLDS_LARGEST_EIGENVALUE : NLDS_LEAST_EIGENVALUE);
    }
    return NLDS_OK;
}

/* The sign that makes a column's first clear entry positive, so that SIMD levels agree. */
static double sign_of_column(const double *column, size_t rows, size_t width)
{
    size_t row = 0;
    while (row + 1 < rows && fabs(column[row * width]) < 1e-5) {
        row++;
    }
    return copysign(1, column[row * width]);
}

/* Rounding leaves the unit states a small mean, which in alpha would meet the whole of K. */
static void tidy_states(nlds_system *system)
{
    const size_t rows = system->frame_count;
    const size_t width = system->order;
    for (size_t j = 0; j < system->order; j++) {
        double *column = system->states + j;
        double sum = 0;
        for (size_t t = 0; t < rows; t++) {
            sum += column[t * width];
        }
        const double mean = sum / (double)rows;
        const double sign = sign_of_column(column, rows, width);
        for (size_t t = 0; t < rows; t++) {
            column[t * width] = sign * (column[t * width] - mean);
        }
        for (size_t i = 0; system->observation != NULL && i < system->dimension; i++) {
            system->observation[i * system->order + j] *= sign;
        }
    }
}

/* From states whose columns have length 1. `spent` is an array at least as large as they are. */
static nlds_status finish_system(const analysis *self, double *spent, nlds_system *system)
{
    tidy_states(system);
    return nlds_fit_dynamics(self->context, system, spent);
}

static nlds_status analyse_gram_matrix(analysis *self, nlds_system **out)
{
    const size_t count = self->frame_count;
    NLDS_TRY(NLDS_NEW(self->gram, count * count));
    NLDS_TRY(nlds_kernel_prepared_values(self->series->kernel, self->context, self->dimension,
                                         self->prepared, count, self->prepared, count, self->gram));
    nlds_gram gram = {self->gram, count, count, 0};
    const double trace = nlds_gram_trace(&gram);
    nlds_centring centring = {0};
    NLDS_TRY(nlds_centre(self->context, self->gram, count, count, true, NULL, &centring));
    /* The spread counts only for a custom kernel that is not positive, whose trace may be 0. */
    gram.floor = FLOOR_SHARE * fmax(trace * centring.scale, centring.spread);
    NLDS_TRY(find_spectrum(self, &gram, centring.spread > 0));
    NLDS_TRY(start_system(self, centring.scale, 1, out));
    if (self->spectrum.order > 0) {
        memcpy((*out)->states, self->spectrum.vectors, count * (*out)->order * sizeof(double));
        memcpy((*out)->frames, self->prepared, count * self->dimension * sizeof(double));
        NLDS_TRY(finish_system(self, self->spectrum.vectors, *out));
        nlds_system_derive_weights(*out);
    }
    return NLDS_OK;
}

static bool is_long(const analysis *self)
{
    return self->frame_count >= self->dimension;
}

static nlds_status transpose_features(analysis *self)
{
    const size_t count = self->frame_count;
    const size_t dimension = self->dimension;
    double *transposed = NULL;
    NLDS_TRY(NLDS_NEW(transposed, dimension * count));
    for (size_t i = 0; i < dimension; i++) {
        for (size_t t = 0; t < count; t++) {
            transposed[i * count + t] = self->prepared[t * dimension + i];
        }
    }
    nlds_free(self->prepared);
    self->prepared = transposed;
    return NLDS_OK;
}

/* The eigenvectors are the singular vectors of the features' shorter side; projecting on them gives
 * those of the longer. One set is C, and the other the unit states. */
static nlds_status project_features(analysis *self, size_t rows, size_t columns,
                                    nlds_system *system)
{
    const size_t order = system->order;
    const double *vectors = self->spectrum.vectors;
    double *shorter = is_long(self) ? system->observation : system->states;
    double *longer = is_long(self) ? system->states : system->observation;
    memcpy(shorter, vectors, columns * order * sizeof *vectors);
    NLDS_TRY(nlds_panel_multiply(
        self->context, STAGE,
        nlds_panel_times(rows, columns, order, self->prepared, columns, vectors, longer)));
    for (size_t j = 0; j < order; j++) {
        const double reciprocal = 1 / sqrt(self->spectrum.values[j]);
        for (size_t i = 0; i < rows; i++) {
            longer[i * order + j] *= reciprocal;
        }
    }
    return finish_system(self, self->prepared, system);
}

static nlds_status analyse_features(analysis *self, nlds_system **out)
{
    const size_t rows = nlds_max(self->frame_count, self->dimension);
    const size_t columns = nlds_min(self->frame_count, self->dimension);
    nlds_centring centring = {0};
    NLDS_TRY(NLDS_NEW(self->mean, self->dimension));
    NLDS_TRY(nlds_centre(self->context, self->prepared, self->frame_count, self->dimension, false,
                         self->mean, &centring));
    if (!is_long(self)) {
        NLDS_TRY(transpose_features(self));
    }
    NLDS_TRY(NLDS_NEW(self->gram, columns * columns));
    NLDS_TRY(nlds_panel_multiply(self->context, STAGE,
                                 nlds_panel_transposed_times(columns, rows, columns, self->prepared,
                                                             columns, self->prepared, self->gram)));
    nlds_gram gram = {self->gram, columns, columns, 0};
    const double trace = nlds_gram_trace(&gram);
    const double uncentred_trace = trace + (double)self->frame_count * centring.mean_square;
    gram.floor = fmax(FLOOR_SHARE * trace, OFFSET_FLOOR_SHARE * uncentred_trace);
    NLDS_TRY(find_spectrum(self, &gram, trace > gram.floor));
    NLDS_TRY(start_system(self, centring.scale, centring.scale, out));
    (*out)->mean = self->mean;
    self->mean = NULL;
    return self->spectrum.order > 0 ? project_features(self, rows, columns, *out) : NLDS_OK;
}

nlds_status nlds_identify(nlds_context *context, const nlds_series *series, nlds_system **out)
{
    nlds_status status = NLDS_OK;
    analysis self = {
        .context = context,
        .series = series,
        .dimension = series->dimension * series->delays.count,
        .frame_count = series->frame_count - nlds_delays_span(series->delays) + 1,
    };
    NLDS_TRY_OR_CLEAN_UP(nlds_delays_prepare(series->delays, series->kernel, context, "frames",
                                             series->dimension, series->frames, series->frame_count,
                                             &self.prepared));
    status = nlds_kernel_has_feature_map(series->kernel) ? analyse_features(&self, out)
                                                         : analyse_gram_matrix(&self, out);
clean_up:
    nlds_spectrum_free(&self.spectrum);
    nlds_free(self.gram);
    nlds_free(self.mean);
    nlds_free(self.prepared);
    return nlds_system_keep_if_ok(status, out);
}
