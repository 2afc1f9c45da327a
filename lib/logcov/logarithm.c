/* From covariances to descriptors. Each matrix is scaled, and sorted by falling variance, which
 * spares rotations. Trial Cholesky factors then tell if it is indefinite, singular or regular. */
#include "logcov/mapping.h"

#include "core/validate.h"
#include "linalg/scale.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* A power of two brings the largest variance to between TOP and twice that. So high a value leaves
 * room below it for the squares of the smallest. */
enum {
    TOP_EXPONENT = 450
};
static const double TOP = 0x1p450;
static const double WIDEST_SPAN = 1e250;

/* A smaller ridge would turn a variance of 0 into one beyond that span, and counts as none. */
static const double LEAST_RIDGE = 1e-240;

/* A correlation matrix is singular below this; eigenvalues are then raised to it, relatively. */
static const double SINGULAR = 1e-12;
static const double LEAST_EIGENVALUE = 1e-300;

/* The flaws forgiven in a correlation: what single precision can leave. */
static const double FORGIVEN = 1e-5;

/* No ridge covers a flaw above this share of the mean variance, since no rounding leaves one. */
static const double MOST_COVERED = 0.01;

/* A matrix whose variances are under this share of the floor is all noise. */
static const double NEGLIGIBLE = 1e-12;

typedef struct batch {
    const nlds_mapping *mapping;
    nlds_jacobi *jacobi;
    size_t *places;
    size_t first;
    size_t count;
    unsigned all_lanes;
    unsigned regular_lanes;
    int exponents[NLDS_MAX_DOUBLE_LANES]; /* of the largest variances */
    double ridges[NLDS_MAX_DOUBLE_LANES];
    double covers[NLDS_MAX_DOUBLE_LANES]; /* the flaws that the ridge or the floor drowns */
    double noises[NLDS_MAX_DOUBLE_LANES]; /* a correlation matrix is singular below this */
    double shifts[NLDS_MAX_DOUBLE_LANES]; /* what makes a singular matrix definite */
} batch;

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

/* A variance with the most that rounding can have taken from it, which is above 0. Only one that
 * has no correlations, being 0 or less, is measured against the largest. */
static inline double with_slack(double variance)
{
    return variance > 0 ? (1 + FORGIVEN) * variance + DBL_MIN : variance + SINGULAR * TOP;
}

/* Denormal numbers, of either precision, are rounded to a fixed step and not by a share. */
static inline double denormal_step(double variance)
{
    if (variance >= FLT_MIN || variance <= 0) {
        return 0;
    }
    return (float)variance == variance ? FLT_TRUE_MIN : DBL_TRUE_MIN;
}

/* Whether the entries are floats, and use enough of a float's 24 bits to have been rounded to it.
 * Small whole numbers and the like are taken as exact. */
static bool was_rounded_to_floats(const double *matrix, size_t count)
{
    const uint64_t beyond_a_float = (UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1;
    uint64_t used = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &matrix[i], sizeof bits);
        used |= bits;
        if ((used & beyond_a_float) != 0) {
            return false;
        }
    }
    return (used & beyond_a_float << 4) != 0;
}

static inline double *entry_at(const nlds_jacobi *jacobi, size_t lane, size_t row, size_t column)
{
    const size_t index = nlds_min(row, column) * jacobi->size + nlds_max(row, column);
    return jacobi->matrix + index * jacobi->lanes + lane;
}

/* Returns the largest variance, or the least positive number if none is above that. */
static double rank_variances(const double *matrix, size_t size, size_t *places)
{
    double largest = DBL_TRUE_MIN;
    for (size_t i = 0; i < size; i++) {
        const double variance = matrix[i * size + i];
        size_t place = 0;
        for (size_t j = 0; j < i; j++) {
            const bool comes_later = matrix[j * size + j] >= variance;
            place += comes_later;
            places[j] += !comes_later;
        }
        places[i] = place;
        largest = larger(largest, variance);
    }
    return largest;
}

