#include "cues/list.h"

#define DECLARE(methods) extern const nlds_cue_methods methods;
#define ADDRESS(methods) &(methods),

NLDS_EACH_CUE(DECLARE)

const nlds_cue_methods *const nlds_cues[NLDS_CUE_COUNT] = {NLDS_EACH_CUE(ADDRESS)};
