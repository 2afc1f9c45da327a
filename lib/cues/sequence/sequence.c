/* The cue of the caller's own features. A sequence becomes one vector of three parts: its levels
 * over time, its covariances and its shapes. The distance is the squared Euclidean one. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/quantile.h"
#include "core/random.h"
#include "core/size.h"
#include "cues/sequence/covariances.h"
#include "cues/sequence/filters.h"

enum {
    STRETCHES = 4,    /* each gives every channel's mean and deviation */
    MOST_SAMPLED = 64 /* sequences from which all but the channels' units is learned */
};

enum {
    LEVELS,
    COVARIANCES,
    SHAPES,
    PARTS
};

/* Each part's share of the mean distance between training sequences. */
static const double SHARES[PARTS] = {0.2, 0.4, 0.4};
/* A shape is scaled by its own deviation plus this share of all shapes' mean deviation. */
static const double DEVIATION_FLOOR = 0.05;
/* A part whose numbers vary by less than this is not magnified any further. */
static const double LEAST_DEVIATION = 1e-3;
static const float LARGEST_SCALE = 1e6F;
static const float LARGEST_ENTRY = 1e12F;

static const nlds_option OPTIONS[] = {NLDS_COMMON_CUE_OPTIONS("features", 4, false)};

typedef struct vocabulary {
    nlds_channel_units units;
    nlds_delay_embedding embedding;
    nlds_filter_bank bank;
    size_t starts[PARTS + 1]; /* of each part in a vector, and the end */
    size_t room;              /* a vector's size with the zeros that pad it */
    float *scales;            /* for each of its numbers */
} vocabulary;

typedef struct encoding {
    size_t size;
    size_t room;
    _Alignas(NLDS_ALIGNMENT) float numbers[];
} encoding;

static void destroy_vocabulary(void *object)
{
    vocabulary *self = object;
    nlds_free(self->units.means);
    nlds_free(self->embedding.projection);
    nlds_free(self->scales);
    nlds_free(self);
}

static nlds_status hand_over(nlds_status status, vocabulary *self, void **out)
{
    if (status == NLDS_OK) {
        *out = self;
    } else {
        destroy_vocabulary(self);
    }
    return status;
}

static nlds_status lay_out(vocabulary *self)
{
    self->starts[COVARIANCES] = self->units.count * 2 * STRETCHES;
    self->starts[SHAPES] = self->starts[COVARIANCES] + nlds_delay_embedding_size(&self->embedding);
    self->starts[PARTS] = self->starts[SHAPES] + NLDS_FILTER_FEATURES;
    self->room = nlds_round_up(self->starts[PARTS], NLDS_MAX_FLOAT_LANES);
    return NLDS_NEW(self->scales, self->starts[PARTS]);
}

static void find_moments(const float *values, size_t count, size_t step, double *mean,
                         double *deviation)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double difference = (double)values[i * step] - values[0];
        sum += difference;
        squares += difference * difference;
    }
    sum /= (double)count;
    *mean = values[0] + sum;
    *deviation = sqrt(fmax(squares / (double)count - sum * sum, 0));
}

static nlds_status describe(const vocabulary *self, nlds_context *context,
                            const nlds_sequence *sequence, float *out)
{
    for (size_t i = 0; i < sequence->channels * STRETCHES; i++) {
        const size_t first = i % STRETCHES * sequence->length / STRETCHES;
        const size_t end = nlds_max((i % STRETCHES + 1) * sequence->length / STRETCHES, first + 1);
        double mean = 0;
        double deviation = 0;
        find_moments(sequence->values + i / STRETCHES * sequence->stride + first, end - first, 1,
                     &mean, &deviation);
        out[2 * i] = (float)mean;
        out[2 * i + 1] = (float)deviation;
    }
    NLDS_TRY(nlds_delay_embedding_describe(&self->embedding, context, sequence,
                                           out + self->starts[COVARIANCES]));
    return nlds_filter_bank_describe(&self->bank, context, sequence, out + self->starts[SHAPES]);
}

