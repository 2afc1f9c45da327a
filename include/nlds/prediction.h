/** @file
 *  What a trained recognizer says about a clip. */
#ifndef NLDS_PREDICTION_H
#define NLDS_PREDICTION_H

#include <nlds/recognizer.h>

/** The familiarity below which "unknown" is a fair answer: the clip is then further from the
 *  training clips than nearly all of them are from one another. Unless training had groups, a new
 *  person or camera may be that far too. */
#define NLDS_UNFAMILIAR 0.5

NLDS_BEGIN_DECLARATIONS

/** A label with its evidence. It never changes, and outlives its recognizer and clip. */
typedef struct nlds_prediction nlds_prediction;

/** Classifies a finished clip.
 *  @param[out] out The prediction, for nlds_prediction_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (untrained, or the clip is not finished),
 *          #NLDS_ERROR_DATA (too short, or still while no training clip was), #NLDS_ERROR_MISMATCH,
 *          #NLDS_ERROR_NUMERIC, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the recognizer and the clip. */
NLDS_API nlds_status nlds_recognizer_predict(const nlds_recognizer *recognizer,
                                             nlds_context *context, const nlds_clip *clip,
                                             nlds_prediction **out);

/** Frees a prediction. NULL is harmless. Cannot fail.
 *  @threads Needs the prediction to itself. */
NLDS_API void nlds_prediction_destroy(nlds_prediction *prediction);

/** The best label, as text that lives as long as the prediction; NULL for NULL. Cannot fail.
 *  @threads May share the prediction. */
NLDS_API const char *nlds_prediction_get_label(const nlds_prediction *prediction);

/** The number of the best class; 0 for NULL. Cannot fail.
 *  @threads May share the prediction. */
NLDS_API size_t nlds_prediction_get_class(const nlds_prediction *prediction);

/** The recognizer's number of classes; 0 for NULL. Cannot fail.
 *  @threads May share the prediction. */
NLDS_API size_t nlds_prediction_get_class_count(const nlds_prediction *prediction);

/** The recognizer's number of training clips; 0 for NULL. Cannot fail.
 *  @threads May share the prediction. */
NLDS_API size_t nlds_prediction_get_clip_count(const nlds_prediction *prediction);

/** The score of the best class; 0 for NULL. Cannot fail.
 *  @threads May share the prediction. */
NLDS_API double nlds_prediction_get_score(const nlds_prediction *prediction);

/** Copies one score for each class: near 1 for a sure match and near 0 for none. They are
 *  regression outputs, not probabilities.
 *  @param[out] out nlds_prediction_get_class_count() numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the prediction. */
NLDS_API nlds_status nlds_prediction_get_scores(const nlds_prediction *prediction, double *out,
                                                size_t capacity);

/** The probability of the best class; 0 for NULL. Cannot fail.
 *  @threads May share the prediction. */
NLDS_API double nlds_prediction_get_probability(const nlds_prediction *prediction);

/** Copies one probability for each class. They sum to 1, rank as the scores do, and are calibrated
 *  on held-out training clips. They take it that the clip is of some known class.
 *  @param[out] out nlds_prediction_get_class_count() numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the prediction. */
NLDS_API nlds_status nlds_prediction_get_probabilities(const nlds_prediction *prediction,
                                                       double *out, size_t capacity);

/** The number of the training clip that is nearest, whole or in part; 0 for NULL. Cannot fail.
 *  @threads May share the prediction. */
NLDS_API size_t nlds_prediction_get_nearest_clip(const nlds_prediction *prediction);

/** Gives the nearest training clips, whole or in part, nearest first. With more clips than
 *  nlds_recognizer_get_landmark_count() they are found in a compact index, whose distances are
 *  rough and on the low side.
 *  @param count          1 to nlds_prediction_get_clip_count().
 *  @param[out] clips     `count` indices of training clips, in the order of their adding.
 *  @param[out] distances `count` joint distances, on which two training clips average about 1.
 *  @param capacity       Of each of the two.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_MEMORY.
 *  @threads May share the prediction. */
NLDS_API nlds_status nlds_prediction_get_nearest_clips(const nlds_prediction *prediction,
                                                       size_t count, size_t *clips,
                                                       double *distances, size_t capacity);

/** How like the nearest training clip this one is, from 0 to 1; compare with #NLDS_UNFAMILIAR. 0
 *  for NULL. Cannot fail.
 *  @threads May share the prediction. */
NLDS_API double nlds_prediction_get_familiarity(const nlds_prediction *prediction);

/** Copies one cue's distance to each whole training clip, in units of its training mean and not
 *  yet weighted. Above 4 it grows as a logarithm; it is 0 if the training clips all agree. A clip
 *  that is no landmark gets the distance of the landmark nearest to it.
 *  @param[out] out nlds_prediction_get_clip_count() numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the prediction. */
NLDS_API nlds_status nlds_prediction_get_distances(const nlds_prediction *prediction, nlds_cue cue,
                                                   double *out, size_t capacity);

NLDS_END_DECLARATIONS

#endif
