/* What the rest of the library needs of a scanner. */
#ifndef NLDS_SCAN_SCANNER_H
#define NLDS_SCAN_SCANNER_H

#include "feed/working_frame.h"
#include "model/model.h"

#include <nlds/scanner.h>

/* One of `listener` and `callback` is NULL. */
nlds_status nlds_scanner_create_on(nlds_model *model, double frame_rate,
                                   nlds_span_listener *listener, nlds_span_callback *callback,
                                   void *user_data, nlds_scanner **out);

/* For a feed that is to fill the scanner, which must have no frames: also gives its options. */
nlds_status nlds_scanner_get_sink(nlds_scanner *scanner, nlds_feed_sink *out,
                                  nlds_options *options);

#endif
