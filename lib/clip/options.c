#include "clip/options.h"

#include "core/validate.h"
#include "feed/options.h"
#include "motion/options.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_PATH = 63
};

static const nlds_option OPTIONS[] = {
    [NLDS_SKIPS_STILL_FRAMES] = {"skips still frames", "the remedy for still frames",
                                 NLDS_OPTION_WHOLE, NLDS_SHAPES_FEATURES, 0, 1, 1, 1},
    /* A step is faint below this share of the cells that move at this quantile of the clip. */
    [NLDS_FAINT_SHARE] = NLDS_THRESHOLD("faint share", 0, 1, 0.1),
    [NLDS_USUAL_QUANTILE] = NLDS_THRESHOLD("usual quantile", 0, 1, 0.9),
    /* So many steps of action, or half as many as there are of drift, make the drift a pan. */
    [NLDS_ENOUGH_ACTION] = NLDS_THRESHOLD("enough action", 1, 1e6, 10),
    [NLDS_MIRRORS] = {"mirrors", "the remedy for mirror images", NLDS_OPTION_WHOLE,
                      NLDS_SHAPES_MODEL, 0, 1, 1, 1},
    [NLDS_TRAINS_ON_WINDOWS] = {"trains on windows", "the remedy for short clips",
                                NLDS_OPTION_WHOLE, NLDS_SHAPES_MODEL, 0, 1, 1, 1},
    [NLDS_WINDOW_LENGTH] = {"window", "the window", NLDS_OPTION_WHOLE, NLDS_SHAPES_MODEL, 8, 10000,
                            20, 20},
    /* 0 lets it follow the number of classes. */
    [NLDS_MOST_LANDMARKS] = {"landmarks", "the landmark count", NLDS_OPTION_WHOLE,
                             NLDS_SHAPES_MODEL, 0, NLDS_RECOGNIZER_MAX_LANDMARKS, 0, 20000},
    /* For the samples of all training clips together. */
    [NLDS_MOST_SAMPLE_BYTES] = {"sample bytes", "the memory for samples", NLDS_OPTION_WHOLE,
                                NLDS_SHAPES_MODEL, 0, 1e15, 2.5e9, 2.5e9},
    /* Novelty weighs the cues by this power of their weights: a cue that hardly helps to tell the
     * known classes apart may well tell an unknown one. */
    [NLDS_NOVELTY_POWER] = {"novelty power", "the power of novelty's weights", NLDS_OPTION_REAL,
                            NLDS_SHAPES_MODEL, 0.01, 1, 0.5, 1},
    [NLDS_ADDS_KERNELS] = {"adds kernels", "whether the cues' kernels are added", NLDS_OPTION_WHOLE,
                           NLDS_SHAPES_MODEL, 0, 1, 1, 0},
    /* 0 leaves the choice to training. */
    [NLDS_PENALTY] = {"penalty", "penalty", NLDS_OPTION_REAL, NLDS_SHAPES_MODEL, 0, 1e6, 0, 0.1},
    [NLDS_FALSE_ALARM_RATE] = {"false alarm rate", "the rate of false alarms", NLDS_OPTION_REAL,
                               NLDS_ONLY_RECORDED, 1e-9, 0.5, 0.01, 0.01},
    [NLDS_FRAME_RATE] = {"frame rate", "the frame rate", NLDS_OPTION_REAL, NLDS_ONLY_RECORDED, 1e-3,
                         1e5, 25, 25},
};

static const nlds_option_table OWN_TABLE = NLDS_OPTION_TABLE(OPTIONS);

static const struct {
    const char *name;
    const nlds_option_table *table;
} TABLES[NLDS_CUE_OPTIONS] = {
    [NLDS_OWN_OPTIONS] = {"recognizer", &OWN_TABLE},
    [NLDS_FEED_OPTIONS] = {"feed", &nlds_feed_options},
    [NLDS_MOTION_OPTIONS] = {"motion", &nlds_motion_options},
    [NLDS_ACTOR_OPTIONS] = {"actors", &nlds_actor_options},
};

