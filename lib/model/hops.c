#include "model/hops.h"

#include "clip/summary.h"
#include "core/memory.h"
#include "core/size.h"

#include <math.h>
#include <string.h>

enum {
    /* The shapes in features need more time than a hop has. */
    WINDOW_HOPS = 4,
    SHORTEST_WINDOW = 8
};

/* The parts of a row, in order. Each cue has one, which is empty unless the cue is used. */
typedef enum part {
    MOTION = NLDS_CUE_COUNT,
    CENTRE,
    OUTLINE,
    MAP,
    PICTURE,
    LAST_MOTION,
    LAST_CENTRE,
    PART_COUNT
} part;

/* In hops from the one that is described. */
typedef struct window {
    int first;
    int last;
} window;

static const window WINDOWS[] = {
    {0, 0}, {-1, 1}, {-3, 3}, {-8, -1}, {1, NLDS_FUTURE_HOPS}, {-NLDS_PAST_HOPS, -9},
};

typedef struct part_plan {
    size_t size;
    size_t first_window;
    size_t window_count;
    double weight; /* of all its windows together */
    bool has_mixed_units;
    nlds_context_basis basis;
} part_plan;

static const part_plan VIDEO_CUE_PLAN = {NLDS_HOP_COORDINATES, 1, 4, 4, false, NLDS_PRESENT_MOTION};
static const part_plan FEATURES_PLAN = {NLDS_HOP_COORDINATES, 1, 5, 5, false, NLDS_PRESENT_MOTION};
static const part_plan SCENE_PLANS[PART_COUNT] = {
    [MOTION] = {NLDS_MOTION_NUMBERS, 1, 4, 1.8, true, NLDS_PRESENT_MOTION},
    [CENTRE] = {NLDS_CENTRE_NUMBERS, 1, 4, 0.45, true, NLDS_PLACE},
    [OUTLINE] = {NLDS_OUTLINE_NUMBERS, 1, 1, 0.3, false, NLDS_SURROUNDINGS},
    [MAP] = {NLDS_MAP_NUMBERS, 1, 4, 1, false, NLDS_PLACE},
    [PICTURE] = {NLDS_PICTURE_NUMBERS, 1, 1, 1, false, NLDS_PLACE},
    [LAST_MOTION] = {NLDS_MOTION_NUMBERS, 0, 1, 0.8, true, NLDS_SURROUNDINGS},
    [LAST_CENTRE] = {NLDS_CENTRE_NUMBERS, 0, 1, 0.3, true, NLDS_PLACE},
};

/* The share of the memory that a hop of usual motion replaces. */
static const double FORGETTING = 0.3;

void nlds_hops_release(nlds_hops *hops)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        nlds_free(hops->projections[cue].matrix);
    }
}

static part_plan plan_of(const nlds_hops *self, size_t index)
{
    if (index < NLDS_CUE_COUNT) {
        const part_plan plan = nlds_cue_takes_frames(index) ? VIDEO_CUE_PLAN : FEATURES_PLAN;
        return self->projections[index].matrix != NULL ? plan : (part_plan){0};
    }
    return self->takes_frames ? SCENE_PLANS[index] : (part_plan){0};
}

static size_t start_of(const nlds_hops *self, size_t index)
{
    size_t start = 0;
    for (size_t i = 0; i < index; i++) {
        start += plan_of(self, i).size;
    }
    return start;
}

size_t nlds_hops_get_row_size(const nlds_hops *hops)
{
    return start_of(hops, PART_COUNT);
}

size_t nlds_hops_get_context_size(const nlds_hops *hops)
{
    size_t size = 0;
    for (size_t i = 0; i < PART_COUNT; i++) {
        size += plan_of(hops, i).size * plan_of(hops, i).window_count;
    }
    return size;
}

bool nlds_hops_get_block(const nlds_hops *hops, size_t index, nlds_context_block *out)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        const part_plan plan = plan_of(hops, i);
        if (index < plan.window_count) {
            const window span = WINDOWS[plan.first_window + index];
            const bool is_aside = span.first > 0 || span.last < 0;
            *out = (nlds_context_block){
                plan.size, plan.weight / (double)plan.window_count, plan.has_mixed_units,
                is_aside && plan.basis == NLDS_PRESENT_MOTION ? NLDS_SURROUNDINGS : plan.basis};
            return true;
        }
        index -= plan.window_count;
    }
    return false;
}

size_t nlds_hops_get_window(const nlds_hops *hops)
{
    return nlds_max(WINDOW_HOPS * hops->length, SHORTEST_WINDOW);
}

/* The frames of a window that come before its hop. */
static size_t margin_of(const nlds_hops *self)
{
    return (nlds_hops_get_window(self) - self->length) / 2;
}

size_t nlds_hops_count_ready(const nlds_hops *hops, size_t frame_count)
{
    const size_t length = nlds_hops_get_window(hops);
    return frame_count >= length ? (frame_count - length + margin_of(hops)) / hops->length + 1 : 0;
}

