/* Synthetic clips: a textured stick figure acts before a still, textured background. Its limbs are
 * rigid, so the flow is exact.
 *
 *     figure *actor = figure_create(FIGURE_WALK, seed, 64, 48, false);
 *     for (size_t t = 0; t < 40; t++) {
 *         use(figure_frame(actor, t), figure_flow(actor, t));
 *     }
 *     figure_destroy(actor);
 *
 * A movement repeats every 10 to 30 frames, and a clip has no end: a figure that leaves the frame
 * comes back at the other side. */
#ifndef EXAMPLES_FIGURES_H
#define EXAMPLES_FIGURES_H

#include <nlds/view.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

NLDS_BEGIN_DECLARATIONS

typedef enum figure_action {
    FIGURE_WALK,      /* travels */
    FIGURE_WAVE,      /* in place */
    FIGURE_JUMP,      /* in place */
    FIGURE_BEND,      /* in place */
    FIGURE_HOP,       /* travels */
    FIGURE_CARTWHEEL, /* travels */
    FIGURE_ACTION_COUNT
} figure_action;

typedef struct figure figure;

const char *figure_action_name(figure_action action);

/* The seed picks the figure's size, tempo, phase, place and textures. The scene scales with the
 * height, and `leftward` gives its exact mirror image. NULL if memory runs out. */
figure *figure_create(figure_action action, uint64_t seed, size_t width, size_t height,
                      bool leftward);
void figure_destroy(figure *actor);

/* The time from frame to frame, 1 unless set: 0.5 films the scene at twice the frame rate. */
void figure_set_time_step(figure *actor, double step);

/* Frame t as packed 8-bit rows, valid until the next call of this function. */
const nlds_image *figure_frame(figure *actor, size_t t);

/* The flow from frame t - 1 to frame t, on the former's pixels, as packed (u, v) pairs; NULL for
 * frame 0. Valid until the next call of this function. */
const nlds_flow *figure_flow(figure *actor, size_t t);

/* A wide view of several figures, each of which hides those that joined before it. */
typedef struct crowd crowd;

/* NULL if memory runs out. */
crowd *crowd_create(size_t width, size_t height);
void crowd_destroy(crowd *people);

/* Takes over one of at most 8 figures, with the corner of its frame here, maybe out of view. */
void crowd_add(crowd *people, figure *actor, long left, long top);

/* As figure_frame() and figure_flow(). */
const nlds_image *crowd_frame(crowd *people, size_t t);
const nlds_flow *crowd_flow(crowd *people, size_t t);

NLDS_END_DECLARATIONS

#endif
