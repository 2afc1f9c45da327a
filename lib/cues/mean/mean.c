/* The mean cue: the mean and the deviation over time of each frame's layout. */
#include "core/memory.h"
#include "cues/cue.h"
#include "cues/mean/layout.h"
#include "linalg/pairwise.h"

#include <math.h>
#include <string.h>

enum {
    ROW_REACH = NLDS_CUE_OWN_OPTIONS,
    COLUMN_REACH,
    FLOW_FLOOR,
    RELATIVE_FLOOR,
    EDGE_FLOOR
};

enum {
    /* The means, then the deviations. */
    PROFILE_SIZE = 2 * NLDS_LAYOUT_SIZE,
    /* The numbers are at most 1, but for rounding. */
    LARGEST_NUMBER = 2
};

static const nlds_option OPTIONS[] = {
    NLDS_COMMON_CUE_OPTIONS("mean", 0.5, true),
    [ROW_REACH] = NLDS_THRESHOLD("row reach", 0.01, 100, 1.3),
    [COLUMN_REACH] = NLDS_THRESHOLD("column reach", 0.01, 100, 0.6),
    [FLOW_FLOOR] = NLDS_THRESHOLD("flow floor", 1e-6, 100, 0.5),
    [RELATIVE_FLOOR] = NLDS_THRESHOLD("relative floor", 1e-6, 100, 0.05),
    [EDGE_FLOOR] = NLDS_THRESHOLD("edge floor", 1e-6, 100, 0.001),
};

static size_t count_numbers(const double *options)
{
    (void)options;
    return NLDS_LAYOUT_SIZE;
}

static nlds_status push(void *state, const double *options, nlds_context *context,
                        const nlds_motion *motion, size_t frame, nlds_observations *out)
{
    (void)state, (void)context;
    const nlds_layout_settings settings = {
        (float)options[ROW_REACH], (float)options[COLUMN_REACH], (float)options[FLOW_FLOOR],
        (float)options[RELATIVE_FLOOR], (float)options[EDGE_FLOOR]};
    nlds_layout_compute(motion->grid, &settings, nlds_observations_append(out, frame));
    return NLDS_OK;
}

static nlds_status encode(const nlds_cue_settings *settings, const void *vocabulary,
                          nlds_context *context, const nlds_segment *segment, void **encoding)
{
    (void)settings, (void)vocabulary, (void)context;
    const size_t count = segment->observations.count;
    double *means = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(means, PROFILE_SIZE));
    double *deviations = means + NLDS_LAYOUT_SIZE;
    for (size_t t = 0; t < count; t++) {
        const float *layout = nlds_observation_at(&segment->observations, t);
        for (size_t i = 0; i < NLDS_LAYOUT_SIZE; i++) {
            means[i] += layout[i];
            deviations[i] += (double)layout[i] * layout[i];
        }
    }
    for (size_t i = 0; i < NLDS_LAYOUT_SIZE; i++) {
        means[i] /= (double)count;
        deviations[i] = sqrt(fmax(deviations[i] / (double)count - means[i] * means[i], 0));
    }
    *encoding = means;
    return NLDS_OK;
}

static void write_encoding(nlds_writer *writer, const void *encoding)
{
    nlds_write_doubles(writer, encoding, PROFILE_SIZE);
}

static nlds_status read_encoding(nlds_reader *reader, const nlds_cue_settings *settings,
                                 const void *vocabulary, void **encoding)
{
    (void)settings, (void)vocabulary;
    double profile[PROFILE_SIZE];
    NLDS_TRY(nlds_read_doubles(reader, "a profile", LARGEST_NUMBER, profile, PROFILE_SIZE));
    return NLDS_ALLOCATED(*encoding = nlds_allocate_copy(profile, 1, sizeof profile));
}

static nlds_status collect(const void *vocabulary, void *const *encodings, size_t count,
                           void **gallery)
{
    (void)vocabulary;
    double *profiles = NULL;
    NLDS_TRY(NLDS_NEW(profiles, count * PROFILE_SIZE));
    for (size_t i = 0; i < count; i++) {
        memcpy(profiles + i * PROFILE_SIZE, encodings[i], PROFILE_SIZE * sizeof *profiles);
    }
    *gallery = profiles;
    return NLDS_OK;
}

static nlds_status compare(const void *gallery, nlds_context *context, void *encoding,
                           bool mirrored, const bool *wanted, size_t count, double *out)
{
    (void)wanted;
    const double *profile = encoding;
    double mirror_image[PROFILE_SIZE];
    for (size_t i = 0; mirrored && i < NLDS_LAYOUT_SIZE; i++) {
        const size_t place = nlds_layout_mirrored_index(i);
        mirror_image[place] = profile[i];
        mirror_image[NLDS_LAYOUT_SIZE + place] = profile[NLDS_LAYOUT_SIZE + i];
    }
    return nlds_pairwise(context, (nlds_pair_measure){NLDS_TERM_SQUARE, NLDS_FINISH_NONE, 1},
                         PROFILE_SIZE, gallery, count, mirrored ? mirror_image : profile, 1, out);
}

static const nlds_observer OBSERVER = {
    .count_numbers = count_numbers, .most_observations = 1, .push = push};

const nlds_cue_methods nlds_mean_cue = {
    .name = "mean",
    .version = 1,
    .options = NLDS_OPTION_TABLE(OPTIONS),
    .number_type = NLDS_FLOATS,
    .largest_number = 1.25,
    .observer = &OBSERVER,
    .encode = encode,
    .destroy_encoding = nlds_free,
    .write_encoding = write_encoding,
    .read_encoding = read_encoding,
    .collect = collect,
    .destroy_gallery = nlds_free,
    .is_handed = true,
    .compare = compare,
};
