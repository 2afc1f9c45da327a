#include "train/stillness.h"

#include "core/memory.h"

typedef struct class_tally {
    size_t clips;
    size_t still;
    size_t drifting;
} class_tally;

/* Even an empty scene is often not quite still, so a third will do. */
static bool is_typical(size_t count, size_t class_size)
{
    return count == class_size || (count > 1 && 3 * count > class_size);
}

nlds_status nlds_learn_stillness(nlds_model *model, const nlds_training_set *set)
{
    nlds_status status = NLDS_OK;
    class_tally *tallies = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(tallies, set->labels.count));
    for (const nlds_training_clip *clip = set->clips; clip < set->clips + set->count; clip++) {
        class_tally *tally = &tallies[clip->class_index];
        tally->clips++;
        tally->still += clip->timeline.count == 0;
        tally->drifting += nlds_timeline_count_kind(&clip->timeline, NLDS_STEP_DRIFT) > 0;
    }
    for (size_t i = 0; i < set->count && status == NLDS_OK; i++) {
        const class_tally *tally = &tallies[set->clips[i].class_index];
        model->knows_drift |= is_typical(tally->drifting, tally->clips);
        if (set->clips[i].timeline.count == 0 && !is_typical(tally->still, tally->clips)) {
            model->clips[i].is_stray = true;
            status = nlds_notes_add(&model->notes, NLDS_NOTE_STILL_CLIP, i);
        }
    }
    nlds_free(tallies);
    return status;
}
