/* Point sets are compared as signatures over one vocabulary, in which each has a run of words. */
#include <nlds/point_set.h>

#include "core/memory.h"
#include "core/validate.h"
#include "emd/ground.h"
#include "emd/nearest.h"

#include <math.h>
#include <string.h>

struct nlds_point_set {
    size_t dimension;
    size_t count;
    double *points;
    double *weights;
};

static nlds_status validate_points(size_t dimension, const double *points, size_t count)
{
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("count", count, 1, NLDS_EMD_MAX_SUPPORT));
    NLDS_TRY(nlds_validate_array("points", points, count, dimension));
    for (size_t i = 0; i < count * dimension; i++) {
        if (!(fabs(points[i]) <= NLDS_POINT_SET_MAX_COORDINATE)) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "points holds %g at row %zu, column %zu, but must be within %g of 0",
                             points[i], i / dimension, i % dimension,
                             NLDS_POINT_SET_MAX_COORDINATE);
        }
    }
    return NLDS_OK;
}

static nlds_status validate_weights(const double *weights, size_t count)
{
    const double largest = nlds_largest(weights, count);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(weights[i]) || weights[i] < -nlds_rounding_below_zero(largest)) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "weights holds %g at index %zu, but must be finite and not negative",
                             weights[i], i);
        }
    }
    return largest > 0 ? NLDS_OK : NLDS_FAIL(NLDS_ERROR_DATA, "weights is all zeros");
}

nlds_status nlds_point_set_create(size_t dimension, const double *points, size_t count,
                                  const double *weights, nlds_point_set **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(validate_points(dimension, points, count));
    if (weights != NULL) {
        NLDS_TRY(validate_weights(weights, count));
    }
    nlds_point_set *set = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(set, 1));
    if (NLDS_NEW_COPY(set->points, points, count * dimension) != NLDS_OK ||
        NLDS_NEW(set->weights, count) != NLDS_OK) {
        nlds_point_set_destroy(set);
        return NLDS_ERROR_MEMORY;
    }
    set->dimension = dimension;
    set->count = count;
    for (size_t i = 0; i < count; i++) {
        set->weights[i] = weights != NULL ? fmax(0, weights[i]) : 1 / (double)count;
    }
    *out = set;
    return NLDS_OK;
}

void nlds_point_set_destroy(nlds_point_set *set)
{
    if (set != NULL) {
        nlds_free(set->points);
        nlds_free(set->weights);
    }
    nlds_free(set);
}

size_t nlds_point_set_get_dimension(const nlds_point_set *set)
{
    return set != NULL ? set->dimension : 0;
}

size_t nlds_point_set_get_count(const nlds_point_set *set)
{
    return set != NULL ? set->count : 0;
}

static nlds_status validate_cost(nlds_point_cost cost)
{
    if ((unsigned)cost > NLDS_POINT_COST_SQUARED) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "cost is %d, which is no nlds_point_cost", (int)cost);
    }
    return NLDS_OK;
}

nlds_status nlds_point_set_solve(nlds_context *context, nlds_point_cost cost,
                                 const nlds_point_set *a, const nlds_point_set *b, double *distance,
                                 double *flow, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(validate_cost(cost));
    NLDS_TRY(NLDS_NOT_NULL(a));
    NLDS_TRY(NLDS_NOT_NULL(b));
    if (a->dimension != b->dimension) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "b has dimension %zu, but a has %zu", b->dimension,
                         a->dimension);
    }
    const nlds_emd ground = {
        .rows = a->count,
        .columns = b->count,
        .dimension = a->dimension,
        .cost = cost,
        .row_points = a->points,
        .column_points = b->points,
    };
    return nlds_emd_solve(&ground, context, a->weights, b->weights, distance, flow, capacity);
}

/* The caller's list of sets, and the vocabulary and signatures that are made of it. */
typedef struct set_list {
    const char *name;
    nlds_point_set *const *sets;
    size_t count;
    size_t point_count;
    double *points;
    uint32_t *words;
    double *masses;
    nlds_signature *signatures;
} set_list;

/* `dimension` is 0 until a set has given it. */
static nlds_status measure_list(set_list *list, size_t *dimension)
{
    NLDS_TRY(nlds_validate_array(list->name, list->sets, list->count, 1));
    for (size_t i = 0; i < list->count; i++) {
        const nlds_point_set *set = list->sets[i];
        if (set == NULL) {
            return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s[%zu] is NULL", list->name, i);
        }
        if (*dimension != 0 && set->dimension != *dimension) {
            return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                             "%s[%zu] has dimension %zu, but the sets before it have %zu",
                             list->name, i, set->dimension, *dimension);
        }
        *dimension = set->dimension;
        list->point_count += set->count;
        NLDS_TRY(nlds_validate_size("the number of points in a list", list->point_count, 0,
                                    NLDS_MAX_COUNT));
    }
    return NLDS_OK;
}

