#include "cues/sequence/filters.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/quantile.h"
#include "core/random.h"
#include "core/size.h"

#include <nlds/limits.h>

#include <string.h>

enum {
    REACH = NLDS_FILTER_TAPS / 2,
    SAMPLED_SEQUENCES = 8, /* for one group's thresholds */
    SAMPLES = 128,
    FRAMES_BETWEEN_REPORTS = 1 << 18
};

/* Flat stretches respond alike but for rounding, which must not decide their side. */
static const float THRESHOLD_MARGIN = 1e-4F;
static const float LARGEST_THRESHOLD = 1e6F;

static void draw_group(nlds_filter_group *group, size_t channels, nlds_random *random)
{
    /* Few channels are likelier than many. One that is drawn again counts once. */
    const size_t most = nlds_min(channels, NLDS_FILTER_MOST_CHANNELS);
    const size_t draws = 1 + nlds_random_index(random, 1 + nlds_random_index(random, most));
    group->channel_count = 0;
    for (size_t i = 0; i < draws; i++) {
        const uint32_t channel = (uint32_t)nlds_random_index(random, channels);
        size_t place = 0;
        while (place < group->channel_count && group->channels[place] != channel) {
            place++;
        }
        group->channels[place] = channel;
        group->signs[place] = nlds_random_index(random, 2) == 0 ? 1 : -1;
        group->channel_count += place == group->channel_count;
    }
    for (size_t k = 0; k < NLDS_FILTERS_IN_GROUP; k++) {
        unsigned char taps[NLDS_FILTER_TAPS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
        for (size_t i = 0; i < NLDS_FILTER_PEAKS; i++) {
            const size_t chosen = i + nlds_random_index(random, NLDS_FILTER_TAPS - i);
            group->filters[k].peaks[i] = taps[chosen];
            taps[chosen] = taps[i];
        }
    }
}

/* The block is the caller's to free. */
static nlds_status allocate_input(const nlds_filter_bank *bank, size_t stride, float **block,
                                  nlds_filter_input *input)
{
    size_t spacing = 0;
    for (size_t i = 0; i < bank->count; i++) {
        spacing = nlds_max(spacing, bank->groups[i].spacing);
    }
    const size_t margin = nlds_round_up(REACH * nlds_min(spacing, stride), NLDS_MAX_FLOAT_LANES);
    NLDS_TRY(NLDS_NEW_ZEROED(*block, 2 * (margin + stride)));
    *input = (nlds_filter_input){.mix = *block + margin, .levels = *block + 2 * margin + stride};
    return NLDS_OK;
}

/* Only long sequences take long enough to need it. */
static nlds_status report(const nlds_filter_bank *bank, nlds_context *context, size_t group,
                          size_t stride)
{
    return (group + 1) % (1 + FRAMES_BETWEEN_REPORTS / (stride + 1)) == 0
               ? nlds_parallel_report(context, "filtering sequences", group, bank->count)
               : NLDS_OK;
}

static float respond(const nlds_filter *filter, const nlds_filter_input *input, size_t t)
{
    float sum = 0;
    for (size_t i = 0; i < NLDS_FILTER_PEAKS; i++) {
        sum += input->first_tap[t + filter->peaks[i] * input->spacing];
    }
    return sum - input->levels[t];
}

static void choose_thresholds(nlds_filter_group *group, const nlds_context *context,
                              const nlds_sequence *sequences, size_t count,
                              nlds_filter_input *input, nlds_random *random)
{
    float samples[NLDS_FILTERS_IN_GROUP][SAMPLES];
    for (size_t next = 0; next < SAMPLES;) {
        const nlds_sequence *sequence = &sequences[nlds_random_index(random, count)];
        nlds_sequence_loops_for(context)->prepare_input(group, sequence, input);
        for (size_t i = 0; i < SAMPLES / SAMPLED_SEQUENCES; i++, next++) {
            const size_t t = nlds_random_index(random, sequence->length);
            for (size_t k = 0; k < NLDS_FILTERS_IN_GROUP; k++) {
                samples[k][next] = respond(&group->filters[k], input, t);
            }
        }
        memset(input->mix, 0, sequence->stride * sizeof *input->mix);
    }
    for (size_t k = 0; k < NLDS_FILTERS_IN_GROUP; k++) {
        const double phase = nlds_random_uniform(random);
        for (size_t i = 0; i < NLDS_FILTER_THRESHOLDS; i++) {
            const double share = ((double)i + phase) / NLDS_FILTER_THRESHOLDS;
            group->filters[k].thresholds[i] =
                nlds_quantile(samples[k], SAMPLES, share) + THRESHOLD_MARGIN;
        }
    }
}

nlds_status nlds_filter_bank_fit(nlds_filter_bank *bank, nlds_context *context, uint64_t seed,
                                 const nlds_sequence *sequences, size_t count,
                                 size_t typical_length)
{
    bank->seed = seed;
    nlds_random random = {seed};
    const double widest = fmax((double)(typical_length - 1) / (NLDS_FILTER_TAPS - 1), 1);
    for (size_t i = 0; i < bank->count; i++) {
        draw_group(&bank->groups[i], sequences->channels, &random);
        bank->groups[i].spacing =
            (size_t)lround(pow(widest, (double)i / (double)nlds_max(bank->count - 1, 1)));
    }
    size_t stride = sequences->stride;
    for (size_t i = 1; i < count; i++) {
        stride = nlds_max(stride, sequences[i].stride);
    }
    nlds_status status = NLDS_OK;
    float *block = NULL;
    nlds_filter_input input;
    NLDS_TRY(allocate_input(bank, stride, &block, &input));
    for (size_t i = 0; status == NLDS_OK && i < bank->count; i++) {
        choose_thresholds(&bank->groups[i], context, sequences, count, &input, &random);
        status = report(bank, context, i, stride);
    }
    nlds_free(block);
    return status;
}

nlds_status nlds_filter_bank_describe(const nlds_filter_bank *bank, nlds_context *context,
                                      const nlds_sequence *sequence, float *out)
{
    const struct nlds_sequence_loops *loops = nlds_sequence_loops_for(context);
    nlds_status status = NLDS_OK;
    float *block = NULL;
    nlds_filter_input input;
    NLDS_TRY(allocate_input(bank, sequence->stride, &block, &input));
    for (size_t i = 0; status == NLDS_OK && i < bank->count; i++) {
        loops->prepare_input(&bank->groups[i], sequence, &input);
        loops->count_above(&bank->groups[i], &input,
                           out + i * NLDS_FILTERS_IN_GROUP * NLDS_FILTER_THRESHOLDS);
        status = report(bank, context, i, sequence->stride);
    }
    nlds_free(block);
    return status;
}

void nlds_filter_bank_write(const nlds_filter_bank *bank, nlds_writer *writer)
{
    nlds_write_u64(writer, bank->seed);
    for (size_t i = 0; i < bank->count; i++) {
        nlds_write_u64(writer, bank->groups[i].spacing);
        for (size_t k = 0; k < NLDS_FILTERS_IN_GROUP; k++) {
            nlds_write_floats(writer, bank->groups[i].filters[k].thresholds,
                              NLDS_FILTER_THRESHOLDS);
        }
    }
}

nlds_status nlds_filter_bank_read(nlds_filter_bank *bank, size_t channels, nlds_reader *reader)
{
    NLDS_TRY(nlds_read_u64(reader, "the filters' seed", &bank->seed));
    nlds_random random = {bank->seed};
    for (size_t i = 0; i < bank->count; i++) {
        nlds_filter_group *group = &bank->groups[i];
        draw_group(group, channels, &random);
        NLDS_TRY(nlds_read_size(reader, "a filter's spacing", 1, NLDS_MAX_COUNT, &group->spacing));
        for (size_t k = 0; k < NLDS_FILTERS_IN_GROUP; k++) {
            NLDS_TRY(nlds_read_floats(reader, "a filter's thresholds", LARGEST_THRESHOLD,
                                      group->filters[k].thresholds, NLDS_FILTER_THRESHOLDS));
        }
    }
    return NLDS_OK;
}
