/* What the subjects of a scanner share, and the one way out for what they find. */
#ifndef NLDS_SCAN_SCAN_H
#define NLDS_SCAN_SCAN_H

#include "model/model.h"
#include "scan/span.h"

#include <nlds/embedder.h>
#include <nlds/scanner.h>

typedef struct nlds_scan {
    nlds_model *model;
    size_t length; /* of a window, in steps */
    double least_familiarity;
    char *unknown_label;       /* NULL if what is unfamiliar gets no span */
    double *log_sensitivities; /* one for each class */
    double threshold;          /* of a model of normal footage */
    bool keeps_current_labels;
    const nlds_clock *clock;
    nlds_shift enlargement; /* from the frames' pixels to those that boxes are told in */
    nlds_span_listener *listener;
    nlds_vector_listener *vector_listener; /* in its place, or NULL */
    nlds_embedding embedding;
    void *user_data;
    nlds_trace_listener *trace_listener; /* or NULL */
    void *trace_data;
} nlds_scan;

static inline size_t nlds_scan_count_classes(const nlds_scan *scan)
{
    return scan->model->labels.count;
}

/* Whether the mean of `count` votes is below the least familiarity. */
bool nlds_scan_is_unfamiliar(const nlds_scan *scan, const double *sums, double count);

/* Gives a span the label of a class, or that for the unknown, and the class's means over `count`
 * votes. */
nlds_span nlds_scan_label_span(const nlds_scan *scan, nlds_span span, size_t class_index,
                               bool is_unknown, const double *sums, double count);

/* Tells the listener of a span that has ended, unless it has no label. */
void nlds_scan_report(const nlds_scan *scan, nlds_span span);

/* Tells the trace's listener, if any, of a stretch: a probability for each class, and for none. */
void nlds_scan_trace(const nlds_scan *scan, nlds_span stretch, const double *probabilities);

#endif
