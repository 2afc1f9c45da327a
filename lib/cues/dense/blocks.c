#include "cues/dense/blocks.h"

#include "core/memory.h"
#include "core/quantile.h"
#include "core/random.h"
#include "core/size.h"
#include "cues/dense/place.h"
#include "cues/dense/slabs.h"
#include "logcov/mapping.h"

#include <math.h>

enum {
    FEATURES = NLDS_DENSE_FEATURES,
    MATRIX_SIZE = FEATURES * FEATURES,
    SLAB_CELLS = NLDS_BLOCK_CELLS / 2,
    SAMPLING_KEYS = 1 << 24,
    /* Thinning moves all of a clip's blocks, so it waits for this many too many, or for a
     * hundredth of a recording's. */
    SPARE_BLOCKS = 128
};

/* Bytes for each unit: a logarithm is seldom beyond 8. */
static const double LOGARITHM_BYTES = 16;

typedef struct candidate {
    size_t scale;
    size_t cell; /* the block's first */
    float sampling_key;
} candidate;

typedef struct observer {
    double options[NLDS_MOST_OPTIONS];
    bool keeps_all;
    nlds_slabs slabs;
    nlds_box view;
    bool has_blocks; /* since the last flush */
    /* Of the two newest slabs. A block is stamped with the frame in its middle. */
    size_t first_frames[NLDS_DENSE_SCALES];
    nlds_random random;
    float highest_key;
    candidate *candidates;
    float *keys; /* room for those of all candidates, or of all of a clip's blocks */
    nlds_mapper mapper;
    double *covariances;
    double *logarithms;
} observer;

static size_t count_spare_blocks(const double *options)
{
    return nlds_max(SPARE_BLOCKS, (size_t)options[NLDS_DENSE_CLIP_BLOCKS] / 100);
}

static size_t count_numbers(const double *options)
{
    return options[NLDS_DENSE_KEEPS_PLACES] != 0 ? sizeof(nlds_block) : offsetof(nlds_block, place);
}

static void destroy(void *state)
{
    observer *self = state;
    nlds_slabs_release(&self->slabs);
    nlds_free(self->candidates);
    nlds_free(self->keys);
    nlds_mapper_free(&self->mapper);
    nlds_free(self->covariances);
    nlds_free(self->logarithms);
    nlds_free(self);
}

static nlds_status create(const double *options, const nlds_context *context, size_t width,
                          size_t height, bool keeps_all, void **out)
{
    nlds_status status = NLDS_OK;
    observer *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    for (size_t i = 0; i < NLDS_MOST_OPTIONS; i++) {
        self->options[i] = options[i];
    }
    self->keeps_all = keeps_all;
    self->highest_key = SAMPLING_KEYS;
    NLDS_TRY_OR_CLEAN_UP(
        nlds_slabs_init(&self->slabs, width, height, (size_t)options[NLDS_DENSE_SLAB_STEPS]));
    const size_t candidates = 2 * self->slabs.rows[0] * self->slabs.columns[0];
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->candidates, candidates));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->keys, candidates + (size_t)options[NLDS_DENSE_CLIP_BLOCKS] +
                                                  count_spare_blocks(options) +
                                                  NLDS_MOST_SLAB_BLOCKS));
    NLDS_TRY_OR_CLEAN_UP(nlds_mapper_allocate(&self->mapper, context, FEATURES));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->covariances, (size_t)NLDS_MOST_SLAB_BLOCKS * MATRIX_SIZE));
    NLDS_TRY_OR_CLEAN_UP(
        NLDS_NEW(self->logarithms, (size_t)NLDS_MOST_SLAB_BLOCKS * NLDS_DENSE_PRODUCTS));
    *out = self;
    return NLDS_OK;
clean_up:
    destroy(self);
    return status;
}

/* The number of a block's cell in its slab, counting by rows. */
static size_t cell_of(const observer *self, candidate at, size_t index)
{
    return at.cell + index / NLDS_BLOCK_SIDE * self->slabs.columns[at.scale] +
           index % NLDS_BLOCK_SIDE;
}

/* Each half of a block, the earlier and then the later, is the mean of two slabs. They are one and
 * the same at the fine scale, and wherever too few slabs have steps. */
typedef struct halves {
    const nlds_slab *slabs[2][2];
} halves;

static halves choose_halves(const observer *self, size_t scale)
{
    const nlds_slab *newest = self->slabs.by_age + (self->slabs.by_age->step_count == 0);
    const nlds_slab *oldest = newest;
    while (oldest + 1 < self->slabs.by_age + NLDS_KEPT_SLABS && oldest[1].step_count > 0 &&
           oldest + 1 < newest + (2 << scale)) {
        oldest++;
    }
    const bool is_long = oldest - newest >= 2;
    return (halves){{{oldest, oldest - is_long}, {newest + is_long, newest}}};
}

