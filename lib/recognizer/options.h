/* A recognizer's options: plain values, copied into clips, models and scanners. */
#ifndef NLDS_RECOGNIZER_OPTIONS_H
#define NLDS_RECOGNIZER_OPTIONS_H

#include "core/record.h"

#include <nlds/recognizer.h>

enum {
    NLDS_CUE_COUNT = 3,
    NLDS_REMEDY_COUNT = 6,
    /* The frames in a training window, and in a scanner's unless set. */
    NLDS_WINDOW_FRAMES = 20
};

typedef struct nlds_options {
    bool remedies[NLDS_REMEDY_COUNT];
    size_t working_height;
    size_t bins;
    size_t bands;
    size_t order;
    size_t word_count;
    uint64_t seed;
    double frame_rate;
    double weights[NLDS_CUE_COUNT];
} nlds_options;

nlds_options nlds_options_default(void);
nlds_status nlds_options_validate(const nlds_options *options);

/* True if they differ in nothing but the frame rate, which is only recorded. */
bool nlds_options_train_alike(const nlds_options *a, const nlds_options *b);

/* The name of the first option that shapes a clip's features and differs, or NULL. */
const char *nlds_options_feature_difference(const nlds_options *a, const nlds_options *b);

void nlds_options_fit_size(const nlds_options *options, size_t *width, size_t *height);

double nlds_options_total_weight(const nlds_options *options);

nlds_status nlds_validate_cue(nlds_cue cue);

void nlds_options_write(nlds_writer *writer, const nlds_options *options);
nlds_status nlds_options_read(nlds_reader *reader, nlds_options *options);

#endif
