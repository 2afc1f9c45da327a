#include "model/segmenter.h"

#include "classify/calibration.h"
#include "clip/summary.h"
#include "core/memory.h"
#include "linalg/pairwise.h"

#include <float.h>
#include <math.h>

/* Products of a few stored numbers stay finite. */
static const double LARGEST = 1e20;

nlds_status nlds_hop_classifier_allocate(nlds_hop_classifier *classifier)
{
    const size_t landmarks = classifier->landmark_count;
    NLDS_TRY(NLDS_NEW_ZEROED(classifier->scales, classifier->size));
    NLDS_TRY(NLDS_NEW_ZEROED(classifier->landmarks, landmarks * classifier->size));
    NLDS_TRY(NLDS_NEW_ZEROED(classifier->weights, classifier->class_count * landmarks));
    return NLDS_NEW_ZEROED(classifier->priors, classifier->class_count);
}

void nlds_hop_classifier_release(nlds_hop_classifier *classifier)
{
    nlds_free(classifier->scales);
    nlds_free(classifier->landmarks);
    nlds_free(classifier->weights);
    nlds_free(classifier->priors);
}

nlds_status nlds_hop_classifier_compare(const nlds_hop_classifier *classifier,
                                        nlds_context *context, const double *contexts, size_t count,
                                        double *kernel_rows)
{
    return nlds_pairwise(context, (nlds_pair_measure){NLDS_TERM_SQUARE, NLDS_FINISH_DECAY, 1},
                         classifier->size, contexts, count, classifier->landmarks,
                         classifier->landmark_count, kernel_rows);
}

/* Ridge shrinks scores towards 0. Sharing out what they lack of 1 shrinks them towards the priors,
 * exactly as if those had been taken from the targets. */
void nlds_hop_classifier_score(const nlds_hop_classifier *classifier, const double *kernel_row,
                               double *scores)
{
    double rest = 1;
    for (size_t i = 0; i < classifier->class_count; i++) {
        const double *weights = classifier->weights + i * classifier->landmark_count;
        double sum = 0;
        for (size_t j = 0; j < classifier->landmark_count; j++) {
            sum += weights[j] * kernel_row[j];
        }
        scores[i] = sum;
        rest -= sum;
    }
    for (size_t i = 0; i < classifier->class_count; i++) {
        scores[i] += rest * classifier->priors[i];
    }
}

double nlds_hop_kernel_distance(double kernel_value)
{
    return -log(fmax(kernel_value, DBL_MIN));
}

void nlds_segmenter_destroy(nlds_segmenter *segmenter)
{
    if (segmenter != NULL) {
        nlds_hops_release(&segmenter->hops);
        nlds_hop_classifier_release(&segmenter->classifier);
        nlds_hmm_release(&segmenter->hmm);
        nlds_free(segmenter);
    }
}

static void write_hops(nlds_writer *writer, const nlds_hops *hops)
{
    nlds_write_u64(writer, hops->length);
    nlds_write_u64(writer, hops->takes_frames);
    nlds_write_double(writer, hops->usual_motion);
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_projection *projection = &hops->projections[cue];
        if (projection->matrix != NULL) {
            nlds_write_doubles(writer, projection->offsets, NLDS_HOP_COORDINATES);
            nlds_write_doubles(writer, projection->matrix,
                               NLDS_HOP_COORDINATES * hops->fusion->count);
        }
    }
}

static nlds_status read_hops(nlds_reader *reader, nlds_hops *hops)
{
    size_t takes_frames = 0;
    NLDS_TRY(nlds_read_size(reader, "the hop", 1, NLDS_LONGEST_HOP, &hops->length));
    NLDS_TRY(nlds_read_size(reader, "the flag of frames", 0, 1, &takes_frames));
    hops->takes_frames = takes_frames == 1;
    NLDS_TRY(nlds_require(hops->takes_frames ? hops->length % NLDS_SUMMARY_FRAMES == 0
                                             : nlds_fusion_count_channels(hops->fusion) > 0,
                          "the hops do not fit the model's input"));
    NLDS_TRY(
        nlds_read_double(reader, "the usual motion", 1 / LARGEST, LARGEST, &hops->usual_motion));
    const size_t size = NLDS_HOP_COORDINATES * hops->fusion->count;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        nlds_projection *projection = &hops->projections[cue];
        if (hops->fusion->cues[cue].numbers > 0) {
            NLDS_TRY(NLDS_NEW(projection->matrix, size));
            NLDS_TRY(nlds_read_doubles(reader, "a projection's offset", LARGEST,
                                       projection->offsets, NLDS_HOP_COORDINATES));
            NLDS_TRY(nlds_read_doubles(reader, "a projection", LARGEST, projection->matrix, size));
        }
    }
    return NLDS_OK;
}

