#include "scan/moments.h"

#include "core/error.h"
#include "scan/sliding.h"

static nlds_status judge(nlds_sliding *sliding, nlds_context *context, const nlds_timeline *window,
                         size_t start, size_t end)
{
    nlds_status status = NLDS_OK;
    const nlds_scan *scan = sliding->subject.scan;
    nlds_timeline action = {0};
    double vector[NLDS_EMBEDDING_SIZE];
    NLDS_TRY_OR_CLEAN_UP(nlds_timeline_copy_action(window, &scan->model->options, &action));
    if (action.count > 0) {
        const nlds_span stretch = nlds_subject_get_stretch(&sliding->subject, start, end);
        NLDS_TRY_OR_CLEAN_UP(
            nlds_embed_timeline(&scan->embedding, &scan->model->fusion, context, &action, vector));
        scan->vector_listener(scan->user_data, &stretch, vector, NLDS_EMBEDDING_SIZE);
    }
clean_up:
    nlds_timeline_release(&action);
    return status;
}

nlds_status nlds_moments_create(const nlds_scan *scan, nlds_subject **out)
{
    static const nlds_subject_methods methods = {nlds_sliding_catch_up, nlds_sliding_finish, NULL};
    return nlds_sliding_create(sizeof(nlds_sliding), &methods, scan,
                               nlds_window_layout_of(scan->length), judge, out);
}
