/* Finished clips to and from buffers; see docs/model-format.md. */
#include "clip/clip.h"
#include "clip/features.h"
#include "clip/summary.h"
#include "core/memory.h"
#include "core/validate.h"

static void write_steps(nlds_writer *writer, const void *object)
{
    const nlds_extractor *extractor = object;
    const nlds_timeline *timeline = &extractor->timeline;
    nlds_write_u64(writer, extractor->frame_count);
    nlds_write_u64(writer, extractor->feature_count);
    nlds_write_u64(writer, timeline->count);
    for (size_t i = 0; i < timeline->count; i++) {
        nlds_write_u64(writer, timeline->steps[i].frame);
        nlds_write_u64(writer, timeline->steps[i].kind);
    }
}

static nlds_status read_steps(nlds_reader *reader, nlds_extractor *extractor)
{
    nlds_timeline *timeline = &extractor->timeline;
    size_t count = 0;
    NLDS_TRY(nlds_read_size(reader, "the frame count", 0, nlds_clip_most_frames(extractor),
                            &extractor->frame_count));
    NLDS_TRY(nlds_read_size(reader, "the count of features", 0, nlds_clip_most_rows(extractor),
                            &extractor->feature_count));
    const size_t frames = nlds_max(extractor->frame_count, extractor->feature_count);
    NLDS_TRY(nlds_read_size(reader, "the step count", 0, frames, &count));
    NLDS_TRY(nlds_reader_expect(reader, "the steps", count, 2 * sizeof(uint64_t)));
    NLDS_TRY(NLDS_NEW_ZEROED(timeline->steps, count));
    timeline->count = timeline->capacity = count;
    for (size_t i = 0; i < count; i++) {
        size_t kind = 0;
        NLDS_TRY(nlds_read_size(reader, "a step's frame",
                                i > 0 ? timeline->steps[i - 1].frame + 1 : 0, frames - 1,
                                &timeline->steps[i].frame));
        NLDS_TRY(nlds_read_size(reader, "a step's kind", 0, NLDS_STEP_DRIFT, &kind));
        timeline->steps[i].kind = (nlds_step_kind)kind;
    }
    return nlds_record_close(reader);
}

typedef struct typed_observations {
    const nlds_observations *observations;
    nlds_number_type type;
} typed_observations;

static void write_observations(nlds_writer *writer, const void *object)
{
    const nlds_observations *observations = ((const typed_observations *)object)->observations;
    const nlds_number_type type = ((const typed_observations *)object)->type;
    const size_t numbers = observations->size / nlds_number_size(type);
    const void *values = observations->bytes;
    nlds_write_u64(writer, numbers);
    nlds_write_u64(writer, observations->count);
    for (size_t i = 0; i < observations->count; i++) {
        nlds_write_u64(writer, observations->frames[i]);
    }
    if (type == NLDS_DOUBLES) {
        nlds_write_doubles(writer, values, observations->count * numbers);
    } else if (type == NLDS_FLOATS) {
        nlds_write_floats(writer, values, observations->count * numbers);
    } else {
        nlds_write_bytes(writer, values, observations->count * numbers);
    }
}

static nlds_status read_numbers(nlds_reader *reader, nlds_number_type type, double largest,
                                void *out, size_t count)
{
    const char *name = "an observation";
    if (type == NLDS_DOUBLES) {
        return nlds_read_doubles_or_nan(reader, name, largest, out, count);
    }
    return type == NLDS_FLOATS ? nlds_read_floats(reader, name, (float)largest, out, count)
                               : nlds_read_bytes(reader, name, out, count);
}

static nlds_status read_observations(nlds_reader *reader, nlds_number_type type, double largest,
                                     nlds_observations *observations)
{
    const size_t number_size = nlds_number_size(type);
    size_t numbers = observations->size / number_size;
    size_t count = 0;
    NLDS_TRY(nlds_read_size(reader, "the size of an observation", nlds_max(numbers, 1),
                            numbers > 0 ? numbers : NLDS_CLIP_MAX_CHANNELS, &numbers));
    observations->size = numbers * number_size;
    NLDS_TRY(nlds_read_size(reader, "the count of observations", 1, SIZE_MAX, &count));
    NLDS_TRY(nlds_reader_expect(reader, "the observations", count,
                                sizeof(uint64_t) + observations->size));
    NLDS_TRY(nlds_observations_reserve(observations, count));
    for (size_t i = 0, frame = 0; i < count; i++) {
        NLDS_TRY(nlds_read_size(reader, "an observation's frame", frame, NLDS_RECORDING_MAX_ROWS,
                                &frame));
        nlds_observations_append(observations, frame);
    }
    NLDS_TRY(read_numbers(reader, type, largest, observations->bytes, count * numbers));
    return nlds_record_close(reader);
}

