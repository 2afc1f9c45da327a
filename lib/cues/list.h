/* All cues: those of nlds_cue in its order, and then those that only observe. */
#ifndef NLDS_CUES_LIST_H
#define NLDS_CUES_LIST_H

#include "cues/cue.h"

#define NLDS_EACH_CUE(CUE)                                                                         \
    CUE(nlds_dynamics_cue)                                                                         \
    CUE(nlds_mean_cue)                                                                             \
    CUE(nlds_cuboid_cue)                                                                           \
    CUE(nlds_sequence_cue)                                                                         \
    CUE(nlds_dense_cue)                                                                            \
    CUE(nlds_side_cue)                                                                             \
    CUE(nlds_place_cue)                                                                            \
    CUE(nlds_edge_cue)                                                                             \
    CUE(nlds_patch_cue)

#define NLDS_NUMBER_CUE(methods) methods##_number,
enum {
    NLDS_EACH_CUE(NLDS_NUMBER_CUE) NLDS_CUE_COUNT
};

extern const nlds_cue_methods *const nlds_cues[NLDS_CUE_COUNT];

/* If not, it observes the caller's own features. */
static inline bool nlds_cue_takes_frames(size_t cue)
{
    return nlds_cues[cue]->observer != NULL || nlds_cues[cue]->lender != NULL;
}

/* Its number; NLDS_CUE_COUNT for NULL. */
size_t nlds_find_cue(const nlds_cue_methods *methods);

/* The cue that holds this one's observations: its lender, or itself. */
size_t nlds_observing_cue(size_t cue);

#endif
