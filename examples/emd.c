/* The Earth Mover's Distance between two signatures, and the flow that achieves it. */
#include "check.h"

#include <nlds/nlds.h>

int main(void)
{
    const double words[3 * 2] = {0, 0, 3, 4, 6, 0};
    const double a[3] = {0.75, 0.25, 0};
    const double b[3] = {0.25, 0.25, 0.5};

    nlds_emd *emd = NULL;
    CHECK(nlds_emd_create_from_points(2, words, 3, words, 3, &emd));
    double distance = 0;
    double flow[3 * 3];
    CHECK(nlds_emd_solve(emd, NULL, a, b, &distance, flow, 9));
    nlds_emd_destroy(emd);

    printf("distance %g\n", distance);
    for (int i = 0; i < 9; i++) {
        if (flow[i] > 0) {
            printf("%g goes from word %d to word %d\n", flow[i], i / 3, i % 3);
        }
    }
    return EXIT_SUCCESS;
}
