/* The public setters and getters of a scanner. */
#include "core/memory.h"
#include "core/validate.h"
#include "scan/kinds.h"
#include "scan/scanner.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_WINDOW = 8
};

static const double MOST_SENSITIVITY = 1e6;

nlds_status nlds_scanner_set_window(nlds_scanner *scanner, size_t frames)
{
    NLDS_TRY(nlds_scanner_validate_unstarted(scanner));
    NLDS_TRY(nlds_validate_size("frames", frames, LEAST_WINDOW, NLDS_SCANNER_MAX_WINDOW));
    if (nlds_scan_get_kind(&scanner->scan) == NLDS_SCAN_DECODING) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "a model of whole recordings has windows of its own");
    }
    if (nlds_scan_get_kind(&scanner->scan) == NLDS_SCAN_ALARMS && frames != scanner->scan.length) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "a model of normal footage knows only its own window of %zu frames",
                         scanner->scan.length);
    }
    return nlds_scanner_start_scene(scanner, frames);
}

size_t nlds_scanner_get_window(const nlds_scanner *scanner)
{
    return scanner != NULL ? scanner->scan.length : 0;
}

nlds_status nlds_scanner_set_least_familiarity(nlds_scanner *scanner, double familiarity)
{
    NLDS_TRY(nlds_scanner_validate_unstarted(scanner));
    NLDS_TRY(nlds_validate_range("familiarity", familiarity, 0, 1));
    scanner->scan.least_familiarity = familiarity;
    return NLDS_OK;
}

double nlds_scanner_get_least_familiarity(const nlds_scanner *scanner)
{
    return scanner != NULL ? scanner->scan.least_familiarity : 0;
}

nlds_status nlds_scanner_set_unknown_label(nlds_scanner *scanner, const char *label)
{
    char *copy = NULL;
    NLDS_TRY(nlds_scanner_validate_unstarted(scanner));
    if (label != NULL) {
        NLDS_TRY(nlds_validate_label(label));
        NLDS_TRY(NLDS_NEW_COPY(copy, label, strlen(label) + 1));
    }
    nlds_free(scanner->scan.unknown_label);
    scanner->scan.unknown_label = copy;
    return NLDS_OK;
}

nlds_status nlds_scanner_set_sensitivity(nlds_scanner *scanner, const char *label, double factor)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(nlds_scanner_validate_unstarted(scanner));
    NLDS_TRY(nlds_validate_label(label));
    NLDS_TRY(nlds_validate_range("factor", factor, 1 / MOST_SENSITIVITY, MOST_SENSITIVITY));
    const size_t class_index = nlds_labels_find(&scanner->scan.model->labels, label);
    if (class_index == nlds_scan_count_classes(&scanner->scan)) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "the model has no class \"%s\"", label);
    }
    scanner->scan.log_sensitivities[class_index] = log(factor);
    return NLDS_OK;
}

nlds_status nlds_scanner_set_trace_listener(nlds_scanner *scanner, nlds_trace_listener *listener,
                                            void *user_data)
{
    NLDS_TRY(nlds_scanner_validate_unstarted(scanner));
    scanner->scan.trace_listener = listener;
    scanner->scan.trace_data = user_data;
    return NLDS_OK;
}

nlds_status nlds_scanner_set_current_labels(nlds_scanner *scanner, bool enabled)
{
    NLDS_TRY(nlds_scanner_validate_unstarted(scanner));
    scanner->scan.keeps_current_labels = enabled;
    return NLDS_OK;
}

nlds_status nlds_scanner_set_subjects(nlds_scanner *scanner, nlds_subjects subjects)
{
    NLDS_TRY(nlds_scanner_validate_unstarted(scanner));
    if ((unsigned)subjects > NLDS_SUBJECTS_BOTH) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "subjects is %d, which is not an nlds_subjects",
                         (int)subjects);
    }
    if (subjects != NLDS_SUBJECTS_SCENE &&
        (nlds_scan_get_kind(&scanner->scan) == NLDS_SCAN_ALARMS ||
         nlds_scan_get_kind(&scanner->scan) == NLDS_SCAN_MOMENTS)) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "unusual events and vectors are of the whole scene, not of actors");
    }
    if (subjects != NLDS_SUBJECTS_SCENE && scanner->callback != NULL) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "a callback cannot tell actors apart: make the scanner "
                                           "with nlds_scanner_create_with_listener()");
    }
    if (subjects != NLDS_SUBJECTS_SCENE &&
        nlds_fusion_count_channels(&scanner->scan.model->fusion) > 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "the model needs the caller's features, which actors do not have");
    }
    if (scanner->has_feed) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "the subjects cannot change once the scanner has a feed");
    }
    if (subjects != NLDS_SUBJECTS_SCENE &&
        nlds_scan_get_kind(&scanner->scan) == NLDS_SCAN_DECODING) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "a model of whole recordings labels the scene, not actors");
    }
    scanner->subjects = subjects;
    return NLDS_OK;
}

nlds_subjects nlds_scanner_get_subjects(const nlds_scanner *scanner)
{
    return scanner != NULL ? scanner->subjects : NLDS_SUBJECTS_SCENE;
}

nlds_status nlds_scanner_set_mask(nlds_scanner *scanner, const nlds_image *mask)
{
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    NLDS_TRY(nlds_extractor_validate_mask(&scanner->scene->extractor, mask));
    return nlds_mask_replace(&scanner->mask, mask);
}

nlds_status nlds_scanner_set_boxes(nlds_scanner *scanner, const size_t *actors, const double *boxes,
                                   size_t count)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    if (scanner->subjects == NLDS_SUBJECTS_SCENE) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "boxes need actors among the subjects: see nlds_scanner_set_subjects()");
    }
    if (!scanner->has_boxes && nlds_scanner_validate_unstarted(scanner) != NLDS_OK) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the scanner finds its own actors, since it got no "
                                           "boxes before its first frame");
    }
    NLDS_TRY(nlds_actors_from_boxes(actors, boxes, count, &scanner->boxes));
    scanner->has_boxes = true;
    return NLDS_OK;
}
