#include "model/fusion.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"

#include <math.h>

/* Where a cue describes only one of the two. It is scaled to the mean. */
static const double NO_DISTANCE = -1;
/* A cue on which the landmarks agree more closely than this tells no class from another. */
static const double LEAST_MEAN_DISTANCE = 1e-3;
/* Beyond so many means a distance grows slowly, lest one cue silence the others. */
static const double FAR = 4;
/* A cue's kernel is exp(-gamma x distance), with this gamma if it is nearly linear, and else 1. */
static const double LINEAR_GAMMA = 0.2;

static void release_encoding(nlds_description *description, size_t cue)
{
    if (description->encodings[cue] != NULL) {
        nlds_cues[cue]->destroy_encoding(description->encodings[cue]);
        description->encodings[cue] = NULL;
    }
}

void nlds_description_release(nlds_description *description)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        release_encoding(description, cue);
    }
}

void nlds_memos_release(nlds_memos *memos)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (memos->by_cue[cue] != NULL) {
            nlds_cues[cue]->destroy_memo(memos->by_cue[cue]);
            memos->by_cue[cue] = NULL;
        }
    }
}

void nlds_fusion_leave_out(nlds_fusion *fusion, size_t cue)
{
    const nlds_cue_methods *methods = nlds_cues[cue];
    nlds_fused_cue *fused = &fusion->cues[cue];
    if (fused->gallery != NULL && methods->collect != NULL) {
        methods->destroy_gallery(fused->gallery);
    }
    if (fused->vocabulary != NULL) {
        methods->destroy_vocabulary(fused->vocabulary);
    }
    nlds_free(fused->members);
    *fused = (nlds_fused_cue){0};
    for (size_t i = 0; i < fusion->count; i++) {
        release_encoding(&fusion->landmarks[i], cue);
    }
}

void nlds_fusion_release(nlds_fusion *fusion)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        nlds_fusion_leave_out(fusion, cue);
    }
    nlds_free(fusion->landmarks);
}

size_t nlds_fusion_count_channels(const nlds_fusion *fusion)
{
    size_t count = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        count += nlds_cue_takes_frames(cue) ? 0 : fusion->cues[cue].numbers;
    }
    return count;
}

bool nlds_fusion_takes_frames(const nlds_fusion *fusion)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (nlds_cue_takes_frames(cue) && fusion->cues[cue].gallery != NULL) {
            return true;
        }
    }
    return nlds_fusion_count_channels(fusion) == 0;
}

void nlds_fusion_skip_unused_cues(const nlds_fusion *fusion, const nlds_options *unless_on,
                                  nlds_options *options)
{
    bool is_observed[NLDS_CUE_COUNT] = {0};
    bool uses_frames = false;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        is_observed[nlds_observing_cue(cue)] |= fusion->cues[cue].numbers > 0;
        uses_frames |= nlds_cue_takes_frames(cue) && fusion->cues[cue].numbers > 0;
    }
    for (size_t cue = 0; cue < NLDS_CUE_COUNT && uses_frames; cue++) {
        if (nlds_cues[cue]->observer != NULL && nlds_cues[cue]->encode != NULL &&
            !is_observed[cue] && (unless_on == NULL || !nlds_cue_is_on(unless_on, cue))) {
            options->values[NLDS_CUE_OPTIONS + cue][NLDS_CUE_IS_ON] = false;
        }
    }
}

nlds_cue_settings nlds_fusion_settings(const nlds_fusion *fusion, size_t cue)
{
    return (nlds_cue_settings){
        .options = nlds_cue_options(fusion->options, cue),
        .seed = fusion->options->seed,
        .mirrors = nlds_own_option(fusion->options, NLDS_MIRRORS) != 0,
        .seeks_novelty = fusion->seeks_novelty,
        .numbers = fusion->cues[cue].numbers,
    };
}

static nlds_segment segment_of(const nlds_timeline *timeline, size_t cue)
{
    return (nlds_segment){timeline->observations[nlds_observing_cue(cue)], timeline->count, NULL};
}

