#ifndef NLDS_SCAN_SPAN_H
#define NLDS_SCAN_SPAN_H

#include "clip/clock.h"
#include "scan/trail.h"

#include <nlds/span.h>

struct nlds_span {
    size_t actor;
    size_t start;
    size_t end;
    const char *label;
    double score;
    double probability;
    const nlds_clock *clock;
    double familiarity;
    bool is_unknown;
    const nlds_trail *trail; /* it has a box, unless the span has no frames */
};

#endif
