#include "codebook/nearest.h"

#include "core/memory.h"
#include "core/validate.h"

#include <nlds/codebook.h>

#include <math.h>
#include <string.h>

enum {
    SAMPLED_POINTS = 1024,
    PRODUCTS_A_TASK = 1 << 22
};

/* Any centre and scale give right answers. Ones that suit the points spare the exact search. */
static void choose_sketching(nlds_sketching *sketching, const double *points, size_t count)
{
    const size_t dimension = sketching->dimension;
    const size_t step = nlds_divide_up(count, SAMPLED_POINTS);
    const double weight = 1 / (double)nlds_divide_up(count, step);
    for (size_t i = 0; i < count; i += step) {
        for (size_t k = 0; k < dimension; k++) {
            sketching->centre[k] += weight * points[i * dimension + k];
        }
    }
    double reach = 1e-140;
    for (size_t i = 0; i < count; i += step) {
        for (size_t k = 0; k < dimension; k++) {
            const double offset = fabs(points[i * dimension + k] - sketching->centre[k]);
            reach = offset > reach ? offset : reach;
        }
    }
    sketching->scale = ldexp(1, -ilogb(reach));
}

nlds_status nlds_lexicon_allocate(nlds_lexicon *lexicon, size_t capacity, size_t dimension,
                                  const double *points, size_t count)
{
    const size_t padded = nlds_round_up(capacity, NLDS_WORD_GROUP);
    lexicon->sketching.dimension = dimension;
    /* Padding to whole vectors loads faster, but would multiply the memory of a tiny codebook. */
    lexicon->stride = capacity < NLDS_MAX_DOUBLE_LANES
                          ? capacity
                          : nlds_round_up(capacity, NLDS_MAX_DOUBLE_LANES);
    NLDS_TRY(NLDS_NEW_ZEROED(lexicon->sketching.centre, dimension));
    NLDS_TRY(NLDS_NEW(lexicon->words, capacity * dimension));
    NLDS_TRY(
        NLDS_NEW_ZEROED(lexicon->columns, lexicon->stride * dimension + NLDS_MAX_DOUBLE_LANES));
    NLDS_TRY(NLDS_NEW_ZEROED(lexicon->sketches, padded * dimension));
    NLDS_TRY(NLDS_NEW(lexicon->half_norms, padded));
    for (size_t word = 0; word < padded; word++) {
        lexicon->half_norms[word] = INFINITY;
    }
    choose_sketching(&lexicon->sketching, points, count);
    return NLDS_OK;
}

void nlds_lexicon_release(nlds_lexicon *lexicon)
{
    nlds_free(lexicon->sketching.centre);
    nlds_free(lexicon->words);
    nlds_free(lexicon->columns);
    nlds_free(lexicon->sketches);
    nlds_free(lexicon->half_norms);
}

void nlds_lexicon_set_word(nlds_lexicon *lexicon, size_t word, const double *values)
{
    const nlds_sketching *sketching = &lexicon->sketching;
    const size_t dimension = sketching->dimension;
    double norm = 0;
    for (size_t k = 0; k < dimension; k++) {
        const double sketch =
            nlds_sketch_clamp((values[k] - sketching->centre[k]) * sketching->scale);
        lexicon->words[word * dimension + k] = values[k];
        lexicon->columns[k * lexicon->stride + word] = values[k];
        lexicon->sketches[word * dimension + k] = (float)-sketch;
        norm += sketch * sketch;
    }
    lexicon->half_norms[word] = (float)(norm / 2);
    lexicon->count = nlds_max(lexicon->count, word + 1);
}

static size_t assign_exactly(const nlds_lexicon *lexicon, const struct nlds_nearest_loops *loops,
                             const double *point)
{
    const size_t dimension = lexicon->sketching.dimension;
    double least = 0;
    const size_t word = loops->measure(lexicon, point, 1, &least);
    const bool may_have_underflowed =
        least < 1e-280 &&
        memcmp(point, &lexicon->words[word * dimension], dimension * sizeof *point) != 0;
    return may_have_underflowed ? loops->measure(lexicon, point, 0x1p600, &least) : word;
}

void nlds_lexicon_assign(const nlds_lexicon *lexicon, const struct nlds_nearest_loops *loops,
                         const double *points, size_t count, const float *tile, size_t *words)
{
    const size_t dimension = lexicon->sketching.dimension;
    const float error = nlds_sketch_error(dimension);
    if (!nlds_points_repay_tiles(count, dimension)) {
        for (size_t i = 0; i < count; i++) {
            words[i] = assign_exactly(lexicon, loops, &points[i * dimension]);
        }
        return;
    }
    nlds_tile_scores scores;
    loops->score(lexicon, tile, &scores);
    for (size_t i = 0; i < count; i++) {
        /* Bounds the rounding in the scores of the point x for the best word w and for any word
         * that could beat it. A score's terms sum to at most (|x| + |w|)^2 / 2 in size, and such a
         * rival is no longer than 2 |x| + |w|. The two scores' terms are thus below 7 |x|^2 + 3
         * |w|^2. */
        const size_t word = (size_t)scores.word[i];
        const float sizes =
            14 * tile[dimension * NLDS_TILE_POINTS + i] + 6 * lexicon->half_norms[word];
        const bool is_clear =
            sizes < NLDS_SKETCH_TRUSTED &&
            scores.second[i] - scores.best[i] > error * sizes + NLDS_SKETCH_UNDERFLOW;
        words[i] = is_clear ? word : assign_exactly(lexicon, loops, &points[i * dimension]);
    }
}

size_t nlds_tiles_a_task(size_t dimension, size_t word_count)
{
    return nlds_divide_up(PRODUCTS_A_TASK, nlds_tile_size(dimension) * (word_count + 16));
}

nlds_status nlds_validate_points(const char *name, const double *points, size_t count,
                                 size_t dimension)
{
    NLDS_TRY(nlds_validate_array(name, points, count, dimension));
    for (size_t i = 0; i < count * dimension; i++) {
        if (!(fabs(points[i]) <= NLDS_CODEBOOK_MAX_COORDINATE)) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "%s holds %g at row %zu, column %zu, but must be finite and at most "
                             "%g in size",
                             name, points[i], i / dimension, i % dimension,
                             NLDS_CODEBOOK_MAX_COORDINATE);
        }
    }
    return NLDS_OK;
}
