#include "cues/list.h"

#define DECLARE(methods) extern const nlds_cue_methods methods;
#define ADDRESS(methods) &(methods),

NLDS_EACH_CUE(DECLARE)

const nlds_cue_methods *const nlds_cues[NLDS_CUE_COUNT] = {NLDS_EACH_CUE(ADDRESS)};

size_t nlds_observing_cue(size_t cue)
{
    for (size_t other = 0; other < NLDS_CUE_COUNT; other++) {
        if (nlds_cues[other] == nlds_cues[cue]->lender) {
            return other;
        }
    }
    return cue;
}
