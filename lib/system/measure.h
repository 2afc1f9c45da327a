/* What is computed between two systems. */
#ifndef NLDS_SYSTEM_MEASURE_H
#define NLDS_SYSTEM_MEASURE_H

#include <nlds/binet_cauchy.h>

typedef enum nlds_measure_type {
    NLDS_MEASURE_MAX_SINGULAR_VALUE = NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE,
    NLDS_MEASURE_TRACE = NLDS_BINET_CAUCHY_TRACE,
    NLDS_MEASURE_NOISE = NLDS_BINET_CAUCHY_NOISE,
    NLDS_MEASURE_FROBENIUS = NLDS_BINET_CAUCHY_FROBENIUS,
    NLDS_MEASURE_MARTIN
} nlds_measure_type;

typedef struct nlds_measure {
    nlds_measure_type type;
    double decay;
} nlds_measure;

#define NLDS_MARTIN_MEASURE ((nlds_measure){.type = NLDS_MEASURE_MARTIN, .decay = 1})

/* The form in which a caller wants a measure. */
typedef enum nlds_measure_form {
    NLDS_FORM_VALUES,
    NLDS_FORM_SIMILARITIES,
    NLDS_FORM_DISTANCES
} nlds_measure_form;

struct nlds_binet_cauchy {
    nlds_measure measure;
};

#endif
