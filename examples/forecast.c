/* Forecasting one channel by delay embedding, and drawing a series from a system of matrices. */
#include "check.h"

#include <nlds/nlds.h>

#include <math.h>

enum {
    FRAMES = 400,
    AHEAD = 20
};

static double signal_at(size_t t)
{
    return 10 + sin(0.3 * (double)t) + 0.5 * cos(0.7 * (double)t);
}

static double forecast_error(const nlds_kernel *linear)
{
    double series[FRAMES];
    for (size_t t = 0; t < FRAMES; t++) {
        series[t] = signal_at(t);
    }
    nlds_identifier *identifier = NULL;
    nlds_system *system = NULL;
    CHECK(nlds_identifier_create(linear, 4, &identifier));
    CHECK(nlds_identifier_set_delays(identifier, 12));
    CHECK(nlds_identifier_fit(identifier, NULL, 1, series, FRAMES, &system));
    double forecast[AHEAD];
    CHECK(nlds_system_forecast(system, NULL, NULL, 0, AHEAD, forecast, AHEAD));

    double error = 0;
    for (size_t t = 0; t < AHEAD; t++) {
        error = fmax(error, fabs(forecast[t] - signal_at(FRAMES + t)));
    }
    nlds_system_destroy(system);
    nlds_identifier_destroy(identifier);
    return error;
}

static void draw_a_series(const nlds_kernel *linear)
{
    const double a[2 * 2] = {0.9, -0.3, 0.3, 0.9};
    const double c[3 * 2] = {1, 0, 0, 1, 1, 1};
    const double q[2 * 2] = {0.1, 0, 0, 0.1};
    const uint64_t seed = 7;
    nlds_system *system = NULL;
    double frames[FRAMES][3];
    CHECK(nlds_system_create(linear, 3, 2, a, c, q, 0, NULL, NULL, &system));
    CHECK(nlds_system_synthesize(system, NULL, seed, false, FRAMES, *frames, (size_t)FRAMES * 3));

    const double *last = frames[FRAMES - 1];
    printf("a drawn frame: %.2f %.2f %.2f\n", last[0], last[1], last[2]);
    nlds_system_destroy(system);
}

int main(void)
{
    nlds_kernel *linear = NULL;
    CHECK(nlds_kernel_create(NLDS_KERNEL_LINEAR, &linear));
    const double error = forecast_error(linear);
    printf("the next %d frames are forecast to within %.3f\n", AHEAD, error);
    draw_a_series(linear);
    nlds_kernel_destroy(linear);
    return error < 0.05 ? EXIT_SUCCESS : EXIT_FAILURE;
}