static nlds_option_table table_at(size_t table)
{
    return table < NLDS_CUE_OPTIONS ? *TABLES[table].table
                                    : nlds_cues[table - NLDS_CUE_OPTIONS]->options;
}

static const char *table_name(size_t table)
{
    return table < NLDS_CUE_OPTIONS ? TABLES[table].name
                                    : nlds_cues[table - NLDS_CUE_OPTIONS]->name;
}

/* A place in a walk over all options. */
typedef struct cursor {
    size_t table;
    size_t row;
    const nlds_option *option; /* NULL before the first */
} cursor;

static bool advance(cursor *at)
{
    if (at->option != NULL && ++at->row == table_at(at->table).count) {
        *at = (cursor){.table = at->table + 1};
    }
    at->option = at->table < NLDS_OPTION_TABLES ? &table_at(at->table).rows[at->row] : NULL;
    return at->option != NULL;
}

/* All options in one list, which is filled on first use. */
typedef struct entry {
    cursor at;
    char path[LONGEST_PATH + 1];
} entry;

static entry entries[NLDS_OPTION_TABLES * NLDS_MOST_OPTIONS];
static size_t entry_count;

static void fill_entries(void)
{
    for (cursor at = {0}; advance(&at); entry_count++) {
        entries[entry_count].at = at;
        snprintf(entries[entry_count].path, LONGEST_PATH + 1, "%s/%s", table_name(at.table),
                 at.option->key);
    }
}

size_t nlds_option_get_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_entries);
    return entry_count;
}

static bool names_path(const char *name, const char *path)
{
    while (*path != '\0' && (*name == *path || (*path == ' ' && (*name == '_' || *name == '-')))) {
        name++;
        path++;
    }
    return *name == '\0' && *path == '\0';
}

nlds_status nlds_option_find(const char *name, size_t *option)
{
    NLDS_TRY(NLDS_NOT_NULL(name));
    NLDS_TRY(NLDS_NOT_NULL(option));
    for (size_t i = 0; i < nlds_option_get_count(); i++) {
        if (names_path(name, entries[i].path)) {
            *option = i;
            return NLDS_OK;
        }
    }
    return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "this version has no option '%.*s'", LONGEST_PATH, name);
}

const char *nlds_option_get_name(size_t option)
{
    return option < nlds_option_get_count() ? entries[option].path : NULL;
}

/* That of no option is all 0. */
static nlds_option row_of(size_t option)
{
    return option < nlds_option_get_count() ? *entries[option].at.option : (nlds_option){0};
}

nlds_option_type nlds_option_get_type(size_t option)
{
    return row_of(option).type;
}

nlds_option_effect nlds_option_get_effect(size_t option)
{
    return row_of(option).effect;
}

double nlds_option_get_least(size_t option)
{
    return row_of(option).least;
}

double nlds_option_get_most(size_t option)
{
    return row_of(option).most;
}

double nlds_option_get_default(size_t option)
{
    return row_of(option).initial;
}

nlds_options nlds_options_default(void)
{
    nlds_options options = {0};
    for (cursor at = {0}; advance(&at);) {
        options.values[at.table][at.row] = at.option->initial;
    }
    return options;
}

nlds_options nlds_options_implied(void)
{
    nlds_options options = {0};
    for (cursor at = {0}; advance(&at);) {
        options.values[at.table][at.row] = at.option->implied;
        options.is_unstated[at.table][at.row] = true;
    }
    return options;
}

static nlds_status validate_whole(const nlds_option *option, double value)
{
    if (isgreater(value, option->most)) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT, "%s is %.0f, but the limit is %.0f", option->name, value,
                         option->most);
    }
    if (isless(value, option->least) || value != floor(value)) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s is %g, but must be a whole number of at least %g",
                         option->name, value, option->least);
    }
    return NLDS_OK;
}

nlds_status nlds_options_set(nlds_options *options, const char *path, double value)
{
    size_t index = 0;
    NLDS_TRY(nlds_option_find(path, &index));
    const cursor at = entries[index].at;
    const nlds_option *option = at.option;
    NLDS_TRY(option->type == NLDS_OPTION_WHOLE
                 ? validate_whole(option, value)
                 : nlds_validate_range(option->name, value, option->least, option->most));
    options->values[at.table][at.row] = value;
    options->is_unstated[at.table][at.row] = false;
    return NLDS_OK;
}

