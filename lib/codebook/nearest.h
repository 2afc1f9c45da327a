/* Finding each point's nearest word, at the speed of floats and with the answer of doubles.
 *
 * A float sketch of the points, centred and scaled, scores every word. Where the best two scores
 * are within the sketch's error bound, distances summed from differences in doubles decide. */
#ifndef NLDS_CODEBOOK_NEAREST_H
#define NLDS_CODEBOOK_NEAREST_H

#include "core/dispatch.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    NLDS_TILE_POINTS = 64, /* a tile holds their first coordinates, then their second, and so on */
    NLDS_LEAST_SKETCHED_POINTS = 8, /* fewer do not repay a tile */
    NLDS_WORD_GROUP = 4             /* words scored together */
};

/* A sketch is (point - centre) * scale. */
typedef struct nlds_sketching {
    size_t dimension;
    double *centre;
    double scale;
} nlds_sketching;

/* Words in the forms that the search reads. */
typedef struct nlds_lexicon {
    nlds_sketching sketching;
    size_t count;
    size_t stride;
    double *words;   /* count x dimension */
    double *columns; /* dimension x stride, and readable a vector further */
    float *sketches; /* count x dimension, negated; whole groups */
    float
        *half_norms; /* half of each sketch's squared length; whole groups, padded with +infinity */
} nlds_lexicon;

/* The sketches of NLDS_TILE_POINTS points, followed by half of each one's squared length. */
static inline size_t nlds_tile_size(size_t dimension)
{
    return (dimension + 1) * NLDS_TILE_POINTS;
}

/* Whether this many points are sketched. A large tile must be no larger than the points are. */
static inline bool nlds_points_repay_tiles(size_t count, size_t dimension)
{
    return count >= (dimension <= 4096 ? NLDS_LEAST_SKETCHED_POINTS : NLDS_TILE_POINTS / 2);
}

/* A word's score is half its squared length less its product with the point. */
typedef struct nlds_tile_scores {
    float best[NLDS_TILE_POINTS];
    float second[NLDS_TILE_POINTS];
    int32_t word[NLDS_TILE_POINTS];
} nlds_tile_scores;

struct nlds_nearest_loops {
    /* Sketches up to a tile of points, and zeros for the rest. */
    void (*sketch)(const nlds_sketching *sketching, const double *points, size_t count,
                   float *tile);

    void (*score)(const nlds_lexicon *lexicon, const float *tile, nlds_tile_scores *out);

    /* The set of points whose half squared distance to the word, in the sketch's units, may be
     * below their entry in `limits`. */
    uint64_t (*find_nearer)(const nlds_lexicon *lexicon, size_t word, const float *tile,
                            const float *limits);

    /* The first word with the least sum of squares of (word - point) * magnifier, and that sum.
     * Every level gives the same bits. */
    size_t (*measure)(const nlds_lexicon *lexicon, const double *point, double magnifier,
                      double *least);

    /* sum += point - word. */
    void (*add_offset)(double *sum, const double *point, const double *word, size_t dimension);
};

NLDS_DECLARE_LOOPS(nlds_nearest_loops);

/* A float sum over a sketch is off by less than this share of its terms' summed sizes, plus
 * NLDS_SKETCH_UNDERFLOW. */
static inline float nlds_sketch_error(size_t dimension)
{
    return (float)(dimension + 8) * (dimension < 1000000 ? 0x1.2p-24F : 1);
}

#define NLDS_SKETCH_UNDERFLOW 1e-28F

/* Coordinates are clamped so that no sum overflows. A half squared length below this shows that
 * neither the sketch nor a word near it was clamped. */
#define NLDS_SKETCH_TRUSTED 1e24F

static inline double nlds_sketch_clamp(double value)
{
    const double largest = 1e14;
    value = value < largest ? value : largest;
    return value > -largest ? value : -largest;
}

/* Makes room for `capacity` words, with a sketching that suits the `count` given points. The
 * lexicon starts zeroed, and needs releasing even after a failure. */
nlds_status nlds_lexicon_allocate(nlds_lexicon *lexicon, size_t capacity, size_t dimension,
                                  const double *points, size_t count);
void nlds_lexicon_release(nlds_lexicon *lexicon);

/* Sets or replaces a word. `word` may be `count`, which adds one. */
void nlds_lexicon_set_word(nlds_lexicon *lexicon, size_t word, const double *values);

/* Assigns the `count` points of one tile, which is read only if they repay it. */
void nlds_lexicon_assign(const nlds_lexicon *lexicon, const struct nlds_nearest_loops *loops,
                         const double *points, size_t count, const float *tile, size_t *words);

/* How many tiles make one task, when each is compared with this many words. */
size_t nlds_tiles_a_task(size_t dimension, size_t word_count);

/* Checks the shape, the pointer and NLDS_CODEBOOK_MAX_COORDINATE. */
nlds_status nlds_validate_points(const char *name, const double *points, size_t count,
                                 size_t dimension);

#endif