typedef struct fitting {
    vocabulary *vocabulary;
    nlds_context *context;
    size_t count;
    nlds_sequence sequences[MOST_SAMPLED];
    float *vectors;
    double *deviations;
} fitting;

static nlds_status describe_sampled(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const fitting *self = argument;
    return describe(self->vocabulary, self->context, &self->sequences[index],
                    self->vectors + index * self->vocabulary->room);
}

/* Shapes count alike; levels and covariances keep their own proportions. The mean squared distance
 * between two vectors is twice the sum of their numbers' variances. */
static void choose_scales(const fitting *self, size_t part)
{
    const size_t first = self->vocabulary->starts[part];
    const size_t size = self->vocabulary->starts[part + 1] - first;
    float *scales = self->vocabulary->scales + first;
    double typical = 0;
    for (size_t i = 0; i < size; i++) {
        double mean = 0;
        find_moments(self->vectors + first + i, self->count, self->vocabulary->room, &mean,
                     &self->deviations[i]);
        typical += self->deviations[i] / (double)size;
    }
    const double floor = fmax(DEVIATION_FLOOR * typical, LEAST_DEVIATION);
    double variance = 0;
    for (size_t i = 0; i < size; i++) {
        scales[i] = part == SHAPES ? (float)(1 / (self->deviations[i] + floor)) : 1;
        variance += pow(scales[i] * fmax(self->deviations[i], LEAST_DEVIATION), 2);
    }
    for (size_t i = 0; i < size; i++) {
        scales[i] *= (float)sqrt(SHARES[part] / (2 * variance));
    }
}

static nlds_status learn(fitting *self, const nlds_cue_settings *settings,
                         const nlds_segment *clips, size_t count)
{
    vocabulary *made = self->vocabulary;
    NLDS_TRY(nlds_channel_units_fit(&made->units, settings->numbers, clips, count));
    nlds_random random = {settings->seed};
    float lengths[MOST_SAMPLED];
    for (size_t i = 0; i < count; i++) {
        if (nlds_random_index(&random, count - i) < MOST_SAMPLED - self->count) {
            lengths[self->count] = (float)clips[i].observations.count;
            NLDS_TRY(nlds_sequence_standardise(&made->units, &clips[i],
                                               &self->sequences[self->count++]));
        }
    }
    const size_t length = (size_t)nlds_median(lengths, self->count);
    NLDS_TRY(nlds_delay_embedding_fit(&made->embedding, self->context, self->sequences, self->count,
                                      length));
    NLDS_TRY(nlds_filter_bank_fit(&made->bank, self->context, nlds_random_bits(&random),
                                  self->sequences, self->count, length));
    NLDS_TRY(lay_out(made));
    NLDS_TRY(NLDS_NEW(self->vectors, self->count * made->room));
    NLDS_TRY(NLDS_NEW(self->deviations, made->room));
    NLDS_TRY(
        nlds_parallel_for(self->context, "scaling features", self->count, describe_sampled, self));
    for (size_t part = 0; part < PARTS; part++) {
        choose_scales(self, part);
    }
    return NLDS_OK;
}

static nlds_status fit(const nlds_cue_settings *settings, nlds_context *context,
                       const nlds_segment *clips, size_t count, void **out)
{
    fitting self = {.context = context};
    NLDS_TRY(NLDS_NEW_ZEROED(self.vocabulary, 1));
    const nlds_status status = learn(&self, settings, clips, count);
    for (size_t i = 0; i < self.count; i++) {
        nlds_free(self.sequences[i].values);
    }
    nlds_free(self.vectors);
    nlds_free(self.deviations);
    return hand_over(status, self.vocabulary, out);
}

