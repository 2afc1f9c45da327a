/* One pair of signatures in detail: its flow and its duals. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "emd/optimum.h"
#include "emd/signatures.h"
#include "emd/simplex.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct one_pair {
    nlds_signature_sets sets;
    const double *a;
    const double *b;
    nlds_solution solution;
} one_pair;

/* Mass that stays on its word is no part of the problem that was solved. */
static void write_kept_mass(const one_pair *pair, size_t size)
{
    for (size_t word = 0; word < size; word++) {
        pair->solution.flow[word * size + word] = fmax(0, fmin(pair->a[word], pair->b[word]));
    }
}

static nlds_status find_flow(void *argument, size_t index, nlds_problem *problem)
{
    one_pair *pair = argument;
    const nlds_emd *emd = problem->emd;
    NLDS_TRY(nlds_problem_pose(problem, pair->sets.a[index], pair->sets.b[index]));
    if (pair->solution.flow != NULL) {
        memset(pair->solution.flow, 0, emd->rows * emd->columns * sizeof(double));
        if (problem->keeps_shared_mass) {
            write_kept_mass(pair, emd->rows);
        }
    }
    return nlds_find_optimum(problem, &pair->solution.distance, pair->solution.flow);
}

/* Lowers duals of words without mass to the largest that the costs of one row allow. */
static void fit_idle_duals(const one_pair *pair, size_t row, const double *costs, size_t columns)
{
    double *u = pair->solution.row_duals;
    double *v = pair->solution.column_duals;
    const nlds_signature b = pair->sets.b[0];
    for (size_t k = 0; pair->a[row] <= 0 && k < b.count; k++) {
        u[row] = fmin(u[row], costs[b.words[k]] - v[b.words[k]]);
    }
    for (size_t j = 0; j < columns; j++) {
        v[j] = pair->b[j] <= 0 && costs[j] - u[row] < v[j] ? costs[j] - u[row] : v[j];
    }
}

/* Words without mass start at the highest dual that their side allows. The solver's tolerance may
 * have left another's a hair out of range. */
static void cap_duals(const double *masses, size_t count, bool is_heavier, double *duals)
{
    const double cap = is_heavier ? 0 : DBL_MAX;
    for (size_t i = 0; i < count; i++) {
        duals[i] = masses[i] <= 0 ? cap : fmax(-DBL_MAX, fmin(cap, duals[i]));
    }
}

static nlds_status extend_duals(const one_pair *pair, const nlds_problem *problem)
{
    const nlds_emd *emd = problem->emd;
    cap_duals(pair->a, emd->rows, problem->dummy == NLDS_DUMMY_COLUMN, pair->solution.row_duals);
    cap_duals(pair->b, emd->columns, problem->dummy == NLDS_DUMMY_ROW, pair->solution.column_duals);
    const size_t block_rows = nlds_min(emd->rows, nlds_divide_up(1 << 19, emd->columns));
    const size_t word_count = nlds_max(emd->rows, emd->columns);
    uint32_t *words = NULL;
    double *costs = NULL;
    nlds_status status = NLDS_OK;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(words, word_count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(costs, block_rows * emd->columns));
    for (size_t word = 0; word < word_count; word++) {
        words[word] = (uint32_t)word;
    }
    for (size_t start = 0; start < emd->rows; start += block_rows) {
        const nlds_word_list rows = {nlds_min(block_rows, emd->rows - start), &words[start]};
        NLDS_TRY_OR_CLEAN_UP(
            nlds_parallel_report(problem->context, "extending duals", start, emd->rows));
        NLDS_TRY_OR_CLEAN_UP(nlds_ground_load(emd, problem->context, rows,
                                              (nlds_word_list){emd->columns, words}, costs,
                                              emd->columns));
        for (size_t i = 0; i < rows.count; i++) {
            fit_idle_duals(pair, start + i, &costs[i * emd->columns], emd->columns);
        }
    }
clean_up:
    nlds_free(words);
    nlds_free(costs);
    return status;
}

static nlds_status find_duals(void *argument, size_t index, nlds_problem *problem)
{
    one_pair *pair = argument;
    NLDS_TRY(nlds_problem_pose_whole(problem, pair->sets.a[index], pair->sets.b[index]));
    NLDS_TRY(nlds_simplex_solve(problem, &pair->solution));
    return extend_duals(pair, problem);
}

static nlds_status run(const nlds_emd *emd, nlds_context *context, nlds_problem_task *task,
                       one_pair *pair)
{
    nlds_status status = nlds_signature_sets_read(&pair->sets, emd, (nlds_masses){"a", pair->a, 1},
                                                  (nlds_masses){"b", pair->b, 1});
    if (status == NLDS_OK) {
        status = nlds_problems_for(emd, context, "moving mass", 1, task, pair);
    }
    nlds_signature_sets_release(&pair->sets);
    return status;
}

nlds_status nlds_emd_solve(const nlds_emd *emd, nlds_context *context, const double *a,
                           const double *b, double *distance, double *flow, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(emd));
    NLDS_TRY(NLDS_NOT_NULL(distance));
    if (flow != NULL) {
        NLDS_TRY(nlds_validate_output("flow", flow, capacity, emd->rows, emd->columns));
    }
    one_pair pair = {.a = a, .b = b, .solution = {.flow = flow}};
    NLDS_TRY(run(emd, context, find_flow, &pair));
    *distance = pair.solution.distance;
    return NLDS_OK;
}

nlds_status nlds_emd_duals(const nlds_emd *emd, nlds_context *context, const double *a,
                           const double *b, double *row_duals, size_t row_capacity,
                           double *column_duals, size_t column_capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(emd));
    NLDS_TRY(nlds_validate_output("row_duals", row_duals, row_capacity, emd->rows, 1));
    NLDS_TRY(nlds_validate_output("column_duals", column_duals, column_capacity, emd->columns, 1));
    one_pair pair = {
        .a = a, .b = b, .solution = {.row_duals = row_duals, .column_duals = column_duals}};
    return run(emd, context, find_duals, &pair);
}
