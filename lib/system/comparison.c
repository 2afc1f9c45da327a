#include "system/comparison.h"

#include "core/parallel.h"
#include "core/validate.h"
#include "system/pairing.h"
#include "system/preparation.h"
#include "system/profile.h"

#include <math.h>
#include <string.h>

/* A task is a tile of rows and bundles, of about this many multiplications. */
static const double TILE_COST = 4e6;
static const size_t MOST_TILE_ROWS = 32;

typedef struct comparison {
    nlds_pairing pairing;
    const nlds_bundles *left, *right; /* the same for the symmetric path */
    nlds_measure_form form;
    size_t first_row, end_row; /* those of `out` */
    size_t tile_rows, tile_bundles, tiles_across;
    double *out;
} comparison;

/* Rounding leaves a whitened system's cosines with itself a little off 1. Its raw value with
 * itself measures just that, and is taken out. */
static void finish_martin(const nlds_pairs *pairs, nlds_measure_form form, double *values)
{
    const double *right_selves = pairs->right + (size_t)NLDS_PROFILE_SELF * NLDS_BUNDLE_WIDTH;
    for (size_t lane = 0; lane < NLDS_BUNDLE_WIDTH; lane++) {
        const double excess =
            (pairs->left[NLDS_PROFILE_SELF] + right_selves[lane]) / 2 - values[lane];
        const double square = excess < 0 ? 0 : excess;
        values[lane] = form == NLDS_FORM_DISTANCES ? sqrt(square) : exp(-square);
    }
}

static nlds_status name_pair(const comparison *job, size_t row, size_t column, nlds_status status)
{
    if (status != NLDS_ERROR_CANCELLED) {
        nlds_error_prefix("%s[%zu] with %s[%zu]", job->left == job->right ? "a" : job->left->name,
                          row, job->right->name, column);
    }
    return status;
}

static nlds_status compare_row(const comparison *job, size_t row, const nlds_bundle *bundle,
                               size_t worker)
{
    const bool symmetric = job->left == job->right;
    const size_t columns = job->right->count;
    nlds_lane_range wanted = {0, bundle->count};
    while (symmetric && bundle->indices[wanted.first] < row) {
        wanted.first++;
    }
    while (wanted.end > wanted.first && bundle->indices[wanted.end - 1] >= columns) {
        wanted.end--;
    }
    if (wanted.end == wanted.first) {
        return NLDS_OK;
    }
    nlds_pairs pairs;
    double values[NLDS_BUNDLE_WIDTH];
    const nlds_status status = nlds_pairing_evaluate(&job->pairing, &job->left->members[row],
                                                     bundle, &wanted, worker, &pairs, values);
    if (status != NLDS_OK) {
        return name_pair(job, row, bundle->indices[wanted.first], status);
    }
    if (pairs.type == NLDS_MEASURE_MARTIN) {
        finish_martin(&pairs, job->form, values);
    } else {
        job->pairing.loops->finish(&pairs, job->form, values);
    }
    for (size_t lane = wanted.first; lane < wanted.end; lane++) {
        const size_t column = bundle->indices[lane];
        if (isnan(values[lane])) {
            return name_pair(job, row, column,
                             NLDS_FAIL(NLDS_ERROR_NUMERIC, "the kernel's value overflows"));
        }
        job->out[(row - job->first_row) * columns + column] = values[lane];
        if (symmetric) {
            job->out[column * columns + row] = values[lane];
        }
    }
    return NLDS_OK;
}

/* Each bundle stays in the nearest cache while the tile's rows pass by. */
static nlds_status compare_tile(void *argument, size_t task, size_t worker)
{
    const comparison *job = argument;
    const size_t first_row = job->first_row + task / job->tiles_across * job->tile_rows;
    const size_t first_bundle = task % job->tiles_across * job->tile_bundles;
    const size_t end_bundle = nlds_min(first_bundle + job->tile_bundles, job->right->bundle_count);
    for (size_t i = first_bundle; i < end_bundle; i++) {
        const nlds_bundle *bundle = &job->right->bundles[i];
        const size_t row_count =
            job->left == job->right ? bundle->indices[bundle->count - 1] + 1 : job->end_row;
        for (size_t row = first_row; row < nlds_min(first_row + job->tile_rows, row_count); row++) {
            NLDS_TRY(compare_row(job, row, bundle, worker));
        }
    }
    return NLDS_OK;
}