nlds_timeline nlds_hops_view(const nlds_hops *hops, const nlds_timeline *timeline, size_t first,
                             size_t start, size_t end)
{
    const size_t length = nlds_min(nlds_hops_get_window(hops), end - start);
    const size_t margin = margin_of(hops);
    const size_t from = nlds_min(nlds_max(first, start + margin) - margin, end - length);
    nlds_timeline view =
        nlds_timeline_view_frames(timeline, first, nlds_min(first + hops->length, end));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (!nlds_cue_takes_frames(cue)) {
            view.observations[cue] =
                nlds_observations_view(&timeline->observations[cue], from, from + length);
        }
    }
    return view;
}

/* No new hop will be as near to a landmark as that landmark's neighbours in time are. Their rows
 * would stand out, and the classifier would learn them by heart, so they count as no nearer than
 * the nearest of the others. Negative distances are unmeasured. */
static void hold_off(nlds_own_landmarks own, size_t count, size_t cue, nlds_distances *distances)
{
    double nearest = INFINITY;
    for (size_t j = 0; j < count; j++) {
        const double distance = distances[j].by_cue[cue];
        if ((j < own.first || j >= own.end) && distance >= 0 && distance < nearest) {
            nearest = distance;
        }
    }
    for (size_t j = own.first; j < own.end && isfinite(nearest); j++) {
        distances[j].by_cue[cue] = fmax(distances[j].by_cue[cue], nearest);
    }
}

/* A cue that has nothing to say gets the landmarks' mean, which is the origin. */
static void project(const nlds_hops *self, size_t cue, bool is_described,
                    const nlds_distances *distances, double *out)
{
    const nlds_projection *projection = &self->projections[cue];
    const size_t count = self->fusion->count;
    for (size_t i = 0; i < NLDS_HOP_COORDINATES; i++) {
        double sum = projection->offsets[i];
        for (size_t j = 0; is_described && j < count; j++) {
            sum += projection->matrix[i * count + j] * distances[j].by_cue[cue];
        }
        out[i] = is_described ? sum : 0;
    }
}

nlds_status nlds_hops_describe(const nlds_hops *hops, nlds_context *context,
                               const nlds_timeline *view, nlds_own_landmarks own, double *row,
                               bool *has_data)
{
    nlds_status status = NLDS_OK;
    const nlds_fusion *fusion = hops->fusion;
    nlds_description description = {0};
    nlds_distances *distances = NULL;
    NLDS_TRY(NLDS_NEW(distances, fusion->count));
    NLDS_TRY_OR_CLEAN_UP(nlds_fusion_describe(fusion, context, view, NULL, &description));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_fusion_measure(fusion, context, &description, fusion->count, distances));
    *has_data = hops->takes_frames;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (hops->projections[cue].matrix != NULL) {
            const bool is_described = description.encodings[cue] != NULL;
            hold_off(own, fusion->count, cue, distances);
            project(hops, cue, is_described, distances, row + start_of(hops, cue));
            *has_data = *has_data || is_described;
        }
    }
    if (hops->takes_frames) {
        nlds_summaries_digest(&view->summaries, (nlds_digest){row + start_of(hops, MOTION),
                                                              row + start_of(hops, CENTRE),
                                                              row + start_of(hops, OUTLINE),
                                                              row + start_of(hops, MAP),
                                                              row + start_of(hops, PICTURE)});
    }
clean_up:
    nlds_description_release(&description);
    nlds_free(distances);
    return status;
}

double nlds_hops_get_motion(const nlds_hops *hops, const double *row)
{
    return hops->takes_frames ? row[start_of(hops, MOTION)] : 0;
}

void nlds_hops_remember(const nlds_hops *hops, const double *before, double *row)
{
    const size_t present = start_of(hops, MOTION);
    const size_t memory = start_of(hops, LAST_MOTION);
    const size_t size = nlds_hops_get_row_size(hops) - memory;
    const double share = fmin(FORGETTING * nlds_hops_get_motion(hops, row) / hops->usual_motion, 1);
    for (size_t i = 0; i < size; i++) {
        const double held = before != NULL ? before[memory + i] : row[present + i];
        row[memory + i] = held + share * (row[present + i] - held);
    }
}

static size_t shift(size_t index, int hops, size_t count)
{
    return hops < 0 ? index - nlds_min(index, (size_t)-hops)
                    : nlds_min(index + (size_t)hops, count - 1);
}

void nlds_hops_get_context(const nlds_hops *hops, const double *rows, size_t count, size_t index,
                           double *out)
{
    const size_t stride = nlds_hops_get_row_size(hops);
    for (size_t i = 0; i < PART_COUNT; i++) {
        const part_plan plan = plan_of(hops, i);
        const double *columns = rows + start_of(hops, i);
        for (size_t w = 0; w < plan.window_count; w++, out += plan.size) {
            const size_t first = shift(index, WINDOWS[plan.first_window + w].first, count);
            const size_t last = shift(index, WINDOWS[plan.first_window + w].last, count);
            const double share = 1 / (double)(last - first + 1);
            memset(out, 0, plan.size * sizeof *out);
            for (size_t hop = first; hop <= last; hop++) {
                for (size_t j = 0; j < plan.size; j++) {
                    out[j] += share * columns[hop * stride + j];
                }
            }
        }
    }
}
