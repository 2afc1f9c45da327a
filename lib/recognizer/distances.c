#include "recognizer/distances.h"

#include "core/memory.h"
#include "linalg/pairwise.h"

#include <math.h>

/* A cue on which the training clips agree more closely than this tells no class from another. */
static const double LEAST_CUE_MEAN = 1e-3;
/* Beyond so many training means a distance grows slowly, lest one cue silence the others. */
static const double FAR = 4;

typedef struct scratch {
    double *distances; /* one for each example and side */
    size_t *sides;
    nlds_signature *signatures;
} scratch;

static nlds_status measure_dynamics(const nlds_model *model, nlds_context *context,
                                    const nlds_summary *summary, size_t count, scratch *work,
                                    double *out)
{
    NLDS_TRY(nlds_collection_distances(model->collection, context, &summary->system, 1,
                                       work->distances, model->example_count));
    for (size_t j = 0; j < count; j++) {
        out[j] = work->distances[j];
    }
    return NLDS_OK;
}

static nlds_status measure_profiles(const nlds_model *model, nlds_context *context,
                                    const nlds_summary *summary, size_t count, scratch *work,
                                    double *out)
{
    const size_t sides = model->options.remedies[NLDS_REMEDY_MIRROR] ? NLDS_SIDES : 1;
    NLDS_TRY(nlds_euclidean_distances(context, NLDS_PROFILE_SIZE, model->profiles, count,
                                      (const double *)summary->profiles, sides, work->distances));
    for (size_t j = 0; j < count; j++) {
        const double *by_side = work->distances + j * sides;
        work->sides[j] = by_side[sides - 1] < by_side[0] ? NLDS_MIRRORED : NLDS_AS_FILMED;
        out[j] = by_side[work->sides[j]] * by_side[work->sides[j]];
    }
    return NLDS_OK;
}

static nlds_status measure_cuboids(const nlds_model *model, nlds_context *context,
                                   const nlds_word_counts *words, size_t side, size_t count,
                                   scratch *work, double *out)
{
    size_t solved = 0;
    for (size_t j = 0; j < count && words->count > 0; j++) {
        if (work->sides[j] == side && model->examples[j].words.count > 0) {
            work->signatures[solved++] = nlds_word_counts_signature(&model->examples[j].words);
        }
    }
    const nlds_signature signature = nlds_word_counts_signature(words);
    if (solved > 0) {
        NLDS_TRY(nlds_emd_sparse_distances(model->emd, context, &signature, 1, work->signatures,
                                           solved, work->distances));
    }
    const double *next = work->distances;
    for (size_t j = 0; j < count; j++) {
        const size_t other_count = model->examples[j].words.count;
        if (work->sides[j] != side) {
            continue;
        }
        if (words->count > 0 && other_count > 0) {
            out[j] = *next++;
        } else {
            out[j] = words->count == other_count ? 0 : NLDS_NO_DISTANCE;
        }
    }
    return NLDS_OK;
}

nlds_status nlds_measure_cues(const nlds_model *model, nlds_context *context,
                              const nlds_summary *summary, size_t count,
                              double *const out[NLDS_CUE_COUNT])
{
    nlds_status status = NLDS_OK;
    scratch work = {0};
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(work.distances, NLDS_SIDES * model->example_count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(work.sides, count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(work.signatures, count));
    NLDS_TRY_OR_CLEAN_UP(
        measure_dynamics(model, context, summary, count, &work, out[NLDS_CUE_DYNAMICS]));
    NLDS_TRY_OR_CLEAN_UP(
        measure_profiles(model, context, summary, count, &work, out[NLDS_CUE_MEAN]));
    for (size_t side = 0; side < NLDS_SIDES; side++) {
        NLDS_TRY_OR_CLEAN_UP(measure_cuboids(model, context, &summary->words[side], side, count,
                                             &work, out[NLDS_CUE_CUBOIDS]));
    }
clean_up:
    nlds_free(work.distances);
    nlds_free(work.sides);
    nlds_free(work.signatures);
    return status;
}

double nlds_scale_cue(const nlds_model *model, size_t cue, double distance)
{
    if (distance == NLDS_NO_DISTANCE) {
        return 1;
    }
    const double mean = model->cue_means[cue];
    const double scaled = mean > LEAST_CUE_MEAN ? distance / mean : 0;
    return scaled <= FAR ? scaled : FAR + log1p(scaled - FAR);
}

double nlds_join_cues(const nlds_model *model, double *const distances[NLDS_CUE_COUNT],
                      size_t index)
{
    const double *weights = model->options.weights;
    const double total_weight = nlds_options_total_weight(&model->options);
    double sum = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        sum += weights[cue] / total_weight * nlds_scale_cue(model, cue, distances[cue][index]);
    }
    return sum;
}
