/* The Log-Euclidean descriptors of a track's strongest cuboids. */
#ifndef NLDS_RECOGNIZER_DESCRIPTORS_H
#define NLDS_RECOGNIZER_DESCRIPTORS_H

#include "recognizer/track.h"

/* Writes `count` descriptors, at most `most` and maybe none. */
nlds_status nlds_describe_cuboids(nlds_context *context, const nlds_track *track,
                                  bool even_contrast, size_t most, double *descriptors,
                                  size_t *count);

#endif
