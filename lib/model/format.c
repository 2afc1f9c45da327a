#include "model/format.h"

#include "classify/calibration.h"
#include "core/memory.h"

#include <nlds/recording.h>

#include <math.h>

static const double LARGEST = NLDS_LARGEST_STORED_NUMBER;

static void write_labels(nlds_writer *writer, const void *labels)
{
    nlds_labels_write(writer, labels);
}

static void write_clips(nlds_writer *writer, const void *object)
{
    const nlds_model *model = object;
    const size_t landmarks = model->fusion.count;
    nlds_write_u64(writer, model->clip_count);
    nlds_write_u64(writer, landmarks);
    nlds_write_u64(writer, model->knows_drift);
    for (size_t i = 0; i < model->clip_count; i++) {
        const size_t landmark = model->clips[i].landmark;
        nlds_write_u64(writer, model->clips[i].class_index);
        nlds_write_u64(writer, landmark == NLDS_NO_LANDMARK ? landmarks : landmark);
    }
    for (size_t i = 0; i < landmarks; i++) {
        nlds_write_u64(writer, model->landmark_clips[i]);
    }
}

/* `later` holds the chunks that follow. */
static nlds_status read_sizes(nlds_reader *reader, const nlds_reader *later, nlds_model *model)
{
    size_t clips = 0;
    size_t landmarks = 0;
    NLDS_TRY(nlds_read_size(reader, "the clip count", model->labels.count,
                            NLDS_RECOGNIZER_MAX_CLIPS, &clips));
    NLDS_TRY(
        nlds_read_size(reader, "the landmark count", 1, NLDS_RECOGNIZER_MAX_CLIPS, &landmarks));
    NLDS_TRY(nlds_reader_expect(reader, "the clips", clips, 2 * sizeof(uint64_t)));
    NLDS_TRY(
        nlds_reader_expect(later, "the weights", landmarks, model->labels.count * sizeof(double)));
    return nlds_model_allocate(model, clips, landmarks);
}

static nlds_status read_clips(nlds_reader *reader, const nlds_reader *later, nlds_model *model)
{
    size_t knows_drift = 0;
    NLDS_TRY(read_sizes(reader, later, model));
    const size_t landmarks = model->fusion.count;
    NLDS_TRY(nlds_read_size(reader, "the drift flag", 0, 1, &knows_drift));
    model->knows_drift = knows_drift == 1;
    for (nlds_known_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        NLDS_TRY(nlds_read_size(reader, "a clip's class", 0, model->labels.count - 1,
                                &clip->class_index));
        NLDS_TRY(nlds_read_size(reader, "a clip's landmark", 0, landmarks, &clip->landmark));
        clip->landmark = clip->landmark == landmarks ? NLDS_NO_LANDMARK : clip->landmark;
    }
    for (size_t i = 0; i < landmarks; i++) {
        size_t *clip = &model->landmark_clips[i];
        NLDS_TRY(nlds_read_size(reader, "a landmark's clip", 0, model->clip_count - 1, clip));
        NLDS_TRY(nlds_require(model->clips[*clip].landmark != NLDS_NO_LANDMARK,
                              "a landmark belongs to a clip without motion"));
    }
    return nlds_record_close(reader);
}

static void write_classifier(nlds_writer *writer, const nlds_model *model,
                             const nlds_classifier *classifier)
{
    nlds_write_double(writer, classifier->inverse_temperature);
    nlds_write_double(writer, classifier->familiar_distance);
    nlds_write_doubles(writer, classifier->weights, model->labels.count * model->fusion.count);
}

static nlds_status read_classifier(nlds_reader *reader, const nlds_model *model,
                                   nlds_classifier *classifier)
{
    NLDS_TRY(nlds_read_double(reader, "the inverse temperature", 0,
                              NLDS_GREATEST_INVERSE_TEMPERATURE, &classifier->inverse_temperature));
    NLDS_TRY(nlds_read_double(reader, "the familiar distance", NLDS_LEAST_FAMILIAR_DISTANCE,
                              LARGEST, &classifier->familiar_distance));
    return nlds_read_doubles(reader, "a weight", LARGEST, classifier->weights,
                             model->labels.count * model->fusion.count);
}

static void write_classifiers(nlds_writer *writer, const void *object)
{
    const nlds_model *model = object;
    write_classifier(writer, model, &model->for_clips);
    nlds_write_double(writer, model->clip_length);
    if (model->clip_length > 0) {
        write_classifier(writer, model, &model->for_windows);
    }
}