static bool is_fitted(const nlds_fusion *fusion, size_t cue)
{
    const double *options = nlds_cue_options(fusion->options, cue);
    const bool is_on_trial = fusion->tries_borrowers && options[NLDS_CUE_WEIGHT_IS_FIXED] == 0;
    const bool stands_alone = nlds_cues[cue]->lender == NULL && nlds_cues[cue]->refined == NULL;
    return nlds_cues[cue]->encode != NULL && options[NLDS_CUE_IS_ON] != 0 &&
           (stands_alone || options[NLDS_CUE_WEIGHT] > 0 || is_on_trial);
}

nlds_status nlds_fusion_fit(nlds_fusion *fusion, nlds_context *context, const nlds_timeline *clips,
                            size_t count)
{
    nlds_status status = NLDS_OK;
    nlds_segment *segments = NULL;
    NLDS_TRY(NLDS_NEW(segments, count));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_cue_methods *methods = nlds_cues[cue];
        nlds_fused_cue *fused = &fusion->cues[cue];
        size_t observed = 0;
        for (size_t i = 0; i < count && is_fitted(fusion, cue); i++) {
            segments[observed] = segment_of(&clips[i], cue);
            observed += segments[observed].observations.count > 0;
        }
        if (observed > 0) {
            fused->numbers = segments->observations.size / nlds_number_size(methods->number_type);
        }
        if (observed > 0 && methods->fit != NULL) {
            const nlds_cue_settings settings = nlds_fusion_settings(fusion, cue);
            NLDS_TRY_OR_CLEAN_UP(
                methods->fit(&settings, context, segments, observed, &fused->vocabulary));
        }
    }
clean_up:
    nlds_free(segments);
    return status;
}

nlds_status nlds_fusion_describe(const nlds_fusion *fusion, nlds_context *context,
                                 const nlds_timeline *timeline, nlds_memos *memos,
                                 nlds_description *out)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        nlds_segment segment = segment_of(timeline, cue);
        segment.memo = memos != NULL ? &memos->by_cue[cue] : NULL;
        const nlds_cue_settings settings = nlds_fusion_settings(fusion, cue);
        if (settings.numbers > 0 && segment.observations.count > 0) {
            NLDS_TRY(nlds_cues[cue]->encode(&settings, fusion->cues[cue].vocabulary, context,
                                            &segment, &out->encodings[cue]));
        }
    }
    return NLDS_OK;
}

static bool adds_kernels(const nlds_fusion *fusion)
{
    return nlds_own_option(fusion->options, NLDS_ADDS_KERNELS) != 0;
}

static double gamma_of(size_t cue)
{
    return nlds_cues[cue]->is_nearly_linear ? LINEAR_GAMMA : 1;
}

static void find_gamma(nlds_fusion *fusion)
{
    double inverse = 1;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT && adds_kernels(fusion); cue++) {
        inverse += fusion->weights[cue] * (1 / gamma_of(cue) - 1);
    }
    fusion->gamma = 1 / inverse;
}

static double find_novelty_weight(const nlds_fusion *fusion, size_t cue)
{
    const size_t refined = nlds_find_cue(nlds_cues[cue]->refined);
    if (refined < NLDS_CUE_COUNT && fusion->weights[refined] > 0) {
        return 0;
    }
    return pow(fusion->weights[cue], nlds_own_option(fusion->options, NLDS_NOVELTY_POWER));
}

static void weigh_novelty(nlds_fusion *fusion)
{
    double total = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        total += find_novelty_weight(fusion, cue);
    }
    for (size_t cue = 0; total > 0 && cue < NLDS_CUE_COUNT; cue++) {
        fusion->novelty_weights[cue] = find_novelty_weight(fusion, cue) / total;
    }
}

