/* The scene or an actor, as a scanner follows it: its steps, its boxes and its spans. How steps
 * come by their votes depends on the kind of model; each kind's struct starts with a subject. */
#ifndef NLDS_SCAN_SUBJECT_H
#define NLDS_SCAN_SUBJECT_H

#include "clip/extractor.h"
#include "scan/scan.h"
#include "scan/smoother.h"

typedef struct nlds_subject nlds_subject;

/* After a failure, either of the first two may be called again. */
typedef struct nlds_subject_methods {
    /* Does the work that earlier frames have left due. */
    nlds_status (*catch_up)(nlds_subject *subject, nlds_context *context);
    /* Judges the steps that are left, and reports the last spans. */
    nlds_status (*finish)(nlds_subject *subject, nlds_context *context);
    /* Frees what the kind's struct holds besides the subject; NULL if nothing. */
    void (*release)(nlds_subject *subject);
} nlds_subject_methods;

struct nlds_subject {
    const nlds_subject_methods *methods;
    const nlds_scan *scan; /* outlives the subject */
    nlds_extractor extractor;
    bool may_forget; /* its steps, since none has a vote yet */
    nlds_smoother smoother;
    nlds_span current;
    nlds_trail trail;
    size_t traced; /* the first frame that the trace has not had */
};

/* Fills a zeroed subject. After a failure too, it is to be destroyed. */
nlds_status nlds_subject_init(nlds_subject *subject, const nlds_subject_methods *methods,
                              const nlds_scan *scan, nlds_extractor extractor,
                              nlds_change_rule rule);

/* Frees the kind's whole struct. NULL is harmless. */
void nlds_subject_destroy(nlds_subject *subject);

/* Notes where the subject is in the frame that the extractor has just taken or passed. */
void nlds_subject_note_box(nlds_subject *subject, nlds_box box);

/* The subject's frames from `start` to before `end`, without a label. */
nlds_span nlds_subject_get_stretch(const nlds_subject *subject, size_t start, size_t end);

/* Gives the current span the label, score and the like of `judged`. A new label starts now. */
void nlds_subject_set_current(nlds_subject *subject, nlds_span judged);

/* Traces the frames before `end` that the trace has not had. */
void nlds_subject_trace(nlds_subject *subject, size_t end, const double *probabilities);

#endif
