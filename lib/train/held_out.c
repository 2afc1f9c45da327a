#include "train/held_out.h"

#include "classify/calibration.h"
#include "classify/ridge.h"
#include "core/memory.h"

#include <float.h>
#include <math.h>

/* A clear gain is so many standard errors above 0. */
static const double LEAST_SIGNIFICANCE = 2.5;

void nlds_find_class_gains(const size_t *class_sizes, size_t class_count, double *gains)
{
    double total = 0;
    double present = 0;
    for (size_t i = 0; i < class_count; i++) {
        total += (double)class_sizes[i];
        present += class_sizes[i] > 0;
    }
    for (size_t i = 0; i < class_count; i++) {
        gains[i] = class_sizes[i] > 0 ? sqrt(total / present / (double)class_sizes[i]) : 0;
    }
}

nlds_status nlds_fitter_init(nlds_fitter *fitter, nlds_context *context,
                             const nlds_landmark_pairs *pairs, size_t class_count)
{
    size_t *class_sizes = NULL;
    *fitter = (nlds_fitter){.context = context, .pairs = pairs, .class_count = class_count};
    NLDS_TRY(NLDS_NEW(fitter->kernel, pairs->count * pairs->count));
    NLDS_TRY(NLDS_NEW(fitter->gains, class_count));
    NLDS_TRY(NLDS_NEW(fitter->sample_weights, pairs->count));
    NLDS_TRY(NLDS_NEW(fitter->probabilities, class_count));
    NLDS_TRY(NLDS_NEW_ZEROED(class_sizes, class_count));
    for (size_t i = 0; i < pairs->whole_count; i++) {
        class_sizes[pairs->classes[i]]++;
    }
    nlds_find_class_gains(class_sizes, class_count, fitter->gains);
    nlds_free(class_sizes);
    return NLDS_OK;
}

nlds_status nlds_fit_init(nlds_fit *fit, const nlds_fitter *fitter)
{
    NLDS_TRY(NLDS_NEW_ZEROED(fit->weights, fitter->class_count * fitter->pairs->count));
    return NLDS_NEW_ZEROED(fit->losses, fitter->pairs->count);
}

void nlds_fitter_release(nlds_fitter *fitter)
{
    nlds_free(fitter->kernel);
    nlds_free(fitter->gains);
    nlds_free(fitter->sample_weights);
    nlds_free(fitter->probabilities);
}

void nlds_fit_release(nlds_fit *fit)
{
    nlds_free(fit->weights);
    nlds_free(fit->losses);
}

nlds_status nlds_fitter_fit(nlds_fitter *fitter, double penalty, size_t first_scored, size_t count,
                            nlds_fit *out)
{
    const nlds_landmark_pairs *pairs = fitter->pairs;
    const size_t class_count = fitter->class_count;
    nlds_ridge *ridge = NULL;
    NLDS_TRY(nlds_ridge_fit_groups(fitter->context, fitter->kernel, count, pairs->classes,
                                   pairs->groups, class_count, penalty, &ridge));
    double *scores = ridge->held_out_scores;
    out->scored_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_scored =
            i >= first_scored && pairs->class_in_other_group[i] && !pairs->is_outlier[i];
        fitter->sample_weights[i] = is_scored;
        out->scored_count += is_scored;
        for (size_t label = 0; label < class_count; label++) {
            scores[i * class_count + label] *= fitter->gains[label];
            out->weights[label * pairs->count + i] =
                fitter->gains[label] * ridge->weights[label * count + i];
        }
    }
    out->inverse_temperature = nlds_fit_inverse_temperature(
        &(nlds_held_out){count, class_count, scores, pairs->classes, fitter->sample_weights},
        &out->loss);
    out->loss *= (double)out->scored_count;
    for (size_t i = 0; i < count; i++) {
        nlds_softmax(scores + i * class_count, class_count, out->inverse_temperature,
                     fitter->probabilities);
        out->losses[i] = -fitter->sample_weights[i] *
                         log(fmax(fitter->probabilities[pairs->classes[i]], DBL_MIN));
    }
    nlds_ridge_destroy(ridge);
    return NLDS_OK;
}

double nlds_find_clear_gain(const nlds_fit *before, const nlds_fit *after, size_t count)
{
    double gain = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double own = before->losses[i] - after->losses[i];
        gain += own;
        squares += own * own;
    }
    const double variance = squares - gain * gain / fmax((double)after->scored_count, 1);
    return gain > LEAST_SIGNIFICANCE * sqrt(fmax(variance, 0)) ? gain : 0;
}
