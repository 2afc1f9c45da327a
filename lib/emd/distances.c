#include "core/validate.h"
#include "emd/optimum.h"
#include "emd/signatures.h"

enum {
    /* The costs in one task's problems: a fraction of a millisecond, or one large problem. */
    COSTS_A_TASK = 1 << 15,
    LEAST_COSTS_A_PAIR = 64
};

/* A task is a run of pairs in one row of the result. */
typedef struct all_pairs {
    const nlds_signature *a;
    const nlds_signature *b;
    size_t b_count;
    bool is_symmetric;
    size_t run;
    size_t runs_a_row;
    double *out;
} all_pairs;

static nlds_status solve_run(void *argument, size_t index, nlds_problem *problem)
{
    const all_pairs *job = argument;
    const size_t i = index / job->runs_a_row;
    const size_t start = index % job->runs_a_row * job->run;
    const size_t end = nlds_min(start + job->run, job->b_count);
    for (size_t j = job->is_symmetric ? nlds_max(i, start) : start; j < end; j++) {
        double distance = 0;
        NLDS_TRY(nlds_problem_pose(problem, job->a[i], job->b[j]));
        NLDS_TRY(nlds_find_optimum(problem, &distance, NULL));
        job->out[i * job->b_count + j] = distance;
        if (job->is_symmetric) {
            job->out[j * job->b_count + i] = distance;
        }
    }
    return NLDS_OK;
}

static size_t mean_support(const nlds_signature *signatures, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += signatures[i].count;
    }
    return total / count;
}

nlds_status nlds_emd_sparse_distances(const nlds_emd *emd, nlds_context *context,
                                      const nlds_signature *a, size_t a_count,
                                      const nlds_signature *b, size_t b_count, double *out)
{
    if (a_count == 0 || b_count == 0) {
        return NLDS_OK;
    }
    const size_t costs_a_pair =
        mean_support(a, a_count) * mean_support(b, b_count) + LEAST_COSTS_A_PAIR;
    all_pairs job = {
        .a = a,
        .b = b,
        .b_count = b_count,
        .is_symmetric = emd->is_symmetric && a == b && a_count == b_count,
        .run = nlds_divide_up(COSTS_A_TASK, costs_a_pair),
        .out = out,
    };
    job.runs_a_row = nlds_divide_up(b_count, job.run);
    return nlds_problems_for(emd, context, "measuring Earth Mover's Distances",
                             a_count * job.runs_a_row, solve_run, &job);
}

nlds_status nlds_emd_distances(const nlds_emd *emd, nlds_context *context, const double *a,
                               size_t a_count, const double *b, size_t b_count, double *out,
                               size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(emd));
    NLDS_TRY(nlds_validate_output("out", out, capacity, a_count, b_count));
    nlds_signature_sets sets = {0};
    nlds_status status = nlds_signature_sets_read(&sets, emd, (nlds_masses){"a", a, a_count},
                                                  (nlds_masses){"b", b, b_count});
    if (status == NLDS_OK) {
        status = nlds_emd_sparse_distances(emd, context, sets.a, a_count, sets.b, b_count, out);
    }
    nlds_signature_sets_release(&sets);
    return status;
}
