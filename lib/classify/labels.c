#include "classify/labels.h"

#include "core/heap.h"
#include "core/validate.h"

nlds_status nlds_validate_labels(const char *name, const size_t *labels, size_t count,
                                 size_t class_count)
{
    NLDS_TRY(nlds_validate_array(name, labels, count, 1));
    for (size_t i = 0; i < count; i++) {
        if (labels[i] >= class_count) {
            return NLDS_FAIL(NLDS_ERROR_DATA, "%s holds %zu at index %zu, but class_count is %zu",
                             name, labels[i], i, class_count);
        }
    }
    return NLDS_OK;
}

static inline bool precedes(const void *earlier, const void *later)
{
    const nlds_keyed *a = earlier;
    const nlds_keyed *b = later;
    return a->key < b->key || (a->key == b->key && a->index < b->index);
}

void nlds_keep_least(nlds_keyed *items, size_t count, size_t kept)
{
    const nlds_heap heap = {items, sizeof *items, kept, precedes};
    nlds_keyed spare;
    nlds_heap_build(heap, &spare);
    for (size_t i = kept; i < count; i++) {
        if (precedes(&items[i], &items[0])) {
            nlds_heap_replace(heap, 0, &items[i]);
        }
    }
    nlds_heap_sort(heap, &spare);
}

size_t nlds_run_end(const nlds_keyed *items, size_t count, size_t start)
{
    size_t end = start + 1;
    while (end < count && items[end].key == items[start].key) {
        end++;
    }
    return end;
}