double nlds_options_get(const nlds_options *options, const char *path)
{
    size_t index = 0;
    if (nlds_option_find(path, &index) != NLDS_OK) {
        return 0;
    }
    return options->values[entries[index].at.table][entries[index].at.row];
}

const char *nlds_options_difference(const nlds_options *a, const nlds_options *b,
                                    nlds_option_effect effect)
{
    for (cursor at = {0}; advance(&at);) {
        if (at.option->effect >= effect &&
            a->values[at.table][at.row] != b->values[at.table][at.row]) {
            return at.option->name;
        }
    }
    return effect <= NLDS_SHAPES_MODEL && a->seed != b->seed ? "the seed" : NULL;
}

void nlds_options_adopt_unstated(nlds_options *options, const nlds_options *stored)
{
    for (cursor at = {0}; advance(&at);) {
        if (at.option->effect == NLDS_SHAPES_FEATURES && stored->is_unstated[at.table][at.row]) {
            options->values[at.table][at.row] = at.option->implied;
        }
    }
}

nlds_status nlds_options_set_flow_description(nlds_options *options, const char *description)
{
    NLDS_TRY(NLDS_NOT_NULL(description));
    const size_t length = strnlen(description, NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION + 1);
    if (length > NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT, "description is longer than the limit of %d bytes",
                         NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION);
    }
    memmove(options->flow_description, description, length + 1);
    return NLDS_OK;
}

size_t nlds_observation_size(const nlds_options *options, size_t cue)
{
    const nlds_cue_methods *methods = nlds_cues[cue];
    if (!nlds_cue_is_on(options, cue) || methods->observer == NULL) {
        return 0;
    }
    return methods->observer->count_numbers(nlds_cue_options(options, cue)) *
           nlds_number_size(methods->number_type);
}

nlds_status nlds_validate_cue(nlds_cue cue)
{
    if ((unsigned)cue >= NLDS_CUE_COUNT || nlds_cues[cue]->encode == NULL) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "cue is %d, which is no nlds_cue", (int)cue);
    }
    return NLDS_OK;
}

typedef struct selection {
    const nlds_options *options;
    nlds_option_effect effect;
} selection;

static void write_fields(nlds_writer *writer, const void *object)
{
    const selection *chosen = object;
    const nlds_options *options = chosen->options;
    const bool writes_all = chosen->effect == NLDS_ONLY_RECORDED;
    nlds_write_u64(writer, writes_all ? options->seed : 0);
    nlds_write_text(writer, options->flow_description);
    for (size_t i = 0; i < nlds_option_get_count(); i++) {
        const cursor at = entries[i].at;
        if (at.option->effect >= chosen->effect && !options->is_unstated[at.table][at.row]) {
            nlds_write_text(writer, entries[i].path);
            nlds_write_double(writer, options->values[at.table][at.row]);
        }
    }
}

void nlds_options_write(nlds_writer *writer, const nlds_options *options, nlds_option_effect effect)
{
    nlds_write_chunk(writer, "options", 1, write_fields, &(selection){options, effect});
}

nlds_status nlds_options_read(nlds_reader *reader, nlds_options *options)
{
    nlds_reader fields;
    *options = nlds_options_implied();
    NLDS_TRY(nlds_read_chunk(reader, "options", 1, &fields));
    NLDS_TRY(nlds_read_u64(&fields, "the seed", &options->seed));
    NLDS_TRY(nlds_read_text(&fields, "the flow's description", NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION,
                            options->flow_description));
    while (fields.remaining > 0) {
        char path[LONGEST_PATH + 1];
        double value = 0;
        NLDS_TRY(nlds_read_text(&fields, "an option's name", LONGEST_PATH, path));
        NLDS_TRY(nlds_read_doubles(&fields, "an option", DBL_MAX, &value, 1));
        if (nlds_options_set(options, path, value) != NLDS_OK) {
            nlds_error_prefix("the data is malformed or newer");
            return NLDS_ERROR_FORMAT;
        }
    }
    return NLDS_OK;
}
