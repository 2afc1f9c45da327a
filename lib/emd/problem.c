#include "emd/problem.h"

#include "core/parallel.h"
#include "core/size.h"

#include <math.h>
#include <string.h>

enum {
    MOST_RESIDENT_COSTS = 1 << 23, /* 64 MiB */
    MOST_WINDOW_COSTS = 1 << 20,
    EFFORT_BETWEEN_REPORTS = 1 << 21
};

static void release_side(nlds_side *side)
{
    nlds_free(side->words);
    nlds_free(side->masses);
    nlds_free(side->kept);
    *side = (nlds_side){0};
}

typedef struct lending {
    nlds_problem *problems;
    nlds_problem_task *task;
    void *argument;
} lending;

static nlds_status lend_problem(void *argument, size_t index, size_t worker)
{
    const lending *job = argument;
    return job->task(job->argument, index, &job->problems[worker]);
}

nlds_status nlds_problems_for(const nlds_emd *emd, nlds_context *context, const char *stage,
                              size_t task_count, nlds_problem_task *task, void *argument)
{
    const size_t workers = nlds_parallel_workers(context, task_count);
    lending job = {.task = task, .argument = argument};
    NLDS_TRY(NLDS_NEW(job.problems, workers));
    for (size_t i = 0; i < workers; i++) {
        job.problems[i] = (nlds_problem){.emd = emd, .context = context};
    }
    const nlds_status status = nlds_parallel_for(context, stage, task_count, lend_problem, &job);
    for (size_t i = 0; i < workers; i++) {
        release_side(&job.problems[i].rows);
        release_side(&job.problems[i].columns);
        nlds_free(job.problems[i].costs);
        nlds_free(job.problems[i].small);
    }
    nlds_free(job.problems);
    return status;
}

nlds_status nlds_problem_count_effort(nlds_problem *problem, size_t costs)
{
    problem->effort += costs;
    if (problem->effort < EFFORT_BETWEEN_REPORTS) {
        return NLDS_OK;
    }
    problem->effort = 0;
    return nlds_parallel_report(problem->context, "moving mass", 0, 1);
}

static nlds_status renew_side(nlds_side *side, size_t capacity)
{
    release_side(side);
    NLDS_TRY(NLDS_NEW(side->words, capacity));
    NLDS_TRY(NLDS_NEW(side->masses, capacity));
    return NLDS_NEW(side->kept, capacity);
}

static void fill_side(nlds_side *side, nlds_signature signature)
{
    double total = 0;
    for (size_t i = 0; i < signature.count; i++) {
        total += signature.masses[i];
    }
    side->whole = signature;
    side->total = total;
    side->count = signature.count;
    memcpy(side->words, signature.words, signature.count * sizeof *side->words);
    memcpy(side->masses, signature.masses, signature.count * sizeof *side->masses);
    memset(side->kept, 0, signature.count * sizeof *side->kept);
}

nlds_status nlds_problem_pose_whole(nlds_problem *problem, nlds_signature a, nlds_signature b)
{
    const size_t needed = nlds_max(a.count, b.count);
    if (needed > problem->side_capacity) {
        problem->side_capacity = 0;
        NLDS_TRY(renew_side(&problem->rows, 2 * needed));
        NLDS_TRY(renew_side(&problem->columns, 2 * needed));
        problem->side_capacity = 2 * needed;
    }
    fill_side(&problem->rows, a);
    fill_side(&problem->columns, b);
    return NLDS_OK;
}

static int compare_signatures(nlds_signature a, nlds_signature b)
{
    if (a.count != b.count) {
        return a.count < b.count ? -1 : 1;
    }
    const int by_words = memcmp(a.words, b.words, a.count * sizeof *a.words);
    return by_words != 0 ? by_words : memcmp(a.masses, b.masses, a.count * sizeof *a.masses);
}

static void drop_unmoved(nlds_side *side)
{
    size_t count = 0;
    for (size_t i = 0; i < side->count; i++) {
        const bool moves = side->masses[i] > side->kept[i];
        side->words[count] = side->words[i];
        side->masses[count] = side->masses[i];
        side->kept[count] = side->kept[i];
        count += moves;
    }
    side->count = count;
}

