/* The cuboids of a clip in which a bright blob swings from side to side. */
#include "check.h"

#include <nlds/cuboids.h>

#include <math.h>

enum {
    WIDTH = 64,
    HEIGHT = 48,
    FRAMES = 40,
    MAX_POINTS = 5
};

static float grey[HEIGHT][WIDTH];
static float motion[HEIGHT][WIDTH][2];

static float blob_x(int t)
{
    return 32 + 12 * sinf(0.4F * (float)t);
}

static float brightness(int x, int y, int t)
{
    const float distance = hypotf((float)x - blob_x(t), (float)y - 24);
    return expf(-distance * distance / 18);
}

/* Frame t, and the flow that leads to it, which lies on the pixels of frame t - 1. */
static void draw(int t)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            grey[y][x] = brightness(x, y, t);
            motion[y][x][0] = brightness(x, y, t - 1) > 0.05F ? blob_x(t) - blob_x(t - 1) : 0;
        }
    }
}

int main(void)
{
    nlds_detector *settings = NULL;
    nlds_cuboids *cuboids = NULL;
    CHECK(nlds_detector_create(&settings));
    CHECK(nlds_detector_set_max_points(settings, MAX_POINTS));
    CHECK(nlds_cuboids_create(settings, &cuboids));
    nlds_detector_destroy(settings);

    const nlds_image frame = nlds_image_f32(&grey[0][0], WIDTH, HEIGHT, 0);
    const nlds_flow flow = nlds_flow_interleaved(&motion[0][0][0], WIDTH, HEIGHT, 0);
    for (int t = 0; t < FRAMES; t++) {
        draw(t);
        CHECK(nlds_cuboids_add_frame(cuboids, NULL, &frame, t > 0 ? &flow : NULL, NULL));
    }
    CHECK(nlds_cuboids_finish(cuboids, NULL));

    const size_t count = nlds_cuboids_get_point_count(cuboids);
    double points[MAX_POINTS * NLDS_POINT_SIZE];
    double descriptors[MAX_POINTS * NLDS_CUBOID_DESCRIPTOR_SIZE];
    CHECK(nlds_cuboids_get_points(cuboids, points, count * NLDS_POINT_SIZE));
    CHECK(nlds_cuboids_get_descriptors(cuboids, descriptors, count * NLDS_CUBOID_DESCRIPTOR_SIZE));
    nlds_cuboids_destroy(cuboids);

    for (size_t i = 0; i < count; i++) {
        const double *point = points + i * NLDS_POINT_SIZE;
        printf("x %2.0f, y %2.0f, frame %2.0f, strength %.4f, descriptor %.3f ...\n", point[0],
               point[1], point[2], point[3], descriptors[i * NLDS_CUBOID_DESCRIPTOR_SIZE]);
    }
    return count == MAX_POINTS ? EXIT_SUCCESS : EXIT_FAILURE;
}