static nlds_block_cells find_cells(const observer *self, candidate at)
{
    const halves time = choose_halves(self, at.scale);
    nlds_block_cells cells = {.stride = self->slabs.columns[at.scale]};
    for (size_t part = 0; part < 4; part++) {
        cells.corners[part / 2][part % 2] =
            time.slabs[part / 2][part % 2]->cells[at.scale] + at.cell;
    }
    return cells;
}

static float find_foreground_share(const observer *self, const halves *time, candidate at)
{
    float share = 0;
    for (size_t part = 0; part < 4; part++) {
        const nlds_slab *slab = time->slabs[part / 2][part % 2];
        float sum = 0;
        for (size_t i = 0; i < SLAB_CELLS; i++) {
            sum += slab->foreground[at.scale][cell_of(self, at, i)];
        }
        share += sum / (float)(slab->step_count * 4 * SLAB_CELLS);
    }
    return share;
}

/* Lists the blocks that show motion, the coarse and so earlier ones first, and gives each a random
 * sampling key. */
static size_t find_active(observer *self)
{
    size_t count = 0;
    for (size_t scale = NLDS_DENSE_SCALES; scale-- > 0;) {
        const halves time = choose_halves(self, scale);
        const size_t columns = self->slabs.columns[scale];
        for (size_t row = 0; row + NLDS_BLOCK_SIDE <= self->slabs.rows[scale]; row++) {
            for (size_t column = 0; column + NLDS_BLOCK_SIDE <= columns; column++) {
                const candidate at = {scale, row * columns + column, 0};
                if (find_foreground_share(self, &time, at) >=
                    self->options[NLDS_DENSE_LEAST_FOREGROUND]) {
                    self->candidates[count] = at;
                    self->candidates[count++].sampling_key =
                        (float)nlds_random_index(&self->random, SAMPLING_KEYS);
                }
            }
        }
    }
    return count;
}

/* Keeps at most the slab's share of them: those with the lowest keys. */
static size_t draw(observer *self, size_t count)
{
    const size_t most = (size_t)self->options[NLDS_DENSE_SLAB_BLOCKS];
    float highest = self->highest_key;
    if (count > most) {
        for (size_t i = 0; i < count; i++) {
            self->keys[i] = self->candidates[i].sampling_key;
        }
        highest = fminf(highest, nlds_value_of_rank(self->keys, count, most - 1));
    }
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < most; i++) {
        if (self->candidates[i].sampling_key <= highest) {
            self->candidates[kept++] = self->candidates[i];
        }
    }
    return kept;
}

static void to_bytes(const double *restrict logarithm, unsigned char *restrict bytes)
{
    for (size_t i = 0; i < NLDS_DENSE_PRODUCTS; i++) {
        const int byte = (int)(NLDS_LOGCOV_ZERO + LOGARITHM_BYTES * logarithm[i] + 0.5);
        bytes[i] = (unsigned char)(byte < 1 ? 1 : byte > 255 ? 255 : byte);
    }
}

static nlds_block_place locate(const observer *self, candidate at)
{
    const nlds_slabs *slabs = &self->slabs;
    const size_t cell_side = (size_t)NLDS_DENSE_CELL_SIDE << at.scale;
    const size_t left = slabs->left + at.cell % slabs->columns[at.scale] * cell_side;
    const size_t top = slabs->top + at.cell / slabs->columns[at.scale] * cell_side;
    const float side = (float)(NLDS_BLOCK_SIDE * cell_side);
    const float pixel_width = nlds_box_width(self->view) / (float)slabs->width;
    const float pixel_height = nlds_box_height(self->view) / (float)slabs->height;
    return (nlds_block_place){.x = self->view.left + ((float)left + side / 2) * pixel_width,
                              .y = self->view.top + ((float)top + side / 2) * pixel_height,
                              .side = side * pixel_height,
                              .scale = (unsigned)at.scale};
}

