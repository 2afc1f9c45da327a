#include "codebook/nearest.h"
#include "core/size.h"
#include "core/vector.h"

#define LANES NLDS_FLOAT_LANES

enum {
    /* Vectors of points scored together: with a group of words, as many sums as fit in registers.
     */
    POINT_VECTORS = NLDS_VECTOR_BYTES == 64 ? 4 : 2
};

static void sketch(const nlds_sketching *sketching, const double *points, size_t count, float *tile)
{
    const size_t dimension = sketching->dimension;
    const double scale = sketching->scale;
    if (count < NLDS_TILE_POINTS) {
        memset(tile, 0, nlds_tile_size(dimension) * sizeof *tile);
    }
    for (size_t k = 0; k < dimension; k++) {
        const double centre = sketching->centre[k];
        for (size_t i = 0; i < count; i++) {
            tile[k * NLDS_TILE_POINTS + i] =
                (float)nlds_sketch_clamp((points[i * dimension + k] - centre) * scale);
        }
    }
    for (size_t i = 0; i < NLDS_TILE_POINTS; i += LANES) {
        nlds_floats norms = {0};
        for (size_t k = 0; k < dimension; k++) {
            const nlds_floats values = nlds_floats_load(&tile[k * NLDS_TILE_POINTS + i]);
            norms = nlds_floats_fma(values, values, norms);
        }
        nlds_floats_store(&tile[dimension * NLDS_TILE_POINTS + i], norms * 0.5F);
    }
}

NLDS_INLINE void score_group(const nlds_lexicon *lexicon, size_t first_word, const float *points,
                             nlds_floats scores[NLDS_WORD_GROUP][POINT_VECTORS])
{
    const size_t dimension = lexicon->sketching.dimension;
    const float *words = &lexicon->sketches[first_word * dimension];
    for (size_t w = 0; w < NLDS_WORD_GROUP; w++) {
        for (size_t v = 0; v < POINT_VECTORS; v++) {
            scores[w][v] = nlds_floats_splat(lexicon->half_norms[first_word + w]);
        }
    }
    size_t k = 0;
    do {
        for (size_t w = 0; w < NLDS_WORD_GROUP; w++) {
            const nlds_floats word = nlds_floats_splat(words[w * dimension + k]);
            for (size_t v = 0; v < POINT_VECTORS; v++) {
                scores[w][v] = nlds_floats_fma(
                    word, nlds_floats_load(&points[k * NLDS_TILE_POINTS + v * LANES]),
                    scores[w][v]);
            }
        }
    } while (++k < dimension);
}

/* Folds a group's scores for one vector of points, from point `i` on, into the best two. */
NLDS_INLINE void rank_group(nlds_floats scores[NLDS_WORD_GROUP][POINT_VECTORS], size_t v,
                            size_t first_word, size_t i, nlds_tile_scores *out)
{
    nlds_floats best = nlds_floats_load(&out->best[i]);
    nlds_floats second = nlds_floats_load(&out->second[i]);
    nlds_ints word;
    memcpy(&word, &out->word[i], sizeof word);
    for (size_t w = 0; w < NLDS_WORD_GROUP; w++) {
        const nlds_ints wins = (nlds_ints)(scores[w][v] < best);
        word = (wins & (int32_t)(first_word + w)) | (~wins & word);
        second = nlds_floats_min(second, nlds_floats_max(best, scores[w][v]));
        best = nlds_floats_min(best, scores[w][v]);
    }
    nlds_floats_store(&out->best[i], best);
    nlds_floats_store(&out->second[i], second);
    memcpy(&out->word[i], &word, sizeof word);
}