static nlds_status validate_span(const batch *self, size_t lane, size_t index, double least)
{
    const size_t last = self->jacobi->size - 1;
    if (least > 0 &&
        *entry_at(self->jacobi, lane, last, last) + self->ridges[lane] < TOP / WIDEST_SPAN) {
        return NLDS_FAIL(NLDS_ERROR_NUMERIC,
                         "covariance %zu has a variance of %g and another over %g times as large",
                         index, least, WIDEST_SPAN);
    }
    return NLDS_OK;
}

/* Lanes past the batch's end repeat its last matrix. */
static size_t index_of(const batch *self, size_t lane)
{
    return self->first + nlds_min(lane, self->count - 1);
}

static const double *input_of(const batch *self, size_t lane)
{
    return self->mapping->input + index_of(self, lane) * self->jacobi->size * self->jacobi->size;
}

static nlds_status validate_not_zero(const batch *self, size_t lane)
{
    const double *matrix = input_of(self, lane);
    const size_t size = self->jacobi->size;
    if (self->mapping->floor > 0 || nlds_largest_magnitude(matrix, size * size) > 0) {
        return NLDS_OK;
    }
    return NLDS_FAIL(NLDS_ERROR_DATA,
                     "covariance %zu is 0, as that of constant samples is, and has no logarithm "
                     "unless a floor is set",
                     index_of(self, lane));
}

/* Sets what is added to a lane's eigenvalues, and how far its entries are trusted. */
static void set_allowances(batch *self, size_t lane, double mean_variance)
{
    const nlds_mapping *mapping = self->mapping;
    const size_t size = mapping->dimension;
    self->ridges[lane] = mapping->ridge >= LEAST_RIDGE ? mapping->ridge * mean_variance : 0;
    self->covers[lane] = larger(0, self->ridges[lane] / 2);
    if (self->covers[lane] > MOST_COVERED * mean_variance) {
        self->covers[lane] = larger(0, MOST_COVERED * mean_variance);
    }
    if (mapping->floor > 0) {
        const int exponent = ilogb(mapping->floor) - 1 - self->exponents[lane];
        const double cover = exponent < -400 ? 0 : ldexp(TOP, exponent);
        self->covers[lane] = larger(self->covers[lane], cover);
    }
    const bool is_single =
        !mapping->is_exact && was_rounded_to_floats(input_of(self, lane), size * size);
    self->noises[lane] = is_single ? FLT_EPSILON * sqrt((double)size) : SINGULAR;
    self->shifts[lane] = 0;
}

static nlds_status load_lane(batch *self, size_t lane)
{
    const nlds_jacobi jacobi = *self->jacobi;
    const size_t size = jacobi.size;
    const size_t index = index_of(self, lane);
    const double *matrix = input_of(self, lane);
    size_t *places = self->places + lane * size;
    const double largest = rank_variances(matrix, size, places);
    const double negligible = NEGLIGIBLE * self->mapping->floor;
    self->exponents[lane] = ilogb(larger(largest, negligible));

    /* The whole factor need not be a double, but its two halves are. */
    const int growth = TOP_EXPONENT - self->exponents[lane];
    const double scales[2] = {ldexp(1, growth / 2), ldexp(1, growth - growth / 2)};
    double trace = 0;
    double least = INFINITY;
    for (size_t i = 0; i < size; i++) {
        trace += matrix[i * size + i] * scales[0] * scales[1];
        least = -larger(-least, -matrix[i * size + i]);
    }
    if (trace == 0) {
        NLDS_TRY(validate_not_zero(self, lane));
    }
    set_allowances(self, lane, trace / (double)size);

    double *tolerances = jacobi.values;
    const double entry_cover = self->covers[lane] / (double)size;
    for (size_t i = 0; i < size; i++) {
        const double variance = matrix[i * size + i] * scales[0] * scales[1];
        *entry_at(&jacobi, lane, places[i], places[i]) = variance;
        tolerances[i] = FORGIVEN * with_slack(larger(variance, 0)) + entry_cover;
        for (size_t j = 0; j < i; j++) {
            const double upper = matrix[j * size + i] * scales[0] * scales[1];
            const double lower = matrix[i * size + j] * scales[0] * scales[1];
            if ((upper - lower) * (upper - lower) > tolerances[i] * tolerances[j]) {
                return NLDS_FAIL(NLDS_ERROR_DATA,
                                 "covariance %zu is not symmetric: row %zu, column %zu holds %g, "
                                 "but row %zu, column %zu holds %g",
                                 index, j, i, matrix[j * size + i], i, j, matrix[i * size + j]);
            }
            *entry_at(&jacobi, lane, places[i], places[j]) = 0.5 * (upper + lower);
        }
    }
    if (largest < negligible) {
        self->noises[lane] = 1;
        return NLDS_OK;
    }
    return validate_span(self, lane, index, least);
}

