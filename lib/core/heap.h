/* A binary heap in the caller's array, with the last item in its order on top. It needs no memory.
 * All is inlined, so that the item size and the order are constants where they are used. */
#ifndef NLDS_CORE_HEAP_H
#define NLDS_CORE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define NLDS_HEAP_INLINE static inline __attribute__((always_inline))

typedef bool nlds_order(const void *earlier, const void *later);

typedef struct nlds_heap {
    void *items;
    size_t item_size;
    size_t count;
    nlds_order *precedes;
} nlds_heap;

NLDS_HEAP_INLINE void *nlds_heap_at(nlds_heap heap, size_t place)
{
    return (char *)heap.items + place * heap.item_size;
}

/* Overwrites the item at `place` with one from outside the heap, which sinks as far as it must. */
NLDS_HEAP_INLINE void nlds_heap_replace(nlds_heap heap, size_t place, const void *item)
{
    for (size_t child = 2 * place + 1; child < heap.count; child = 2 * place + 1) {
        child += child + 1 < heap.count &&
                 heap.precedes(nlds_heap_at(heap, child), nlds_heap_at(heap, child + 1));
        if (!heap.precedes(item, nlds_heap_at(heap, child))) {
            break;
        }
        memcpy(nlds_heap_at(heap, place), nlds_heap_at(heap, child), heap.item_size);
        place = child;
    }
    memcpy(nlds_heap_at(heap, place), item, heap.item_size);
}

/* Makes a heap of items in any order. `spare` is room for one item. */
NLDS_HEAP_INLINE void nlds_heap_build(nlds_heap heap, void *spare)
{
    for (size_t place = heap.count / 2; place-- > 0;) {
        memcpy(spare, nlds_heap_at(heap, place), heap.item_size);
        nlds_heap_replace(heap, place, spare);
    }
}

/* Turns a heap into a sorted array. */
NLDS_HEAP_INLINE void nlds_heap_sort(nlds_heap heap, void *spare)
{
    while (heap.count > 1) {
        void *last = nlds_heap_at(heap, --heap.count);
        memcpy(spare, last, heap.item_size);
        memcpy(last, heap.items, heap.item_size);
        nlds_heap_replace(heap, 0, spare);
    }
}

#endif