static void score(const nlds_lexicon *lexicon, const float *tile, nlds_tile_scores *out)
{
    for (size_t i = 0; i < NLDS_TILE_POINTS; i++) {
        out->best[i] = out->second[i] = INFINITY;
        out->word[i] = 0;
    }
    for (size_t word = 0; word < lexicon->count; word += NLDS_WORD_GROUP) {
        for (size_t i = 0; i < NLDS_TILE_POINTS; i += POINT_VECTORS * LANES) {
            nlds_floats scores[NLDS_WORD_GROUP][POINT_VECTORS];
            score_group(lexicon, word, &tile[i], scores);
#pragma GCC unroll 4
            for (size_t v = 0; v < POINT_VECTORS; v++) {
                rank_group(scores, v, word, i + v * LANES, out);
            }
        }
    }
}

static uint64_t find_nearer(const nlds_lexicon *lexicon, size_t word, const float *tile,
                            const float *limits)
{
    const size_t dimension = lexicon->sketching.dimension;
    const float *values = &lexicon->sketches[word * dimension];
    const float shrink = 1 - 2 * nlds_sketch_error(dimension);
    uint64_t nearer = 0;
    for (size_t i = 0; i < NLDS_TILE_POINTS; i += 4 * LANES) {
        nlds_floats products[4] = {{0}};
        for (size_t k = 0; k < dimension; k++) {
            for (size_t v = 0; v < 4; v++) {
                products[v] = nlds_floats_fma(
                    nlds_floats_splat(values[k]),
                    nlds_floats_load(&tile[k * NLDS_TILE_POINTS + i + v * LANES]), products[v]);
            }
        }
        /* A lower bound on half the squared distance. It holds for clamped coordinates too, since
         * clamping only brings points closer. */
        for (size_t v = 0; v < 4; v++) {
            const size_t first = i + v * LANES;
            const nlds_floats norms =
                nlds_floats_load(&tile[dimension * NLDS_TILE_POINTS + first]) +
                lexicon->half_norms[word];
            const nlds_floats at_least = norms * shrink + products[v] - NLDS_SKETCH_UNDERFLOW;
            const nlds_ints may_be = (nlds_ints)(at_least < nlds_floats_load(&limits[first]));
            nearer |= (uint64_t)nlds_ints_bits(may_be) << first;
        }
    }
    return nearer;
}

static size_t measure(const nlds_lexicon *lexicon, const double *point, double magnifier,
                      double *least)
{
    enum {
        VECTORS = NLDS_MAX_DOUBLE_LANES / NLDS_DOUBLE_LANES
    };
    size_t nearest = 0;
    double best = INFINITY;
    for (size_t word = 0; word < lexicon->count; word += NLDS_MAX_DOUBLE_LANES) {
        nlds_doubles sums[VECTORS] = {{0}};
        for (size_t k = 0; k < lexicon->sketching.dimension; k++) {
            const double *column = &lexicon->columns[k * lexicon->stride + word];
            for (size_t v = 0; v < VECTORS; v++) {
                const nlds_doubles difference =
                    (nlds_doubles_load(&column[v * NLDS_DOUBLE_LANES]) - point[k]) * magnifier;
                sums[v] += difference * difference;
            }
        }
        const unsigned words = (1U << nlds_min(lexicon->count - word, NLDS_MAX_DOUBLE_LANES)) - 1;
        for (size_t v = 0; v < VECTORS; v++) {
            for (unsigned wins = words >> v * NLDS_DOUBLE_LANES;
                 (wins &= nlds_longs_bits((nlds_longs)(sums[v] < best))) != 0;) {
                const size_t lane = (size_t)__builtin_ctz(wins);
                best = sums[v][lane];
                nearest = word + v * NLDS_DOUBLE_LANES + lane;
            }
        }
    }
    *least = best;
    return nearest;
}

static void add_offset(double *restrict sum, const double *point, const double *word,
                       size_t dimension)
{
    for (size_t k = 0; k < dimension; k++) {
        sum[k] += point[k] - word[k];
    }
}

NLDS_DEFINE_LOOPS(nlds_nearest_loops) = {
    .sketch = sketch,
    .score = score,
    .find_nearer = find_nearer,
    .measure = measure,
    .add_offset = add_offset,
};