/* Factors with the ridge and the shift added to the variances, perhaps less their noise. */
static unsigned factor_shifted(const batch *self, bool less_noise)
{
    nlds_jacobi *jacobi = self->jacobi;
    for (size_t i = 0; i < jacobi->size; i++) {
        const double *variances = entry_at(jacobi, 0, i, i);
        for (size_t lane = 0; lane < jacobi->lanes; lane++) {
            jacobi->diagonal[i * jacobi->lanes + lane] =
                (variances[lane] + self->ridges[lane] + self->shifts[lane]) *
                (less_noise ? 1 - self->noises[lane] : 1);
        }
    }
    return jacobi->loops->factor(jacobi);
}

/* Names the row at which the factor broke down, and its strongest correlation with those before. */
static nlds_status fail_indefinite(const batch *self, size_t lane)
{
    const nlds_jacobi *jacobi = self->jacobi;
    const size_t size = jacobi->size;
    const size_t *places = self->places + lane * size;
    size_t place = 0;
    while (place + 1 < size && jacobi->vectors[place * (size + 1) * jacobi->lanes + lane] > 0) {
        place++;
    }
    size_t row = 0;
    size_t column = 0;
    double strongest = -1;
    for (size_t i = 0; i < size; i++) {
        row = places[i] == place ? i : row;
        const double link = fabs(*entry_at(jacobi, lane, places[i], place)) /
                            sqrt(fabs(jacobi->diagonal[places[i] * jacobi->lanes + lane]));
        if (places[i] < place && link > strongest) {
            strongest = link;
            column = i;
        }
    }
    const double *values = input_of(self, lane) + row * size;
    if (values[row] < 0) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "covariance %zu is indefinite: row %zu has a variance of %g",
                         index_of(self, lane), row, values[row]);
    }
    return NLDS_FAIL(NLDS_ERROR_DATA,
                     "covariance %zu is indefinite: row %zu has a variance of %g, too little for "
                     "its covariances, such as %g in column %zu",
                     index_of(self, lane), row, values[row], values[column], column);
}

/* Raising each variance by a share of itself raises the correlation matrix's eigenvalues by it. */
static nlds_status validate_semidefinite(const batch *self)
{
    nlds_jacobi *jacobi = self->jacobi;
    const size_t size = jacobi->size;
    for (size_t lane = 0; lane < jacobi->lanes; lane++) {
        const double *matrix = input_of(self, lane);
        for (size_t i = 0; i < size; i++) {
            const size_t place = self->places[lane * size + i];
            const double given = matrix[i * size + i];
            const double variance = *entry_at(jacobi, lane, place, place);
            const double step = denormal_step(given);
            const double coarseness =
                step > 0 ? fmin((double)size * step / given * variance, SINGULAR * TOP) : 0;
            jacobi->diagonal[place * jacobi->lanes + lane] =
                with_slack(variance) + coarseness + self->covers[lane];
        }
    }
    const unsigned indefinite = self->all_lanes & ~jacobi->loops->factor(jacobi);
    return indefinite != 0 ? fail_indefinite(self, (size_t)__builtin_ctz(indefinite)) : NLDS_OK;
}

static void shift_other_lanes(batch *self, unsigned spared_lanes, double shift, double cover_share)
{
    for (size_t lane = 0; lane < self->jacobi->lanes; lane++) {
        if ((spared_lanes >> lane & 1) == 0) {
            self->shifts[lane] = shift + cover_share * self->covers[lane];
        }
    }
}

/* A shift leaves the eigenvectors as they are. A small one keeps more digits; the large one exceeds
 * every slack, and so cannot fail. */
