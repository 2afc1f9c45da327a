#include "emd/optimum.h"

#include "emd/simplex.h"
#include "emd/small.h"

nlds_status nlds_find_optimum(nlds_problem *problem, double *distance, double *flow)
{
    if (problem->rows.count == 0 || problem->columns.count == 0) {
        *distance = 0;
        return NLDS_OK;
    }
    bool is_solved = false;
    NLDS_TRY(nlds_small_solve(problem, distance, &is_solved));
    if (is_solved && flow == NULL) {
        return NLDS_OK;
    }
    nlds_solution solution = {.flow = flow};
    NLDS_TRY(nlds_simplex_solve(problem, &solution));
    if (!is_solved) {
        *distance = solution.distance;
    }
    return NLDS_OK;
}
