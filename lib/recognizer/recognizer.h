/* The inside of a recognizer. */
#ifndef NLDS_RECOGNIZER_RECOGNIZER_H
#define NLDS_RECOGNIZER_RECOGNIZER_H

#include "model/model.h"
#include "recognizer/clip_names.h"
#include "train/normal_sample.h"
#include "train/recordings/recording_set.h"
#include "train/training_set.h"

struct nlds_recognizer {
    nlds_options options;
    nlds_purpose purpose;
    nlds_training_set set;
    nlds_normal_sample sample;     /* the set's observations, if its clips are normal ones */
    nlds_recording_set recordings; /* one of the two sets is empty */
    nlds_model *model;             /* NULL unless it is trained on exactly the above */
    bool is_loaded;                /* then it has options and a model, and no set */
    nlds_clip_names clip_names;
    char *metadata; /* NULL if it is empty */
};

/* Not NULL, and not a loaded one. */
nlds_status nlds_recognizer_validate_changeable(const nlds_recognizer *recognizer);

/* Not NULL, and trained. */
nlds_status nlds_recognizer_validate_trained(const nlds_recognizer *recognizer);

/* Not NULL, and trained for this. */
nlds_status nlds_recognizer_validate_purpose(const nlds_recognizer *recognizer,
                                             nlds_purpose purpose);

/* The timeline of a finished clip that the model, under these options, can judge. */
nlds_status nlds_get_suited_timeline(const nlds_model *model, const nlds_options *options,
                                     const nlds_clip *clip, const nlds_timeline **out);

/* For new clips. Those of a loaded recognizer cannot be trained on, so they skip the cues that its
 * model left out. */
nlds_options nlds_recognizer_get_clip_options(const nlds_recognizer *recognizer);

void nlds_recognizer_forget_model(nlds_recognizer *recognizer);

#endif
