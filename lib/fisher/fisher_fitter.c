#include "core/memory.h"
#include "core/validate.h"
#include "fisher/fisher_encoder.h"

#include <nlds/fisher_fitter.h>

struct nlds_fisher_fitter {
    nlds_fisher_settings settings;
};

nlds_status nlds_fisher_fitter_create(nlds_fisher_fitter **out)
{
    static const nlds_fisher_fitter defaults = {
        {.components = 48, .gaussians = 64, .least_variance = 0.02}};
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    return NLDS_NEW_COPY(*out, &defaults, 1);
}

void nlds_fisher_fitter_destroy(nlds_fisher_fitter *fitter)
{
    nlds_free(fitter);
}

nlds_status nlds_fisher_fitter_set_component_count(nlds_fisher_fitter *fitter,
                                                   size_t component_count)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    NLDS_TRY(nlds_validate_size("component_count", component_count, 1, NLDS_MIXTURE_MAX_DIMENSION));
    fitter->settings.components = component_count;
    return NLDS_OK;
}

size_t nlds_fisher_fitter_get_component_count(const nlds_fisher_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.components : 0;
}

nlds_status nlds_fisher_fitter_set_gaussian_count(nlds_fisher_fitter *fitter, size_t gaussian_count)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    NLDS_TRY(nlds_validate_size("gaussian_count", gaussian_count, 1, NLDS_MIXTURE_MAX_GAUSSIANS));
    fitter->settings.gaussians = gaussian_count;
    return NLDS_OK;
}

size_t nlds_fisher_fitter_get_gaussian_count(const nlds_fisher_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.gaussians : 0;
}

nlds_status nlds_fisher_fitter_set_seed(nlds_fisher_fitter *fitter, uint64_t seed)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    fitter->settings.seed = seed;
    return NLDS_OK;
}

uint64_t nlds_fisher_fitter_get_seed(const nlds_fisher_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.seed : 0;
}

nlds_status nlds_fisher_fitter_set_least_variance(nlds_fisher_fitter *fitter, double least_variance)
{
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    NLDS_TRY(
        nlds_validate_range("least_variance", least_variance, NLDS_GAUSSIANS_LEAST_VARIANCE, 1));
    fitter->settings.least_variance = least_variance;
    return NLDS_OK;
}

double nlds_fisher_fitter_get_least_variance(const nlds_fisher_fitter *fitter)
{
    return fitter != NULL ? fitter->settings.least_variance : 0;
}

nlds_status nlds_fisher_fitter_fit(const nlds_fisher_fitter *fitter, nlds_context *context,
                                   size_t dimension, const double *points, size_t count,
                                   nlds_fisher_encoder **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(fitter));
    nlds_status status = NLDS_OK;
    float *rows = NULL;
    nlds_fisher_encoder *encoder = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(encoder, 1));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_units_fit(&encoder->units, NLDS_UNIT_FOR_ALL, dimension, points, count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(rows, count * dimension));
    nlds_units_apply(&encoder->units, points, count, rows, dimension);
    NLDS_TRY_OR_CLEAN_UP(nlds_fisher_fit_floats(context, &fitter->settings, dimension, rows, count,
                                                &encoder->fisher));
    *out = encoder;
    encoder = NULL;
clean_up:
    nlds_free(rows);
    nlds_fisher_encoder_destroy(encoder);
    return status;
}
