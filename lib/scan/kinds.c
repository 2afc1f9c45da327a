#include "scan/kinds.h"

#include "core/error.h"
#include "scan/alarms.h"
#include "scan/decoding.h"
#include "scan/moments.h"
#include "scan/window.h"

nlds_scan_kind nlds_scan_get_kind(const nlds_scan *scan)
{
    if (scan->vector_listener != NULL) {
        return NLDS_SCAN_MOMENTS;
    }
    if (scan->model->purpose == NLDS_PURPOSE_FIND_UNUSUAL) {
        return NLDS_SCAN_ALARMS;
    }
    return scan->model->segmenter != NULL ? NLDS_SCAN_DECODING : NLDS_SCAN_WINDOWS;
}

size_t nlds_scan_get_usual_length(const nlds_scan *scan)
{
    const nlds_model *model = scan->model;
    switch (nlds_scan_get_kind(scan)) {
    case NLDS_SCAN_DECODING:
        return nlds_hops_get_window(&model->segmenter->hops);
    case NLDS_SCAN_ALARMS:
        return nlds_novelty_get_layout(&model->options, model->novelty.map == NULL).length;
    default:
        return (size_t)nlds_own_option(&model->options, NLDS_WINDOW_LENGTH);
    }
}

nlds_status nlds_scan_create_scene(const nlds_scan *scan, nlds_subject **out)
{
    switch (nlds_scan_get_kind(scan)) {
    case NLDS_SCAN_DECODING:
        return nlds_decoding_create(scan, out);
    case NLDS_SCAN_ALARMS:
        return nlds_alarms_create(scan, out);
    case NLDS_SCAN_MOMENTS:
        return nlds_moments_create(scan, out);
    default:
        if (scan->model->purpose == NLDS_PURPOSE_EMBED) {
            return NLDS_FAIL(
                NLDS_ERROR_STATE,
                "the model was trained to give vectors, so it has no labels for spans");
        }
        return nlds_window_create_for_scene(scan, out);
    }
}
