/* If T has a determinant of 1, the sum is twice the integral of log det((T + s) / (1 + s)) over
 * log s. A tridiagonal T gives each determinant in linear time, and the integrand is so smooth that
 * the trapezoid rule errs by exp(-2 pi^2 / step). */
#include "linalg/log_spectrum.h"

#include "core/memory.h"
#include "linalg/jacobi.h"
#include "linalg/tridiagonal.h"

#include <math.h>

enum {
    NODES = 144,
    ROWS_IN_PRODUCT = 48 /* each factor is within 1e5 of 1 */
};

static const double STEP = 0.6;
static const double WIDEST_TRACE = 1e18;

static double square_of_coupling(const nlds_tridiagonal *form, size_t row)
{
    return form->coupling[row] * form->coupling[row];
}

static bool exceeds(const nlds_tridiagonal *form, double least_eigenvalue)
{
    double pivot = 1;
    for (size_t i = 0; i < form->size && pivot > 0; i++) {
        pivot = form->diagonal[i] - least_eigenvalue - square_of_coupling(form, i) / pivot;
    }
    return pivot > 0;
}

static double find_mean_logarithm(const nlds_tridiagonal *form)
{
    double pivot = 1;
    double sum = 0;
    for (size_t i = 0; i < form->size; i++) {
        pivot = form->diagonal[i] - square_of_coupling(form, i) / pivot;
        sum += log(pivot);
    }
    return sum / (double)form->size;
}

/* For the matrix divided by the geometric mean of its eigenvalues. */
static double integrate(const nlds_tridiagonal *form, double mean)
{
    double shifts[NODES];
    double units[NODES];
    double pivots[NODES];
    const double growth = exp(STEP);
    double shift = mean * exp(-STEP * NODES / 2);
    for (size_t k = 0; k < NODES; k++) {
        shifts[k] = shift;
        units[k] = 1 / (mean + shift);
        pivots[k] = 1;
        shift *= growth;
    }
    double sum = 0;
    for (size_t first = 0; first < form->size; first += ROWS_IN_PRODUCT) {
        double products[NODES];
        for (size_t k = 0; k < NODES; k++) {
            products[k] = 1;
        }
        for (size_t i = first; i < nlds_min(first + ROWS_IN_PRODUCT, form->size); i++) {
            const double link = square_of_coupling(form, i);
            for (size_t k = 0; k < NODES; k++) {
                pivots[k] = form->diagonal[i] + shifts[k] - link / pivots[k];
                products[k] *= pivots[k] * units[k];
            }
        }
        for (size_t k = 0; k < NODES; k++) {
            sum += log(products[k]);
        }
    }
    return 2 * STEP * sum;
}

nlds_status nlds_sum_squared_logarithms(nlds_context *context, size_t size, const double *matrix,
                                        double offset, double *sum)
{
    double trace = 0;
    for (size_t i = 0; i < size; i++) {
        trace += matrix[i * (size + 1)];
    }
    *sum = NAN;
    if (!(trace > 1 / WIDEST_TRACE && trace < WIDEST_TRACE)) {
        return NLDS_OK;
    }
    nlds_reduction reduction = {0};
    NLDS_TRY(nlds_reduce(context, context, size, size, matrix, &reduction));
    const nlds_tridiagonal form = nlds_reduction_get_form(&reduction, size);
    if (exceeds(&form, reduction.bound / NLDS_HARMLESS_SPECTRUM_SPAN)) {
        const double mean_logarithm = find_mean_logarithm(&form);
        const double centre = mean_logarithm - log(reduction.scale) + offset;
        *sum = integrate(&form, exp(mean_logarithm)) + (double)size * centre * centre;
    }
    nlds_free(reduction.memory);
    return NLDS_OK;
}
