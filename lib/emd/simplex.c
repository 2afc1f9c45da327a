/* An arc's reduced cost is its cost, less its row's potential, plus its column's; it is 0 on the
 * tree. Quick sweeps pivot on rounded potentials, which nearly always reaches the optimum. Exact
 * sweeps then prove it, or go on until they can. Rounding thus costs time, never the answer. */
#include "emd/simplex.h"

#include "core/memory.h"
#include "core/size.h"
#include "emd/basis.h"
#include "emd/shortlist.h"

#include <float.h>
#include <math.h>

enum {
    PRICED_BLOCK = 1024, /* costs looked at for one pivot, in whole rows */
    PRICED_SHORTLISTS = 8,
    /* Rounding could make quick sweeps cycle; past this many, the exact ones take over. */
    MOST_QUICK_SWEEPS = 10000
};

/* The share of the work that arcs left unpivoted could save at most. */
static const double WORK_TOLERANCE = 0x1p-42;

typedef struct simplex {
    nlds_problem *problem;
    const struct nlds_scan_loops *loops;
    nlds_basis basis;
    double *potentials; /* rounded; readable up to a whole stride */
    double largest_potential;
    nlds_wide_format cost_format;
    nlds_limb *exact_potentials;
    nlds_shortlist *shortlists; /* one a row, if not all costs stay in memory */
    size_t pivots;
} simplex;

/* Gives up to `most_rows` rows of costs, and now and then lets the caller cancel. */
static nlds_status next_block(simplex *self, size_t row, size_t most_rows, nlds_cost_block *block)
{
    nlds_problem *problem = self->problem;
    NLDS_TRY(nlds_problem_costs(problem, row, block));
    block->rows = nlds_min(block->rows, most_rows);
    return nlds_problem_count_effort(problem,
                                     block->rows * block->stride + self->basis.tree.node_count);
}

static void refresh_rounded_potentials(simplex *self)
{
    const nlds_tree *tree = &self->basis.tree;
    double largest = 0;
    self->potentials[tree->order[0]] = 0;
    for (size_t k = 1; k < tree->node_count; k++) {
        const uint32_t node = tree->order[k];
        const double sign = (double)(2 * (int)nlds_tree_is_row(tree, node) - 1);
        const double potential = self->potentials[tree->parent[node]] + sign * tree->cost[node];
        self->potentials[node] = potential;
        largest = fabs(potential) > largest ? fabs(potential) : largest;
    }
    self->largest_potential = largest;
}

static void shift_run(simplex *self, size_t start, size_t end, double shift)
{
    const uint32_t *order = self->basis.tree.order;
    double *potentials = self->potentials;
    for (size_t k = start; k < end; k++) {
        potentials[order[k]] += shift;
    }
}

/* Only differences of potentials count, so the smaller part of the tree is the one to shift. */
static void shift_potentials(simplex *self, nlds_subtree moved, double reduced_cost)
{
    const nlds_tree *tree = &self->basis.tree;
    const double shift =
        nlds_tree_is_row(tree, tree->order[moved.start]) ? reduced_cost : -reduced_cost;
    if (2 * moved.size <= tree->node_count) {
        shift_run(self, moved.start, moved.start + moved.size, shift);
    } else {
        shift_run(self, 0, moved.start, -shift);
        shift_run(self, moved.start + moved.size, tree->node_count, -shift);
    }
}

static bool is_worth_a_pivot(const simplex *self, double reduced_cost)
{
    return reduced_cost < -0x1p-46 * self->largest_potential && isfinite(reduced_cost);
}

static void pivot_quickly(simplex *self, size_t row_node, size_t column, double cost,
                          double reduced_cost)
{
    const nlds_subtree moved =
        nlds_tree_pivot(&self->basis.tree, (uint32_t)row_node, (uint32_t)column, cost);
    shift_potentials(self, moved, reduced_cost);
    self->pivots++;
}

/* Pivots on the arc with the most negative reduced cost in each block of rows. If the rounded
 * potentials overflow it finds no pivot, and the exact sweeps take over. */
