#include "emd/nearest.h"

#include "core/heap.h"
#include "core/memory.h"
#include "core/validate.h"
#include "emd/optimum.h"
#include "emd/signatures.h"

#include <float.h>
#include <math.h>

/* A task searches one group of candidates for one query. Each group solves at least k pairs, so
 * candidates are split only where the queries are too few to give the threads their share. */
enum {
    ENOUGH_TASKS = 64,
    LEAST_GROUP = 128,
    LEAST_GROUP_IN_KS = 16
};

typedef struct match {
    size_t index;
    double distance;
} match;

typedef struct search_job {
    const nlds_emd_search *search;
    const nlds_signature *queries;
    const nlds_signature *candidates;
    size_t group_count;
    match *matches; /* k a task */
} search_job;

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

static inline bool is_nearer(const void *earlier, const void *later)
{
    const match *a = earlier;
    const match *b = later;
    return a->distance < b->distance || (a->distance == b->distance && a->index < b->index);
}

static void sort_matches(match *matches, size_t count)
{
    const nlds_heap heap = {matches, sizeof *matches, count, is_nearer};
    match spare;
    nlds_heap_build(heap, &spare);
    nlds_heap_sort(heap, &spare);
}

/* Solves in the order of the bounds, until they rule the rest out. `best` is a heap with the
 * farthest on top. */
static nlds_status solve_in_order(const search_job *job, nlds_problem *problem,
                                  nlds_signature query, const match *bounds, size_t count,
                                  match *best)
{
    const nlds_heap heap = {best, sizeof *best, job->search->k, is_nearer};
    for (size_t i = 0; i < heap.count; i++) {
        best[i] = (match){SIZE_MAX, INFINITY};
    }
    for (size_t i = 0; i < count && is_nearer(&bounds[i], best); i++) {
        match found = {.index = bounds[i].index};
        const nlds_signature candidate = job->candidates[found.index];
        NLDS_TRY(nlds_problem_pose(problem, query, candidate));
        NLDS_TRY(nlds_find_optimum(problem, &found.distance, NULL));
        NLDS_TRY(nlds_problem_count_effort(problem, query.count * candidate.count));
        if (is_nearer(&found, best)) {
            nlds_heap_replace(heap, 0, &found);
        }
    }
    return NLDS_OK;
}

static nlds_status search_group(void *argument, size_t index, nlds_problem *problem)
{
    const search_job *job = argument;
    const nlds_signature query = job->queries[index / job->group_count];
    const size_t group = index % job->group_count;
    const size_t start = group * job->search->candidate_count / job->group_count;
    const size_t count = (group + 1) * job->search->candidate_count / job->group_count - start;
    size_t widest = 0;
    for (size_t i = 0; i < count; i++) {
        widest = nlds_max(widest, job->candidates[start + i].count);
    }
    nlds_status status = NLDS_OK;
    match *bounds = NULL;
    double *prices = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(bounds, count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(prices, query.count + widest + NLDS_MAX_DOUBLE_LANES));
    for (size_t i = 0; i < count; i++) {
        const nlds_signature candidate = job->candidates[start + i];
        bounds[i].index = start + i;
        NLDS_TRY_OR_CLEAN_UP(nlds_problem_pose(problem, query, candidate));
        NLDS_TRY_OR_CLEAN_UP(bound_distance(problem, prices, &bounds[i].distance));
        NLDS_TRY_OR_CLEAN_UP(nlds_problem_count_effort(problem, query.count * candidate.count));
    }
    sort_matches(bounds, count);
    status =
        solve_in_order(job, problem, query, bounds, count, &job->matches[index * job->search->k]);
clean_up:
    nlds_free(bounds);
    nlds_free(prices);
    return status;
}

static void merge_groups(const search_job *job)
{
    const nlds_emd_search *search = job->search;
    const size_t k = search->k;
    for (size_t query = 0; query < search->query_count; query++) {
        match *matches = &job->matches[query * job->group_count * k];
        sort_matches(matches, job->group_count * k);
        for (size_t rank = 0; rank < k; rank++) {
            search->indices[query * k + rank] = matches[rank].index;
            if (search->distances != NULL) {
                search->distances[query * k + rank] = matches[rank].distance;
            }
        }
    }
}

nlds_status nlds_emd_search_validate(const nlds_emd_search *search)
{
    NLDS_TRY(nlds_validate_size("k", search->k, 1, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_size("candidate_count", search->candidate_count, 0, NLDS_MAX_COUNT));
    if (search->query_count > 0 && search->k > search->candidate_count) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "k is %zu, but candidate_count is %zu", search->k,
                         search->candidate_count);
    }
    return nlds_validate_output("indices", search->indices, search->capacity, search->query_count,
                                search->k);
}

nlds_status nlds_emd_search_run(const nlds_emd_search *search, const nlds_emd *emd,
                                nlds_context *context, const nlds_signature *queries,
                                const nlds_signature *candidates)
{
    if (search->query_count == 0) {
        return NLDS_OK;
    }
    const size_t group_size = nlds_max(LEAST_GROUP, LEAST_GROUP_IN_KS * search->k);
    search_job job = {
        .search = search,
        .queries = queries,
        .candidates = candidates,
        .group_count = nlds_min(nlds_divide_up(search->candidate_count, group_size),
                                nlds_divide_up(ENOUGH_TASKS, search->query_count)),
    };
    const size_t task_count = search->query_count * job.group_count;
    NLDS_TRY(NLDS_NEW(job.matches, task_count * search->k));
    const nlds_status status = nlds_problems_for(emd, context, "searching for nearest signatures",
                                                 task_count, search_group, &job);
    if (status == NLDS_OK) {
        merge_groups(&job);
    }
    nlds_free(job.matches);
    return status;
}

nlds_status nlds_emd_k_nearest(const nlds_emd *emd, nlds_context *context, size_t k,
                               const double *queries, size_t query_count, const double *candidates,
                               size_t candidate_count, size_t *indices, double *distances,
                               size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    const nlds_emd_search search = {k, query_count, candidate_count, indices, distances, capacity};
    NLDS_TRY(NLDS_NOT_NULL(emd));
    NLDS_TRY(nlds_emd_search_validate(&search));
    nlds_signature_sets sets = {0};
    nlds_status status =
        nlds_signature_sets_read(&sets, emd, (nlds_masses){"queries", queries, query_count},
                                 (nlds_masses){"candidates", candidates, candidate_count});
    if (status == NLDS_OK) {
        status = nlds_emd_search_run(&search, emd, context, sets.a, sets.b);
    }
    nlds_signature_sets_release(&sets);
    return status;
}

nlds_status nlds_emd_nearest(const nlds_emd *emd, nlds_context *context, const double *queries,
                             size_t query_count, const double *candidates, size_t candidate_count,
                             size_t *indices, double *distances, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return nlds_emd_k_nearest(emd, context, 1, queries, query_count, candidates, candidate_count,
                              indices, distances, capacity);
}
