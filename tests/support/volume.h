/* A whole clip in memory, for brute-force answers about points and cuboids. */
#ifndef NLDS_TESTS_VOLUME_H
#define NLDS_TESTS_VOLUME_H

#include "support/generate.h"
#include "support/suite.h"

#include <nlds/view.h>

typedef struct volume {
    long width;
    long height;
    long length;
    float *grey;
    float *u; /* frame t holds the flow from t to t + 1 */
    float *v;
} volume;

static inline long within(long index, long count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

/* Edges repeat. */
static inline size_t voxel(const volume *clip, long x, long y, long t)
{
    const long row = within(t, clip->length) * clip->height + within(y, clip->height);
    return (size_t)(row * clip->width + within(x, clip->width));
}

static inline size_t voxel_count(const volume *clip)
{
    return (size_t)(clip->width * clip->height * clip->length);
}

/* Runs the statement that follows for each voxel, in the order of memory. */
#define FOR_EACH_VOXEL(clip)                                                                       \
    for (long t = 0; t < (clip)->length; t++)                                                      \
        for (long y = 0; y < (clip)->height; y++)                                                  \
            for (long x = 0; x < (clip)->width; x++)

static inline volume black_volume(long width, long height, long length)
{
    volume clip = {width, height, length, NULL, NULL, NULL};
    clip.grey = scratch(voxel_count(&clip), sizeof *clip.grey);
    clip.u = scratch(voxel_count(&clip), sizeof *clip.u);
    clip.v = scratch(voxel_count(&clip), sizeof *clip.v);
    return clip;
}

static inline volume noise_volume(uint64_t seed, long width, long height, long length)
{
    nlds_random random = {seed};
    const volume clip = black_volume(width, height, length);
    for (size_t i = 0; i < voxel_count(&clip); i++) {
        clip.grey[i] = (float)nlds_random_uniform(&random);
        clip.u[i] = (float)(random_normal(&random) + clip.grey[i]);
        clip.v[i] = (float)random_normal(&random);
    }
    return clip;
}

static inline nlds_image volume_frame(const volume *clip, long t)
{
    return nlds_image_f32(clip->grey + voxel(clip, 0, 0, t), (size_t)clip->width,
                          (size_t)clip->height, 0);
}

/* The flow that leads to frame t. */
static inline nlds_flow volume_flow(const volume *clip, long t)
{
    const size_t start = voxel(clip, 0, 0, t - 1);
    return nlds_flow_planar(clip->u + start, clip->v + start, (size_t)clip->width,
                            (size_t)clip->height, 0);
}

#endif
