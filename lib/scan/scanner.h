/* What the rest of the library needs of a scanner. */
#ifndef NLDS_SCAN_SCANNER_H
#define NLDS_SCAN_SCANNER_H

#include "model/model.h"

#include <nlds/scanner.h>

/* One of `listener` and `callback` is NULL. */
nlds_status nlds_scanner_create_on(nlds_model *model, nlds_span_listener *listener,
                                   nlds_span_callback *callback, void *user_data, nlds_scanner **out);

#endif
