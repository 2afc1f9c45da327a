/* Finding the remedies that take out what tells the classes apart. Clips keep no frames, so
 * training cannot try without a remedy; it can only say which to turn off. */
#ifndef NLDS_TRAIN_OBSTACLES_H
#define NLDS_TRAIN_OBSTACLES_H

#include "model/model.h"
#include "train/held_out.h"

/* Notes each remedy whose removals explain most of what the whole landmarks' fit gets wrong, or
 * which leaves several classes without motion. `spare` is room for another fit. */
nlds_status nlds_note_obstacles(nlds_model *model, const nlds_training_set *set,
                                nlds_fitter *fitter, const nlds_fit *fit, nlds_fit *spare);

/* The error for a set without any motion, which names the remedy that took it out, if one did. */
nlds_status nlds_refuse_still_set(const nlds_training_set *set);

#endif
