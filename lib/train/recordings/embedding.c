#include "train/recordings/embedding.h"

#include "classify/nystrom.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"

#include <math.h>

enum {
    /* The hops on which vocabularies and principal components are fitted. */
    MOST_LANDMARKS = 512,
    /* To either side: about the length of a short event. */
    NEIGHBOURING_HOPS = 12
};

/* Keeps the memory's rate finite where nothing ever moves. */
static const double LEAST_USUAL_MOTION = 1e-3;

typedef struct embedding {
    nlds_hops *hops;
    nlds_fusion *fusion;
    nlds_context *context;
    nlds_hop_examples *examples;
    size_t *picks;         /* the example that each landmark is */
    nlds_timeline *views;  /* of the landmarks */
    nlds_distances *pairs; /* landmarks x landmarks, up to the diagonal */
    double *gram;
} embedding;

static nlds_status choose_landmarks(embedding *self)
{
    nlds_hop_examples *examples = self->examples;
    for (size_t i = 0; i < examples->count; i++) {
        const nlds_timeline view = nlds_hop_example_view(&examples->list[i], self->hops);
        for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
            examples->list[i].is_usable |= view.observations[cue].count > 0;
        }
    }
    size_t count = 0;
    NLDS_TRY(nlds_hop_examples_sample(examples, MOST_LANDMARKS, &self->picks, &count));
    NLDS_TRY(NLDS_NEW(self->views, count));
    NLDS_TRY(nlds_fusion_allocate(self->fusion, count));
    for (size_t i = 0; i < count; i++) {
        self->views[i] = nlds_hop_example_view(&examples->list[self->picks[i]], self->hops);
    }
    return NLDS_OK;
}

static nlds_status compare_landmark(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const embedding *self = argument;
    return nlds_fusion_measure(self->fusion, self->context, &self->fusion->landmarks[index], index,
                               self->pairs + index * self->fusion->count);
}

static bool is_described(const embedding *self, size_t cue, size_t landmark)
{
    return self->fusion->landmarks[landmark].encodings[cue] != NULL;
}

static double distance_between(const embedding *self, size_t cue, size_t a, size_t b)
{
    const size_t at = nlds_max(a, b) * self->fusion->count + nlds_min(a, b);
    return a != b && is_described(self, cue, a) && is_described(self, cue, b)
               ? self->pairs[at].by_cue[cue]
               : 0;
}

/* Turns squared distances into products about the landmarks' mean. `means` gets each one's mean
 * squared distance. Those of which the cue says nothing stay out. */
static void centre_distances(const embedding *self, size_t cue, double *means)
{
    const size_t count = self->fusion->count;
    double members = 0;
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        members += is_described(self, cue, i);
    }
    members = fmax(members, 1);
    for (size_t i = 0; i < count; i++) {
        means[i] = 0;
        for (size_t j = 0; j < count; j++) {
            means[i] += distance_between(self, cue, i, j) / members;
        }
        mean += means[i] / members;
    }
    self->fusion->cues[cue].mean_distance = mean; /* for an embedder */
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            self->gram[i * count + j] =
                is_described(self, cue, i) && is_described(self, cue, j)
                    ? (means[i] + means[j] - mean - distance_between(self, cue, i, j)) / 2
                    : 0;
        }
    }
}

static nlds_status fit_projection(const embedding *self, size_t cue)
{
    const size_t count = self->fusion->count;
    nlds_projection *projection = &self->hops->projections[cue];
    double *means = self->gram + count * count;
    nlds_nystrom_basis basis = {0};
    NLDS_TRY(NLDS_NEW_ZEROED(projection->matrix, NLDS_HOP_COORDINATES * count));
    centre_distances(self, cue, means);
    const nlds_status status = nlds_nystrom_basis_fit(&basis, self->gram, count);
    for (size_t i = 0; i < nlds_min(basis.rank, NLDS_HOP_COORDINATES); i++) {
        for (size_t j = 0; j < count; j++) {
            const double entry = is_described(self, cue, j) ? -basis.rows[i * count + j] / 2 : 0;
            projection->matrix[i * count + j] = entry;
            projection->offsets[i] -= entry * means[j];
        }
    }
    nlds_free(basis.rows);
    return status;
}

static nlds_status fit_projections(embedding *self)
{
    nlds_fusion *fusion = self->fusion;
    const size_t count = fusion->count;
    if (count == 0) {
        return nlds_fusion_prepare(fusion);
    }
    NLDS_TRY(nlds_fusion_learn(fusion, self->context, self->views, count));
    NLDS_TRY(NLDS_NEW(self->pairs, count * count));
    NLDS_TRY(NLDS_NEW(self->gram, count * count + count));
    NLDS_TRY(
        nlds_parallel_for(self->context, "comparing landmarks", count, compare_landmark, self));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (fusion->cues[cue].numbers > 0) {
            NLDS_TRY(fit_projection(self, cue));
        }
    }
    return NLDS_OK;
}

static double *row_of(const embedding *self, size_t index)
{
    return self->examples->rows + index * nlds_hops_get_row_size(self->hops);
}

static nlds_own_landmarks find_own_landmarks(const embedding *self, size_t index)
{
    nlds_own_landmarks own = {0};
    for (size_t i = 0; i < self->fusion->count; i++) {
        own.first += self->picks[i] + NEIGHBOURING_HOPS < index;
        own.end += self->picks[i] <= index + NEIGHBOURING_HOPS;
    }
    return own;
}

static nlds_status describe_example(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const embedding *self = argument;
    nlds_hop_example *example = &self->examples->list[index];
    const nlds_timeline view = nlds_hop_example_view(example, self->hops);
    return nlds_hops_describe(self->hops, self->context, &view, find_own_landmarks(self, index),
                              row_of(self, index), &example->is_usable);
}

static nlds_status describe_examples(embedding *self)
{
    nlds_hop_examples *examples = self->examples;
    NLDS_TRY(NLDS_NEW(examples->rows, examples->count * nlds_hops_get_row_size(self->hops)));
    NLDS_TRY(nlds_parallel_for(self->context, "describing recordings", examples->count,
                               describe_example, self));
    /* Each hop counts as much as it moves, so that hours of stillness change nothing. */
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < examples->count; i++) {
        const double motion = nlds_hops_get_motion(self->hops, row_of(self, i));
        sum += motion;
        squares += motion * motion;
    }
    self->hops->usual_motion = fmax(sum > 0 ? squares / sum : 0, LEAST_USUAL_MOTION);
    for (size_t i = 0; i < examples->count; i++) {
        nlds_hops_remember(self->hops, i > examples->list[i].run_start ? row_of(self, i - 1) : NULL,
                           row_of(self, i));
    }
    return NLDS_OK;
}

nlds_status nlds_embed_hops(nlds_hops *hops, nlds_fusion *fusion, nlds_context *context,
                            nlds_hop_examples *examples)
{
    nlds_status status = NLDS_OK;
    embedding self = {.hops = hops, .fusion = fusion, .context = context, .examples = examples};
    NLDS_TRY_OR_CLEAN_UP(choose_landmarks(&self));
    NLDS_TRY_OR_CLEAN_UP(fit_projections(&self));
    status = describe_examples(&self);
clean_up:
    nlds_free(self.picks);
    nlds_free(self.views);
    nlds_free(self.pairs);
    nlds_free(self.gram);
    return status;
}