nlds_status nlds_fusion_prepare(nlds_fusion *fusion)
{
    weigh_novelty(fusion);
    find_gamma(fusion);
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        nlds_fused_cue *fused = &fusion->cues[cue];
        size_t count = 0;
        NLDS_TRY(NLDS_NEW(fused->members, fusion->count));
        for (size_t i = 0; i < fusion->count; i++) {
            fused->members[count] = fusion->landmarks[i].encodings[cue];
            count += fused->members[count] != NULL;
        }
        if (count > 0 && nlds_cues[cue]->collect == NULL) {
            fused->gallery = fused->members;
        } else if (count > 0) {
            NLDS_TRY(
                nlds_cues[cue]->collect(fused->vocabulary, fused->members, count, &fused->gallery));
        }
    }
    return NLDS_OK;
}

nlds_status nlds_fusion_allocate(nlds_fusion *fusion, size_t count)
{
    NLDS_TRY(NLDS_NEW_ZEROED(fusion->landmarks, count));
    fusion->count = count;
    return NLDS_OK;
}

typedef struct describing {
    nlds_fusion *fusion;
    nlds_context *context;
    const nlds_timeline *timelines;
} describing;

static nlds_status describe_landmark(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const describing *self = argument;
    return nlds_fusion_describe(self->fusion, self->context, &self->timelines[index], NULL,
                                &self->fusion->landmarks[index]);
}

nlds_status nlds_fusion_learn(nlds_fusion *fusion, nlds_context *context,
                              const nlds_timeline *landmarks, size_t whole_count)
{
    NLDS_TRY(nlds_fusion_fit(fusion, context, landmarks, whole_count));
    double weights[NLDS_CUE_COUNT];
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        weights[cue] = nlds_cue_options(fusion->options, cue)[NLDS_CUE_WEIGHT];
    }
    if (!nlds_fusion_weigh(fusion, weights)) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the weights of all cues that describe the clips are 0");
    }
    NLDS_TRY(nlds_parallel_for(context, "describing clips", fusion->count, describe_landmark,
                               &(describing){fusion, context, landmarks}));
    return nlds_fusion_prepare(fusion);
}

/* One description against the first `count` landmarks. */
typedef struct measuring {
    const nlds_fusion *fusion;
    nlds_context *context;
    size_t count;
    bool sides_are_chosen;
    bool *meets_mirror_image; /* for each landmark */
    bool *wanted;             /* for each member of a gallery */
    double *found;
    nlds_distances *out;
} measuring;

static bool is_member(const measuring *self, size_t cue, size_t landmark)
{
    return self->fusion->landmarks[landmark].encodings[cue] != NULL;
}

/* While sides are being chosen, the mirror image takes over each landmark that it is nearer to. */
static nlds_status measure_side(measuring *self, size_t cue, void *encoding, bool mirrored)
{
    const nlds_cue_methods *methods = nlds_cues[cue];
    const bool meets_all = !methods->is_handed || !self->sides_are_chosen;
    size_t members = 0;
    for (size_t i = 0; i < self->count; i++) {
        self->wanted[members] = meets_all || self->meets_mirror_image[i] == mirrored;
        members += is_member(self, cue, i);
    }
    if (members > 0) {
        NLDS_TRY(methods->compare(self->fusion->cues[cue].gallery, self->context, encoding,
                                  mirrored, self->wanted, members, self->found));
    }
    for (size_t i = 0, member = 0; member < members; member += is_member(self, cue, i++)) {
        double *distance = &self->out[i].by_cue[cue];
        if (is_member(self, cue, i) && self->wanted[member] &&
            !(mirrored && meets_all && self->found[member] >= *distance)) {
            *distance = self->found[member];
            self->meets_mirror_image[i] |= mirrored;
        }
    }
    return NLDS_OK;
}

static nlds_status measure_cue(measuring *self, size_t cue, void *encoding)
{
    for (size_t i = 0; i < self->count; i++) {
        self->out[i].by_cue[cue] = encoding == NULL && !is_member(self, cue, i) ? 0 : NO_DISTANCE;
    }
    if (encoding != NULL) {
        NLDS_TRY(measure_side(self, cue, encoding, false));
        if (nlds_cues[cue]->is_handed && nlds_fusion_settings(self->fusion, cue).mirrors) {
            NLDS_TRY(measure_side(self, cue, encoding, true));
            self->sides_are_chosen = true;
        }
    }
    return NLDS_OK;
}

