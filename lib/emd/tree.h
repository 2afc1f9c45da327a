/* The basis of the network simplex: a spanning tree of the columns and rows, with exact flows.
 *
 * Nodes 0 to column_count - 1 are the columns; the rows follow. Every node but the root owns the
 * arc to its parent. `order` lists the nodes in preorder, so a subtree is one run of it. */
#ifndef NLDS_EMD_TREE_H
#define NLDS_EMD_TREE_H

#include "emd/wide.h"

#include <nlds/status.h>

typedef struct nlds_tree {
    size_t column_count;
    size_t node_count;
    size_t limbs;
    uint32_t *parent;
    uint32_t *size; /* of the subtree */
    uint32_t *position;
    uint32_t *order;
    uint32_t *spare; /* scratch, as long as the others */
    double *cost;
    nlds_limb *flow; /* `limbs` a node */
} nlds_tree;

/* A run of `order`. */
typedef struct nlds_subtree {
    size_t start;
    size_t size;
} nlds_subtree;

/* Flows start as 0. After a failure, too, the tree needs nlds_tree_release(). */
nlds_status nlds_tree_allocate(nlds_tree *tree, size_t row_count, size_t column_count,
                               size_t limbs);
void nlds_tree_release(nlds_tree *tree);

static inline bool nlds_tree_is_row(const nlds_tree *tree, size_t node)
{
    return node >= tree->column_count;
}

static inline nlds_limb *nlds_tree_flow(const nlds_tree *tree, size_t node)
{
    return &tree->flow[node * tree->limbs];
}

/* Completes a tree from its parents, with `spare` listing every node before its parent. */
void nlds_tree_arrange(nlds_tree *tree);

/* Sends flow round the cycle that an arc closes until another arc empties, and exchanges the two.
 * Gives the subtree that now hangs from the new arc. */
nlds_subtree nlds_tree_pivot(nlds_tree *tree, uint32_t row_node, uint32_t column, double cost);

#endif
