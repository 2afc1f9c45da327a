/* Seeded words, ground distances and signatures. */
#ifndef NLDS_TESTS_TRANSPORT_H
#define NLDS_TESTS_TRANSPORT_H

#include "core/random.h"

/* Rows of `length` masses that sum to 1, with a few counts on each of `support` words. */
void fill_signatures(nlds_random *random, double *rows, size_t count, size_t length,
                     size_t support);

/* Points whose spread falls from one coordinate to the next, as that of descriptors does. */
void fill_descriptors(nlds_random *random, double *points, size_t count, size_t dimension);

/* Euclidean distances, or their squares, by the plain formula. */
void fill_ground(size_t dimension, const double *points, size_t count, int power, double *ground);

#endif
