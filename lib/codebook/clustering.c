#include "codebook/clustering.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/size.h"

#include <nlds/codebook.h>

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    /* Seeding visits the points once for this many new words, or sooner if draws keep failing. */
    MOST_PENDING_WORDS = 48,
    MOST_REJECTIONS = 32
};

typedef struct word_range {
    size_t start;
    size_t end;
} word_range;

typedef void tile_step(nlds_clustering *self, size_t tile, word_range words);

typedef struct tile_job {
    nlds_clustering *clustering;
    tile_step *step;
    word_range words;
    size_t tiles_a_task;
} tile_job;

static nlds_status run_tiles(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const tile_job *job = argument;
    const size_t end = nlds_min((index + 1) * job->tiles_a_task, job->clustering->tile_count);
    for (size_t tile = index * job->tiles_a_task; tile < end; tile++) {
        job->step(job->clustering, tile, job->words);
    }
    return NLDS_OK;
}

static nlds_status for_tiles(nlds_clustering *self, tile_step *step, word_range words)
{
    tile_job job = {self, step, words, nlds_tiles_a_task(self->dimension, words.end - words.start)};
    return nlds_parallel_for(self->context, "learning words",
                             nlds_divide_up(self->tile_count, job.tiles_a_task), run_tiles, &job);
}

static const double *point_at(const nlds_clustering *self, size_t index)
{
    return &self->points[index * self->dimension];
}

static float *tile_at(const nlds_clustering *self, size_t tile)
{
    return &self->tiles[tile * nlds_tile_size(self->dimension)];
}

static size_t points_in(const nlds_clustering *self, size_t tile)
{
    return nlds_min(NLDS_TILE_POINTS, self->count - tile * NLDS_TILE_POINTS);
}

static void sketch_tile(nlds_clustering *self, size_t tile, word_range words)
{
    (void)words;
    const size_t first = tile * NLDS_TILE_POINTS;
    const size_t count = points_in(self, tile);
    if (self->is_sketched) {
        self->loops->sketch(&self->lexicon.sketching, point_at(self, first), count,
                            tile_at(self, tile));
    }
    for (size_t i = 0; i < NLDS_TILE_POINTS; i++) {
        self->gaps[first + i] = i < count ? INFINITY : 0;
        self->limits[first + i] = i < count ? INFINITY : -INFINITY;
    }
}

nlds_status nlds_clustering_begin(nlds_clustering *self, nlds_context *context, size_t dimension,
                                  const double *points, size_t count, size_t word_count)
{
    *self = (nlds_clustering){
        .context = context,
        .loops = nlds_nearest_loops_for(context),
        .points = points,
        .count = count,
        .dimension = dimension,
        .tile_count = nlds_divide_up(count, NLDS_TILE_POINTS),
        .is_sketched = nlds_points_repay_tiles(count, dimension),
    };
    NLDS_TRY(nlds_lexicon_allocate(&self->lexicon, word_count, dimension, points, count));
    NLDS_TRY(NLDS_NEW(self->tiles,
                      self->is_sketched ? self->tile_count * nlds_tile_size(dimension) : 0));
    NLDS_TRY(NLDS_NEW(self->labels, count));
    NLDS_TRY(NLDS_NEW_ZEROED(self->previous, count));
    NLDS_TRY(NLDS_NEW(self->gaps, self->tile_count * NLDS_TILE_POINTS));
    NLDS_TRY(NLDS_NEW(self->limits, self->tile_count * NLDS_TILE_POINTS));
    NLDS_TRY(NLDS_NEW(self->tile_gaps, self->tile_count));
    NLDS_TRY(NLDS_NEW(self->members, word_count));
    NLDS_TRY(NLDS_NEW_ZEROED(self->is_stale, word_count));
    NLDS_TRY(NLDS_NEW(self->sums, word_count * dimension));
    return for_tiles(self, sketch_tile, (word_range){0, 0});
}