nlds_status nlds_fusion_measure(const nlds_fusion *fusion, nlds_context *context,
                                const nlds_description *description, size_t count,
                                nlds_distances *out)
{
    nlds_status status = NLDS_OK;
    measuring self = {.fusion = fusion, .context = context, .count = count, .out = out};
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self.meets_mirror_image, 2 * count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.found, count));
    self.wanted = self.meets_mirror_image + count;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        NLDS_TRY_OR_CLEAN_UP(measure_cue(&self, cue, description->encodings[cue]));
    }
clean_up:
    nlds_free(self.meets_mirror_image);
    nlds_free(self.found);
    return status;
}

nlds_status nlds_fusion_measure_timeline(const nlds_fusion *fusion, nlds_context *context,
                                         const nlds_timeline *timeline, nlds_memos *memos,
                                         nlds_distances **out)
{
    nlds_status status = NLDS_OK;
    nlds_description description = {0};
    nlds_distances *distances = NULL;
    NLDS_TRY(NLDS_NEW(distances, fusion->count));
    NLDS_TRY_OR_CLEAN_UP(nlds_fusion_describe(fusion, context, timeline, memos, &description));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_fusion_measure(fusion, context, &description, fusion->count, distances));
    *out = distances;
    distances = NULL;
clean_up:
    nlds_description_release(&description);
    nlds_free(distances);
    return status;
}

void nlds_fusion_learn_scales(nlds_fusion *fusion, const nlds_distances *pairs, const bool *is_far)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        double sum = 0;
        size_t measured = 0;
        for (size_t a = 0; a < fusion->count; a++) {
            for (size_t b = 0; b < a && !is_far[a]; b++) {
                const double distance = nlds_pair_at(pairs, a, b)->by_cue[cue];
                if (!is_far[b] && distance != NO_DISTANCE) {
                    sum += distance;
                    measured++;
                }
            }
        }
        fusion->cues[cue].mean_distance = sum / (double)nlds_max(measured, 1);
    }
}

static double scale(double distance, double mean)
{
    if (distance == NO_DISTANCE) {
        return 1;
    }
    const double scaled = mean > LEAST_MEAN_DISTANCE ? distance / mean : 0;
    return scaled <= FAR ? scaled : FAR + log1p(scaled - FAR);
}

void nlds_fusion_scale(const nlds_fusion *fusion, nlds_distances *distances, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
            distances[i].by_cue[cue] =
                scale(distances[i].by_cue[cue], fusion->cues[cue].mean_distance);
        }
    }
}

bool nlds_fusion_weigh(nlds_fusion *fusion, const double *weights)
{
    double total = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        total += fusion->cues[cue].numbers > 0 ? weights[cue] : 0;
    }
    for (size_t cue = 0; total > 0 && cue < NLDS_CUE_COUNT; cue++) {
        fusion->weights[cue] = fusion->cues[cue].numbers > 0 ? weights[cue] / total : 0;
    }
    weigh_novelty(fusion);
    find_gamma(fusion);
    return total > 0;
}

static double weighted_mean(const double *weights, const nlds_distances *scaled)
{
    double sum = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        sum += weights[cue] * scaled->by_cue[cue];
    }
    return sum;
}

double nlds_fusion_join(const nlds_fusion *fusion, const nlds_distances *scaled)
{
    return weighted_mean(fusion->weights, scaled);
}

double nlds_fusion_find_novelty(const nlds_fusion *fusion, const nlds_distances *scaled)
{
    return weighted_mean(fusion->novelty_weights, scaled);
}

double nlds_fusion_kernel(const nlds_fusion *fusion, const nlds_distances *scaled)
{
    if (!adds_kernels(fusion)) {
        return exp(-nlds_fusion_join(fusion, scaled));
    }
    double sum = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (fusion->weights[cue] > 0) {
            sum += fusion->weights[cue] / gamma_of(cue) * exp(-gamma_of(cue) * scaled->by_cue[cue]);
        }
    }
    return fusion->gamma * sum;
}
