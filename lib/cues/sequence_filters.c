#include "cues/sequence_filters.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/quantile.h"
#include "core/random.h"
#include "core/size.h"

#include <nlds/limits.h>

#include <string.h>

enum {
    REACH = NLDS_FILTER_TAPS / 2,
    SAMPLED_SEQUENCES = 4, /* for one filter's thresholds */
    SAMPLES = 256,
    FRAMES_BETWEEN_REPORTS = 1 << 20
};

/* Flat stretches respond alike but for rounding, which must not decide their side. */
static const float THRESHOLD_MARGIN = 1e-4F;
static const float LARGEST_THRESHOLD = 1e6F;

static void draw_filters(nlds_filter_bank *bank, size_t channels)
{
    nlds_random random = {bank->seed};
    const size_t most = nlds_min(channels, NLDS_FILTER_MOST_CHANNELS);
    for (nlds_filter *filter = bank->filters; filter < bank->filters + NLDS_FILTER_COUNT;
         filter++) {
        unsigned char taps[NLDS_FILTER_TAPS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
        for (size_t i = 0; i < NLDS_FILTER_PEAKS; i++) {
            const size_t chosen = i + nlds_random_index(&random, NLDS_FILTER_TAPS - i);
            filter->peaks[i] = taps[chosen];
            taps[chosen] = taps[i];
        }
        /* Few channels are likelier than many. One that is drawn again is passed over. */
        const size_t draws = 1 + nlds_random_index(&random, 1 + nlds_random_index(&random, most));
        filter->channel_count = 0;
        for (size_t i = 0; i < draws; i++) {
            const uint32_t channel = (uint32_t)nlds_random_index(&random, channels);
            size_t place = 0;
            while (place < filter->channel_count && filter->channels[place] != channel) {
                place++;
            }
            filter->channels[place] = channel;
            filter->signs[place] = nlds_random_index(&random, 2) == 0 ? 1 : -1;
            filter->channel_count += place == filter->channel_count;
        }
    }
}

/* One block: zeros, the mix, zeros and the responses. */
typedef struct workspace {
    float *block;
    float *mix;
    float *responses;
} workspace;

static nlds_status allocate_workspace(workspace *work, const nlds_filter_bank *bank, size_t stride)
{
    size_t spacing = 0;
    for (size_t i = 0; i < NLDS_FILTER_COUNT; i++) {
        spacing = nlds_max(spacing, bank->filters[i].spacing);
    }
    const size_t margin = nlds_round_up(REACH * nlds_min(spacing, stride), NLDS_MAX_FLOAT_LANES);
    NLDS_TRY(NLDS_NEW_ZEROED(work->block, 2 * (margin + stride)));
    work->mix = work->block + margin;
    work->responses = work->mix + stride + margin;
    return NLDS_OK;
}

static void choose_thresholds(nlds_filter *filter, const nlds_context *context,
                              const nlds_sequence *sequences, size_t count, const workspace *work,
                              nlds_random *random)
{
    float samples[SAMPLES];
    for (float *next = samples; next < samples + SAMPLES;) {
        const nlds_sequence *sequence = &sequences[nlds_random_index(random, count)];
        nlds_sequence_loops_for(context)->respond(filter, sequence, work->mix, work->responses);
        memset(work->mix, 0, sequence->stride * sizeof *work->mix);
        for (size_t i = 0; i < SAMPLES / SAMPLED_SEQUENCES; i++) {
            *next++ = work->responses[nlds_random_index(random, sequence->length)];
        }
    }
    const double phase = nlds_random_uniform(random);
    for (size_t i = 0; i < NLDS_FILTER_THRESHOLDS; i++) {
        const double share = ((double)i + phase) / NLDS_FILTER_THRESHOLDS;
        filter->thresholds[i] = nlds_quantile(samples, SAMPLES, share) + THRESHOLD_MARGIN;
    }
}

nlds_status nlds_filter_bank_fit(nlds_filter_bank *bank, nlds_context *context, uint64_t seed,
                                 const nlds_sequence *sequences, size_t count,
                                 size_t typical_length)
{
    bank->seed = seed;
    draw_filters(bank, sequences->channels);
    const double widest = fmax((double)(typical_length - 1) / (NLDS_FILTER_TAPS - 1), 1);
    for (size_t i = 0; i < NLDS_FILTER_COUNT; i++) {
        bank->filters[i].spacing = (size_t)lround(pow(widest, (double)i / (NLDS_FILTER_COUNT - 1)));
    }
    size_t stride = 0;
    for (size_t i = 0; i < count; i++) {
        stride = nlds_max(stride, sequences[i].stride);
    }
    nlds_status status = NLDS_OK;
    nlds_random random = {~seed};
    workspace work;
    NLDS_TRY(allocate_workspace(&work, bank, stride));
    for (size_t i = 0; i < NLDS_FILTER_COUNT; i++) {
        if (i % (1 + FRAMES_BETWEEN_REPORTS / (stride + 1)) == 0) {
            NLDS_TRY_OR_CLEAN_UP(
                nlds_parallel_report(context, "fitting filters", i, NLDS_FILTER_COUNT));
        }
        choose_thresholds(&bank->filters[i], context, sequences, count, &work, &random);
    }
clean_up:
    nlds_free(work.block);
    return status;
}

nlds_status nlds_filter_bank_describe(const nlds_filter_bank *bank, nlds_context *context,
                                      const nlds_sequence *sequence, float *out)
{
    const struct nlds_sequence_loops *loops = nlds_sequence_loops_for(context);
    nlds_status status = NLDS_OK;
    workspace work;
    NLDS_TRY(allocate_workspace(&work, bank, sequence->stride));
    size_t unreported = 0;
    for (size_t i = 0; i < NLDS_FILTER_COUNT; i++) {
        loops->respond(&bank->filters[i], sequence, work.mix, work.responses);
        loops->count_above(work.responses, sequence->length, bank->filters[i].thresholds,
                           out + i * NLDS_FILTER_THRESHOLDS);
        unreported += sequence->length;
        if (unreported > FRAMES_BETWEEN_REPORTS) {
            unreported = 0;
            NLDS_TRY_OR_CLEAN_UP(
                nlds_parallel_report(context, "filtering a sequence", i, NLDS_FILTER_COUNT));
        }
    }
clean_up:
    nlds_free(work.block);
    return status;
}

void nlds_filter_bank_write(const nlds_filter_bank *bank, nlds_writer *writer)
{
    nlds_write_u64(writer, bank->seed);
    for (size_t i = 0; i < NLDS_FILTER_COUNT; i++) {
        nlds_write_u64(writer, bank->filters[i].spacing);
        nlds_write_floats(writer, bank->filters[i].thresholds, NLDS_FILTER_THRESHOLDS);
    }
}

nlds_status nlds_filter_bank_read(nlds_filter_bank *bank, size_t channels, nlds_reader *reader)
{
    NLDS_TRY(nlds_read_u64(reader, "the filters' seed", &bank->seed));
    draw_filters(bank, channels);
    for (nlds_filter *filter = bank->filters; filter < bank->filters + NLDS_FILTER_COUNT;
         filter++) {
        NLDS_TRY(nlds_read_size(reader, "a filter's spacing", 1, NLDS_MAX_COUNT, &filter->spacing));
        NLDS_TRY(nlds_read_floats(reader, "a filter's thresholds", LARGEST_THRESHOLD,
                                  filter->thresholds, NLDS_FILTER_THRESHOLDS));
    }
    return NLDS_OK;
}
