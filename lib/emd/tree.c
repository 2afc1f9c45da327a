#include "emd/tree.h"

#include "core/memory.h"

#include <string.h>

nlds_status nlds_tree_allocate(nlds_tree *tree, size_t row_count, size_t column_count, size_t limbs)
{
    const size_t count = row_count + column_count;
    *tree = (nlds_tree){.column_count = column_count, .node_count = count, .limbs = limbs};
    NLDS_TRY(NLDS_NEW(tree->parent, 5 * count));
    tree->size = tree->parent + count;
    tree->position = tree->size + count;
    tree->order = tree->position + count;
    tree->spare = tree->order + count;
    NLDS_TRY(NLDS_NEW_ZEROED(tree->cost, count));
    return NLDS_NEW_ZEROED(tree->flow, count * limbs);
}

void nlds_tree_release(nlds_tree *tree)
{
    nlds_free(tree->parent);
    nlds_free(tree->cost);
    nlds_free(tree->flow);
}

void nlds_tree_arrange(nlds_tree *tree)
{
    const size_t last = tree->node_count - 1;
    for (size_t node = 0; node <= last; node++) {
        tree->size[node] = 1;
    }
    /* A node's position is at first counted from its parent's. */
    for (size_t k = 0; k < last; k++) {
        const uint32_t node = tree->spare[k];
        tree->position[node] = tree->size[tree->parent[node]];
        tree->size[tree->parent[node]] += tree->size[node];
    }
    tree->position[tree->spare[last]] = 0;
    tree->order[0] = tree->spare[last];
    for (size_t k = last; k-- > 0;) {
        const uint32_t node = tree->spare[k];
        tree->position[node] += tree->position[tree->parent[node]];
        tree->order[tree->position[node]] = node;
    }
}

/* The cycle that an entering arc closes: the paths from its two ends up to their common ancestor,
 * the apex. As flow rises on that arc, it falls on the first arc of each path, rises on the second,
 * and so on. */
typedef struct cycle {
    uint32_t apex;
    uint32_t leaving; /* the owner of the falling arc with the least flow */
    uint32_t inner;   /* the entering arc's end below the leaving arc */
    uint32_t outer;
} cycle;

#define SPECIALISED static inline __attribute__((always_inline))

/* Climbs from `end` to the apex. A falling arc with less flow than `least` becomes the leaving
 * one. */
SPECIALISED void climb(const nlds_tree *tree, size_t limbs, uint32_t end, uint32_t other,
                       cycle *found, nlds_limb *least)
{
    const uint32_t target = tree->position[other];
    uint32_t node = end;
    for (bool falls = true; target - tree->position[node] >= tree->size[node]; falls = !falls) {
        const nlds_limb *flow = &tree->flow[node * limbs];
        if (falls && nlds_wide_is_less(limbs, flow, least)) {
            nlds_wide_copy(limbs, least, flow);
            *found = (cycle){.leaving = node, .inner = end, .outer = other};
        }
        node = tree->parent[node];
    }
    found->apex = node;
}

/* Sends flow from `end` up to the apex, and changes the sizes of the subtrees on the way. */
SPECIALISED void send(nlds_tree *tree, size_t limbs, uint32_t end, uint32_t apex,
                      const nlds_limb *amount, uint32_t growth)
{
    bool falls = true;
    for (uint32_t node = end; node != apex; node = tree->parent[node]) {
        nlds_limb *flow = &tree->flow[node * limbs];
        nlds_wide_combine(limbs, flow, flow, amount, falls);
        tree->size[node] += growth;
        falls = !falls;
    }
}

static size_t append_run(nlds_tree *tree, size_t length, size_t start, size_t end)
{
    memcpy(&tree->spare[length], &tree->order[start], (end - start) * sizeof *tree->order);
    return length + end - start;
}

/* Re-roots the subtree that the leaving arc cuts off, by reversing the path (the stem) from the
 * inner end up to that arc, and lists its new preorder in `spare`. The subtree has `moved` nodes,
 * which send() has already taken from the stem's sizes. `flow` is the entering arc's. */
SPECIALISED void turn_stem(nlds_tree *tree, size_t limbs, cycle found, uint32_t moved, double cost,
                           nlds_limb *flow)
{
    uint32_t parent = found.outer;
    uint32_t node = found.inner;
    size_t listed_start = tree->position[node];
    size_t listed = 0;
    while (parent != found.leaving) {
        const size_t start = tree->position[node];
        const size_t end = start + (uint32_t)(tree->size[node] + moved);
        tree->size[node] = moved - (uint32_t)listed;
        const size_t length = append_run(tree, listed, start, listed_start);
        listed = append_run(tree, length, listed_start + listed, end);
        listed_start = start;

        for (size_t i = 0; i < limbs; i++) {
            const nlds_limb limb = tree->flow[node * limbs + i];
            tree->flow[node * limbs + i] = flow[i];
            flow[i] = limb;
        }
        const double old_cost = tree->cost[node];
        const uint32_t old_parent = tree->parent[node];
        tree->cost[node] = cost;
        tree->parent[node] = parent;
        cost = old_cost;
        parent = node;
        node = old_parent;
    }
}

/* Moves the subtree in `spare` from its old run to just after its new parent. */
static nlds_subtree graft(nlds_tree *tree, nlds_subtree old, uint32_t parent)
{
    uint32_t *order = tree->order;
    size_t start = tree->position[parent] + 1;
    size_t first_changed = start;
    size_t end_changed = old.start + old.size;
    if (start <= old.start) {
        memmove(&order[start + old.size], &order[start], (old.start - start) * sizeof *order);
    } else {
        first_changed = old.start;
        end_changed = start;
        start -= old.size;
        memmove(&order[old.start], &order[old.start + old.size],
                (start - old.start) * sizeof *order);
    }
    memcpy(&order[start], tree->spare, old.size * sizeof *order);
    uint32_t *position = tree->position;
    for (size_t k = first_changed; k < end_changed; k++) {
        position[order[k]] = (uint32_t)k;
    }
    return (nlds_subtree){start, old.size};
}

SPECIALISED nlds_subtree pivot(nlds_tree *tree, size_t limbs, uint32_t row_node, uint32_t column,
                               double cost)
{
    nlds_limb amount[NLDS_WIDE_MAX_LIMBS];
    memset(amount, 0xff, limbs * sizeof *amount);
    cycle found = {0};
    climb(tree, limbs, row_node, column, &found, amount);
    climb(tree, limbs, column, row_node, &found, amount);
    const uint32_t moved = tree->size[found.leaving];
    const nlds_subtree cut = {tree->position[found.leaving], moved};
    send(tree, limbs, found.inner, found.apex, amount, 0 - moved);
    send(tree, limbs, found.outer, found.apex, amount, moved);
    turn_stem(tree, limbs, found, moved, cost, amount);
    return graft(tree, cut, found.outer);
}

nlds_subtree nlds_tree_pivot(nlds_tree *tree, uint32_t row_node, uint32_t column, double cost)
{
    /* Two limbs hold masses up to some 1e13 apart, so that case gets unrolled loops. */
    return tree->limbs == 2 ? pivot(tree, 2, row_node, column, cost)
                            : pivot(tree, tree->limbs, row_node, column, cost);
}
