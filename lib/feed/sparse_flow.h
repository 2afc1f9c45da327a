/* The caller's flow: all over a small picture, and in a large one only around what changes. */
#ifndef NLDS_FEED_SPARSE_FLOW_H
#define NLDS_FEED_SPARSE_FLOW_H

#include "actors/viewport.h"
#include "feed/changes.h"

#include <nlds/feed.h>

enum {
    NLDS_MOST_FLOW_REGIONS = 64
};

/* Packed (u, v) pairs. All zeros is a field without room. */
typedef struct nlds_flow_field {
    nlds_frame_size size;
    float *pairs;
    size_t capacity;
    size_t region_count; /* the flow is 0 outside the regions, which may overlap */
    nlds_viewport regions[NLDS_MOST_FLOW_REGIONS];
} nlds_flow_field;

typedef struct nlds_flow_source {
    nlds_flow_function *function;
    void *user_data;
    const double *options;
    float working_height;
    nlds_changes *changes; /* room to work in */

    /* The two pictures and the flow of one patch. */
    unsigned char *pixels;
    size_t pixel_capacity;
    float *pairs;
    size_t pair_capacity;
    struct nlds_sample_place *columns;
    size_t column_capacity;
} nlds_flow_source;

void nlds_flow_source_release(nlds_flow_source *source);

/* Makes the field 0 all over, at this size. */
nlds_status nlds_flow_field_clear(nlds_flow_field *field, nlds_frame_size size);

/* Makes the field a share of another. */
nlds_status nlds_flow_field_scale(nlds_flow_field *field, const nlds_flow_field *whole,
                                  float share);

/* The pictures have one size. Those that hardly differ cost no flow. */
nlds_status nlds_compute_sparse_flow(nlds_flow_source *source, const nlds_context *context,
                                     const nlds_byte_picture *earlier,
                                     const nlds_byte_picture *later, nlds_flow_field *out);

#endif