static nlds_status factor_all(batch *self)
{
    self->regular_lanes = factor_shifted(self, true);
    if (self->regular_lanes != self->all_lanes || self->mapping->ridge > 0) {
        NLDS_TRY(validate_semidefinite(self));
    }
    shift_other_lanes(self, self->regular_lanes, SINGULAR * TOP, 0);
    const unsigned factored_lanes = factor_shifted(self, false);
    if (factored_lanes != self->all_lanes) {
        shift_other_lanes(self, factored_lanes, 4 * FORGIVEN * TOP, 2);
        factor_shifted(self, false);
    }
    return NLDS_OK;
}

static double log_of_scale(const batch *self, size_t lane)
{
    return self->exponents[lane] * M_LN2;
}

/* The variance along an eigenvector if the features were uncorrelated. Rounding the entries moves
 * the eigenvalue by a share of this. */
static double uncorrelated_variance(const nlds_jacobi *jacobi, size_t lane, size_t vector)
{
    double sum = 0;
    for (size_t i = 0; i < jacobi->size; i++) {
        const double part = jacobi->vectors[(vector * jacobi->size + i) * jacobi->lanes + lane];
        sum += part * part * larger(*entry_at(jacobi, lane, i, i), 0);
    }
    return sum;
}

/* Takes the shift off a singular matrix's eigenvalues, and makes those 0 that are only noise. A
 * negative one shows how far the noise reaches. Returns the largest. */
static double clear_noise(const batch *self, size_t lane)
{
    const nlds_jacobi *jacobi = self->jacobi;
    const double ridge = self->ridges[lane];
    double noise = self->noises[lane];
    for (size_t i = 0; i < jacobi->size; i++) {
        double *value = &jacobi->values[i * jacobi->lanes + lane];
        *value -= self->shifts[lane];
        if (*value - ridge < -2 * SINGULAR * TOP) {
            const double reach = 3 * (ridge - *value);
            const double variance = uncorrelated_variance(jacobi, lane, i);
            noise = larger(noise, reach < FORGIVEN * variance ? reach / variance : FORGIVEN);
        }
    }
    double largest = 0;
    for (size_t i = 0; i < jacobi->size; i++) {
        double *value = &jacobi->values[i * jacobi->lanes + lane];
        if (*value - ridge < noise * uncorrelated_variance(jacobi, lane, i)) {
            *value = ridge;
        }
        largest = larger(largest, *value);
    }
    return largest;
}

/* The logarithms leave out that of the scale, which would only add rounding to the product. */
static void take_logarithms(const batch *self, size_t lane)
{
    const size_t lanes = self->jacobi->lanes;
    double *values = self->jacobi->values + lane;
    double least = 0;
    double floor = self->mapping->floor;
    if ((self->regular_lanes >> lane & 1) == 0) {
        least = SINGULAR * clear_noise(self, lane);
        floor = floor > 0 ? floor : LEAST_EIGENVALUE;
    }
    const double least_logarithm = floor > 0 ? log(floor) - log_of_scale(self, lane) : -INFINITY;
    for (size_t i = 0; i < self->jacobi->size; i++) {
        const double value = larger(values[i * lanes], least);
        values[i * lanes] = value > 0 ? larger(log(value / TOP), least_logarithm) : least_logarithm;
    }
}

static void store_factor(const batch *self, size_t lane)
{
    const nlds_jacobi *jacobi = self->jacobi;
    const size_t size = jacobi->size;
    const size_t *places = self->places + lane * size;
    double *out = self->mapping->output + (self->first + lane) * nlds_factor_size(size);
    double largest = -INFINITY;
    for (size_t k = 0; k < size; k++) {
        largest = larger(largest, jacobi->values[k * jacobi->lanes + lane]);
    }
    for (size_t k = 0; k < size; k++) {
        const double length = exp((jacobi->values[k * jacobi->lanes + lane] - largest) / 2);
        for (size_t i = 0; i < size; i++) {
            *out++ = length * jacobi->vectors[(k * size + places[i]) * jacobi->lanes + lane];
        }
    }
    *out = largest + log_of_scale(self, lane);
}

