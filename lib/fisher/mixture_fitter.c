#include "core/memory.h"
#include "core/validate.h"
#include "fisher/fitting.h"
#include "fisher/mixture.h"

#include <nlds/mixture_fitter.h>

struct nlds_mixture_fitter {
    nlds_fitting_settings settings;
};

nlds_status nlds_mixture_fitter_create(nlds_mixture_fitter **out)
{
    static const nlds_mixture_fitter defaults = {
        {.gaussians = 64, .least_variance = 1e-10, .passes = 100, .tolerance = 1e-3}};
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    return NLDS_NEW_COPY(*out, &defaults, 1);
}

void nlds_mixture_fitter_destroy(nlds_mixture_fitter *fitter)
{
    nlds_free(fitter);
}

nlds_status nlds_mixture_fitter_set_gaussian_count(nlds_mixture_fitter *fitter,
                                                   size_t gaussian_count)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    NLDS_TRY(nlds_validate_size("gaussian_count", gaussian_count, 1, NLDS_MIXTURE_MAX_GAUSSIANS));
    fitter->settings.gaussians = gaussian_count;
    return NLDS_OK;
}

size_t nlds_mixture_fitter_get_gaussian_count(const nlds_mixture_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.gaussians : 0;
}

nlds_status nlds_mixture_fitter_set_seed(nlds_mixture_fitter *fitter, uint64_t seed)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    fitter->settings.seed = seed;
    return NLDS_OK;
}

uint64_t nlds_mixture_fitter_get_seed(const nlds_mixture_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.seed : 0;
}

nlds_status nlds_mixture_fitter_set_least_variance(nlds_mixture_fitter *fitter,
                                                   double least_variance)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    NLDS_TRY(
        nlds_validate_range("least_variance", least_variance, NLDS_GAUSSIANS_LEAST_VARIANCE, 1));
    fitter->settings.least_variance = least_variance;
    return NLDS_OK;
}

double nlds_mixture_fitter_get_least_variance(const nlds_mixture_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.least_variance : 0;
}

nlds_status nlds_mixture_fitter_set_max_passes(nlds_mixture_fitter *fitter, size_t max_passes)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    NLDS_TRY(nlds_validate_size("max_passes", max_passes, 0, NLDS_MIXTURE_FITTER_MAX_PASSES));
    fitter->settings.passes = max_passes;
    return NLDS_OK;
}

size_t nlds_mixture_fitter_get_max_passes(const nlds_mixture_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.passes : 0;
}

nlds_status nlds_mixture_fitter_set_tolerance(nlds_mixture_fitter *fitter, double tolerance)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    NLDS_TRY(nlds_validate_range("tolerance", tolerance, 0, 1000));
    fitter->settings.tolerance = tolerance;
    return NLDS_OK;
}

double nlds_mixture_fitter_get_tolerance(const nlds_mixture_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.tolerance : 0;
}

nlds_status nlds_mixture_fitter_fit(const nlds_mixture_fitter *fitter, nlds_context *context,
                                    size_t dimension, const double *points, size_t count,
                                    nlds_mixture **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    nlds_status status = NLDS_OK;
    nlds_points standard = {count, dimension, NULL};
    nlds_mixture *mixture = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(mixture, 1));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_units_fit(&mixture->units, NLDS_UNIT_FOR_EACH, dimension, points, count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(standard.values, nlds_points_size(count, dimension)));
    nlds_units_apply(&mixture->units, points, count, standard.values, nlds_padded(dimension));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_gaussians_fit(&mixture->gaussians, context, &fitter->settings, &standard));
    *out = mixture;
    mixture = NULL;
clean_up:
    nlds_free(standard.values);
    nlds_mixture_destroy(mixture);
    return status;
}
