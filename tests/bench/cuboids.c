/* Times the hot loops of the detector and the cuboids at each level, and checks that a long clip
 * needs no more memory than a short one. */
#include "bench/timing.h"
#include "core/view.h"
#include "cuboid/covariance.h"
#include "cuboid/response.h"
#include "cuboid/stream.h"
#include "figures.h"

#include <string.h>

enum {
    WIDTH = 180,
    HEIGHT = 144,
    PIXELS = WIDTH * HEIGHT,
    FRAMES = 50,
    POINTS = 100
};

typedef struct workload {
    nlds_context *context;
    unsigned char frames[FRAMES][PIXELS];
    float flow[FRAMES][2 * PIXELS];
    nlds_cuboids *cuboids;
    size_t clip_length;
    nlds_cuboid_stream *stream;
    nlds_filters filters;
    nlds_ring planes;
    nlds_region whole;
    float *lines;
    nlds_pixel peaks[PIXELS];
} workload;

static nlds_image frame_at(const workload *work, size_t t)
{
    return nlds_image_u8(work->frames[t % FRAMES], WIDTH, HEIGHT, 0);
}

static nlds_flow flow_at(const workload *work, size_t t)
{
    return nlds_flow_interleaved(work->flow[t % FRAMES], WIDTH, HEIGHT, 0);
}

static void describe_clip(void *argument)
{
    workload *work = argument;
    require_ok(nlds_cuboids_reset(work->cuboids));
    for (size_t t = 0; t < work->clip_length; t++) {
        const nlds_image frame = frame_at(work, t);
        const nlds_flow flow = flow_at(work, t);
        require_ok(nlds_cuboids_add_frame(work->cuboids, work->context, &frame, &flow, NULL));
    }
    require_ok(nlds_cuboids_finish(work->cuboids, work->context));
}

static void push_clip(void *argument)
{
    workload *work = argument;
    for (size_t t = 0; t < FRAMES; t++) {
        const nlds_image frame = frame_at(work, t);
        const nlds_flow flow = flow_at(work, t);
        nlds_cuboid_stream_push(work->stream, work->context, &frame, &flow, NULL);
    }
}

static void sum_covariances(void *argument)
{
    const workload *work = argument;
    double covariance[NLDS_CUBOID_COVARIANCE_SIZE];
    for (size_t i = 0; i < POINTS; i++) {
        nlds_cuboid_stream_covariance(work->stream, work->context, 40 + i, 20 + i, covariance);
    }
}

static void scroll(void *argument)
{
    nlds_cuboid_stream_scroll(((workload *)argument)->stream, 1, 0);
}

static float *plane(workload *work, size_t index)
{
    return nlds_ring_claim(&work->planes, index);
}

static void smooth(void *argument)
{
    workload *work = argument;
    nlds_response_loops_for(work->context)
        ->smooth(&work->filters, &work->planes.shape, plane(work, 0), work->lines, plane(work, 7));
}

static void respond(void *argument)
{
    workload *work = argument;
    const float *window[7];
    nlds_ring_list(&work->planes, 3, 3, 7, window);
    nlds_response_loops_for(work->context)
        ->respond(&work->filters, &work->planes.shape, window, &work->whole, plane(work, 7));
}

static void find_peaks(void *argument)
{
    workload *work = argument;
    const float *window[NLDS_PEAK_FRAMES];
    nlds_ring_list(&work->planes, 3, NLDS_PEAK_REACH, 7, window);
    nlds_response_loops_for(work->context)
        ->find_peaks(&work->planes.shape, window, &work->whole, work->peaks);
}

static void sum_rightward(void *argument)
{
    workload *work = argument;
    nlds_covariance_loops_for(work->context)
        ->sum_rightward(&work->planes.shape, plane(work, 0), plane(work, 1), &work->whole);
}

static void film(workload *work)
{
    figure *actor = figure_create(FIGURE_WALK, 1, WIDTH, HEIGHT, false);
    require_ok(actor != NULL ? NLDS_OK : NLDS_ERROR_MEMORY);
    for (size_t t = 0; t < FRAMES; t++) {
        memcpy(work->frames[t], figure_frame(actor, t + 1)->data, sizeof *work->frames);
        memcpy(work->flow[t], figure_flow(actor, t + 1)->u, sizeof *work->flow);
    }
    figure_destroy(actor);
}

static double peak_kibibytes_after(workload *work, size_t clip_length)
{
    work->clip_length = clip_length;
    describe_clip(work);
    return peak_resident_bytes() / 1024;
}

static bool memory_is_constant(workload *work)
{
    (void)peak_resident_bytes(); /* The first reading takes memory itself. */
    const double after_short = peak_kibibytes_after(work, 100);
    const double after_long = peak_kibibytes_after(work, 10000);
    printf("peak memory of the process: %.0f KiB after 100 frames, %.0f KiB after 10,000\n",
           after_short, after_long);
    return after_long <= after_short;
}

static void time_levels(workload *work)
{
    static const struct {
        const char *name;
        void (*run)(void *);
        double units;
    } jobs[] = {{"smoothing, a frame", smooth, 1},
                {"temporal filters, a frame", respond, 1},
                {"peaks, a frame", find_peaks, 1},
                {"sum of u, a frame", sum_rightward, 1},
                {"all of a push, a frame", push_clip, FRAMES},
                {"covariance, a cuboid", sum_covariances, POINTS},
                {"scroll", scroll, 1},
                {"frames to descriptors, a frame", describe_clip, FRAMES}};
    work->clip_length = FRAMES;
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        printf("%-32s", jobs[i].name);
        for (int level = 0; level <= (int)nlds_context_get_simd(NULL); level++) {
            require_ok(nlds_context_set_simd(work->context, (nlds_simd)level));
            printf("  %s %7.2f us", simd_name(level),
                   1e6 * best_seconds(jobs[i].run, work) / jobs[i].units);
        }
        printf("\n");
    }
}

int main(void)
{
    workload *work = require_memory(1, sizeof *work);
    film(work);
    require_ok(nlds_context_create(&work->context));
    require_ok(nlds_cuboids_create(NULL, &work->cuboids));
    const bool passed = memory_is_constant(work);

    require_ok(nlds_cuboid_stream_create(WIDTH, HEIGHT, NLDS_DEFAULT_SIGMA, NLDS_DEFAULT_TAU,
                                         NLDS_CUBOID_ALL_JOBS, &work->stream));
    nlds_filters_design(&work->filters, NLDS_DEFAULT_SIGMA, NLDS_DEFAULT_TAU);
    work->planes = (nlds_ring){.shape = nlds_plane_shape_of(WIDTH, HEIGHT), .length = 8};
    require_ok(nlds_ring_allocate(&work->planes));
    require_ok(nlds_region_allocate(&work->whole, WIDTH, HEIGHT));
    work->lines = require_memory(nlds_smoothing_scratch_size(&work->planes.shape), sizeof(float));
    for (size_t t = 0; t < work->planes.length; t++) {
        const nlds_image frame = frame_at(work, t);
        for (size_t y = 0; y < HEIGHT; y++) {
            nlds_image_read_row(&frame, y, plane(work, t) + y * work->planes.shape.stride);
        }
    }
    printf("%d x %d frames, one thread\n", WIDTH, HEIGHT);
    time_levels(work);

    free(work->lines);
    nlds_region_free(&work->whole);
    nlds_ring_free(&work->planes);
    nlds_cuboid_stream_destroy(work->stream);
    nlds_cuboids_destroy(work->cuboids);
    nlds_context_destroy(work->context);
    free(work);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
