/* A street with exact flow: walkers go rightwards along one lane, under a tree that sways. */
#ifndef NLDS_TESTS_STREET_H
#define NLDS_TESTS_STREET_H

#include <nlds/nlds.h>

enum {
    STREET_WIDTH = 96,
    STREET_HEIGHT = 72,
    STREET_LANE = 36,
    WALKER_SIDE = 14
};

/* One more walker, who is seen from frame `start` to before `end`. A pace of 1 is the usual. */
typedef struct stranger {
    size_t start;
    size_t end;
    double x; /* of his centre, at the start */
    double y;
    double pace;
    bool struggles; /* he shakes to and fro, on the spot */
} stranger;

typedef struct street_plan {
    uint64_t seed;
    size_t frames;
    bool is_deserted; /* no usual walkers, and no wind */
    stranger stranger;
} street_plan;

/* The views last until the next call. */
void draw_street(street_plan plan, size_t t, nlds_image *frame, nlds_flow *flow);

nlds_clip *street_clip(const nlds_recognizer *recognizer, street_plan plan);

/* An empty recognizer for normal footage, at the street's own size. */
nlds_recognizer *street_recognizer(void);

#endif
