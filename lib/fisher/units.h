/* From the caller's doubles, of any offset and size, to floats near 0 and of a size near 1. */
#ifndef NLDS_FISHER_UNITS_H
#define NLDS_FISHER_UNITS_H

#include "core/record.h"

/* Coordinate j becomes (x - origins[j]) scales[j]. */
typedef struct nlds_units {
    size_t dimension;
    double *origins, *scales;
} nlds_units;

typedef enum nlds_unit_choice {
    NLDS_UNIT_FOR_EACH, /* coordinate: its deviation */
    NLDS_UNIT_FOR_ALL   /* of them: the largest deviation, which keeps the points' shape */
} nlds_unit_choice;

/* nlds_validate_array(), and every entry is within NLDS_MIXTURE_MAX_COORDINATE. */
nlds_status nlds_validate_coordinates(const char *name, const double *values, size_t rows,
                                      size_t columns);

/* In these three `self` starts as all zeros, and needs releasing even after a failure. The first
 * gives units that change nothing. The second checks its arguments. */
nlds_status nlds_units_allocate(nlds_units *self, size_t dimension);
nlds_status nlds_units_fit(nlds_units *self, nlds_unit_choice choice, size_t dimension,
                           const double *points, size_t count);
nlds_status nlds_units_read_chunk(nlds_reader *reader, nlds_units *self);
void nlds_units_release(nlds_units *self);

/* The scale for a coordinate of this variance; 1 if it is too small to invert. */
double nlds_units_scale_for(double variance);

/* Converts valid points to rows that are `stride` floats apart. */
void nlds_units_apply(const nlds_units *self, const double *points, size_t count, float *rows,
                      size_t stride);

void nlds_units_write_chunk(nlds_writer *writer, const nlds_units *self);

#endif
