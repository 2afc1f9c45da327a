/* Small synthetic videos with exact flow, and the flaws that real ones have. */
#ifndef NLDS_TESTS_FILMING_H
#define NLDS_TESTS_FILMING_H

#include "figures.h"

#include <nlds/nlds.h>

enum {
    FILM_WIDTH = 80,
    FILM_HEIGHT = 60
};

/* Scenes other than a figure move all over. */
typedef enum scenery {
    SCENERY_FIGURE,
    SCENERY_RIPPLES,
    SCENERY_SWIRL,
    SCENERY_CROWD,
    SCENERY_RISING, /* these two slide rigidly, as under a panning camera */
    SCENERY_FALLING,
    SCENERY_END
} scenery;

/* Zero, in any field after `frames`, means no flaw. */
typedef struct take {
    scenery scene;
    figure_action action;
    uint64_t seed;
    size_t frames;
    bool mirrored;
    double enlargement;  /* 1 is twice the size */
    double dimming;      /* 0.5 is half the contrast */
    double noise;        /* the deviation of noise in grey levels, and a tenth of it in the flow */
    size_t repeat_every; /* every so many frames, one is shown twice */
    size_t lead_in;      /* still frames before the action */
    double pan;          /* pixels a frame */
} take;

typedef struct film film;

film *film_create(take plan);
void film_destroy(film *reel);

/* Goes to the next frame; false at the end. The first frame's flow is zero. */
bool film_advance(film *reel, nlds_image *frame, nlds_flow *flow);

/* A finished clip of the take. */
nlds_clip *film_clip(const nlds_recognizer *recognizer, nlds_context *context, take plan);

const char *take_label(take plan);
void add_take(nlds_recognizer *recognizer, take plan);

/* An empty recognizer that works at the films' own size, with a small codebook. */
nlds_recognizer *small_recognizer(void);

/* Adds `each` clips of 40 frames of the first `actions` actions, facing right. */
void add_figures(nlds_recognizer *recognizer, size_t actions, size_t each);

#endif
