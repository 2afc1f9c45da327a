/* The three distances from a summary to a model's examples, and how they are joined. */
#ifndef NLDS_RECOGNIZER_DISTANCES_H
#define NLDS_RECOGNIZER_DISTANCES_H

#include "recognizer/model.h"

/* The distance between cuboids when only one side has any. It is scaled to the training mean. */
#define NLDS_NO_DISTANCE (-1.0)

/* Fills out[cue][j] for the first `count` examples. Under the mirror remedy, each example meets
 * the side of the summary whose profile is nearer to it. */
nlds_status nlds_measure_cues(const nlds_model *model, nlds_context *context,
                              const nlds_summary *summary, size_t count,
                              double *const out[NLDS_CUE_COUNT]);

/* A distance in units of its training mean. */
double nlds_scale_cue(const nlds_model *model, size_t cue, double distance);

/* The weighted mean of the scaled distances at `index`. Over the training pairs it averages about
 * 1, and the kernel is exp(-distance). */
double nlds_join_cues(const nlds_model *model, double *const distances[NLDS_CUE_COUNT],
                      size_t index);

#endif
