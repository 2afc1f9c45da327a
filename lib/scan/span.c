#include "scan/span.h"

#include "core/validate.h"

size_t nlds_span_get_actor(const nlds_span *span)
{
    return span != NULL ? span->actor : NLDS_SCENE;
}

size_t nlds_span_get_start(const nlds_span *span)
{
    return span != NULL ? span->start : 0;
}

size_t nlds_span_get_end(const nlds_span *span)
{
    return span != NULL ? span->end : 0;
}

double nlds_span_get_start_seconds(const nlds_span *span)
{
    return span != NULL ? nlds_clock_get_seconds(span->clock, span->start) : 0;
}

double nlds_span_get_end_seconds(const nlds_span *span)
{
    return span != NULL ? nlds_clock_get_end(span->clock, span->start, span->end) : 0;
}

const char *nlds_span_get_label(const nlds_span *span)
{
    return span != NULL ? span->label : NULL;
}

double nlds_span_get_score(const nlds_span *span)
{
    return span != NULL ? span->score : 0;
}

double nlds_span_get_probability(const nlds_span *span)
{
    return span != NULL ? span->probability : 0;
}

double nlds_span_get_familiarity(const nlds_span *span)
{
    return span != NULL ? span->familiarity : 0;
}

bool nlds_span_is_unknown(const nlds_span *span)
{
    return span != NULL && span->is_unknown;
}

nlds_status nlds_span_get_box(const nlds_span *span, size_t frame, double *box, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(span));
    if (frame < span->start || frame >= span->end) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT,
                         "frame is %zu, but the span starts at %zu and ends before %zu", frame,
                         span->start, span->end);
    }
    const nlds_box found = nlds_trail_get(span->trail, frame);
    const double numbers[] = {found.left, found.top, nlds_box_width(found), nlds_box_height(found)};
    return nlds_copy_out("box", numbers, NLDS_BOX_SIZE, box, capacity);
}
