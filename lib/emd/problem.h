/* The transport problem of one pair of signatures, and the table of its costs. */
#ifndef NLDS_EMD_PROBLEM_H
#define NLDS_EMD_PROBLEM_H

#include "core/memory.h"
#include "emd/emd.h"
#include "emd/ground.h"

/* The words of a signature that have mass to move. */
typedef struct nlds_side {
    nlds_signature whole;
    double total; /* of the whole signature, rounded; may overflow */
    size_t count;
    uint32_t *words;
    double *masses;
    double *kept; /* the part of each mass that stays on its word */
} nlds_side;

/* Unequal masses are balanced by one more row or column, the last, whose costs are 0. */
typedef enum nlds_dummy {
    NLDS_DUMMY_NONE,
    NLDS_DUMMY_ROW,
    NLDS_DUMMY_COLUMN
} nlds_dummy;

/* One thread's memory for a run of problems, on cache lines of its own. */
typedef struct nlds_problem {
    _Alignas(NLDS_ALIGNMENT) const nlds_emd *emd;
    nlds_context *context;
    nlds_side rows;
    nlds_side columns;
    bool is_transposed;
    bool keeps_shared_mass;
    nlds_dummy dummy;
    size_t row_count; /* these two count the dummy */
    size_t column_count;
    size_t stride;
    size_t resident_rows; /* the first rows, whose costs stay: all, unless the problem is huge */
    bool has_resident_costs;
    size_t window_start; /* the other rows pass through a window, which follows those in `costs` */
    size_t window_rows;
    double *costs;
    size_t cost_capacity;
    size_t side_capacity;
    struct nlds_small *small;
    size_t effort; /* since the caller last had the chance to cancel */
} nlds_problem;

/* Products of three such numbers neither overflow nor underflow. */
static inline bool nlds_is_moderate(double value)
{
    return value > 1e-100 && value < 1e100;
}

typedef nlds_status nlds_problem_task(void *argument, size_t index, nlds_problem *problem);

/* nlds_parallel_for(), lending each task its thread's problem. */
nlds_status nlds_problems_for(const nlds_emd *emd, nlds_context *context, const char *stage,
                              size_t task_count, nlds_problem_task *task, void *argument);

/* Counts costs that were looked at, and after every few million lets the caller cancel. */
nlds_status nlds_problem_count_effort(nlds_problem *problem, size_t costs);

/* Takes every word with mass, in the order given. */
nlds_status nlds_problem_pose_whole(nlds_problem *problem, nlds_signature a, nlds_signature b);

/* Leaves shared mass in place where that is optimal, so a side may come out empty. Under a
 * symmetric ground distance, (a, b) and (b, a) become one problem and so give the same bits. */
nlds_status nlds_problem_pose(nlds_problem *problem, nlds_signature a, nlds_signature b);

/* Fixes the table's shape. Call it before asking for costs. */
void nlds_problem_set_dummy(nlds_problem *problem, nlds_dummy dummy);

/* Gives the costs of `row` and of the rows after it that are in memory, until the next call. */
nlds_status nlds_problem_costs(nlds_problem *problem, size_t row, nlds_cost_block *out);

#endif