static nlds_status sweep_quickly(simplex *self)
{
    const nlds_problem *problem = self->problem;
    refresh_rounded_potentials(self);
    const size_t block_rows = nlds_divide_up(PRICED_BLOCK, problem->stride);
    nlds_cost_block block;
    for (size_t start = 0; start < problem->row_count; start += block.rows) {
        NLDS_TRY(next_block(self, start, block_rows, &block));
        const size_t first_node = problem->column_count + start;
        for (size_t i = 0; self->shortlists != NULL && i < block.rows; i++) {
            nlds_shortlist_fill(&self->shortlists[start + i], &block.costs[i * block.stride],
                                self->potentials, problem->column_count);
        }
        size_t row = 0;
        const double reduced_cost =
            self->loops->price(block, &self->potentials[first_node], self->potentials, &row);
        if (is_worth_a_pivot(self, reduced_cost)) {
            const double *costs = &block.costs[row * block.stride];
            const size_t column =
                self->loops->cheapest_column(costs, self->potentials, block.stride);
            pivot_quickly(self, first_node + row, column, costs[column], reduced_cost);
        }
    }
    return NLDS_OK;
}

/* The same, on the arcs that the last quick sweep listed. */
static nlds_status sweep_shortlists(simplex *self)
{
    nlds_problem *problem = self->problem;
    refresh_rounded_potentials(self);
    const double *row_potentials = &self->potentials[problem->column_count];
    for (size_t start = 0; start < problem->row_count; start += PRICED_SHORTLISTS) {
        NLDS_TRY(nlds_problem_count_effort(problem, self->basis.tree.node_count));
        double least = 0;
        size_t best_row = 0;
        size_t best_arc = 0;
        for (size_t row = start; row < nlds_min(start + PRICED_SHORTLISTS, problem->row_count);
             row++) {
            const nlds_shortlist *list = &self->shortlists[row];
            const size_t arc = nlds_shortlist_best(list, self->potentials);
            const double reduced_cost =
                list->costs[arc] + self->potentials[list->columns[arc]] - row_potentials[row];
            if (reduced_cost < least) {
                least = reduced_cost;
                best_row = row;
                best_arc = arc;
            }
        }
        if (is_worth_a_pivot(self, least)) {
            const nlds_shortlist *list = &self->shortlists[best_row];
            pivot_quickly(self, problem->column_count + best_row, list->columns[best_arc],
                          list->costs[best_arc], least);
        }
    }
    return NLDS_OK;
}

static nlds_limb *exact_potential(const simplex *self, size_t node)
{
    return &self->exact_potentials[node * self->cost_format.limbs];
}

static void refresh_exact_potentials(simplex *self, nlds_subtree subtree)
{
    const nlds_tree *tree = &self->basis.tree;
    for (size_t k = subtree.start; k < subtree.start + subtree.size; k++) {
        const uint32_t node = tree->order[k];
        nlds_limb *potential = exact_potential(self, node);
        nlds_wide_set(self->cost_format, potential, tree->cost[node]);
        nlds_wide_combine(self->cost_format.limbs, potential,
                          exact_potential(self, tree->parent[node]), potential,
                          !nlds_tree_is_row(tree, node));
        self->potentials[node] = nlds_wide_round(self->cost_format, potential);
        self->largest_potential = fmax(self->largest_potential, fabs(self->potentials[node]));
    }
}

/* Has the right sign, and the right size to rounding. */
static double exact_reduced_cost(const simplex *self, size_t row_node, size_t column, double cost)
{
    nlds_limb reduced[NLDS_WIDE_MAX_LIMBS];
    nlds_wide_set(self->cost_format, reduced, cost);
    nlds_wide_subtract(self->cost_format.limbs, reduced, exact_potential(self, row_node));
    nlds_wide_add(self->cost_format.limbs, reduced, exact_potential(self, column));
    return nlds_wide_round(self->cost_format, reduced);
}

/* Bounds the rounding of a reduced cost near 0 whose potentials have this summed size. */
static double doubt(double potential_sizes)
{
    return 4 * DBL_EPSILON * potential_sizes;
}

/* The row's most negative arc if it is below -slack; else the number of columns. */
static size_t find_entering(const simplex *self, size_t row_node, nlds_cost_block row, double slack)
{
    const size_t none = self->problem->column_count;
    const double *potentials = self->potentials;
    size_t unused = 0;
    const double least = self->loops->price(row, &potentials[row_node], potentials, &unused);
    if (least - doubt(2 * self->largest_potential) >= -slack) {
        return none;
    }
    size_t entering = none;
    double best = -slack;
    for (size_t column = 0; column < none; column++) {
        const double rounded = row.costs[column] + potentials[column] - potentials[row_node];
        const double error = doubt(fabs(potentials[column]) + fabs(potentials[row_node]));
        /* A sum that overflowed proves nothing. */
        if (rounded - error >= best && rounded <= DBL_MAX) {
            continue;
        }
        const double reduced = exact_reduced_cost(self, row_node, column, row.costs[column]);
        if (reduced < best) {
            best = reduced;
            entering = column;
        }
    }
    return entering;
}

