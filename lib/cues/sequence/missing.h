/* Missing values: NaN, and the numbers that sensors and pose estimators write in its place.
 *
 * A large code, such as -9999, is told by lying far outside the channel's readings. A small one,
 * such as the (0, 0) of a lost joint, may lie among them, and is told by the jumps to it. */
#ifndef NLDS_CUES_SEQUENCE_MISSING_H
#define NLDS_CUES_SEQUENCE_MISSING_H

#include "cues/cue.h"

enum {
    NLDS_SMALL_CODES = 2 /* 0 and -1 */
};

/* What one channel's readings are like. */
typedef struct nlds_readings {
    double least; /* with a wide margin, as is the most */
    double most;
    bool lacks[NLDS_SMALL_CODES]; /* whether each small code means "missing" */
} nlds_readings;

/* `scratch` has room for two numbers a clip. */
nlds_readings nlds_readings_fit(const nlds_segment *clips, size_t count, size_t channel,
                                double *scratch);

void nlds_readings_write(const nlds_readings *readings, nlds_writer *writer);
nlds_status nlds_readings_read(nlds_readings *readings, nlds_reader *reader);

/* Copies one channel of the rows, with NaN in place of its codes unless `readings` is NULL. */
void nlds_copy_channel(const nlds_observations *rows, size_t channel, const nlds_readings *readings,
                       double *out);

/* These two take the readings of all channels. Wild values are neither readings nor NaN; frozen
 * rows hardly change in any channel. */
double nlds_find_wild_share(const nlds_observations *rows, const nlds_readings *readings);
bool nlds_rows_are_frozen(const nlds_observations *rows, const nlds_readings *readings);

/* Replaces each NaN by linear interpolation, or at the ends by the nearest value; by 0 if there is
 * none. */
void nlds_fill_gaps(float *values, size_t count);

#endif