static nlds_status read_classifiers(nlds_reader *reader, nlds_model *model)
{
    NLDS_TRY(read_classifier(reader, model, &model->for_clips));
    NLDS_TRY(nlds_read_double(reader, "the length of a clip", 0, NLDS_CLIP_MAX_FRAMES,
                              &model->clip_length));
    if (model->clip_length > 0) {
        NLDS_TRY(read_classifier(reader, model, &model->for_windows));
    }
    return nlds_record_close(reader);
}

static void write_index(nlds_writer *writer, const void *object)
{
    const nlds_model *model = object;
    nlds_write_u64(writer, model->sketched_landmarks);
    nlds_write_doubles(writer, model->sketching, NLDS_SKETCH_SIZE * model->sketched_landmarks);
    nlds_write_floats(writer, model->sketches, model->clip_count * NLDS_SKETCH_SIZE);
}

static nlds_status read_index(nlds_reader *reader, nlds_model *model)
{
    size_t count = 0;
    NLDS_TRY(
        nlds_read_size(reader, "the count of sketched landmarks", 1, model->fusion.count, &count));
    NLDS_TRY(nlds_reader_expect(reader, "the index", model->clip_count + 2 * count,
                                NLDS_SKETCH_SIZE * sizeof(float)));
    NLDS_TRY(nlds_model_allocate_index(model, count));
    NLDS_TRY(nlds_read_doubles(reader, "the sketching", LARGEST, model->sketching,
                               NLDS_SKETCH_SIZE * count));
    NLDS_TRY(nlds_read_floats(reader, "a sketch", NLDS_LARGEST_COORDINATE, model->sketches,
                              model->clip_count * NLDS_SKETCH_SIZE));
    return nlds_record_close(reader);
}

static void write_training(nlds_writer *writer, const void *object)
{
    const nlds_model *model = object;
    nlds_write_double(writer, model->penalty);
    nlds_notes_write(writer, &model->notes);
}

/* A model of 1.1 lacks the chunk, and tells its penalty only if that was fixed. */
static nlds_status read_training(nlds_reader *reader, nlds_model *model)
{
    nlds_reader fields;
    model->penalty = nlds_own_option(&model->options, NLDS_PENALTY);
    if (!nlds_next_chunk_is(reader, "training")) {
        return NLDS_OK;
    }
    NLDS_TRY(nlds_read_chunk(reader, "training", 1, &fields));
    NLDS_TRY(nlds_read_double(&fields, "the penalty", 0, LARGEST, &model->penalty));
    NLDS_TRY(nlds_notes_read(&fields, model->clip_count, &model->notes));
    for (size_t i = 0; i < model->notes.count; i++) {
        if (model->notes.list[i].kind == NLDS_NOTE_STILL_CLIP) {
            model->clips[model->notes.list[i].subject].is_stray = true;
        }
    }
    return NLDS_OK;
}

typedef struct one_cue {
    const nlds_fusion *fusion;
    size_t cue;
} one_cue;

static void write_cue(nlds_writer *writer, const void *object)
{
    const nlds_fusion *fusion = ((const one_cue *)object)->fusion;
    const size_t cue = ((const one_cue *)object)->cue;
    const nlds_fused_cue *fused = &fusion->cues[cue];
    nlds_write_u64(writer, fused->numbers);
    nlds_write_double(writer, fused->mean_distance);
    nlds_write_double(writer, fusion->weights[cue]);
    if (fused->vocabulary != NULL) {
        nlds_cues[cue]->write_vocabulary(writer, fused->vocabulary);
    }
    for (size_t i = 0; i < fusion->count; i++) {
        const void *encoding = fusion->landmarks[i].encodings[cue];
        nlds_write_u64(writer, encoding != NULL);
        if (encoding != NULL) {
            nlds_cues[cue]->write_encoding(writer, encoding);
        }
    }
}