static nlds_status sweep_exactly(simplex *self)
{
    const nlds_problem *problem = self->problem;
    nlds_tree *tree = &self->basis.tree;
    self->potentials[tree->order[0]] = 0;
    self->largest_potential = 0;
    refresh_exact_potentials(self, (nlds_subtree){1, tree->node_count - 1});
    const double slack =
        WORK_TOLERANCE * nlds_basis_work_over(&self->basis, self->basis.heavier_total);
    for (size_t row = 0; row < problem->row_count; row++) {
        nlds_cost_block block;
        NLDS_TRY(next_block(self, row, 1, &block));
        const size_t node = problem->column_count + row;
        const size_t column = find_entering(self, node, block, slack);
        if (column < problem->column_count) {
            refresh_exact_potentials(
                self, nlds_tree_pivot(tree, (uint32_t)node, (uint32_t)column, block.costs[column]));
            self->pivots++;
        }
    }
    return NLDS_OK;
}

/* Sweeps until one finds no pivot, or none are left. */
static nlds_status sweep_until_still(simplex *self, nlds_status sweep(simplex *), size_t *left)
{
    for (self->pivots = 1; *left > 0 && self->pivots > 0;) {
        --*left;
        self->pivots = 0;
        NLDS_TRY(sweep(self));
    }
    return NLDS_OK;
}

/* Where a full sweep has to compute costs anew, the shortlists are exhausted before the next. */
static nlds_status approach_optimum(simplex *self)
{
    const nlds_problem *problem = self->problem;
    size_t left = MOST_QUICK_SWEEPS;
    if (problem->resident_rows == problem->row_count) {
        return sweep_until_still(self, sweep_quickly, &left);
    }
    NLDS_TRY(NLDS_NEW(self->shortlists, problem->row_count));
    while (left > 0) {
        self->pivots = 0;
        NLDS_TRY(sweep_quickly(self));
        if (self->pivots == 0) {
            break;
        }
        NLDS_TRY(sweep_until_still(self, sweep_shortlists, &left));
    }
    return NLDS_OK;
}

/* With the dummy's potential as the origin, the heavier side's duals are at most 0. */
static void write_duals(const simplex *self, nlds_solution *solution)
{
    const nlds_problem *problem = self->problem;
    const size_t origin = problem->dummy == NLDS_DUMMY_ROW ? self->basis.tree.node_count - 1
                                                           : problem->column_count - 1;
    for (size_t i = 0; i < problem->rows.count; i++) {
        solution->row_duals[problem->rows.words[i]] =
            exact_reduced_cost(self, origin, problem->column_count + i, 0);
    }
    for (size_t j = 0; j < problem->columns.count; j++) {
        solution->column_duals[problem->columns.words[j]] = exact_reduced_cost(self, j, origin, 0);
    }
}

static nlds_status optimise(simplex *self)
{
    nlds_basis *basis = &self->basis;
    NLDS_TRY(nlds_basis_start(basis, self->problem));
    NLDS_TRY(NLDS_NEW_ZEROED(self->potentials, basis->tree.node_count + NLDS_MAX_DOUBLE_LANES));
    NLDS_TRY(approach_optimum(self));
    self->cost_format =
        nlds_wide_format_for(basis->least_cost, fmax(basis->least_cost, basis->largest_cost), 0);
    NLDS_TRY(
        NLDS_NEW_ZEROED(self->exact_potentials, basis->tree.node_count * self->cost_format.limbs));
    return sweep_until_still(self, sweep_exactly, &(size_t){SIZE_MAX});
}

nlds_status nlds_simplex_solve(nlds_problem *problem, nlds_solution *solution)
{
    simplex self = {.problem = problem, .loops = nlds_scan_loops_for(problem->context)};
    const nlds_status status = optimise(&self);
    if (status == NLDS_OK) {
        solution->distance = nlds_basis_work_over(&self.basis, self.basis.lighter_total);
        if (solution->flow != NULL) {
            nlds_basis_write_flow(&self.basis, problem, solution->flow);
        }
        if (solution->row_duals != NULL) {
            write_duals(&self, solution);
        }
    }
    nlds_tree_release(&self.basis.tree);
    nlds_free(self.potentials);
    nlds_free(self.shortlists);
    nlds_free(self.exact_potentials);
    return status;
}
