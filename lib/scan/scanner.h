/* What the rest of the library needs of a scanner. */
#ifndef NLDS_SCAN_SCANNER_H
#define NLDS_SCAN_SCANNER_H

#include "feed/working_frame.h"
#include "model/model.h"

#include <nlds/embedder.h>
#include <nlds/scanner.h>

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

/* For a feed that is to fill the scanner, which must have no frames: also gives its options. */
nlds_status nlds_scanner_get_sink(nlds_scanner *scanner, nlds_feed_sink *out,
                                  nlds_options *options);

#endif
