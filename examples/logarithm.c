/* The Log-Euclidean distance and mean of two covariance matrices. */
#include "check.h"

#include <nlds/logcov.h>

#include <math.h>

int main(void)
{
    const double covariances[2 * 4] = {2, 1, 1, 2, /* and the identity: */ 1, 0, 0, 1};
    double descriptors[2 * 3];
    double distance = 0;
    double mean_descriptor[3];
    double mean[4];

    nlds_logcov *logcov = NULL;
    CHECK(nlds_logcov_create(2, &logcov));
    CHECK(nlds_logcov_from_covariances(logcov, NULL, covariances, 2, descriptors, 6));
    CHECK(nlds_logcov_distances(logcov, NULL, descriptors, 1, descriptors + 3, 1, &distance, 1));
    CHECK(nlds_logcov_mean(logcov, NULL, descriptors, 2, NULL, mean_descriptor, 3));
    CHECK(nlds_logcov_to_covariances(logcov, NULL, mean_descriptor, 1, mean, 4));
    nlds_logcov_destroy(logcov);

    printf("descriptor of the first: %.6f %.6f %.6f\n", descriptors[0], descriptors[1],
           descriptors[2]);
    printf("distance: %.6f\n", distance);
    printf("mean: [[%.6f, %.6f], [%.6f, %.6f]]\n", mean[0], mean[1], mean[2], mean[3]);

    /* The first matrix has the eigenvalues 3 and 1. */
    return fabs(distance - log(3)) < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
