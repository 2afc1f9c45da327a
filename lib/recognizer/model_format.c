/* A model's stored fields; see docs/model-format.md. */
#include "classify/ridge.h"
#include "codebook/codebook.h"
#include "core/validate.h"
#include "recognizer/model.h"
#include "system/system.h"

#include <nlds/cuboids.h>

/* Far above any distance between real clips, and far below overflow. */
static const double LARGEST_DISTANCE = 1e30;
/* A profile's numbers are at most 1, but for rounding. */
static const double LARGEST_PROFILE_VALUE = 2;

static void write_example(nlds_writer *writer, const nlds_model *model, size_t index)
{
    const nlds_example *example = &model->examples[index];
    nlds_write_u64(writer, example->clip);
    nlds_write_u64(writer, example->class_index);
    nlds_write_doubles(writer, model->profiles + index * NLDS_PROFILE_SIZE, NLDS_PROFILE_SIZE);
    nlds_write_u64(writer, example->words.count);
    for (size_t i = 0; i < example->words.count; i++) {
        nlds_write_u64(writer, example->words.words[i]);
        nlds_write_double(writer, example->words.shares[i]);
    }
    nlds_system_write(writer, model->systems[index]);
}

void nlds_model_write(nlds_writer *writer, const nlds_model *model)
{
    nlds_labels_write(writer, &model->labels);
    nlds_write_u64(writer, model->knows_drift);
    nlds_write_doubles(writer, model->cue_means, NLDS_CUE_COUNT);
    nlds_write_double(writer, model->familiar_distance);
    nlds_codebook_write(writer, model->codebook);
    nlds_write_u64(writer, model->clip_count);
    nlds_write_u64(writer, model->example_count);
    for (size_t i = 0; i < model->example_count; i++) {
        write_example(writer, model, i);
    }
    nlds_ridge_write(writer, model->ridge);
}

static nlds_status require(bool holds, const char *fault)
{
    return holds ? NLDS_OK : NLDS_FAIL(NLDS_ERROR_FORMAT, "the data is malformed: %s", fault);
}

static nlds_status read_words(nlds_reader *reader, size_t word_count, nlds_word_counts *out)
{
    NLDS_TRY(
        nlds_read_size(reader, "an example's word count", 0, NLDS_SUMMARY_CUBOIDS, &out->count));
    for (size_t i = 0; i < out->count; i++) {
        size_t word = 0;
        NLDS_TRY(nlds_read_size(reader, "a word", i > 0 ? out->words[i - 1] + 1 : 0, word_count - 1,
                                &word));
        out->words[i] = (uint32_t)word;
        NLDS_TRY(nlds_read_double(reader, "a word's share", 1.0 / NLDS_SUMMARY_CUBOIDS, 1,
                                  &out->shares[i]));
    }
    return NLDS_OK;
}

static nlds_status read_example(nlds_reader *reader, nlds_model *model, size_t index)
{
    nlds_example *example = &model->examples[index];
    const bool is_whole = index < model->clip_count;
    NLDS_TRY(nlds_read_size(reader, "an example's clip", is_whole ? index : 0,
                            is_whole ? index : model->clip_count - 1, &example->clip));
    NLDS_TRY(nlds_read_size(reader, "an example's class", 0, model->labels.count - 1,
                            &example->class_index));
    NLDS_TRY(nlds_read_doubles(reader, "a profile", LARGEST_PROFILE_VALUE,
                               model->profiles + index * NLDS_PROFILE_SIZE, NLDS_PROFILE_SIZE));
    NLDS_TRY(read_words(reader, nlds_codebook_get_word_count(model->codebook), &example->words));
    NLDS_TRY(nlds_system_read(reader, &model->systems[index]));
    const nlds_system *system = model->systems[index];
    return require(system->kernel.type == NLDS_KERNEL_GEODESIC &&
                       system->dimension == model->options.bins * model->options.bands,
                   "a system does not fit the histograms");
}

static nlds_status read_examples(nlds_reader *reader, nlds_model *model)
{
    size_t count = 0;
    NLDS_TRY(nlds_read_size(reader, "the clip count", model->labels.count,
                            NLDS_RECOGNIZER_MAX_CLIPS, &model->clip_count));
    NLDS_TRY(nlds_read_size(reader, "the example count", model->clip_count,
                            model->clip_count + NLDS_MOST_WINDOWS, &count));
    NLDS_TRY(nlds_reader_expect(reader, "the examples", count, NLDS_PROFILE_SIZE * sizeof(double)));
    NLDS_TRY(nlds_model_allocate_examples(model, count));
    for (size_t i = 0; i < count; i++) {
        NLDS_TRY(read_example(reader, model, i));
    }
    return NLDS_OK;
}

static nlds_status read_scales(nlds_reader *reader, nlds_model *model)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        NLDS_TRY(
            nlds_read_double(reader, "a cue's mean", 0, LARGEST_DISTANCE, &model->cue_means[cue]));
    }
    return nlds_read_double(reader, "the familiar distance", NLDS_LEAST_FAMILIAR_DISTANCE,
                            LARGEST_DISTANCE, &model->familiar_distance);
}

nlds_status nlds_model_read(nlds_reader *reader, nlds_model *model)
{
    size_t knows_drift = 0;

    NLDS_TRY(require(nlds_options_total_weight(&model->options) > 0, "all weights are 0"));
    NLDS_TRY(nlds_labels_read(reader, &model->labels));
    NLDS_TRY(nlds_read_size(reader, "the drift flag", 0, 1, &knows_drift));
    model->knows_drift = knows_drift == 1;
    NLDS_TRY(read_scales(reader, model));
    NLDS_TRY(nlds_codebook_read(reader, &model->codebook));
    NLDS_TRY(require(nlds_codebook_get_dimension(model->codebook) == NLDS_CUBOID_DESCRIPTOR_SIZE &&
                         nlds_codebook_get_word_count(model->codebook) <= model->options.word_count,
                     "the codebook does not fit the options"));
    NLDS_TRY(read_examples(reader, model));
    NLDS_TRY(nlds_ridge_read(reader, &model->ridge));
    return require(model->ridge->count == model->example_count &&
                       model->ridge->class_count == model->labels.count,
                   "the classifier does not fit the examples");
}
