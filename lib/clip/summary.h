/* What a recording keeps of the whole scene, beside the dense blocks: how much moves and where, and
 * a coarse picture. Unlike the blocks, these also speak of still frames. */
#ifndef NLDS_CLIP_SUMMARY_H
#define NLDS_CLIP_SUMMARY_H

#include "cues/observations.h"
#include "motion/analyser.h"

#define NLDS_LARGEST_SUMMARY_NUMBER 1e12F

enum {
    /* A summary covers so many frames, from a multiple of that on. */
    NLDS_SUMMARY_FRAMES = 4,

    /* The numbers in each part of a digest. */
    NLDS_MOTION_NUMBERS = 11,
    NLDS_CENTRE_NUMBERS = 3,
    NLDS_OUTLINE_NUMBERS = 6 * 4,
    NLDS_MAP_NUMBERS = 4 * 5 * 4,
    NLDS_PICTURE_NUMBERS = 6 * 8 * 4,

    NLDS_SUMMARY_NUMBERS = 7 + NLDS_MAP_NUMBERS + NLDS_PICTURE_NUMBERS
};

/* Where to write the parts of a stretch's description. */
typedef struct nlds_digest {
    double *motion;  /* the foreground's size, shape and speed, and the camera's speed; it starts
                        with the root of the foreground's share */
    double *centre;  /* its place in the frame, and its way across */
    double *outline; /* how far edges of each direction extend, wherever in the view they are */
    double *map;     /* the foreground's share, flow and speed in a grid over the frame */
    double *picture; /* the strength of edges in four directions, in a grid over the view */
} nlds_digest;

/* Adds the step to frame number `frame`. There is room for one more summary.
 * `aspect` is the whole frame's width over its height. */
void nlds_summaries_add(nlds_observations *summaries, const nlds_motion *motion, size_t frame,
                        float aspect);

/* Describes any number of summaries as one stretch. */
void nlds_summaries_digest(const nlds_observations *summaries, nlds_digest out);

#endif
