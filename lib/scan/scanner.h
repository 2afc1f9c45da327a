/* The inside of a scanner. */
#ifndef NLDS_SCAN_SCANNER_H
#define NLDS_SCAN_SCANNER_H

#include "feed/working_frame.h"
#include "motion/mask.h"
#include "scan/actor_windows.h"

#include <nlds/embedder.h>
#include <nlds/scanner.h>

struct nlds_scanner {
    nlds_scan scan;
    nlds_span_callback *callback; /* of nlds_scanner_create() */
    void *callback_data;
    nlds_subjects subjects;
    size_t frame_count; /* that all parts have taken; after a failure, some have one more */
    size_t rows_taken;  /* of the features whose call failed */
    nlds_mask mask;
    nlds_clock clock;
    nlds_frame_size source_size; /* of the caller's frames, which a feed may have shrunk */
    nlds_subject *scene;         /* its extractor also keeps the frames' size */
    nlds_finder *finder;
    nlds_actor_windows actor_windows;

    bool has_feed;
    const nlds_clip *recording; /* whose scan failed, and may go on; only compared */
    bool has_been_crowded;      /* with as many actors as it can follow */

    bool has_boxes;
    nlds_actors boxes; /* as the caller last set them */
    nlds_actors given; /* followed up to the last frame */
};

/* Who hears of what a scanner finds: one of the three. */
typedef struct nlds_scanner_outlet {
    nlds_span_listener *listener;
    nlds_span_callback *callback;
    nlds_vector_listener *vector_listener;
    const nlds_embedding *embedding; /* for the vectors; copied */
    void *user_data;
} nlds_scanner_outlet;

/* Of the options it reads those that are only recorded, which may be newer than the model's. */
nlds_status nlds_scanner_create_on(nlds_model *model, const nlds_options *options,
                                   nlds_scanner_outlet outlet, nlds_scanner **out);

/* Makes the scene anew, with windows of this length. A failure changes nothing. */
nlds_status nlds_scanner_start_scene(nlds_scanner *self, size_t length);

/* Not NULL, and without frames so far. */
nlds_status nlds_scanner_validate_unstarted(const nlds_scanner *scanner);

/* For a feed that is to fill the scanner, which must have no frames: also gives its options. */
nlds_status nlds_scanner_get_sink(nlds_scanner *scanner, nlds_feed_sink *out,
                                  nlds_options *options);

#endif