static void store_cholesky_factor(const batch *self, size_t lane)
{
    const nlds_jacobi *jacobi = self->jacobi;
    const size_t size = jacobi->size;
    const size_t *places = self->places + lane * size;
    double *out = self->mapping->output + (self->first + lane) * nlds_factor_size(size);
    for (size_t k = 0; k < size; k++) {
        for (size_t i = 0; i < size; i++) {
            *out++ = jacobi->vectors[(k * size + places[i]) * jacobi->lanes + lane] / sqrt(TOP);
        }
    }
    *out = log_of_scale(self, lane);
}

static void store_lane(const batch *self, size_t lane)
{
    const nlds_jacobi jacobi = *self->jacobi;
    const size_t *places = self->places + lane * jacobi.size;
    const double offset = log_of_scale(self, lane);
    double *out = self->mapping->output + (self->first + lane) * nlds_descriptor_size(jacobi.size);
    for (size_t i = 0; i < jacobi.size; i++) {
        *out++ = *entry_at(&jacobi, lane, places[i], places[i]) + offset;
        for (size_t j = i + 1; j < jacobi.size; j++) {
            *out++ = *entry_at(&jacobi, lane, places[i], places[j]) * M_SQRT2;
        }
    }
}

/* Checked batch by batch, the input is read from memory only once. */
static nlds_status validate_finite(const nlds_mapping *mapping, size_t first, size_t count)
{
    const size_t size = mapping->dimension;
    for (size_t index = first; index < first + count; index++) {
        const nlds_status status =
            nlds_validate_matrix("the matrix", mapping->input + index * size * size, size, size);
        if (status != NLDS_OK) {
            nlds_error_prefix("covariance %zu", index);
            return status;
        }
    }
    return NLDS_OK;
}

static nlds_status decompose_others(const batch *self, unsigned done_lanes)
{
    nlds_jacobi *jacobi = self->jacobi;
    const bool gives_descriptors = self->mapping->gives == NLDS_GIVES_DESCRIPTORS;
    NLDS_TRY(jacobi->loops->decompose(jacobi));
    for (size_t lane = 0; lane < self->count; lane++) {
        take_logarithms(self, lane);
    }
    if (gives_descriptors) {
        jacobi->loops->compose(jacobi);
    }
    for (size_t lane = 0; lane < self->count; lane++) {
        if ((done_lanes >> lane & 1) == 0) {
            (gives_descriptors ? store_lane : store_factor)(self, lane);
        }
    }
    return NLDS_OK;
}

static nlds_status map_batch(const nlds_mapping *mapping, nlds_mapper *mapper, size_t first,
                             size_t count)
{
    NLDS_TRY(validate_finite(mapping, first, count));
    nlds_jacobi *jacobi = &mapper->jacobi;
    batch self = {.mapping = mapping,
                  .jacobi = jacobi,
                  .places = mapper->places,
                  .first = first,
                  .count = count,
                  .all_lanes = (1U << jacobi->lanes) - 1};
    for (size_t lane = 0; lane < jacobi->lanes; lane++) {
        NLDS_TRY(load_lane(&self, lane));
    }
    NLDS_TRY(factor_all(&self));
    const bool keeps_triangles = mapping->gives == NLDS_GIVES_ANY_FACTORS && mapping->floor == 0;
    const unsigned done = keeps_triangles ? self.regular_lanes : 0;
    for (size_t lane = 0; lane < count; lane++) {
        if ((done >> lane & 1) != 0) {
            store_cholesky_factor(&self, lane);
        }
    }
    return done == self.all_lanes ? NLDS_OK : decompose_others(&self, done);
}

nlds_mapping nlds_logarithms_of(size_t dimension, double ridge, const double *covariances,
                                size_t count, double *descriptors)
{
    return (nlds_mapping){.map_batch = map_batch,
                          .stage = "taking logarithms",
                          .dimension = dimension,
                          .count = count,
                          .input = covariances,
                          .output = descriptors,
                          .ridge = ridge,
                          .floor = LEAST_EIGENVALUE,
                          .is_exact = true};
}