void nlds_clustering_release(nlds_clustering *self)
{
    nlds_lexicon_release(&self->lexicon);
    void *const arrays[] = {self->tiles,   self->labels,   self->previous,
                            self->gaps,    self->limits,   self->tile_gaps,
                            self->members, self->is_stale, self->sums};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        nlds_free(arrays[i]);
    }
}

/* The squared distance, which is 0 only between equal points, even where squares underflow. */
static double gap_between(const nlds_clustering *self, size_t point, size_t word)
{
    const double *a = point_at(self, point);
    const double *b = &self->lexicon.words[word * self->dimension];
    double sums[4] = {0};
    size_t k = 0;
    for (; k + 4 <= self->dimension; k += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            sums[lane] += (a[k + lane] - b[k + lane]) * (a[k + lane] - b[k + lane]);
        }
    }
    for (; k < self->dimension; k++) {
        sums[0] += (a[k] - b[k]) * (a[k] - b[k]);
    }
    const double gap = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (k = 0; gap == 0 && k < self->dimension; k++) {
        if (a[k] != b[k]) {
            return DBL_MIN;
        }
    }
    return gap;
}

static void set_gap(nlds_clustering *self, size_t point, double gap)
{
    const double scale = self->lexicon.sketching.scale;
    const double limit = 0.5001 * gap * scale * scale;
    self->gaps[point] = gap;
    self->limits[point] = limit < FLT_MAX ? (float)limit : INFINITY;
}

/* Gives each of the words the tile's points that are nearer to it than to their own. */
static void claim_points(nlds_clustering *self, size_t tile, word_range words)
{
    const size_t first = tile * NLDS_TILE_POINTS;
    for (size_t word = words.start; word < words.end; word++) {
        uint64_t nearer = !self->is_sketched
                              ? (UINT64_C(1) << self->count) - 1
                              : self->loops->find_nearer(&self->lexicon, word, tile_at(self, tile),
                                                         &self->limits[first]);
        for (; nearer != 0; nearer &= nearer - 1) {
            const size_t point = first + (size_t)__builtin_ctzll(nearer);
            const double gap = gap_between(self, point, word);
            if (gap < self->gaps[point]) {
                set_gap(self, point, gap);
                self->labels[point] = word;
            }
        }
    }
    double sums[4] = {0};
    for (size_t i = 0; i < NLDS_TILE_POINTS; i++) {
        sums[i % 4] += self->gaps[first + i];
    }
    self->tile_gaps[tile] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static void place_word(nlds_clustering *self, size_t word, size_t point)
{
    nlds_lexicon_set_word(&self->lexicon, word, point_at(self, point));
    self->is_stale[word] = true;
}

/* Draws an index with a chance in proportion to its weight; `count` if all weights are 0. */
static size_t draw(nlds_random *random, const double *weights, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += weights[i];
    }
    double left = nlds_random_uniform(random) * total;
    size_t drawn = count;
    for (size_t i = 0; i < count && left >= 0; i++) {
        drawn = weights[i] > 0 ? i : drawn;
        left -= weights[i];
    }
    return drawn;
}

/* Adds words by k-means++ without updating the gaps. A point drawn by its old gap is accepted with
 * the chance new gap / old gap, which is the same as drawing by the new gaps. */
static void draw_words(nlds_clustering *self, nlds_random *random, word_range wanted)
{
    const nlds_lexicon *lexicon = &self->lexicon;
    for (size_t rejections = 0; lexicon->count < wanted.end && rejections < MOST_REJECTIONS;) {
        const size_t tile = draw(random, self->tile_gaps, self->tile_count);
        if (tile == self->tile_count) {
            return;
        }
        const size_t first = tile * NLDS_TILE_POINTS;
        const size_t point = first + draw(random, &self->gaps[first], NLDS_TILE_POINTS);
        double gap = self->gaps[point];
        for (size_t word = wanted.start; word < lexicon->count; word++) {
            gap = fmin(gap, gap_between(self, point, word));
        }
        if (nlds_random_uniform(random) < gap / self->gaps[point]) {
            place_word(self, lexicon->count, point);
        } else {
            rejections++;
        }
    }
}

