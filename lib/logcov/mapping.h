/* Mapping sets of matrices to their descriptors, and back. */
#ifndef NLDS_LOGCOV_MAPPING_H
#define NLDS_LOGCOV_MAPPING_H

#include "linalg/jacobi.h"

#define NLDS_MAX_RIDGE 1e6

static inline size_t nlds_descriptor_size(size_t dimension)
{
    return dimension * (dimension + 1) / 2;
}

/* A matrix's factor is a square F, of about unit size, and then a number s. The matrix is exp(s)
 * F'F. */
static inline size_t nlds_factor_size(size_t dimension)
{
    return dimension * dimension + 1;
}

/* One thread's memory. */
typedef struct nlds_mapper {
    nlds_jacobi jacobi;
    size_t *places; /* for each lane, the solver's row for each of the caller's */
} nlds_mapper;

/* Free the mapper even if this fails. */
nlds_status nlds_mapper_allocate(nlds_mapper *mapper, const nlds_context *context,
                                 size_t dimension);
void nlds_mapper_free(nlds_mapper *mapper);

typedef enum nlds_logarithm_output {
    NLDS_GIVES_DESCRIPTORS,
    NLDS_GIVES_EIGENFACTORS, /* whose rows are eigenvectors */
    NLDS_GIVES_ANY_FACTORS   /* Cholesky's where no eigenvalue needs raising, which is far faster */
} nlds_logarithm_output;

typedef struct nlds_mapping {
    /* Maps `count` members from `first` on: at least one, and at most one for each lane. */
    nlds_status (*map_batch)(const struct nlds_mapping *mapping, nlds_mapper *mapper, size_t first,
                             size_t count);
    const char *stage;
    size_t dimension;
    size_t count;
    const double *input;
    double *output;

    /* For logarithms alone. */
    double ridge;
    double floor;  /* the least eigenvalue; with none, a matrix of zeros is an error */
    bool is_exact; /* the library summed the input, so it was never in single precision */
    nlds_logarithm_output gives;
} nlds_mapping;

/* Logarithms check their input, take it as exact and have a floor of 1e-300. Exponentials need
 * their input finite. */
nlds_mapping nlds_logarithms_of(size_t dimension, double ridge, const double *covariances,
                                size_t count, double *descriptors);
nlds_mapping nlds_exponentials_of(size_t dimension, const double *descriptors, size_t count,
                                  double *covariances);

/* Maps the members from `first` up to `end`. For small matrices only bad data can fail this. */
nlds_status nlds_mapping_run_range(const nlds_mapping *mapping, nlds_mapper *mapper, size_t first,
                                   size_t end);

/* Maps all members, small matrices in parallel. */
nlds_status nlds_mapping_run(const nlds_mapping *mapping, nlds_context *context);

#endif
