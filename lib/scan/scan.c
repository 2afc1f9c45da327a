#include "scan/scan.h"

void nlds_scan_report(const nlds_scan *scan, nlds_span span)
{
    if (span.label != NULL) {
        scan->listener(scan->user_data, &span);
    }
}

void nlds_scan_trace(const nlds_scan *scan, nlds_span stretch, const double *probabilities)
{
    if (scan->trace_listener != NULL) {
        scan->trace_listener(scan->trace_data, &stretch, probabilities,
                             nlds_scan_count_classes(scan) + 1);
    }
}
