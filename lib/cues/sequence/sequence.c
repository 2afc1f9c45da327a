/* The cue of the caller's own features. A sequence becomes one vector of several parts, and the
 * distance is the squared Euclidean one. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/quantile.h"
#include "core/random.h"
#include "core/size.h"
#include "cues/sequence/components.h"
#include "cues/sequence/covariances.h"
#include "cues/sequence/filters.h"
#include "cues/sequence/warping.h"

enum {
    STRETCHES = 4, /* each gives every channel's mean and deviation */
    /* The sequences from which all but the channels' units is learned. */
    MOST_SAMPLED = NLDS_MOST_WARPED_EXAMPLES
};

enum {
    LEVELS,
    COVARIANCES,
    SHAPES,
    NORMALISED_SHAPES,
    COURSE,
    PARTS
};

/* Each part's share of the mean distance between training sequences. */
static const double SHARES[PARTS] = {0.07, 0.27, 0.2, 0.2, 0.26};
/* A shape is scaled by its own deviation plus this share of all shapes' mean deviation. */
static const double DEVIATION_FLOOR = 0.05;
/* A part whose numbers vary by less than this is not magnified any further. */
static const double LEAST_DEVIATION = 1e-3;
static const float LARGEST_SCALE = 1e6F;
static const float LARGEST_ENTRY = 1e12F;

/* A sequence with more than so many times the usual power is wild, and is not learned from. */
static const double MOST_POWER = 16;

enum {
    FINDS_CODES = NLDS_CUE_OWN_OPTIONS,
    FILTER_GROUPS,
    NORMALISED_FILTER_GROUPS,
    WARPS
};

static const nlds_option OPTIONS[] = {
    NLDS_COMMON_CUE_OPTIONS("features", 4, false),
    /* Such as -9999 or 0, for a missing value. */
    [FINDS_CODES] = {"finds codes", "whether codes for missing values are found", NLDS_OPTION_WHOLE,
                     NLDS_SHAPES_MODEL, 0, 1, 1, 0},
    [FILTER_GROUPS] = {"filter groups", "the count of filter groups", NLDS_OPTION_WHOLE,
                       NLDS_SHAPES_MODEL, 0, NLDS_MOST_FILTER_GROUPS, 64, 128},
    [NORMALISED_FILTER_GROUPS] = {"normalised filter groups",
                                  "the count of normalised filter groups", NLDS_OPTION_WHOLE,
                                  NLDS_SHAPES_MODEL, 0, NLDS_MOST_FILTER_GROUPS, 64, 0},
    [WARPS] = {"warps", "whether sequences are compared by time warping", NLDS_OPTION_WHOLE,
               NLDS_SHAPES_MODEL, 0, 1, 1, 0},
};

typedef struct vocabulary {
    nlds_channel_units units;
    nlds_components components;
    nlds_delay_embedding embedding;
    nlds_filter_bank bank;
    nlds_filter_bank normalised_bank;
    nlds_warping warping;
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
    nlds_channel_units_release(&self->units);
    nlds_free(self->components.weights);
    nlds_warping_release(&self->warping);
    nlds_free(self->scales);
    nlds_free(self);
}

static nlds_status create_vocabulary(const nlds_cue_settings *settings, vocabulary **out)
{
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    (*out)->bank.count = (size_t)settings->options[FILTER_GROUPS];
    (*out)->normalised_bank.count = (size_t)settings->options[NORMALISED_FILTER_GROUPS];
    return NLDS_OK;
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
    const size_t sizes[PARTS] = {
        [LEVELS] = self->units.count * 2 * STRETCHES,
        [COVARIANCES] = nlds_delay_embedding_size(&self->embedding),
        [SHAPES] = nlds_filter_bank_size(&self->bank),
        [NORMALISED_SHAPES] = nlds_filter_bank_size(&self->normalised_bank),
        [COURSE] = nlds_warping_size(&self->warping),
    };
    for (size_t part = 0; part < PARTS; part++) {
        self->starts[part + 1] = self->starts[part] + sizes[part];
    }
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

static void describe_levels(const nlds_sequence *sequence, float *out)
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
}