static void write_vocabulary(nlds_writer *writer, const void *object)
{
    const vocabulary *self = object;
    nlds_channel_units_write(&self->units, writer);
    nlds_delay_embedding_write(&self->embedding, writer);
    nlds_filter_bank_write(&self->bank, writer);
    nlds_write_floats(writer, self->scales, self->starts[PARTS]);
}

static nlds_status read_fields(vocabulary *self, size_t channels, nlds_reader *reader)
{
    NLDS_TRY(nlds_channel_units_read(&self->units, channels, reader));
    NLDS_TRY(nlds_delay_embedding_read(&self->embedding, channels, reader));
    NLDS_TRY(nlds_filter_bank_read(&self->bank, channels, reader));
    NLDS_TRY(lay_out(self));
    return nlds_read_floats(reader, "the features' scales", LARGEST_SCALE, self->scales,
                            self->starts[PARTS]);
}

static nlds_status read_vocabulary(nlds_reader *reader, const nlds_cue_settings *settings,
                                   void **out)
{
    vocabulary *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    return hand_over(read_fields(self, settings->numbers, reader), self, out);
}

static nlds_status create_encoding(const vocabulary *known, encoding **out)
{
    NLDS_TRY(
        NLDS_ALLOCATED(*out = nlds_allocate_zeroed(1, sizeof **out + known->room * sizeof(float))));
    (*out)->size = known->starts[PARTS];
    (*out)->room = known->room;
    return NLDS_OK;
}

static nlds_status encode(const nlds_cue_settings *settings, const void *object,
                          nlds_context *context, const nlds_segment *segment, void **out)
{
    (void)settings;
    const vocabulary *known = object;
    nlds_status status = NLDS_OK;
    nlds_sequence sequence;
    encoding *self = NULL;
    NLDS_TRY(nlds_sequence_standardise(&known->units, segment, &sequence));
    NLDS_TRY_OR_CLEAN_UP(create_encoding(known, &self));
    NLDS_TRY_OR_CLEAN_UP(describe(known, context, &sequence, self->numbers));
    for (size_t i = 0; i < self->size; i++) {
        self->numbers[i] *= known->scales[i];
    }
    *out = self;
    self = NULL;
clean_up:
    nlds_free(self);
    nlds_free(sequence.values);
    return status;
}

static void write_encoding(nlds_writer *writer, const void *object)
{
    const encoding *self = object;
    nlds_write_floats(writer, self->numbers, self->size);
}

static nlds_status read_encoding(nlds_reader *reader, const nlds_cue_settings *settings,
                                 const void *known, void **out)
{
    (void)settings;
    encoding *self = NULL;
    NLDS_TRY(create_encoding(known, &self));
    const nlds_status status =
        nlds_read_floats(reader, "a sequence's vector", LARGEST_ENTRY, self->numbers, self->size);
    if (status == NLDS_OK) {
        *out = self;
    } else {
        nlds_free(self);
    }
    return status;
}

static nlds_status compare(const void *gallery, nlds_context *context, void *object, bool mirrored,
                           const bool *wanted, size_t count, double *out)
{
    (void)mirrored, (void)wanted;
    const struct nlds_sequence_loops *loops = nlds_sequence_loops_for(context);
    const encoding *query = object;
    for (size_t j = 0; j < count; j++) {
        const encoding *other = ((void *const *)gallery)[j];
        out[j] = loops->squared_distance(query->numbers, other->numbers, query->room);
    }
    return NLDS_OK;
}

const nlds_cue_methods nlds_sequence_cue = {
    .name = "features",
    .version = 1,
    .options = NLDS_OPTION_TABLE(OPTIONS),
    .number_type = NLDS_DOUBLES,
    .largest_number = NLDS_LARGEST_FEATURE,
    .fit = fit,
    .destroy_vocabulary = destroy_vocabulary,
    .write_vocabulary = write_vocabulary,
    .read_vocabulary = read_vocabulary,
    .encode = encode,
    .destroy_encoding = nlds_free,
    .write_encoding = write_encoding,
    .read_encoding = read_encoding,
    .compare = compare,
};
