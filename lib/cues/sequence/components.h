/* A sequence's first principal components, for the parts whose cost grows fast with the channels.
 */
#ifndef NLDS_CUES_SEQUENCE_COMPONENTS_H
#define NLDS_CUES_SEQUENCE_COMPONENTS_H

#include "cues/sequence/channels.h"

enum {
    NLDS_MOST_COMPONENTS = 16
};

typedef struct nlds_components {
    size_t channels;
    size_t count;
    double *weights; /* count x channels; NULL if the channels are few and stand as they are */
} nlds_components;

/* These two start from zeros, and leave the weights to be freed even on failure. */
nlds_status nlds_components_fit(nlds_components *components, nlds_context *context,
                                const nlds_sequence *sequences, size_t count);
nlds_status nlds_components_read(nlds_components *components, size_t channels, nlds_reader *reader);
void nlds_components_write(const nlds_components *components, nlds_writer *writer);

/* Allocates the values. */
nlds_status nlds_components_project(const nlds_components *components,
                                    const nlds_sequence *sequence, nlds_sequence *out);

#endif
