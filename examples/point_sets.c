/* The Earth Mover's Distance between weighted point sets of different sizes. */
#include "check.h"

#include <nlds/nlds.h>

int main(void)
{
    const double pair[2 * 2] = {0, 0, 6, 0};
    const double pair_weights[2] = {0.25, 0.75};
    const double single[1 * 2] = {3, 4};

    nlds_point_set *a = NULL;
    nlds_point_set *b = NULL;
    CHECK(nlds_point_set_create(2, pair, 2, pair_weights, &a));
    CHECK(nlds_point_set_create(2, single, 1, NULL, &b));
    double distance = 0;
    CHECK(nlds_point_set_solve(NULL, NLDS_POINT_COST_EUCLIDEAN, a, b, &distance, NULL, 0));
    nlds_point_set_destroy(a);
    nlds_point_set_destroy(b);

    printf("distance %g\n", distance);
    return EXIT_SUCCESS;
}