static void describe(observer *self, const nlds_context *context, size_t count,
                     nlds_observations *out)
{
    for (size_t i = 0; i < count; i++) {
        nlds_block *block = nlds_observation_at(out, out->count + i);
        const nlds_block_cells cells = find_cells(self, self->candidates[i]);
        nlds_descriptor_loops_for(context)->describe(&cells, self->options, block,
                                                     self->covariances + i * MATRIX_SIZE);
        for (size_t byte = 0; byte < sizeof block->sampling_key; byte++) {
            block->sampling_key[byte] =
                (unsigned char)((uint32_t)self->candidates[i].sampling_key >> (8 * byte));
        }
        if (self->options[NLDS_DENSE_KEEPS_PLACES] != 0) {
            nlds_block_set_place(block, locate(self, self->candidates[i]));
        }
    }
    const nlds_mapping logarithms =
        nlds_logarithms_of(FEATURES, 0, self->covariances, count, self->logarithms);
    /* The ridge keeps the matrices definite, so blocks are never lost here in practice. */
    if (count == 0 || nlds_mapping_run_range(&logarithms, &self->mapper, 0, count) != NLDS_OK) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        nlds_block *block =
            nlds_observations_append(out, self->first_frames[self->candidates[i].scale]);
        to_bytes(self->logarithms + i * NLDS_DENSE_PRODUCTS, block->numbers + NLDS_BLOCK_LOGCOV);
    }
}

static float sampling_key_of(const nlds_observations *blocks, size_t index)
{
    const unsigned char *sampling_key =
        ((const nlds_block *)nlds_observation_at(blocks, index))->sampling_key;
    return (float)(sampling_key[0] | sampling_key[1] << 8 | sampling_key[2] << 16);
}

/* What is left is an even sample of the whole clip, however long it is. */
static void thin_out(observer *self, size_t spare, nlds_observations *blocks)
{
    const size_t most = (size_t)self->options[NLDS_DENSE_CLIP_BLOCKS];
    if (!self->keeps_all || blocks->count <= most + spare) {
        return;
    }
    for (size_t i = 0; i < blocks->count; i++) {
        self->keys[i] = sampling_key_of(blocks, i);
    }
    self->highest_key = nlds_value_of_rank(self->keys, blocks->count, most - 1);
    size_t kept = 0;
    for (size_t i = 0; i < blocks->count && kept < most; i++) {
        if (sampling_key_of(blocks, i) <= self->highest_key) {
            nlds_observations_move(blocks, kept++, i, 1);
        }
    }
    blocks->count = kept;
}

static void add_blocks(observer *self, const nlds_context *context, nlds_observations *out)
{
    const size_t count = draw(self, find_active(self));
    for (size_t i = 0; i < count; i++) {
        const candidate at = self->candidates[i];
        const halves time = choose_halves(self, at.scale);
        for (const nlds_slab *slab = time.slabs[1][1]; slab <= time.slabs[0][0]; slab++) {
            nlds_slabs_want(&self->slabs, (size_t)(slab - self->slabs.by_age), at.scale, at.cell,
                            NLDS_BLOCK_SIDE);
        }
    }
    nlds_slabs_sum(&self->slabs, context, (float)self->options[NLDS_DENSE_RESTING_SPEED]);
    describe(self, context, count, out);
    self->has_blocks = true;
    thin_out(self, count_spare_blocks(self->options), out);
}

static nlds_status push(void *state, const double *options, nlds_context *context,
                        const nlds_motion *motion, size_t frame, nlds_observations *out)
{
    observer *self = state;
    self->view = motion->view;
    if (self->slabs.by_age[0].step_count == 0) {
        self->first_frames[1] =
            self->slabs.by_age[1].step_count > 0 ? self->first_frames[0] : frame;
        self->first_frames[0] = frame;
    }
    nlds_slabs_add_step(&self->slabs, context, motion);
    if (self->slabs.by_age[0].step_count == (size_t)options[NLDS_DENSE_SLAB_STEPS]) {
        if (self->slabs.by_age[1].step_count > 0) {
            add_blocks(self, context, out);
        }
        nlds_slabs_turn(&self->slabs);
    }
    return NLDS_OK;
}

/* The last few steps make a slab if they are over half of one, or all that there is to go on. */
static void flush(void *state, const nlds_context *context, nlds_observations *out)
{
    observer *self = state;
    const size_t steps = self->slabs.by_age[0].step_count;
    if (self->has_blocks ? 2 * steps > (size_t)self->options[NLDS_DENSE_SLAB_STEPS]
                         : steps + self->slabs.by_age[1].step_count > 0) {
        add_blocks(self, context, out);
    }
    thin_out(self, 0, out);
    for (size_t age = 0; age < NLDS_KEPT_SLABS; age++) {
        nlds_slabs_turn(&self->slabs);
    }
    self->has_blocks = false;
}

static size_t count_waiting(const void *state)
{
    const observer *self = state;
    return self->slabs.by_age[0].step_count + self->slabs.by_age[1].step_count;
}

const nlds_observer nlds_block_observer = {
    .count_numbers = count_numbers,
    .most_observations = (size_t)2 * NLDS_MOST_SLAB_BLOCKS,
    .create = create,
    .destroy = destroy,
    .push = push,
    .flush = flush,
    .count_waiting = count_waiting,
};
