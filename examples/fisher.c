/* Fits a Gaussian mixture to points, and compares sets of points by their Fisher vectors. */
#include "check.h"

#include <nlds/nlds.h>

#include <math.h>

enum {
    COUNT = 200,
    ROOM = 2 * 2 * 2
};

/* Points on two circles, of which the second has the given radius. */
static void fill_points(double radius, double phase, double points[COUNT * 2])
{
    for (size_t i = 0; i < COUNT; i++) {
        const double size = i % 2 ? radius : 1;
        points[2 * i] = size * cos(phase + (double)i) + (i % 2 ? 10 : 0);
        points[2 * i + 1] = size * sin(phase + (double)i);
    }
}

static void fit_a_mixture(const double *points)
{
    nlds_mixture_fitter *fitter = NULL;
    nlds_mixture *mixture = NULL;
    CHECK(nlds_mixture_fitter_create(&fitter));
    CHECK(nlds_mixture_fitter_set_gaussian_count(fitter, 2));
    CHECK(nlds_mixture_fitter_fit(fitter, NULL, 2, points, COUNT, &mixture));
    double means[2][2];
    CHECK(nlds_mixture_get_means(mixture, *means, 4));

    printf("means (%.1f, %.1f) and (%.1f, %.1f)\n", means[0][0], means[0][1], means[1][0],
           means[1][1]);
    nlds_mixture_destroy(mixture);
    nlds_mixture_fitter_destroy(fitter);
}

static void compare_sets(const double *training)
{
    nlds_fisher_fitter *fitter = NULL;
    nlds_fisher_encoder *encoder = NULL;
    CHECK(nlds_fisher_fitter_create(&fitter));
    CHECK(nlds_fisher_fitter_set_gaussian_count(fitter, 2));
    CHECK(nlds_fisher_fitter_fit(fitter, NULL, 2, training, COUNT, &encoder));
    const size_t size = nlds_fisher_encoder_get_size(encoder);

    const double radii[] = {3, 2.8, 1};
    double points[COUNT * 2];
    double vectors[3][ROOM];
    for (size_t set = 0; set < 3; set++) {
        fill_points(radii[set], (double)set, points);
        CHECK(nlds_fisher_encoder_encode(encoder, NULL, points, COUNT, vectors[set], ROOM));
        double similarity = 0;
        for (size_t i = 0; i < size; i++) {
            similarity += vectors[0][i] * vectors[set][i];
        }
        printf("radius %g against %g: similarity %.2f\n", radii[0], radii[set], similarity);
    }
    nlds_fisher_encoder_destroy(encoder);
    nlds_fisher_fitter_destroy(fitter);
}

int main(void)
{
    double points[COUNT * 2];
    fill_points(2, 0, points);
    fit_a_mixture(points);
    compare_sets(points);
    return EXIT_SUCCESS;
}