static nlds_status read_cue(nlds_reader *reader, nlds_fusion *fusion, size_t cue)
{
    const nlds_cue_methods *methods = nlds_cues[cue];
    nlds_fused_cue *fused = &fusion->cues[cue];
    const size_t numbers = nlds_observation_size(fusion->options, nlds_observing_cue(cue)) /
                           nlds_number_size(methods->number_type);
    NLDS_TRY(nlds_require(nlds_cue_is_on(fusion->options, cue) &&
                              nlds_cue_is_on(fusion->options, nlds_observing_cue(cue)),
                          "it holds a cue that is off"));
    NLDS_TRY(nlds_read_size(reader, "the size of an observation", numbers > 0 ? numbers : 1,
                            numbers > 0 ? numbers : NLDS_CLIP_MAX_CHANNELS, &fused->numbers));
    NLDS_TRY(nlds_read_double(reader, "a cue's mean", 0, LARGEST, &fused->mean_distance));
    NLDS_TRY(nlds_read_double(reader, "a cue's weight", 0, 1, &fusion->weights[cue]));
    const nlds_cue_settings settings = nlds_fusion_settings(fusion, cue);
    if (methods->fit != NULL) {
        NLDS_TRY(methods->read_vocabulary(reader, &settings, &fused->vocabulary));
    }
    for (size_t i = 0; i < fusion->count; i++) {
        size_t is_present = 0;
        void **encoding = &fusion->landmarks[i].encodings[cue];
        NLDS_TRY(nlds_read_size(reader, "the flag of an encoding", 0, 1, &is_present));
        if (is_present == 1) {
            NLDS_TRY(methods->read_encoding(reader, &settings, fused->vocabulary, encoding));
            NLDS_TRY(nlds_require(*encoding != NULL, "an encoding is empty"));
        }
    }
    return NLDS_OK;
}

static void write_cues(nlds_writer *writer, const nlds_fusion *fusion)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (fusion->cues[cue].numbers > 0) {
            nlds_write_chunk(writer, nlds_cues[cue]->name, nlds_cues[cue]->version, write_cue,
                             &(one_cue){fusion, cue});
        }
    }
}

/* A model of recordings in which nothing moves has no landmarks, and so no cues. */
static nlds_status read_cues(nlds_reader *reader, nlds_fusion *fusion)
{
    nlds_reader fields;
    double total_weight = 0;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_cue_methods *methods = nlds_cues[cue];
        if (methods->encode != NULL && nlds_next_chunk_is(reader, methods->name)) {
            NLDS_TRY(nlds_read_chunk(reader, methods->name, methods->version, &fields));
            NLDS_TRY(read_cue(&fields, fusion, cue));
            NLDS_TRY(nlds_record_close(&fields));
            total_weight += fusion->weights[cue];
        }
    }
    return nlds_require(fusion->count == 0 || fabs(total_weight - 1) < 1e-9,
                        "the cues' weights do not sum to 1");
}

static void write_recordings(nlds_writer *writer, const void *object)
{
    const nlds_model *model = object;
    nlds_labels_write(writer, &model->labels);
    nlds_write_u64(writer, model->segmenter->recording_count);
    nlds_write_u64(writer, model->fusion.count);
}

static nlds_status read_model_of_recordings(nlds_reader *reader, nlds_model *model)
{
    nlds_reader fields;
    size_t landmarks = 0;
    NLDS_TRY(NLDS_NEW_ZEROED(model->segmenter, 1));
    NLDS_TRY(nlds_read_chunk(reader, "recordings", 1, &fields));
    NLDS_TRY(nlds_labels_read(&fields, 1, &model->labels));
    NLDS_TRY(
        nlds_require(model->labels.count <= NLDS_RECORDING_MAX_CLASSES, "it has too many classes"));
    NLDS_TRY(nlds_read_size(&fields, "the recording count", 1, SIZE_MAX,
                            &model->segmenter->recording_count));
    NLDS_TRY(nlds_read_size(&fields, "the landmark count", 0, NLDS_SEGMENTER_MOST_LANDMARKS,
                            &landmarks));
    NLDS_TRY(nlds_record_close(&fields));
    NLDS_TRY(nlds_fusion_allocate(&model->fusion, landmarks));
    NLDS_TRY(read_training(reader, model));
    NLDS_TRY(read_cues(reader, &model->fusion));
    NLDS_TRY(nlds_read_chunk(reader, "segmenter", 1, &fields));
    return nlds_segmenter_read(&fields, &model->fusion, model->labels.count + 1, model->segmenter);
}

