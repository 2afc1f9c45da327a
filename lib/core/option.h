/* One row of a table of options. Values are doubles, in an array indexed like the table. */
#ifndef NLDS_CORE_OPTION_H
#define NLDS_CORE_OPTION_H

#include <nlds/options.h>

enum {
    NLDS_MOST_OPTIONS = 64 /* in one table */
};

typedef struct nlds_option {
    const char *key;  /* in stored objects, so it never changes */
    const char *name; /* in messages */
    nlds_option_type type;
    nlds_option_effect effect;
    double least;
    double most;
    double initial;
    double implied; /* by a stored object that is older than the option */
} nlds_option;

typedef struct nlds_option_table {
    const nlds_option *rows;
    size_t count;
} nlds_option_table;

#define NLDS_OPTION_TABLE(rows)                                                                    \
    {                                                                                              \
        (rows), sizeof(rows) / sizeof *(rows)                                                      \
    }

/* A number in the computing of features that has no setter of its own. It is stored all the same,
 * so that a later default cannot change what an old model means. */
#define NLDS_THRESHOLD(key, least, most, value)                                                    \
    NLDS_CHANGED_THRESHOLD(key, least, most, value, value)

/* The same, where objects that are older than the option mean another value. */
#define NLDS_CHANGED_THRESHOLD(key, least, most, value, implied)                                   \
    {                                                                                              \
        (key), (key), NLDS_OPTION_REAL, NLDS_SHAPES_FEATURES, (least), (most), (value), (implied)  \
    }

#endif
