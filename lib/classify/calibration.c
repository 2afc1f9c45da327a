#include "classify/calibration.h"

#include <math.h>

enum {
    MOST_ROUNDS = 50
};

static double highest(const double *scores, size_t class_count)
{
    double top = scores[0];
    for (size_t i = 1; i < class_count; i++) {
        top = scores[i] > top ? scores[i] : top;
    }
    return top;
}

void nlds_softmax(const double *scores, size_t class_count, double inverse_temperature, double *out)
{
    const double top = highest(scores, class_count);
    double sum = 0;
    for (size_t i = 0; i < class_count; i++) {
        out[i] = exp(inverse_temperature * (scores[i] - top));
        sum += out[i];
    }
    for (size_t i = 0; i < class_count; i++) {
        out[i] /= sum;
    }
}

/* The loss, which is convex in the inverse temperature, and its two derivatives. */
typedef struct loss_curve {
    double value;
    double slope;
    double curvature;
} loss_curve;

static loss_curve measure_loss(const nlds_held_out *items, double doubt, double inverse_temperature)
{
    const size_t class_count = items->class_count;
    loss_curve loss = {0};
    for (size_t i = 0; i < items->count; i++) {
        const double weight = items->weights != NULL ? items->weights[i] : 1;
        const double *scores = items->scores + i * class_count;
        const double top = highest(scores, class_count);
        double mass = 0, mean = 0, square = 0, target = 0;
        for (size_t label = 0; label < class_count; label++) {
            const double score = scores[label] - top;
            const double odds = exp(inverse_temperature * score);
            mass += odds;
            mean += odds * score;
            square += odds * score * score;
            target +=
                score * (label == items->labels[i] ? 1 - doubt : doubt / (double)(class_count - 1));
        }
        mean /= mass;
        loss.value += weight * (log(mass) - inverse_temperature * target);
        loss.slope += weight * (mean - target);
        loss.curvature += weight * (square / mass - mean * mean);
    }
    return loss;
}

double nlds_fit_inverse_temperature(const nlds_held_out *items, double *loss)
{
    double total = 0;
    double voters = 0;
    for (size_t i = 0; i < items->count; i++) {
        const double weight = items->weights != NULL ? items->weights[i] : 1;
        total += weight;
        voters += weight > 0;
    }
    double low = 0;
    double high = NLDS_GREATEST_INVERSE_TEMPERATURE;
    double inverse_temperature = 5;
    loss_curve curve = {0};
    /* Newton's steps, and halving wherever one would leave the bracket. */
    for (size_t round = 0; round < MOST_ROUNDS && total > 0; round++) {
        curve = measure_loss(items, 1 / (voters + 2), inverse_temperature);
        if (fabs(curve.slope) <= 1e-9 * total) {
            break;
        }
        *(curve.slope > 0 ? &high : &low) = inverse_temperature;
        const double next = inverse_temperature - curve.slope / fmax(curve.curvature, 1e-30);
        inverse_temperature = next > low && next < high ? next : (low + high) / 2;
    }
    *loss = total > 0 ? curve.value / total : 0;
    return inverse_temperature;
}
