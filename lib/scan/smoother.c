#include "scan/smoother.h"

#include "core/memory.h"
#include "model/prediction.h"

#include <string.h>

nlds_status nlds_smoother_init(nlds_smoother *smoother, size_t class_count, nlds_change_rule rule)
{
    *smoother = (nlds_smoother){.class_count = class_count, .rule = rule};
    NLDS_TRY(NLDS_NEW_ZEROED(smoother->ended.sums, nlds_vote_size(class_count)));
    NLDS_TRY(NLDS_NEW_ZEROED(smoother->open.sums, nlds_vote_size(class_count)));
    return NLDS_NEW_ZEROED(smoother->rival.sums, nlds_vote_size(class_count));
}

void nlds_smoother_release(nlds_smoother *smoother)
{
    nlds_free(smoother->ended.sums);
    nlds_free(smoother->open.sums);
    nlds_free(smoother->rival.sums);
}

/* Leaves `later` empty. */
static void append(const nlds_smoother *self, nlds_tally *tally, nlds_tally *later)
{
    if (later->step_count == 0) {
        return;
    }
    for (size_t i = 0; i < nlds_vote_size(self->class_count); i++) {
        tally->sums[i] = later->sums[i] + (tally->step_count > 0 ? tally->sums[i] : 0);
    }
    tally->start = tally->step_count > 0 ? tally->start : later->start;
    tally->end = later->end;
    tally->step_count += later->step_count;
    later->step_count = 0;
    memset(later->sums, 0, nlds_vote_size(self->class_count) * sizeof *later->sums);
}

static const nlds_tally *end_span(nlds_smoother *self)
{
    self->ended.step_count = 0;
    append(self, &self->ended, &self->open);
    return self->ended.step_count > 0 ? &self->ended : NULL;
}

static bool stands_alone(const nlds_smoother *self, const nlds_tally *tally, size_t own,
                         size_t other)
{
    const double steps = (double)tally->step_count;
    return steps >= self->rule.least_steps &&
           (tally->sums[own] - tally->sums[other] >= self->rule.least_lead ||
            steps >= self->rule.ample_steps);
}

size_t nlds_smoother_get_held(const nlds_smoother *smoother)
{
    return nlds_best_class(smoother->open.sums, smoother->class_count + 1);
}

const nlds_tally *nlds_smoother_add(nlds_smoother *smoother, size_t start, size_t end,
                                    const double *votes, double voters)
{
    nlds_tally *open = &smoother->open;
    nlds_tally *rival = &smoother->rival;
    if (rival->step_count++ == 0) {
        rival->start = open->step_count > 0 ? open->end : start;
    }
    rival->end = end;
    for (size_t i = 0; i < nlds_vote_size(smoother->class_count); i++) {
        rival->sums[i] += votes[i] / voters;
    }
    const size_t held = nlds_smoother_get_held(smoother);
    const size_t leader = nlds_best_class(rival->sums, smoother->class_count + 1);
    const bool differs = open->step_count > 0 && leader != held;
    if (differs && !stands_alone(smoother, rival, leader, held)) {
        return NULL;
    }
    const nlds_tally *ended =
        differs && stands_alone(smoother, open, held, leader) ? end_span(smoother) : NULL;
    append(smoother, open, rival);
    return ended;
}

const nlds_tally *nlds_smoother_end_run(nlds_smoother *smoother)
{
    append(smoother, &smoother->open, &smoother->rival);
    return end_span(smoother);
}