static nlds_status describe(const vocabulary *self, nlds_context *context,
                            const nlds_sequence *sequence, float *out)
{
    nlds_status status = NLDS_OK;
    nlds_sequence projected = {0};
    nlds_sequence normalised = {0};
    NLDS_TRY_OR_CLEAN_UP(nlds_components_project(&self->components, sequence, &projected));
    NLDS_TRY_OR_CLEAN_UP(nlds_sequence_normalise(sequence, &normalised));
    describe_levels(sequence, out + self->starts[LEVELS]);
    NLDS_TRY_OR_CLEAN_UP(nlds_delay_embedding_describe(&self->embedding, context, &projected,
                                                       out + self->starts[COVARIANCES]));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_filter_bank_describe(&self->bank, context, sequence, out + self->starts[SHAPES]));
    NLDS_TRY_OR_CLEAN_UP(nlds_filter_bank_describe(&self->normalised_bank, context, &normalised,
                                                   out + self->starts[NORMALISED_SHAPES]));
    nlds_warping_describe(&self->warping, context, &projected, out + self->starts[COURSE]);
clean_up:
    nlds_free(projected.values);
    nlds_free(normalised.values);
    return status;
}

typedef struct fitting {
    vocabulary *vocabulary;
    nlds_context *context;
    size_t count;
    nlds_sequence sequences[MOST_SAMPLED];
    nlds_sequence projected[MOST_SAMPLED];
    nlds_sequence normalised[MOST_SAMPLED];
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

/* Shapes count alike; the numbers of other parts keep their own proportions. The mean squared
 * distance between two vectors is twice the sum of their numbers' variances. */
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
        scales[i] = part == SHAPES || part == NORMALISED_SHAPES
                        ? (float)(1 / (self->deviations[i] + floor))
                        : 1;
        variance += pow(scales[i] * fmax(self->deviations[i], LEAST_DEVIATION), 2);
    }
    for (size_t i = 0; i < size; i++) {
        scales[i] *= (float)sqrt(SHARES[part] / (2 * variance));
    }
}

static nlds_status draw_sample(fitting *self, const nlds_segment *clips, size_t count,
                               nlds_random *random)
{
    for (size_t i = 0; i < count; i++) {
        if (nlds_random_index(random, count - i) < MOST_SAMPLED - self->count) {
            NLDS_TRY(nlds_sequence_standardise(&self->vocabulary->units, &clips[i],
                                               &self->sequences[self->count++]));
        }
    }
    return NLDS_OK;
}

/* One wild sequence would set the whitening and the scales for all. */
static void drop_wild_sequences(fitting *self)
{
    float powers[MOST_SAMPLED];
    for (size_t i = 0; i < self->count; i++) {
        powers[i] = (float)nlds_sequence_find_power(&self->sequences[i]);
    }
    const double most = MOST_POWER * fmax(nlds_median(powers, self->count), 1);
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (powers[i] <= most) {
            self->sequences[kept++] = self->sequences[i];
        } else {
            nlds_free(self->sequences[i].values);
        }
    }
    self->count = kept;
}

static size_t find_median_length(const fitting *self)
{
    float lengths[MOST_SAMPLED];
    for (size_t i = 0; i < self->count; i++) {
        lengths[i] = (float)self->sequences[i].length;
    }
    return (size_t)nlds_median(lengths, self->count);
}

static nlds_status fit_parts(fitting *self, bool warps, nlds_random *random)
{
    vocabulary *made = self->vocabulary;
    nlds_context *context = self->context;
    const size_t count = self->count;
    const size_t length = find_median_length(self);
    NLDS_TRY(nlds_components_fit(&made->components, context, self->sequences, count));
    for (size_t i = 0; i < count; i++) {
        NLDS_TRY(
            nlds_components_project(&made->components, &self->sequences[i], &self->projected[i]));
        NLDS_TRY(nlds_sequence_normalise(&self->sequences[i], &self->normalised[i]));
    }
    NLDS_TRY(nlds_delay_embedding_fit(&made->embedding, context, self->projected, count, length));
    NLDS_TRY(nlds_filter_bank_fit(&made->bank, context, nlds_random_bits(random), self->sequences,
                                  count, length));
    NLDS_TRY(nlds_filter_bank_fit(&made->normalised_bank, context, nlds_random_bits(random),
                                  self->normalised, count, length));
    return warps ? nlds_warping_fit(&made->warping, context, self->projected, count, length)
                 : NLDS_OK;
}