/* By the triangle inequality, some optimal flow leaves on each word what both sides have there. */
static void keep_shared_mass(nlds_side *a, nlds_side *b)
{
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        const uint32_t a_word = a->words[i];
        const uint32_t b_word = b->words[j];
        if (a_word == b_word) {
            a->kept[i] = b->kept[j] = a->masses[i] < b->masses[j] ? a->masses[i] : b->masses[j];
        }
        i += a_word <= b_word;
        j += b_word <= a_word;
    }
    drop_unmoved(a);
    drop_unmoved(b);
}

nlds_status nlds_problem_pose(nlds_problem *problem, nlds_signature a, nlds_signature b)
{
    const nlds_emd *emd = problem->emd;
    const int order = compare_signatures(a, b);
    problem->is_transposed = emd->is_symmetric && order > 0;
    NLDS_TRY(problem->is_transposed ? nlds_problem_pose_whole(problem, b, a)
                                    : nlds_problem_pose_whole(problem, a, b));
    problem->keeps_shared_mass =
        emd->obeys_triangle_inequality || (emd->has_zero_diagonal && order == 0);
    if (problem->keeps_shared_mass) {
        keep_shared_mass(&problem->rows, &problem->columns);
    }
    return NLDS_OK;
}

void nlds_problem_set_dummy(nlds_problem *problem, nlds_dummy dummy)
{
    problem->dummy = dummy;
    problem->row_count = problem->rows.count + (dummy == NLDS_DUMMY_ROW);
    problem->column_count = problem->columns.count + (dummy == NLDS_DUMMY_COLUMN);
    problem->stride = nlds_round_up(problem->column_count, NLDS_MAX_DOUBLE_LANES);
    problem->resident_rows = nlds_min(problem->row_count, MOST_RESIDENT_COSTS / problem->stride);
    problem->has_resident_costs = false;
    problem->window_start = problem->window_rows = 0;
}

static nlds_status load_rows(const nlds_problem *problem, size_t start, size_t rows, double *costs)
{
    const size_t stride = problem->stride;
    const size_t real_rows = nlds_min(rows, problem->rows.count - start);
    const size_t real_columns = problem->columns.count;
    if (real_rows > 0) {
        NLDS_TRY(nlds_ground_load(problem->emd, problem->context,
                                  (nlds_word_list){real_rows, &problem->rows.words[start]},
                                  (nlds_word_list){real_columns, problem->columns.words}, costs,
                                  stride));
    }
    for (size_t j = real_columns; j < stride; j++) {
        const double filler = j < problem->column_count ? 0 : INFINITY;
        for (size_t i = 0; i < rows; i++) {
            costs[i * stride + j] = filler;
        }
    }
    if (real_rows < rows) {
        memset(&costs[real_rows * stride], 0, real_columns * sizeof *costs);
    }
    return NLDS_OK;
}

static size_t window_rows_from(const nlds_problem *problem, size_t start)
{
    return nlds_min(problem->row_count - start, MOST_WINDOW_COSTS / problem->stride);
}

nlds_status nlds_problem_costs(nlds_problem *problem, size_t row, nlds_cost_block *out)
{
    const size_t stride = problem->stride;
    const size_t resident = problem->resident_rows;
    if (!problem->has_resident_costs) {
        NLDS_TRY(NLDS_RESERVE(problem->costs, problem->cost_capacity,
                              (resident + window_rows_from(problem, resident)) * stride));
        NLDS_TRY(load_rows(problem, 0, resident, problem->costs));
        problem->has_resident_costs = true;
    }
    if (row < resident) {
        *out = (nlds_cost_block){&problem->costs[row * stride], resident - row, stride};
        return NLDS_OK;
    }
    double *window = &problem->costs[resident * stride];
    if (row < problem->window_start || row >= problem->window_start + problem->window_rows) {
        problem->window_rows = 0;
        NLDS_TRY(load_rows(problem, row, window_rows_from(problem, row), window));
        problem->window_start = row;
        problem->window_rows = window_rows_from(problem, row);
    }
    const size_t skipped = row - problem->window_start;
    *out = (nlds_cost_block){&window[skipped * stride], problem->window_rows - skipped, stride};
    return NLDS_OK;
}