static void write_clip(nlds_writer *writer, const void *object)
{
    const nlds_extractor *extractor = &((const nlds_clip *)object)->extractor;
    nlds_options_write(writer, &extractor->options, NLDS_SHAPES_FEATURES);
    if (extractor->keeps_all_time) {
        nlds_write_chunk(writer, "recording", 1, nlds_clock_write,
                         &((const nlds_clip *)object)->clock);
    }
    nlds_write_chunk(writer, "steps", 1, write_steps, extractor);
    nlds_removals_write(writer, &extractor->removals);
    if (extractor->timeline.summaries.count > 0) {
        nlds_write_chunk(writer, "summaries", 1, write_observations,
                         &(typed_observations){&extractor->timeline.summaries, NLDS_FLOATS});
    }
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const nlds_cue_methods *methods = nlds_cues[cue];
        const typed_observations typed = {&extractor->timeline.observations[cue],
                                          methods->number_type};
        if (typed.observations->count > 0) {
            nlds_write_chunk(writer, methods->name, methods->version, write_observations, &typed);
        }
    }
}

static nlds_status read_contents(nlds_reader *reader, nlds_clip *clip)
{
    nlds_extractor *extractor = &clip->extractor;
    nlds_reader fields;
    if (extractor->keeps_all_time) {
        NLDS_TRY(nlds_read_chunk(reader, "recording", 1, &fields));
        NLDS_TRY(nlds_clock_read(&fields, &clip->clock));
        NLDS_TRY(nlds_record_close(&fields));
    }
    NLDS_TRY(nlds_read_chunk(reader, "steps", 1, &fields));
    NLDS_TRY(read_steps(&fields, extractor));
    NLDS_TRY(nlds_removals_read(reader, &extractor->removals));
    if (extractor->keeps_all_time && nlds_next_chunk_is(reader, "summaries")) {
        NLDS_TRY(nlds_read_chunk(reader, "summaries", 1, &fields));
        NLDS_TRY(read_observations(&fields, NLDS_FLOATS, NLDS_LARGEST_SUMMARY_NUMBER,
                                   &extractor->timeline.summaries));
    }
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        const bool may_follow = extractor->timeline.count > 0 || !nlds_cue_takes_frames(cue);
        if (may_follow && nlds_next_chunk_is(reader, nlds_cues[cue]->name)) {
            NLDS_TRY(
                nlds_read_chunk(reader, nlds_cues[cue]->name, nlds_cues[cue]->version, &fields));
            NLDS_TRY(nlds_require(nlds_cue_is_on(&extractor->options, cue),
                                  "it holds a cue that is off"));
            NLDS_TRY(read_observations(&fields, nlds_cues[cue]->number_type,
                                       nlds_cues[cue]->largest_number,
                                       &extractor->timeline.observations[cue]));
        }
    }
    NLDS_TRY(nlds_require(nlds_features_of(&extractor->timeline)->count == extractor->feature_count,
                          "the features do not fit their count"));
    return nlds_record_close(reader);
}

size_t nlds_clip_get_saved_size(const nlds_clip *clip)
{
    return clip != NULL && clip->extractor.is_finished ? nlds_record_size(write_clip, clip) : 0;
}

nlds_status nlds_clip_save(const nlds_clip *clip, void *buffer, size_t capacity)
{
    NLDS_TRY(nlds_clip_validate_finished(clip));
    return nlds_record_write(NLDS_RECORD_CLIP, write_clip, clip, buffer, capacity);
}

nlds_status nlds_clip_load(const void *buffer, size_t size, nlds_clip **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    nlds_reader reader;
    nlds_options options;
    nlds_clip *self = NULL;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_record_open(NLDS_RECORD_CLIP, buffer, size, &reader));
    NLDS_TRY(nlds_options_read(&reader, &options));
    NLDS_TRY(nlds_clip_create_with(&options, nlds_next_chunk_is(&reader, "recording"), &self));
    self->extractor.is_finished = true;
    const nlds_status status = read_contents(&reader, self);
    if (status == NLDS_OK) {
        *out = self;
    } else {
        nlds_clip_destroy(self);
    }
    return status;
}