static nlds_status learn(fitting *self, const nlds_cue_settings *settings,
                         const nlds_segment *clips, size_t count)
{
    vocabulary *made = self->vocabulary;
    nlds_random random = {settings->seed};
    NLDS_TRY(nlds_channel_units_fit(&made->units, settings->numbers,
                                    settings->options[FINDS_CODES] != 0, clips, count));
    if (settings->seeks_novelty) {
        nlds_channel_units_heed_constants(&made->units);
    }
    NLDS_TRY(draw_sample(self, clips, count, &random));
    drop_wild_sequences(self);
    NLDS_TRY(fit_parts(self, settings->options[WARPS] != 0, &random));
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
    NLDS_TRY(create_vocabulary(settings, &self.vocabulary));
    const nlds_status status = learn(&self, settings, clips, count);
    for (size_t i = 0; i < self.count; i++) {
        nlds_free(self.sequences[i].values);
        nlds_free(self.projected[i].values);
        nlds_free(self.normalised[i].values);
    }
    nlds_free(self.vectors);
    nlds_free(self.deviations);
    return hand_over(status, self.vocabulary, out);
}

static void write_vocabulary(nlds_writer *writer, const void *object)
{
    const vocabulary *self = object;
    nlds_channel_units_write(&self->units, writer);
    nlds_components_write(&self->components, writer);
    nlds_delay_embedding_write(&self->embedding, writer);
    nlds_filter_bank_write(&self->bank, writer);
    if (self->normalised_bank.count > 0) {
        nlds_filter_bank_write(&self->normalised_bank, writer);
    }
    if (self->warping.count > 0) {
        nlds_warping_write(&self->warping, writer);
    }
    nlds_write_floats(writer, self->scales, self->starts[PARTS]);
}

static nlds_status read_fields(vocabulary *self, const nlds_cue_settings *settings,
                               nlds_reader *reader)
{
    const size_t channels = settings->numbers;
    NLDS_TRY(nlds_channel_units_read(&self->units, channels, settings->options[FINDS_CODES] != 0,
                                     reader));
    NLDS_TRY(nlds_components_read(&self->components, channels, reader));
    NLDS_TRY(nlds_delay_embedding_read(&self->embedding, self->components.count, reader));
    NLDS_TRY(nlds_filter_bank_read(&self->bank, channels, reader));
    if (self->normalised_bank.count > 0) {
        NLDS_TRY(nlds_filter_bank_read(&self->normalised_bank, channels, reader));
    }
    if (settings->options[WARPS] != 0) {
        NLDS_TRY(nlds_warping_read(&self->warping, self->components.count, reader));
    }
    NLDS_TRY(lay_out(self));
    return nlds_read_floats(reader, "the features' scales", LARGEST_SCALE, self->scales,
                            self->starts[PARTS]);
}

static nlds_status read_vocabulary(nlds_reader *reader, const nlds_cue_settings *settings,
                                   void **out)
{
    vocabulary *self = NULL;
    NLDS_TRY(create_vocabulary(settings, &self));
    return hand_over(read_fields(self, settings, reader), self, out);
}

static double find_flawed_share(const void *object, const nlds_observations *rows, nlds_flaw flaw)
{
    const nlds_channel_units *units = &((const vocabulary *)object)->units;
    if (units->readings == NULL) {
        return 0;
    }
    return flaw == NLDS_FLAW_FROZEN ? nlds_rows_are_frozen(rows, units->readings)
                                    : nlds_find_wild_share(rows, units->readings);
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
    if (sequence.is_empty) {
        goto clean_up;
    }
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
    .find_flawed_share = find_flawed_share,
    .encode = encode,
    .destroy_encoding = nlds_free,
    .write_encoding = write_encoding,
    .read_encoding = read_encoding,
    .is_euclidean = true,
    .compare = compare,
};
