/** @file
 *  A recognizer's options by name, for programs that show, store or search them.
 *
 *  Every number that shapes features or a model is an option, also those without a setter of their
 *  own. Only the seed and the flow's description are not. A name is a part of the recognizer, a
 *  slash and a key, such as `motion/working height`; in one that is looked up, `_` and `-` stand
 *  for a space. Names are stored in models and never change. The options are numbered from 0, and
 *  their numbers may differ between releases. */
#ifndef NLDS_OPTIONS_H
#define NLDS_OPTIONS_H

#include <nlds/recognizer.h>

NLDS_BEGIN_DECLARATIONS

/** The values that an option takes within its range. */
typedef enum nlds_option_type {
    NLDS_OPTION_WHOLE = 0,                 /**< Whole numbers; from 0 to 1, off and on. */
    NLDS_OPTION_REAL = 1,                  /**< Any number. */
    NLDS_OPTION_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_option_type;

/** What must be done again when an option changes. Each includes those before it. */
typedef enum nlds_option_effect {
    NLDS_ONLY_RECORDED = 0,                /**< Nothing: a loaded recognizer takes it too. */
    NLDS_SHAPES_MODEL = 1,                 /**< Training. */
    NLDS_SHAPES_FEATURES = 2,              /**< Making the clips. */
    NLDS_SHAPES_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_option_effect;

/** The number of options. Cannot fail.
 *  @threads Any. */
NLDS_API size_t nlds_option_get_count(void);

/** Gives the number of the option with this name.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Any. */
NLDS_API nlds_status nlds_option_find(const char *name, size_t *option);

/** An option's name. Cannot fail.
 *  @return Text that lives as long as the library; NULL if there is no such option.
 *  @threads Any. */
NLDS_API const char *nlds_option_get_name(size_t option);

/** An option's type; #NLDS_OPTION_WHOLE if there is no such option. Cannot fail.
 *  @threads Any. */
NLDS_API nlds_option_type nlds_option_get_type(size_t option);

/** What an option shapes; #NLDS_ONLY_RECORDED if there is no such option. Cannot fail.
 *  @threads Any. */
NLDS_API nlds_option_effect nlds_option_get_effect(size_t option);

/** An option's least value; 0 if there is no such option. Cannot fail.
 *  @threads Any. */
NLDS_API double nlds_option_get_least(size_t option);

/** An option's greatest value; 0 if there is no such option. Cannot fail.
 *  @threads Any. */
NLDS_API double nlds_option_get_most(size_t option);

/** An option's value in a new recognizer; 0 if there is no such option. Cannot fail.
 *  @threads Any. */
NLDS_API double nlds_option_get_default(size_t option);

/** Sets one option, and no other: `dense/weight` is only where training starts, unless
 *  `dense/weight is fixed` is set too. Set those that shape features before making clips.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_option(nlds_recognizer *recognizer, const char *name,
                                                double value);

/** Gives an option's value.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_recognizer_get_option(const nlds_recognizer *recognizer, const char *name,
                                                double *value);

NLDS_END_DECLARATIONS

#endif