static void write_classifier(nlds_writer *writer, const nlds_hop_classifier *self)
{
    nlds_write_u64(writer, self->landmark_count);
    nlds_write_double(writer, self->inverse_temperature);
    nlds_write_double(writer, self->familiar_distance);
    nlds_write_doubles(writer, self->scales, self->size);
    nlds_write_doubles(writer, self->landmarks, self->landmark_count * self->size);
    nlds_write_doubles(writer, self->weights, self->class_count * self->landmark_count);
    nlds_write_double(writer, self->event_offset);
    nlds_write_doubles(writer, self->priors, self->class_count);
}

static nlds_status read_shares(nlds_reader *reader, const char *name, double *out, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        NLDS_TRY(nlds_read_double(reader, name, 0, 1, &out[i]));
        total += out[i];
    }
    return nlds_require(fabs(total - 1) < 1e-9, "probabilities do not sum to 1");
}

static nlds_status read_classifier(nlds_reader *reader, nlds_hop_classifier *self)
{
    NLDS_TRY(nlds_read_size(reader, "the count of contexts", 1, NLDS_SEGMENTER_MOST_LANDMARKS,
                            &self->landmark_count));
    NLDS_TRY(nlds_read_double(reader, "the inverse temperature", 0,
                              NLDS_GREATEST_INVERSE_TEMPERATURE, &self->inverse_temperature));
    NLDS_TRY(nlds_read_double(reader, "the familiar distance", 1 / LARGEST, LARGEST,
                              &self->familiar_distance));
    NLDS_TRY(nlds_reader_expect(reader, "the contexts", self->landmark_count,
                                (self->size + self->class_count) * sizeof(double)));
    NLDS_TRY(nlds_hop_classifier_allocate(self));
    NLDS_TRY(nlds_read_doubles(reader, "a scale", LARGEST, self->scales, self->size));
    NLDS_TRY(nlds_read_doubles(reader, "a context", LARGEST, self->landmarks,
                               self->landmark_count * self->size));
    NLDS_TRY(nlds_read_doubles(reader, "a weight", LARGEST, self->weights,
                               self->class_count * self->landmark_count));
    NLDS_TRY(nlds_read_double(reader, "the offset of events", 0, 1, &self->event_offset));
    return read_shares(reader, "a prior", self->priors, self->class_count);
}

void nlds_segmenter_write(nlds_writer *writer, const void *object)
{
    const nlds_segmenter *self = object;
    const nlds_hmm *hmm = &self->hmm;
    write_hops(writer, &self->hops);
    write_classifier(writer, &self->classifier);
    nlds_write_doubles(writer, hmm->durations, hmm->class_count);
    nlds_write_doubles(writer, hmm->deviations, hmm->class_count);
    nlds_write_doubles(writer, hmm->successors, hmm->class_count * hmm->class_count);
}

nlds_status nlds_segmenter_read(nlds_reader *reader, const nlds_fusion *fusion, size_t class_count,
                                nlds_segmenter *segmenter)
{
    nlds_hmm *hmm = &segmenter->hmm;
    segmenter->hops.fusion = fusion;
    NLDS_TRY(read_hops(reader, &segmenter->hops));
    segmenter->classifier.size = nlds_hops_get_context_size(&segmenter->hops);
    segmenter->classifier.class_count = class_count;
    NLDS_TRY(read_classifier(reader, &segmenter->classifier));
    NLDS_TRY(nlds_hmm_init(hmm, class_count));
    NLDS_TRY(nlds_read_doubles(reader, "a duration", LARGEST, hmm->durations, class_count));
    NLDS_TRY(nlds_read_doubles(reader, "a deviation", LARGEST, hmm->deviations, class_count));
    for (size_t i = 0; i < class_count; i++) {
        NLDS_TRY(read_shares(reader, "a change's probability", hmm->successors + i * class_count,
                             class_count));
    }
    return nlds_record_close(reader);
}