/* Leaves out the points without weight. */
static nlds_status pool_list(set_list *list, size_t dimension)
{
    NLDS_TRY(NLDS_NEW(list->points, list->point_count * dimension));
    NLDS_TRY(NLDS_NEW(list->words, list->point_count));
    NLDS_TRY(NLDS_NEW(list->masses, list->point_count));
    NLDS_TRY(NLDS_NEW(list->signatures, list->count));
    size_t word = 0;
    for (size_t i = 0; i < list->count; i++) {
        const nlds_point_set *set = list->sets[i];
        const size_t first = word;
        for (size_t point = 0; point < set->count; point++) {
            if (set->weights[point] > 0) {
                memcpy(&list->points[word * dimension], &set->points[point * dimension],
                       dimension * sizeof *set->points);
                list->words[word] = (uint32_t)word;
                list->masses[word++] = set->weights[point];
            }
        }
        list->signatures[i] =
            (nlds_signature){word - first, &list->words[first], &list->masses[first]};
    }
    return NLDS_OK;
}

static void release_list(const set_list *list)
{
    nlds_free(list->points);
    nlds_free(list->words);
    nlds_free(list->masses);
    nlds_free(list->signatures);
}

/* Points `*b` at `a` if they are the same list. The lists need releasing after a failure too. */
static nlds_status pool_lists(nlds_point_cost cost, set_list *a, set_list **b, nlds_emd *ground)
{
    size_t dimension = 0;
    NLDS_TRY(validate_cost(cost));
    NLDS_TRY(measure_list(a, &dimension));
    NLDS_TRY(measure_list(*b, &dimension));
    const bool same =
        a->count == (*b)->count &&
        (a->count == 0 || memcmp(a->sets, (*b)->sets, a->count * sizeof(nlds_point_set *)) == 0);
    NLDS_TRY(pool_list(a, dimension));
    if (same) {
        *b = a;
    } else {
        NLDS_TRY(pool_list(*b, dimension));
    }
    *ground = (nlds_emd){
        .rows = a->point_count,
        .columns = (*b)->point_count,
        .dimension = dimension,
        .cost = cost,
        .row_points = a->points,
        .column_points = (*b)->points,
        .is_symmetric = same,
        .has_zero_diagonal = same,
    };
    return NLDS_OK;
}

nlds_status nlds_point_set_distances(nlds_context *context, nlds_point_cost cost,
                                     nlds_point_set *const *a, size_t a_count,
                                     nlds_point_set *const *b, size_t b_count, double *out,
                                     size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(nlds_validate_output("out", out, capacity, a_count, b_count));
    set_list lists[] = {{.name = "a", .sets = a, .count = a_count},
                        {.name = "b", .sets = b, .count = b_count}};
    set_list *columns = &lists[1];
    nlds_emd ground;
    nlds_status status = pool_lists(cost, &lists[0], &columns, &ground);
    if (status == NLDS_OK) {
        status = nlds_emd_sparse_distances(&ground, context, lists[0].signatures, a_count,
                                           columns->signatures, b_count, out);
    }
    release_list(&lists[0]);
    release_list(&lists[1]);
    return status;
}

nlds_status nlds_point_set_k_nearest(nlds_context *context, nlds_point_cost cost, size_t k,
                                     nlds_point_set *const *queries, size_t query_count,
                                     nlds_point_set *const *candidates, size_t candidate_count,
                                     size_t *indices, double *distances, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    const nlds_emd_search search = {k, query_count, candidate_count, indices, distances, capacity};
    NLDS_TRY(nlds_emd_search_validate(&search));
    set_list lists[] = {{.name = "queries", .sets = queries, .count = query_count},
                        {.name = "candidates", .sets = candidates, .count = candidate_count}};
    set_list *columns = &lists[1];
    nlds_emd ground;
    nlds_status status = pool_lists(cost, &lists[0], &columns, &ground);
    if (status == NLDS_OK) {
        status = nlds_emd_search_run(&search, &ground, context, lists[0].signatures,
                                     columns->signatures);
    }
    release_list(&lists[0]);
    release_list(&lists[1]);
    return status;
}
