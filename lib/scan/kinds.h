/* The kinds of scanning, and which of them a model and a listener call for. */
#ifndef NLDS_SCAN_KINDS_H
#define NLDS_SCAN_KINDS_H

#include "scan/subject.h"

typedef enum nlds_scan_kind {
    NLDS_SCAN_WINDOWS,  /* a model of clips */
    NLDS_SCAN_DECODING, /* of whole recordings */
    NLDS_SCAN_ALARMS,   /* of normal footage */
    NLDS_SCAN_MOMENTS   /* vectors, by any model that gives them */
} nlds_scan_kind;

nlds_scan_kind nlds_scan_get_kind(const nlds_scan *scan);

/* The length of a window unless it is set. */
size_t nlds_scan_get_usual_length(const nlds_scan *scan);

nlds_status nlds_scan_create_scene(const nlds_scan *scan, nlds_subject **out);

#endif
