/* The work that belongs to each system of a set, done once before its pairs. */
#ifndef NLDS_SYSTEM_PREPARATION_H
#define NLDS_SYSTEM_PREPARATION_H

#include "system/bundles.h"

/* The side of a result on which a set stands. One prepared for columns can serve as rows too. */
typedef enum nlds_operand {
    NLDS_SIDE_ROWS,
    NLDS_SIDE_COLUMNS
} nlds_operand;

/* Prepares a valid list into a zeroed set, which is to be released even after a failure. One
 * prepared for values may serve no other form, as it leaves out the values with themselves. */
nlds_status nlds_bundles_prepare(nlds_bundles *set, nlds_measure measure, nlds_measure_form form,
                                 nlds_operand side, nlds_context *context,
                                 const nlds_system_list *list);

#endif
