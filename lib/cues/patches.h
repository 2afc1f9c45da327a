/* The cue of patches: how each small part of the view has moved over the last few frames. It only
 * observes. A model of normal footage looks the patches up in its map of usual motion. */
#ifndef NLDS_CUES_PATCHES_H
#define NLDS_CUES_PATCHES_H

enum {
    /* A slab of so many frames gives one set of patches, all stamped with one of its frames. */
    NLDS_PATCH_SLAB = 4,
    /* A patch tells of so many frames, and a shorter video has none. */
    NLDS_PATCH_FRAMES = 2 * NLDS_PATCH_SLAB,
    /* A patch's numbers are shares of this. */
    NLDS_PATCH_LEVELS = 256
};

typedef struct nlds_flow_patch {
    unsigned char x; /* of its centre, in the frame's width */
    unsigned char y;
    unsigned char speed;     /* of its mean flow, on a logarithmic scale */
    unsigned char direction; /* of its mean flow, in turns */
    unsigned char coherence; /* the length of the mean flow around it, over the mean length */
    unsigned char cover;     /* how much of it moves */
} nlds_flow_patch;

#endif