static void write_unlabelled(nlds_writer *writer, const void *object)
{
    const nlds_model *model = object;
    nlds_write_u64(writer, model->purpose);
    nlds_write_u64(writer, model->clip_count);
    nlds_write_u64(writer, model->fusion.count);
    nlds_write_u64(writer, model->knows_drift);
    if (model->purpose == NLDS_PURPOSE_EMBED) {
        nlds_embedding_write(writer, &model->embedding);
    } else {
        nlds_novelty_write(writer, &model->novelty);
    }
}

static nlds_status read_unlabelled(nlds_reader *reader, nlds_model *model)
{
    size_t purpose = 0;
    size_t landmarks = 0;
    size_t knows_drift = 0;
    NLDS_TRY(nlds_read_size(reader, "the purpose", NLDS_PURPOSE_EMBED, NLDS_PURPOSE_FIND_UNUSUAL,
                            &purpose));
    NLDS_TRY(
        nlds_read_size(reader, "the clip count", 1, NLDS_RECOGNIZER_MAX_CLIPS, &model->clip_count));
    NLDS_TRY(nlds_read_size(reader, "the landmark count", 0,
                            (size_t)2 * NLDS_RECOGNIZER_MAX_LANDMARKS, &landmarks));
    NLDS_TRY(nlds_read_size(reader, "the drift flag", 0, 1, &knows_drift));
    NLDS_TRY(nlds_fusion_allocate(&model->fusion, landmarks));
    model->purpose = (nlds_purpose)purpose;
    model->knows_drift = knows_drift == 1;
    if (model->purpose == NLDS_PURPOSE_EMBED) {
        NLDS_TRY(nlds_embedding_read(reader, landmarks, &model->embedding));
    } else {
        NLDS_TRY(nlds_labels_append(&model->labels, NLDS_UNUSUAL_LABEL));
        NLDS_TRY(nlds_novelty_read(reader, landmarks > 0, &model->novelty));
    }
    return nlds_record_close(reader);
}

void nlds_model_write(nlds_writer *writer, const nlds_model *model)
{
    if (model->purpose != NLDS_PURPOSE_CLASSIFY) {
        nlds_write_chunk(writer, "unlabelled", 1, write_unlabelled, model);
        write_cues(writer, &model->fusion);
        return;
    }
    if (model->segmenter != NULL) {
        nlds_write_chunk(writer, "recordings", 1, write_recordings, model);
        nlds_write_chunk(writer, "training", 1, write_training, model);
        write_cues(writer, &model->fusion);
        nlds_write_chunk(writer, "segmenter", 1, nlds_segmenter_write, model->segmenter);
        return;
    }
    nlds_write_chunk(writer, "labels", 1, write_labels, &model->labels);
    nlds_write_chunk(writer, "clips", 1, write_clips, model);
    nlds_write_chunk(writer, "classifiers", 1, write_classifiers, model);
    nlds_write_chunk(writer, "training", 1, write_training, model);
    if (model->sketched_landmarks > 0) {
        nlds_write_chunk(writer, "index", 1, write_index, model);
    }
    write_cues(writer, &model->fusion);
}

nlds_status nlds_model_read(nlds_reader *reader, nlds_model *model)
{
    nlds_reader fields;
    if (nlds_next_chunk_is(reader, "unlabelled")) {
        NLDS_TRY(nlds_read_chunk(reader, "unlabelled", 1, &fields));
        NLDS_TRY(read_unlabelled(&fields, model));
        return model->fusion.count > 0 ? read_cues(reader, &model->fusion) : NLDS_OK;
    }
    if (nlds_next_chunk_is(reader, "recordings")) {
        return read_model_of_recordings(reader, model);
    }
    NLDS_TRY(nlds_read_chunk(reader, "labels", 1, &fields));
    NLDS_TRY(nlds_labels_read(&fields, 2, &model->labels));
    NLDS_TRY(nlds_record_close(&fields));
    NLDS_TRY(nlds_read_chunk(reader, "clips", 1, &fields));
    NLDS_TRY(read_clips(&fields, reader, model));
    NLDS_TRY(nlds_read_chunk(reader, "classifiers", 1, &fields));
    NLDS_TRY(read_classifiers(&fields, model));
    NLDS_TRY(read_training(reader, model));
    if (nlds_next_chunk_is(reader, "index")) {
        NLDS_TRY(nlds_read_chunk(reader, "index", 1, &fields));
        NLDS_TRY(read_index(&fields, model));
    }
    return read_cues(reader, &model->fusion);
}