nlds_status nlds_clustering_seed(nlds_clustering *self, size_t word_count, uint64_t seed)
{
    nlds_random random = {seed};
    place_word(self, 0, nlds_random_index(&random, self->count));
    for (size_t settled = 0; settled < self->lexicon.count;) {
        NLDS_TRY(for_tiles(self, claim_points, (word_range){settled, self->lexicon.count}));
        settled = self->lexicon.count;
        draw_words(self, &random,
                   (word_range){settled, nlds_min(settled + MOST_PENDING_WORDS, word_count)});
    }
    return NLDS_OK;
}

static void count_members(nlds_clustering *self)
{
    memset(self->members, 0, self->lexicon.count * sizeof *self->members);
    for (size_t i = 0; i < self->count; i++) {
        self->members[self->labels[i]]++;
    }
}

/* Summing offsets from the word keeps a mean accurate far from the origin, and exact where all
 * the points are equal. */
static void sum_offsets(nlds_clustering *self)
{
    const size_t dimension = self->dimension;
    memset(self->sums, 0, self->lexicon.count * dimension * sizeof *self->sums);
    for (size_t i = 0; i < self->count; i++) {
        const size_t word = self->labels[i];
        if (self->is_stale[word]) {
            self->loops->add_offset(&self->sums[word * dimension], point_at(self, i),
                                    &self->lexicon.words[word * dimension], dimension);
        }
    }
}

bool nlds_clustering_move_words(nlds_clustering *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->labels[i] != self->previous[i]) {
            self->is_stale[self->labels[i]] = self->is_stale[self->previous[i]] = true;
            self->previous[i] = self->labels[i];
        }
    }
    count_members(self);
    sum_offsets(self);
    bool moved = false;
    for (size_t word = 0; word < self->lexicon.count; word++) {
        if (!self->is_stale[word]) {
            continue;
        }
        double *mean = &self->sums[word * self->dimension];
        for (size_t k = 0; k < self->dimension; k++) {
            const double value = self->lexicon.words[word * self->dimension + k] +
                                 mean[k] / (double)self->members[word];
            /* Rounding could carry the mean of points at the limit past it. */
            mean[k] = fabs(value) <= NLDS_CODEBOOK_MAX_COORDINATE
                          ? value
                          : copysign(NLDS_CODEBOOK_MAX_COORDINATE, value);
        }
        nlds_lexicon_set_word(&self->lexicon, word, mean);
        self->is_stale[word] = false;
        moved = true;
    }
    return moved;
}

static void assign_tile(nlds_clustering *self, size_t tile, word_range words)
{
    (void)words;
    const size_t first = tile * NLDS_TILE_POINTS;
    nlds_lexicon_assign(&self->lexicon, self->loops, point_at(self, first), points_in(self, tile),
                        tile_at(self, tile), &self->labels[first]);
}

static size_t farthest_point(const nlds_clustering *self)
{
    size_t farthest = 0;
    for (size_t i = 1; i < self->count; i++) {
        farthest = self->gaps[i] > self->gaps[farthest] ? i : farthest;
    }
    return farthest;
}

/* There are no more words than distinct points, so while one word is empty some point is on no
 * word. A word moved there never empties again, and so repeating this ends. */
static nlds_status move_empty_words(nlds_clustering *self, bool *moved)
{
    *moved = false;
    count_members(self);
    for (size_t word = 0; word < self->lexicon.count; word++) {
        if (self->members[word] > 0) {
            continue;
        }
        for (size_t i = 0; !*moved && i < self->count; i++) {
            set_gap(self, i, gap_between(self, i, self->labels[i]));
        }
        *moved = true;
        place_word(self, word, farthest_point(self));
        NLDS_TRY(for_tiles(self, claim_points, (word_range){word, word + 1}));
    }
    return NLDS_OK;
}

nlds_status nlds_clustering_assign(nlds_clustering *self)
{
    for (bool moved = true; moved;) {
        NLDS_TRY(for_tiles(self, assign_tile, (word_range){0, self->lexicon.count}));
        NLDS_TRY(move_empty_words(self, &moved));
    }
    return NLDS_OK;
}
