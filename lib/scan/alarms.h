/* The scene under a model of normal footage: spans of what is unusual, and where it is. */
#ifndef NLDS_SCAN_ALARMS_H
#define NLDS_SCAN_ALARMS_H

#include "scan/subject.h"

nlds_status nlds_alarms_create(const nlds_scan *scan, nlds_subject **out);

#endif
