#ifndef EXAMPLES_MPI_ALLOCATE_H
#define EXAMPLES_MPI_ALLOCATE_H

#include <stdio.h>
#include <stdlib.h>

/* Zeroed memory, or the end of the program. */
static inline void *allocate(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (block == NULL) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return block;
}

#endif
