#include "emd/small.h"

#include "core/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The share of the work that rounding may be worth at the very worst. */
static const double WORK_TOLERANCE = 0x1p-36;

/* The power of two that brings `largest` just below 2^bits. */
static double scale_to(double largest, int bits)
{
    return ldexp(1, bits - 1 - ilogb(largest));
}

static int64_t round_masses(const nlds_side *side, double scale, int64_t *out)
{
    int64_t total = 0;
    for (size_t i = 0; i < side->count; i++) {
        out[i] = (int64_t)((side->masses[i] - side->kept[i]) * scale);
        total += out[i];
    }
    return total;
}

/* Rounds the masses to integers, and adds a dummy row or column to take what one side has in
 * excess. An excess no larger than the rounding needs no dummy: it is added to the lighter side's
 * first word. */
static void place_masses(nlds_problem *problem, double scale)
{
    nlds_small *small = problem->small;
    int64_t *columns = small->masses;
    int64_t *rows = small->potentials; /* borrowed: their place depends on the stride */
    const int64_t excess =
        round_masses(&problem->rows, scale, rows) - round_masses(&problem->columns, scale, columns);
    if ((size_t)llabs(excess) <= problem->rows.count + problem->columns.count) {
        (excess > 0 ? columns : rows)[0] += llabs(excess);
        nlds_problem_set_dummy(problem, NLDS_DUMMY_NONE);
    } else {
        rows[problem->rows.count] = -excess;
        columns[problem->columns.count] = excess;
        nlds_problem_set_dummy(problem, excess > 0 ? NLDS_DUMMY_COLUMN : NLDS_DUMMY_ROW);
    }
    small->row_count = problem->row_count;
    small->column_count = problem->column_count;
    small->stride = problem->stride;
    for (size_t i = 0; i < small->row_count; i++) {
        small->masses[small->stride + i] = rows[i];
    }
}

static double sum_work(const nlds_small *small, const double *costs)
{
    double work = 0;
    for (size_t slot = 0; slot + 1 < small->row_count + small->column_count; slot++) {
        const size_t row = small->arc_row_nodes[slot] - small->stride;
        work += (double)((small->flows[slot] - NLDS_SMALL_BIAS) >> NLDS_SMALL_INDEX_BITS) *
                costs[row * small->stride + small->arc_columns[slot]];
    }
    return work;
}

nlds_status nlds_small_solve(nlds_problem *problem, double *distance, bool *is_solved)
{
    *is_solved = false;
    const size_t words = problem->rows.count + problem->columns.count;
    const double lighter = fmin(problem->rows.total, problem->columns.total);
    const double heavier = fmax(problem->rows.total, problem->columns.total);
    if (words >= NLDS_SMALL_MAX_NODES || !nlds_is_moderate(heavier)) {
        return NLDS_OK;
    }
    if (problem->small == NULL) {
        NLDS_TRY(NLDS_NEW(problem->small, 1));
    }
    const double mass_scale = scale_to(heavier, NLDS_SMALL_MASS_BITS);
    place_masses(problem, mass_scale);

    nlds_cost_block block;
    NLDS_TRY(nlds_problem_costs(problem, 0, &block));
    double least_cost = DBL_MAX;
    double largest_cost = 0;
    nlds_scan_loops_for(problem->context)->widen_range(block, &least_cost, &largest_cost);
    if (!nlds_is_moderate(largest_cost)) {
        return NLDS_OK;
    }
    const double cost_scale = scale_to(largest_cost, NLDS_SMALL_COST_BITS);
    nlds_small_start_loops_for(problem->context)->start(problem->small, block.costs, cost_scale);
    if (!nlds_small_loops_for(problem->context)->optimise(problem->small)) {
        return NLDS_OK;
    }
    /* A word's mass is off by under two units, and the balancing adds at most one a word. */
    const double work = sum_work(problem->small, block.costs) / mass_scale;
    const double error = 3 * (double)words / mass_scale * largest_cost + lighter / cost_scale;
    *distance = work / lighter;
    *is_solved = error <= WORK_TOLERANCE * work;
    return NLDS_OK;
}
