/* A recognizer's options: plain values, copied into clips, models and scanners. */
#ifndef NLDS_CLIP_OPTIONS_H
#define NLDS_CLIP_OPTIONS_H

#include "actors/settings.h"
#include "cues/list.h"

#include <nlds/recognizer.h>

/* The recognizer's own table. */
enum {
    NLDS_SKIPS_STILL_FRAMES,
    NLDS_FAINT_SHARE,
    NLDS_USUAL_QUANTILE,
    NLDS_ENOUGH_ACTION,
    NLDS_MIRRORS,
    NLDS_TRAINS_ON_WINDOWS,
    NLDS_WINDOW_LENGTH,
    NLDS_MOST_LANDMARKS,
    NLDS_MOST_SAMPLE_BYTES,
    NLDS_NOVELTY_POWER,
    NLDS_ADDS_KERNELS,
    NLDS_PENALTY,
    NLDS_FALSE_ALARM_RATE,
    NLDS_FRAME_RATE
};

/* The tables, each with a row of values. */
enum {
    NLDS_OWN_OPTIONS,
    NLDS_FEED_OPTIONS,
    NLDS_MOTION_OPTIONS,
    NLDS_ACTOR_OPTIONS,
    NLDS_CUE_OPTIONS,
    NLDS_OPTION_TABLES = NLDS_CUE_OPTIONS + NLDS_CUE_COUNT
};

typedef struct nlds_options {
    double values[NLDS_OPTION_TABLES][NLDS_MOST_OPTIONS];
    /* Those that a stored object is older than. They have their implied values. */
    bool is_unstated[NLDS_OPTION_TABLES][NLDS_MOST_OPTIONS];
    uint64_t seed; /* which a double cannot hold */
    char flow_description[NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION + 1];
} nlds_options;

static inline double nlds_own_option(const nlds_options *options, size_t row)
{
    return options->values[NLDS_OWN_OPTIONS][row];
}

static inline const double *nlds_cue_options(const nlds_options *options, size_t cue)
{
    return options->values[NLDS_CUE_OPTIONS + cue];
}

static inline bool nlds_cue_is_on(const nlds_options *options, size_t cue)
{
    return nlds_cue_options(options, cue)[NLDS_CUE_IS_ON] != 0;
}

static inline nlds_actor_settings nlds_actor_settings_of(const nlds_options *options)
{
    return nlds_actor_settings_from(options->values[NLDS_ACTOR_OPTIONS],
                                    options->values[NLDS_MOTION_OPTIONS]);
}

nlds_options nlds_options_default(void);

/* What a stored object means by the options that it does not name. */
nlds_options nlds_options_implied(void);

/* An option's path is its table's name, a slash and its key: "motion/working height". */
nlds_status nlds_options_set(nlds_options *options, const char *path, double value);
double nlds_options_get(const nlds_options *options, const char *path);

/* The name of the first option that differs and has at least this effect, or NULL. */
const char *nlds_options_difference(const nlds_options *a, const nlds_options *b,
                                    nlds_option_effect effect);

/* Takes over from a stored clip's options the implied values of those that it is older than. */
void nlds_options_adopt_unstated(nlds_options *options, const nlds_options *stored);

/* Checks a description of the flow, and records it. */
nlds_status nlds_options_set_flow_description(nlds_options *options, const char *description);

/* The bytes in one of the cue's observations; 0 if it is off, or if the caller decides. */
size_t nlds_observation_size(const nlds_options *options, size_t cue);

nlds_status nlds_validate_cue(nlds_cue cue);

/* A chunk of those with at least this effect. */
void nlds_options_write(nlds_writer *writer, const nlds_options *options,
                        nlds_option_effect effect);
nlds_status nlds_options_read(nlds_reader *reader, nlds_options *options);

#endif
