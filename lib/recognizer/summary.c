#include "recognizer/summary.h"

#include "core/memory.h"
#include "core/size.h"
#include "cuboid/stream.h"
#include "recognizer/descriptors.h"

#include <nlds/identifier.h>

#include <math.h>
#include <string.h>

enum {
    /* A short stretch takes as few cuboids a frame as a whole clip does. */
    CUBOIDS_PER_MOMENT = 2
};

static nlds_status identify(nlds_context *context, const nlds_track *track, size_t order,
                            nlds_system **out)
{
    nlds_status status = NLDS_OK;
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    double *frames = NULL;
    const size_t size = track->count * track->histogram_size;
    NLDS_TRY_OR_CLEAN_UP(nlds_kernel_create(NLDS_KERNEL_GEODESIC, &kernel));
    NLDS_TRY_OR_CLEAN_UP(nlds_identifier_create(kernel, order, &identifier));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(frames, size));
    for (size_t i = 0; i < size; i++) {
        frames[i] = track->histograms[i];
    }
    status =
        nlds_identifier_fit(identifier, context, track->histogram_size, frames, track->count, out);
clean_up:
    nlds_kernel_destroy(kernel);
    nlds_identifier_destroy(identifier);
    nlds_free(frames);
    return status;
}

static void fill_profiles(nlds_summary *summary, const nlds_track *track)
{
    double *means = summary->profiles[NLDS_AS_FILMED];
    double *deviations = means + NLDS_LAYOUT_SIZE;
    for (size_t t = 0; t < track->count; t++) {
        for (size_t i = 0; i < NLDS_LAYOUT_SIZE; i++) {
            const double value = track->moments[t].layout[i];
            means[i] += value;
            deviations[i] += value * value;
        }
    }
    for (size_t i = 0; i < NLDS_LAYOUT_SIZE; i++) {
        means[i] /= (double)track->count;
        deviations[i] = sqrt(fmax(deviations[i] / (double)track->count - means[i] * means[i], 0));
        double *mirrored = &summary->profiles[NLDS_MIRRORED][nlds_layout_mirrored_index(i)];
        mirrored[0] = means[i];
        mirrored[NLDS_LAYOUT_SIZE] = deviations[i];
    }
}

nlds_status nlds_summary_init(nlds_summary *summary, nlds_context *context,
                              const nlds_options *options, const nlds_track *track)
{
    fill_profiles(summary, track);
    NLDS_TRY(identify(context, track, options->order, &summary->system));
    const size_t most = nlds_min(NLDS_SUMMARY_CUBOIDS, CUBOIDS_PER_MOMENT * track->count);
    NLDS_TRY(NLDS_NEW(summary->descriptors, most * NLDS_CUBOID_DESCRIPTOR_SIZE));
    return nlds_describe_cuboids(context, track, options->remedies[NLDS_REMEDY_CONTRAST], most,
                                 summary->descriptors, &summary->descriptor_count);
}

static void count_words(const size_t *assigned, size_t count, nlds_word_counts *out)
{
    out->count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        while (place < out->count && out->words[place] < assigned[i]) {
            place++;
        }
        if (place == out->count || out->words[place] != assigned[i]) {
            const size_t later = out->count++ - place;
            memmove(out->words + place + 1, out->words + place, later * sizeof *out->words);
            memmove(out->shares + place + 1, out->shares + place, later * sizeof *out->shares);
            out->words[place] = (uint32_t)assigned[i];
            out->shares[place] = 0;
        }
        out->shares[place]++;
    }
    for (size_t i = 0; i < out->count; i++) {
        out->shares[i] /= (double)count;
    }
}

nlds_status nlds_summary_assign_words(nlds_summary *summary, nlds_context *context,
                                      const nlds_codebook *codebook)
{
    const size_t count = summary->descriptor_count;
    for (size_t side = 0; side < NLDS_SIDES; side++) {
        size_t assigned[NLDS_SUMMARY_CUBOIDS];
        NLDS_TRY(nlds_codebook_assign(codebook, context, summary->descriptors, count, assigned,
                                      NLDS_SUMMARY_CUBOIDS));
        count_words(assigned, count, &summary->words[side]);
        for (size_t i = 0; i < count; i++) {
            nlds_cuboid_mirror_descriptor(summary->descriptors + i * NLDS_CUBOID_DESCRIPTOR_SIZE);
        }
    }
    nlds_free(summary->descriptors);
    summary->descriptors = NULL;
    return NLDS_OK;
}

void nlds_summary_release(nlds_summary *summary)
{
    nlds_system_destroy(summary->system);
    nlds_free(summary->descriptors);
}
