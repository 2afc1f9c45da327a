/* From scores to probabilities: the softmax of the scores times one fitted inverse temperature. */
#ifndef NLDS_CLASSIFY_CALIBRATION_H
#define NLDS_CLASSIFY_CALIBRATION_H

#include <stddef.h>

#define NLDS_GREATEST_INVERSE_TEMPERATURE 100.0

/* Scores that items got from a classifier that had not seen them. */
typedef struct nlds_held_out {
    size_t count;
    size_t class_count;
    const double *scores; /* count x class_count */
    const size_t *labels;
    const double *weights; /* 0 or more for each item; NULL for all 1 */
} nlds_held_out;

void nlds_softmax(const double *scores, size_t class_count, double inverse_temperature,
                  double *out);

/* The inverse temperature, from 0 to NLDS_GREATEST_INVERSE_TEMPERATURE, under which the labels are
 * likeliest. As in Platt's scaling, n items vouch for a label only to (n + 1) / (n + 2), so that
 * few items without a mistake do not claim certainty. `loss` gets the mean negative logarithm of
 * the likelihood. */
double nlds_fit_inverse_temperature(const nlds_held_out *items, double *loss);

#endif
