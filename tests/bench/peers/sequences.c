/* The peer of SequenceClassifier: the nearest neighbour under dynamic time warping. Costs are
 * summed in vectors, and a pair is abandoned once it cannot be the nearest. */
#include <nlds/api.h>

#include <math.h>
#include <stddef.h>

NLDS_API size_t nlds_nearest_by_warping(const double *query, const double *known, size_t count,
                                        size_t channels, size_t length, double *work);

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* A sequence is channels x length, and `work` holds 2 x length numbers. */
#if defined(__x86_64__) && defined(__GLIBC__)
__attribute__((target_clones("avx2", "default")))
#endif
static double
warp(const double *a, const double *restrict b, size_t channels, size_t length, double bound,
     double *restrict costs, double *restrict totals)
{
    for (size_t j = 0; j < length; j++) {
        totals[j] = INFINITY;
    }
    for (size_t i = 0; i < length; i++) {
        for (size_t j = 0; j < length; j++) {
            costs[j] = 0;
        }
        for (size_t k = 0; k < channels; k++) {
            const double value = a[k * length + i];
            for (size_t j = 0; j < length; j++) {
                costs[j] += (value - b[k * length + j]) * (value - b[k * length + j]);
            }
        }
        double diagonal = i == 0 ? 0 : INFINITY;
        double left = INFINITY;
        double least = INFINITY;
        for (size_t j = 0; j < length; j++) {
            const double above = totals[j];
            totals[j] = left = costs[j] + lesser(lesser(diagonal, above), left);
            diagonal = above;
            least = lesser(least, left);
        }
        if (least >= bound) {
            return INFINITY;
        }
    }
    return totals[length - 1];
}

size_t nlds_nearest_by_warping(const double *query, const double *known, size_t count,
                               size_t channels, size_t length, double *work)
{
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double distance = warp(query, known + i * channels * length, channels, length, least,
                                     work, work + length);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}
