/* The public calls by which a recognizer takes recordings. */
#include "core/validate.h"
#include "recognizer/recognizer.h"

#include <nlds/recording.h>

/* A recognizer takes these on with its first recording, and keeps them. */
static nlds_status get_recording_options(const nlds_recognizer *recognizer, nlds_options *out)
{
    *out = recognizer->options;
    return nlds_recognizer_get_recording_count(recognizer) == 0 ? nlds_options_suit_recordings(out)
                                                                : NLDS_OK;
}

nlds_status nlds_clip_create_recording(const nlds_recognizer *recognizer, nlds_clip **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    nlds_options options;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    NLDS_TRY(get_recording_options(recognizer, &options));
    return nlds_clip_create_with(&options, true, out);
}

nlds_status nlds_recognizer_add_recording(nlds_recognizer *recognizer, const nlds_clip *recording,
                                          const nlds_intervals *intervals, uint64_t group)
{
    NLDS_DEFAULT_FLOATING_POINT;
    nlds_options options;
    NLDS_TRY(nlds_recognizer_validate_changeable(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(recording));
    if (recognizer->purpose != NLDS_PURPOSE_CLASSIFY) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "without labels a recognizer takes clips, not recordings");
    }
    if (recognizer->set.count > 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the recognizer has clips, so it takes no recordings");
    }
    NLDS_TRY(get_recording_options(recognizer, &options));
    nlds_clip_lend_options(recording, recognizer->recordings.count == 0, &options);
    NLDS_TRY(nlds_clip_validate_recording(recording, &options));
    NLDS_TRY(
        nlds_recording_set_add(&recognizer->recordings, &options, recording, intervals, group));
    recognizer->options = options;
    nlds_recognizer_forget_model(recognizer);
    return NLDS_OK;
}

size_t nlds_recognizer_get_recording_count(const nlds_recognizer *recognizer)
{
    if (recognizer == NULL) {
        return 0;
    }
    const nlds_segmenter *segmenter = recognizer->is_loaded ? recognizer->model->segmenter : NULL;
    return segmenter != NULL ? segmenter->recording_count : recognizer->recordings.count;
}
