#include "support/transport.h"

#include "support/generate.h"

#include <math.h>
#include <string.h>

void fill_signatures(nlds_random *random, double *rows, size_t count, size_t length, size_t support)
{
    memset(rows, 0, count * length * sizeof *rows);
    for (double *row = rows; row < rows + count * length; row += length) {
        double total = 0;
        for (size_t filled = 0; filled < support;) {
            const size_t word = nlds_random_index(random, length);
            if (row[word] == 0) {
                row[word] = (double)(1 + nlds_random_index(random, 6));
                total += row[word];
                filled++;
            }
        }
        for (size_t word = 0; word < length; word++) {
            row[word] /= total;
        }
    }
}

void fill_descriptors(nlds_random *random, double *points, size_t count, size_t dimension)
{
    for (size_t i = 0; i < count * dimension; i++) {
        points[i] = random_normal(random) / sqrt((double)(1 + i % dimension));
    }
}

void fill_ground(size_t dimension, const double *points, size_t count, int power, double *ground)
{
    for (size_t pair = 0; pair < count * count; pair++) {
        double squares = 0;
        for (size_t k = 0; k < dimension; k++) {
            const double difference =
                points[pair / count * dimension + k] - points[pair % count * dimension + k];
            squares += difference * difference;
        }
        ground[pair] = power == 2 ? squares : sqrt(squares);
    }
}
