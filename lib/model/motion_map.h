/* What usually moves where in a view: for each place, how surprising each speed, direction and
 * coherence of a patch is there. A surprise is the logarithm of a ratio of smoothed counts. */
#ifndef NLDS_MODEL_MOTION_MAP_H
#define NLDS_MODEL_MOTION_MAP_H

#include "core/record.h"
#include "cues/observations.h"
#include "cues/patches.h"

/* The ways in which a patch can be strange. */
enum {
    NLDS_TOO_FAST,
    NLDS_TOO_SLOW,
    NLDS_ASTRAY, /* in the wrong place, or going the wrong way */
    NLDS_ERRATIC,
    NLDS_ODDITIES
};

typedef struct nlds_motion_map nlds_motion_map;

/* A map that has counted nothing, for nlds_free(). */
nlds_status nlds_motion_map_create(nlds_motion_map **out);

void nlds_motion_map_count(nlds_motion_map *map, const nlds_observations *patches);

/* Turns the counts into surprises, once. */
void nlds_motion_map_finish(nlds_motion_map *map);

/* Writes a surprise, 0 or more, for each oddity. */
void nlds_motion_map_look_up(const nlds_motion_map *map, const nlds_flow_patch *patch,
                             float *surprises);

/* For each oddity, adds up over the slabs the mean of their few greatest surprises. */
void nlds_motion_map_measure(const nlds_motion_map *map, const nlds_observations *patches,
                             float *sums);

void nlds_motion_map_write(nlds_writer *writer, const nlds_motion_map *map);
nlds_status nlds_motion_map_read(nlds_reader *reader, nlds_motion_map *map);

#endif
