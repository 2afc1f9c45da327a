/* The scene as a vector for each window. */
#ifndef NLDS_SCAN_MOMENTS_H
#define NLDS_SCAN_MOMENTS_H

#include "scan/subject.h"

nlds_status nlds_moments_create(const nlds_scan *scan, nlds_subject **out);

#endif
