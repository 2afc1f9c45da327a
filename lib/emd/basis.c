#include "emd/basis.h"

#include "core/memory.h"
#include "core/size.h"

#include <float.h>
#include <math.h>

static void choose_mass_format(nlds_basis *basis, const nlds_problem *problem)
{
    double least = DBL_MAX;
    double largest = 0;
    const nlds_signature signatures[] = {problem->rows.whole, problem->columns.whole};
    for (size_t s = 0; s < 2; s++) {
        for (size_t i = 0; i < signatures[s].count; i++) {
            const double mass = signatures[s].masses[i];
            least = mass < least ? mass : least;
            largest = mass > largest ? mass : largest;
        }
    }
    /* The perturbation moves a flow by at most one unit a row. These bits count to over twice that,
     * so rounding them away restores the true flow. */
    basis->guard_bits = ilogb((double)problem->rows.count + 1) + 2;
    basis->mass_format = nlds_wide_format_for(least, largest, basis->guard_bits);
}

static void sum_masses(nlds_wide_format format, nlds_signature signature, nlds_limb *total)
{
    nlds_wide_set(format, total, 0);
    for (size_t i = 0; i < signature.count; i++) {
        nlds_limb mass[NLDS_WIDE_MAX_LIMBS];
        nlds_wide_set(format, mass, signature.masses[i]);
        nlds_wide_add(format.limbs, total, mass);
    }
}

static nlds_dummy weigh_sides(nlds_basis *basis, const nlds_problem *problem)
{
    const size_t limbs = basis->mass_format.limbs;
    nlds_limb rows[NLDS_WIDE_MAX_LIMBS];
    nlds_limb columns[NLDS_WIDE_MAX_LIMBS];
    sum_masses(basis->mass_format, problem->rows.whole, rows);
    sum_masses(basis->mass_format, problem->columns.whole, columns);
    const bool rows_are_lighter = nlds_wide_is_less(limbs, rows, columns);
    nlds_wide_copy(limbs, basis->lighter_total, rows_are_lighter ? rows : columns);
    nlds_wide_copy(limbs, basis->heavier_total, rows_are_lighter ? columns : rows);
    if (rows_are_lighter) {
        return NLDS_DUMMY_ROW;
    }
    return nlds_wide_is_less(limbs, columns, rows) ? NLDS_DUMMY_COLUMN : NLDS_DUMMY_NONE;
}

static void place_side(nlds_basis *basis, const nlds_side *side, size_t first_node)
{
    for (size_t i = 0; i < side->count; i++) {
        nlds_limb *mass = nlds_tree_flow(&basis->tree, first_node + i);
        nlds_limb kept[NLDS_WIDE_MAX_LIMBS];
        nlds_wide_set(basis->mass_format, mass, side->masses[i]);
        nlds_wide_set(basis->mass_format, kept, side->kept[i]);
        nlds_wide_subtract(basis->tree.limbs, mass, kept);
    }
}

/* Until a node is linked, its flow is the mass it has yet to send or take. */
static void place_masses(nlds_basis *basis, const nlds_problem *problem)
{
    const nlds_tree *tree = &basis->tree;
    place_side(basis, &problem->columns, 0);
    place_side(basis, &problem->rows, tree->column_count);
    if (problem->dummy != NLDS_DUMMY_NONE) {
        const size_t end = problem->dummy == NLDS_DUMMY_ROW ? tree->node_count : tree->column_count;
        nlds_wide_combine(tree->limbs, nlds_tree_flow(tree, end - 1), basis->heavier_total,
                          basis->lighter_total, true);
    }
    for (size_t node = tree->column_count; node < tree->node_count; node++) {
        nlds_tree_flow(tree, node)[0] += 1;
    }
    nlds_tree_flow(tree, tree->column_count - 1)[0] += problem->row_count;
}

/* Offsets that take each column's mean cost away, so that a word that is near everything does not
 * draw the first rows. The scale keeps every sum with a cost finite. */
static void centre_columns(nlds_cost_block block, size_t column_count, double *offsets)
{
    const double weight = 1 / ((double)block.rows + 1e-6);
    for (size_t i = 0; i < block.rows; i++) {
        for (size_t j = 0; j < column_count; j++) {
            offsets[j] -= weight * block.costs[i * block.stride + j];
        }
    }
}

/* Sends a row's mass to the cheapest open columns. Whichever end of an arc runs out becomes the
 * child of the other. Gives the new number of linked nodes. */
