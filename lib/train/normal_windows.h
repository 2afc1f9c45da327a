/* The windows of normal clips, in folds. */
#ifndef NLDS_TRAIN_NORMAL_WINDOWS_H
#define NLDS_TRAIN_NORMAL_WINDOWS_H

#include "model/novelty.h"
#include "train/training_set.h"

enum {
    NLDS_NORMAL_FOLDS = 5
};

typedef struct nlds_normal_window {
    const nlds_training_clip *clip;
    uint32_t index; /* among the clip's */
    uint32_t fold;
} nlds_normal_window;

typedef struct nlds_normal_windows {
    nlds_window_layout layout;
    nlds_normal_window *list; /* those that can be judged, by group, clip and time */
    size_t count;
    size_t capacity;
} nlds_normal_windows;

/* Fills a zeroed list. After a failure too, it is to be freed. */
nlds_status nlds_normal_windows_list(nlds_normal_windows *windows, const nlds_training_set *set,
                                     nlds_window_layout layout);

nlds_timeline nlds_normal_windows_view(const nlds_normal_windows *windows, size_t window);

/* Whether a window is neither of this fold, nor shares frames with one that is. */
bool nlds_normal_windows_is_apart(const nlds_normal_windows *windows, size_t window, size_t fold);

#endif
