#include "train/recordings/examples.h"

#include "classify/labels.h"
#include "core/memory.h"
#include "core/size.h"

#include <math.h>

/* Some five hours of half-second hops. More take longer to encode, and teach little. */
static const double MOST_HOPS = 40000;

static bool continues(const nlds_excerpt *before, const nlds_excerpt *after)
{
    return before->recording == after->recording && before->end == after->start;
}

static void list_excerpt(nlds_hop_examples *self, const nlds_excerpt *excerpt, size_t hop_length)
{
    const nlds_hop_example *last = self->count > 0 ? &self->list[self->count - 1] : NULL;
    const size_t run_start =
        last != NULL && continues(last->excerpt, excerpt) ? last->run_start : self->count;
    for (size_t first = excerpt->start; first < excerpt->end; first += hop_length) {
        const size_t middle = (first + nlds_min(first + hop_length, excerpt->end)) / 2;
        self->list[self->count++] = (nlds_hop_example){
            .excerpt = excerpt,
            .first_frame = first,
            .class_index =
                nlds_min(excerpt->classes[middle - excerpt->start], self->class_count - 1),
            .run_start = run_start,
        };
    }
}

/* Groups take turns at the folds. A lone group is cut into stretches of time. */
static nlds_status deal_folds(nlds_hop_examples *self)
{
    nlds_keyed *sorted = NULL;
    NLDS_TRY(NLDS_NEW(sorted, self->count));
    for (size_t i = 0; i < self->count; i++) {
        sorted[i] = (nlds_keyed){self->list[i].excerpt->group, i};
    }
    nlds_keep_least(sorted, self->count, self->count);
    const bool is_lone = sorted[0].key == sorted[self->count - 1].key;
    for (size_t i = 0, group = 0; i < self->count; i++) {
        group += i > 0 && sorted[i].key != sorted[i - 1].key;
        self->list[sorted[i].index].fold =
            is_lone ? i * NLDS_HOP_FOLDS / self->count : group % NLDS_HOP_FOLDS;
    }
    nlds_free(sorted);
    return NLDS_OK;
}

static nlds_status list_excerpts(nlds_hop_examples *self, const bool *chosen, size_t hop_length)
{
    const nlds_excerpt *excerpts = self->set->excerpts;
    size_t count = 0;
    for (size_t i = 0; i < self->set->excerpt_count; i++) {
        count += chosen[i] ? nlds_divide_up(excerpts[i].end - excerpts[i].start, hop_length) : 0;
    }
    NLDS_TRY(NLDS_NEW(self->list, count));
    for (size_t i = 0; i < self->set->excerpt_count; i++) {
        if (chosen[i]) {
            list_excerpt(self, &excerpts[i], hop_length);
        }
    }
    return NLDS_OK;
}

nlds_status nlds_hop_examples_list(nlds_hop_examples *examples, const nlds_recording_set *set,
                                   size_t hop_length)
{
    bool *chosen = NULL;
    *examples = (nlds_hop_examples){.set = set, .class_count = set->labels.count + 1};
    NLDS_TRY(nlds_recording_set_sample(set, MOST_HOPS * (double)hop_length, &chosen));
    const nlds_status status = list_excerpts(examples, chosen, hop_length);
    nlds_free(chosen);
    NLDS_TRY(status);
    for (size_t i = examples->count, end = i; i-- > 0;) {
        examples->list[i].run_end = end;
        end = examples->list[i].run_start == i ? i : end;
    }
    return deal_folds(examples);
}

void nlds_hop_examples_release(nlds_hop_examples *examples)
{
    nlds_free(examples->list);
    nlds_free(examples->rows);
}

nlds_timeline nlds_hop_example_view(const nlds_hop_example *example, const nlds_hops *hops)
{
    const nlds_excerpt *excerpt = example->excerpt;
    return nlds_hops_view(hops, &excerpt->timeline, example->first_frame, excerpt->start,
                          excerpt->end);
}

double nlds_hop_examples_weigh_class(const nlds_hop_examples *examples, size_t class_index)
{
    const bool is_background = class_index == examples->class_count - 1;
    return sqrt(examples->set->class_frames[is_background ? NLDS_BACKGROUND : class_index]);
}

/* A class that has fewer than its share leaves the rest to the others. */
static void share_out(const nlds_hop_examples *self, const size_t *held, size_t most,
                      size_t *quotas)
{
    size_t given = 0;
    for (bool has_grown = true; has_grown;) {
        double total = 0;
        for (size_t i = 0; i < self->class_count; i++) {
            total += quotas[i] < held[i] ? nlds_hop_examples_weigh_class(self, i) : 0;
        }
        const size_t left = most - given;
        for (size_t i = 0; i < self->class_count; i++) {
            if (quotas[i] < held[i]) {
                const double share =
                    ceil((double)left * nlds_hop_examples_weigh_class(self, i) / total);
                const size_t more =
                    nlds_min(nlds_min((size_t)share, held[i] - quotas[i]), most - given);
                quotas[i] += more;
                given += more;
            }
        }
        has_grown = most - given < left;
    }
}

nlds_status nlds_hop_examples_sample(const nlds_hop_examples *examples, size_t most, size_t **picks,
                                     size_t *count)
{
    size_t held[NLDS_BACKGROUND + 1] = {0};
    size_t quotas[NLDS_BACKGROUND + 1] = {0};
    size_t credits[NLDS_BACKGROUND + 1] = {0};
    NLDS_TRY(NLDS_NEW(*picks, nlds_min(most, examples->count)));
    for (size_t i = 0; i < examples->count; i++) {
        held[examples->list[i].class_index] += examples->list[i].is_usable;
    }
    share_out(examples, held, most, quotas);
    *count = 0;
    for (size_t i = 0; i < examples->count; i++) {
        const size_t class_index = examples->list[i].class_index;
        if (examples->list[i].is_usable) {
            credits[class_index] += quotas[class_index];
            if (credits[class_index] >= held[class_index]) {
                credits[class_index] -= held[class_index];
                (*picks)[(*count)++] = i;
            }
        }
    }
    return NLDS_OK;
}