static size_t link_row(nlds_tree *tree, const struct nlds_scan_loops *loops, uint32_t row_node,
                       nlds_cost_block block, double *offsets, size_t linked)
{
    for (;;) {
        const uint32_t column =
            (uint32_t)loops->cheapest_column(block.costs, offsets, block.stride);
        const bool column_fills = nlds_wide_is_less(tree->limbs, nlds_tree_flow(tree, column),
                                                    nlds_tree_flow(tree, row_node));
        const uint32_t child = column_fills ? column : row_node;
        const uint32_t parent = column_fills ? row_node : column;
        nlds_wide_subtract(tree->limbs, nlds_tree_flow(tree, parent), nlds_tree_flow(tree, child));
        tree->parent[child] = parent;
        tree->cost[child] = block.costs[column];
        tree->spare[linked++] = child;
        if (!column_fills) {
            tree->spare[linked] = column; /* the root, if this was the last row */
            return linked;
        }
        offsets[column] = INFINITY;
    }
}

static nlds_status link_rows(nlds_basis *basis, nlds_problem *problem, double *offsets)
{
    const struct nlds_scan_loops *loops = nlds_scan_loops_for(problem->context);
    size_t linked = 0;
    basis->least_cost = DBL_MAX;
    for (size_t row = 0; row < problem->row_count; row++) {
        nlds_cost_block block;
        NLDS_TRY(nlds_problem_costs(problem, row, &block));
        if (row == 0) {
            centre_columns(block, problem->column_count, offsets);
        }
        block.rows = 1;
        NLDS_TRY(nlds_problem_count_effort(problem, block.stride));
        loops->widen_range(block, &basis->least_cost, &basis->largest_cost);
        linked = link_row(&basis->tree, loops, (uint32_t)(problem->column_count + row), block,
                          offsets, linked);
    }
    nlds_tree_arrange(&basis->tree);
    return NLDS_OK;
}

nlds_status nlds_basis_start(nlds_basis *basis, nlds_problem *problem)
{
    choose_mass_format(basis, problem);
    nlds_problem_set_dummy(problem, weigh_sides(basis, problem));
    NLDS_TRY(nlds_tree_allocate(&basis->tree, problem->row_count, problem->column_count,
                                basis->mass_format.limbs));
    place_masses(basis, problem);
    double *offsets = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(offsets, problem->stride));
    const nlds_status status = link_rows(basis, problem, offsets);
    nlds_free(offsets);
    return status;
}

/* The flow on a node's arc without the perturbation, as frexp() would give it. */
static double split_flow(const nlds_basis *basis, size_t node, int *exponent)
{
    const nlds_limb unit = (nlds_limb)1 << basis->guard_bits;
    nlds_limb flow[NLDS_WIDE_MAX_LIMBS];
    nlds_wide_set(basis->mass_format, flow, 0);
    flow[0] = unit / 2;
    nlds_wide_add(basis->tree.limbs, flow, nlds_tree_flow(&basis->tree, node));
    flow[0] &= ~(unit - 1);
    return nlds_wide_split(basis->mass_format, flow, exponent);
}

double nlds_basis_work_over(const nlds_basis *basis, const nlds_limb *mass)
{
    /* Fractions and exponents are multiplied apart, so that a share of the mass too small for a
     * double, such as 1e-400, still counts at a cost of 1e300. */
    const nlds_tree *tree = &basis->tree;
    int mass_exponent = 0;
    const double mass_fraction = nlds_wide_split(basis->mass_format, mass, &mass_exponent);
    double sum = 0;
    for (size_t k = 1; k < tree->node_count; k++) {
        int flow_exponent = 0;
        int cost_exponent = 0;
        const double flow = split_flow(basis, tree->order[k], &flow_exponent);
        const double cost = frexp(tree->cost[tree->order[k]], &cost_exponent);
        sum += ldexp(flow / mass_fraction * cost, flow_exponent - mass_exponent + cost_exponent);
    }
    return fmin(sum, basis->largest_cost);
}

void nlds_basis_write_flow(const nlds_basis *basis, const nlds_problem *problem, double *flow)
{
    const nlds_tree *tree = &basis->tree;
    const size_t width = problem->emd->columns;
    for (size_t k = 1; k < tree->node_count; k++) {
        const size_t node = tree->order[k];
        const size_t row = nlds_max(node, tree->parent[node]) - tree->column_count;
        const size_t column = nlds_min(node, tree->parent[node]);
        if (row < problem->rows.count && column < problem->columns.count) {
            const size_t from = problem->rows.words[row];
            const size_t to = problem->columns.words[column];
            int exponent = 0;
            const double fraction = split_flow(basis, node, &exponent);
            flow[problem->is_transposed ? to * width + from : from * width + to] =
                ldexp(fraction, exponent);
        }
    }
}
