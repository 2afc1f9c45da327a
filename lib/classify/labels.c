#include "classify/labels.h"

#include "core/validate.h"

#include <stdbool.h>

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

static bool precedes(nlds_keyed a, nlds_keyed b)
{
    return a.key < b.key || (a.key == b.key && a.index < b.index);
}

/* Puts `item` at `place` or below it, in a heap that has its greatest item on top. */
static void sink(nlds_keyed *heap, size_t size, size_t place, nlds_keyed item)
{
    for (size_t child = 2 * place + 1; child < size; child = 2 * place + 1) {
        child += child + 1 < size && precedes(heap[child], heap[child + 1]);
        if (!precedes(item, heap[child])) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = item;
}

void nlds_keep_least(nlds_keyed *items, size_t count, size_t kept)
{
    for (size_t i = kept / 2; i > 0; i--) {
        sink(items, kept, i - 1, items[i - 1]);
    }
    for (size_t i = kept; i < count; i++) {
        if (precedes(items[i], items[0])) {
            sink(items, kept, 0, items[i]);
        }
    }
    for (size_t size = kept; size > 1; size--) {
        const nlds_keyed last = items[size - 1];
        items[size - 1] = items[0];
        sink(items, size - 1, 0, last);
    }
}

size_t nlds_run_end(const nlds_keyed *items, size_t count, size_t start)
{
    size_t end = start + 1;
    while (end < count && items[end].key == items[start].key) {
        end++;
    }
    return end;
}