/* Roughly the most multiplications that one row and one bundle take. */
static double bundle_cost(const nlds_bundles *left, const nlds_bundles *right)
{
    const double rows = (double)left->largest_order;
    const double columns = (double)right->largest_order;
    const double frame_pairs =
        (double)left->largest_frame_count * (double)right->largest_frame_count;
    const double overlap = fmax(rows * columns, frame_pairs) * (double)right->dimension;
    return NLDS_BUNDLE_WIDTH * (overlap + 2 * rows * columns * (rows + columns) + 500);
}

nlds_status nlds_compare_rows(const nlds_bundles *left, size_t first_row, size_t row_count,
                              const nlds_bundles *right, nlds_measure_form form,
                              nlds_context *context, double *out)
{
    const size_t steps = (size_t)(TILE_COST / bundle_cost(left, right)) + 1;
    comparison job = {.left = left,
                      .right = right,
                      .form = form,
                      .first_row = first_row,
                      .end_row = first_row + row_count,
                      .out = out};
    job.tile_rows = nlds_min(nlds_min(steps, MOST_TILE_ROWS), row_count);
    job.tile_bundles = nlds_divide_up(steps, job.tile_rows);
    job.tiles_across = nlds_divide_up(right->bundle_count, job.tile_bundles);
    const size_t tasks = nlds_divide_up(row_count, job.tile_rows) * job.tiles_across;
    NLDS_TRY(nlds_pairing_begin(&job.pairing, context, left, right, tasks));
    const nlds_status status =
        nlds_parallel_for(context, "comparing systems", tasks, compare_tile, &job);
    nlds_pairing_end(&job.pairing);
    return status;
}

static nlds_status compare_list(const nlds_system_list *list, const nlds_bundles *right,
                                nlds_measure_form form, nlds_context *context, double *out)
{
    nlds_bundles left = {0};
    nlds_status status =
        nlds_bundles_prepare(&left, right->measure, form, NLDS_SIDE_ROWS, context, list);
    if (status == NLDS_OK) {
        status = nlds_compare_rows(&left, 0, left.count, right, form, context, out);
    }
    nlds_bundles_release(&left);
    return status;
}

static bool are_same(const nlds_system_list *a, const nlds_system_list *b)
{
    return a->count == b->count &&
           memcmp(a->systems, b->systems, a->count * sizeof(nlds_system *)) == 0;
}

nlds_status nlds_compare_sets(nlds_measure measure, nlds_measure_form form, nlds_context *context,
                              nlds_system *const *a, size_t a_count, nlds_system *const *b,
                              size_t b_count, double *out, size_t capacity)
{
    const nlds_system_list rows = {"a", a, a_count};
    const nlds_system_list columns = {"b", b, b_count};
    NLDS_TRY(nlds_validate_output("out", out, capacity, a_count, b_count));
    NLDS_TRY(nlds_system_list_validate(&rows));
    NLDS_TRY(nlds_system_list_validate(&columns));
    if (a_count == 0 || b_count == 0) {
        return NLDS_OK;
    }
    NLDS_TRY(nlds_system_list_validate_match(&rows, "b", nlds_frame_space_of(b[0])));
    nlds_bundles right = {0};
    nlds_status status =
        nlds_bundles_prepare(&right, measure, form, NLDS_SIDE_COLUMNS, context, &columns);
    if (status == NLDS_OK) {
        status = are_same(&rows, &columns)
                     ? nlds_compare_rows(&right, 0, b_count, &right, form, context, out)
                     : compare_list(&rows, &right, form, context, out);
    }
    nlds_bundles_release(&right);
    return status;
}

nlds_status nlds_compare_queries(const nlds_bundles *set, nlds_measure_form form,
                                 nlds_context *context, nlds_system *const *queries,
                                 size_t query_count, double *out, size_t capacity)
{
    const nlds_system_list rows = {"queries", queries, query_count};
    NLDS_TRY(nlds_validate_output("out", out, capacity, query_count, set->count));
    NLDS_TRY(nlds_system_list_validate(&rows));
    if (query_count == 0 || set->count == 0) {
        return NLDS_OK;
    }
    NLDS_TRY(nlds_bundles_validate_match(set, &rows));
    return compare_list(&rows, set, form, context, out);
}
