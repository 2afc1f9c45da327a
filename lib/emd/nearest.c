#include "core/memory.h"
#include "core/validate.h"
#include "emd/optimum.h"
#include "emd/signatures.h"

#include <float.h>
#include <math.h>

enum {
    /* A task searches one group of candidates for one query. Large groups skip more; a few queries
     * get smaller ones, to give threads their share. */
    LARGE_GROUP = 1024,
    SMALL_GROUP = 128,
    FEW_QUERIES = 8
};

typedef struct match {
    size_t index;
    double distance;
} match;

typedef struct search {
    nlds_signature_sets sets;
    size_t candidate_count;
    size_t group_size;
    size_t group_count;
    match *matches; /* one a task */
} search;

/* The least work if each word moves at its own price and the side may leave `excess` unmoved. */
static double least_work(const nlds_side *side, const double *prices, double excess)
{
    double work = 0;
    double highest = 0;
    for (size_t i = 0; i < side->count; i++) {
        work += (side->masses[i] - side->kept[i]) * prices[i];
        highest = prices[i] > highest ? prices[i] : highest;
    }
    const double rounding = 2 * DBL_EPSILON * (double)side->whole.count * side->total;
    return fmax(0, work - (fmax(0, excess) + 2 * rounding) * highest);
}

/* Every cost is at least its row's least cost plus the least that then remains in its column.
 * `prices` has room for the rows and a stride of columns. */
static nlds_status bound_distance(nlds_problem *problem, double *prices, double *bound)
{
    const nlds_side *rows = &problem->rows;
    const nlds_side *columns = &problem->columns;
    const double lighter = fmin(rows->total, columns->total);
    *bound = 0;
    if (rows->count == 0 || columns->count == 0 || !nlds_is_moderate(rows->total) ||
        !nlds_is_moderate(columns->total)) {
        return NLDS_OK;
    }
    nlds_problem_set_dummy(problem, NLDS_DUMMY_NONE);
    double *column_prices = &prices[rows->count];
    for (size_t j = 0; j < problem->stride; j++) {
        column_prices[j] = INFINITY;
    }
    const bool most_rows_move = rows->total < 1.01 * columns->total;
    nlds_cost_block block;
    for (size_t row = 0; row < rows->count; row += block.rows) {
        NLDS_TRY(nlds_problem_costs(problem, row, &block));
        nlds_scan_loops_for(problem->context)
            ->reduce(block, most_rows_move, &prices[row], column_prices);
    }
    const double excess = rows->total - columns->total;
    const double work =
        least_work(rows, prices, excess) + least_work(columns, column_prices, -excess);
    if (nlds_is_moderate(work)) {
        *bound = work / lighter * (1 - 1e-9); /* below the rounding of both bound and distance */
    }
    return NLDS_OK;
}

static size_t first_least(const double *values, size_t count)
{
    size_t least = 0;
    for (size_t i = 1; i < count; i++) {
        least = values[i] < values[least] ? i : least;
    }
    return least;
}

static bool is_better(match candidate, match best)
{
    return candidate.distance < best.distance ||
           (candidate.distance == best.distance && candidate.index < best.index);
}

/* Solves in the order of the bounds, until they rule the rest out. */
static nlds_status search_group(nlds_problem *problem, nlds_signature query,
                                const nlds_signature *candidates, size_t count, double *bounds,
                                match *best)
{
    double *prices = &bounds[count];
    for (size_t k = 0; k < count; k++) {
        NLDS_TRY(nlds_problem_pose(problem, query, candidates[k]));
        NLDS_TRY(bound_distance(problem, prices, &bounds[k]));
        NLDS_TRY(nlds_problem_count_effort(problem, query.count * candidates[k].count));
    }
    *best = (match){0, INFINITY};
    for (size_t k = first_least(bounds, count); is_better((match){k, bounds[k]}, *best);
         k = first_least(bounds, count)) {
        match found = {.index = k};
        NLDS_TRY(nlds_problem_pose(problem, query, candidates[k]));
        NLDS_TRY(nlds_find_optimum(problem, &found.distance, NULL));
        *best = is_better(found, *best) ? found : *best;
        bounds[k] = INFINITY;
    }
    return NLDS_OK;
}

static nlds_status search_task(void *argument, size_t index, nlds_problem *problem)
{
    const search *job = argument;
    const nlds_signature query = job->sets.a[index / job->group_count];
    const size_t start = index % job->group_count * job->group_size;
    const size_t count = nlds_min(job->group_size, job->candidate_count - start);
    const nlds_signature *candidates = &job->sets.b[start];
    size_t widest = 0;
    for (size_t k = 0; k < count; k++) {
        widest = nlds_max(widest, candidates[k].count);
    }
    double *bounds = NULL;
    NLDS_TRY(NLDS_NEW(bounds, count + query.count + widest + NLDS_MAX_DOUBLE_LANES));
    match best = {0};
    const nlds_status status = search_group(problem, query, candidates, count, bounds, &best);
    nlds_free(bounds);
    job->matches[index] = (match){start + best.index, best.distance};
    return status;
}

static void merge_groups(const search *job, size_t query_count, size_t *indices, double *distances)
{
    for (size_t query = 0; query < query_count; query++) {
        const match *matches = &job->matches[query * job->group_count];
        match best = matches[0];
        for (size_t group = 1; group < job->group_count; group++) {
            best = is_better(matches[group], best) ? matches[group] : best;
        }
        indices[query] = best.index;
        if (distances != NULL) {
            distances[query] = best.distance;
        }
    }
}

nlds_status nlds_emd_nearest(const nlds_emd *emd, nlds_context *context, const double *queries,
                             size_t query_count, const double *candidates, size_t candidate_count,
                             size_t *indices, double *distances, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(emd));
    NLDS_TRY(nlds_validate_output("indices", indices, capacity, query_count, 1));
    NLDS_TRY(
        nlds_validate_size("candidate_count", candidate_count, query_count > 0, NLDS_MAX_COUNT));
    search job = {
        .candidate_count = candidate_count,
        .group_size = query_count < FEW_QUERIES ? SMALL_GROUP : LARGE_GROUP,
    };
    job.group_count = nlds_divide_up(candidate_count, job.group_size);
    const size_t task_count = query_count * job.group_count;
    nlds_status status = NLDS_OK;
    NLDS_TRY_OR_CLEAN_UP(
        nlds_signature_sets_read(&job.sets, emd, (nlds_masses){"queries", queries, query_count},
                                 (nlds_masses){"candidates", candidates, candidate_count}));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(job.matches, task_count));
    NLDS_TRY_OR_CLEAN_UP(nlds_problems_for(emd, context, "searching for nearest signatures",
                                           task_count, search_task, &job));
    merge_groups(&job, query_count, indices, distances);
clean_up:
    nlds_signature_sets_release(&job.sets);
    nlds_free(job.matches);
    return status;
}
