#include "train/normal_windows.h"

#include "core/memory.h"

#include <stdlib.h>

static bool share_group(const nlds_training_clip *a, const nlds_training_clip *b)
{
    return a == b || (a->has_group && b->has_group && a->group == b->group);
}

static int compare_windows(const void *first, const void *second)
{
    const nlds_normal_window *a = first;
    const nlds_normal_window *b = second;
    if (a->clip->has_group != b->clip->has_group) {
        return a->clip->has_group ? 1 : -1;
    }
    if (a->clip->has_group && a->clip->group != b->clip->group) {
        return a->clip->group > b->clip->group ? 1 : -1;
    }
    if (a->clip != b->clip) {
        return a->clip > b->clip ? 1 : -1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

/* Folds are runs of the list, since what was filmed at about the same time is alike. A group stays
 * in one, unless it is so large that the others could not stand in for it. */
static void deal_folds(nlds_normal_windows *self)
{
    for (size_t first = 0, end = 0; first < self->count; first = end) {
        while (end < self->count && share_group(self->list[first].clip, self->list[end].clip)) {
            end++;
        }
        const bool is_cut = (end - first) * NLDS_NORMAL_FOLDS > 2 * self->count;
        for (size_t i = first; i < end; i++) {
            const size_t place = is_cut ? i : (first + end - 1) / 2;
            self->list[i].fold = (uint32_t)(place * NLDS_NORMAL_FOLDS / self->count);
        }
    }
}

nlds_status nlds_normal_windows_list(nlds_normal_windows *windows, const nlds_training_set *set,
                                     nlds_window_layout layout)
{
    windows->layout = layout;
    for (const nlds_training_clip *clip = set->clips; clip < set->clips + set->count; clip++) {
        const size_t count = nlds_window_layout_count(layout, &clip->timeline);
        NLDS_TRY(NLDS_RESERVE(windows->list, windows->capacity, windows->count + count));
        for (size_t i = 0; i < count; i++) {
            const nlds_timeline window = nlds_window_layout_view(layout, &clip->timeline, i);
            windows->list[windows->count] = (nlds_normal_window){clip, (uint32_t)i, 0};
            windows->count += nlds_novelty_can_judge(&window);
        }
    }
    qsort(windows->list, windows->count, sizeof *windows->list, compare_windows);
    deal_folds(windows);
    return NLDS_OK;
}

nlds_timeline nlds_normal_windows_view(const nlds_normal_windows *windows, size_t window)
{
    const nlds_normal_window *own = &windows->list[window];
    return nlds_window_layout_view(windows->layout, &own->clip->timeline, own->index);
}

bool nlds_normal_windows_is_apart(const nlds_normal_windows *windows, size_t window, size_t fold)
{
    const size_t reach = nlds_divide_up(windows->layout.length, windows->layout.hop) - 1;
    const size_t end = nlds_min(window + reach + 1, windows->count);
    for (size_t i = window - nlds_min(window, reach); i < end; i++) {
        if (windows->list[i].fold == fold && windows->list[i].clip == windows->list[window].clip) {
            return false;
        }
    }
    return true;
}
