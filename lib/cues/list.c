#include "cues/list.h"

#define DECLARE(methods) extern const nlds_cue_methods methods;
#define ADDRESS(methods) &(methods),

NLDS_EACH_CUE(DECLARE)

const nlds_cue_methods *const nlds_cues[NLDS_CUE_COUNT] = {NLDS_EACH_CUE(ADDRESS)};

size_t nlds_find_cue(const nlds_cue_methods *methods)
{
    size_t cue = 0;
    while (cue < NLDS_CUE_COUNT && nlds_cues[cue] != methods) {
        cue++;
    }
    return cue;
}

size_t nlds_observing_cue(size_t cue)
{
    return nlds_cues[cue]->lender != NULL ? nlds_find_cue(nlds_cues[cue]->lender) : cue;
}
