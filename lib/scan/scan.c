#include "scan/scan.h"

#include "scan/smoother.h"

bool nlds_scan_is_unfamiliar(const nlds_scan *scan, const double *sums, double count)
{
    return sums[nlds_vote_familiarity(nlds_scan_count_classes(scan))] / count <
           scan->least_familiarity;
}

nlds_span nlds_scan_label_span(const nlds_scan *scan, nlds_span span, size_t class_index,
                               bool is_unknown, const double *sums, double count)
{
    const size_t class_count = nlds_scan_count_classes(scan);
    span.label = is_unknown ? scan->unknown_label : scan->model->labels.texts[class_index];
    if (span.label != NULL) {
        span.is_unknown = is_unknown;
        span.score = sums[class_index] / count;
        span.probability = sums[nlds_vote_probabilities(class_count) + class_index] / count;
        span.familiarity = sums[nlds_vote_familiarity(class_count)] / count;
    }
    return span;
}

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
