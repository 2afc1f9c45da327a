#include "cues/dense/blocks.h"

#include "core/memory.h"
#include "cues/dense/place.h"
#include "cues/dense/slabs.h"
#include "logcov/mapping.h"

enum {
    FEATURES = NLDS_DENSE_FEATURES,
    MATRIX_SIZE = FEATURES * FEATURES,
    SLAB_CELLS = NLDS_BLOCK_CELLS / 2
};

/* Bytes for each unit: a logarithm is seldom beyond 8. */
static const double LOGARITHM_BYTES = 16;

typedef struct observer {
    double options[NLDS_MOST_OPTIONS];
    nlds_slabs slabs;
    nlds_box view;
    bool has_blocks; /* since the last flush */
    /* Of the two newest slabs. A block is stamped with the frame in its middle. */
    size_t first_frames[NLDS_DENSE_SCALES];
    nlds_sampler sampler;
    nlds_mapper mapper;
    double *covariances;
    double *logarithms;
} observer;

static size_t count_numbers(const double *options)
{
    return options[NLDS_DENSE_KEEPS_PLACES] != 0 ? sizeof(nlds_block) : offsetof(nlds_block, place);
}

static void destroy(void *state)
{
    observer *self = state;
    nlds_slabs_release(&self->slabs);
    nlds_sampler_release(&self->sampler);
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
    NLDS_TRY_OR_CLEAN_UP(
        nlds_slabs_init(&self->slabs, width, height, (size_t)options[NLDS_DENSE_SLAB_STEPS]));
    const nlds_sample_limits limits = {
        .candidates = 2 * self->slabs.rows[0] * self->slabs.columns[0],
        .slab_blocks = (size_t)options[NLDS_DENSE_SLAB_BLOCKS],
        .clip_blocks = keeps_all ? (size_t)options[NLDS_DENSE_CLIP_BLOCKS] : 0,
        .key_offset = offsetof(nlds_block, sampling_key),
    };
    NLDS_TRY_OR_CLEAN_UP(nlds_sampler_init(&self->sampler, limits));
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
static size_t cell_of(const observer *self, nlds_candidate at, size_t index)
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

static nlds_block_cells find_cells(const observer *self, nlds_candidate at)
{
    const halves time = choose_halves(self, at.scale);
    nlds_block_cells cells = {.stride = self->slabs.columns[at.scale]};
    for (size_t part = 0; part < 4; part++) {
        cells.corners[part / 2][part % 2] =
            time.slabs[part / 2][part % 2]->cells[at.scale] + at.cell;
    }
    return cells;
}

static float find_foreground_share(const observer *self, const halves *time, nlds_candidate at)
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
                const nlds_candidate at = {scale, row * columns + column, 0};
                if (find_foreground_share(self, &time, at) >=
                    self->options[NLDS_DENSE_LEAST_FOREGROUND]) {
                    self->sampler.candidates[count] = at;
                    self->sampler.candidates[count++].sampling_key =
                        (float)nlds_random_index(&self->sampler.random, NLDS_SAMPLING_KEYS);
                }
            }
        }
    }
    return count;
}

static void to_bytes(const double *restrict logarithm, unsigned char *restrict bytes)
{
    for (size_t i = 0; i < NLDS_DENSE_PRODUCTS; i++) {
        const int byte = (int)(NLDS_LOGCOV_ZERO + LOGARITHM_BYTES * logarithm[i] + 0.5);
        bytes[i] = (unsigned char)(byte < 1 ? 1 : byte > 255 ? 255 : byte);
    }
}

static nlds_block_place locate(const observer *self, nlds_candidate at)
{
    const nlds_slabs *slabs = &self->slabs;
    const size_t cell_side = (size_t)NLDS_DENSE_CELL_SIDE << at.scale;
    const size_t left = slabs->left + at.cell % slabs->columns[at.scale] * cell_side;
    const size_t top = slabs->top + at.cell / slabs->columns[at.scale] * cell_side;
    nlds_block_place place =
        nlds_place_square((nlds_pixel_square){left, top, NLDS_BLOCK_SIDE * cell_side}, self->view,
                          slabs->width, slabs->height);
    place.scale = (unsigned)at.scale;
    return place;
}

static void describe(observer *self, const nlds_context *context, size_t count,
                     nlds_observations *out)
{
    for (size_t i = 0; i < count; i++) {
        nlds_block *block = nlds_observation_at(out, out->count + i);
        const nlds_block_cells cells = find_cells(self, self->sampler.candidates[i]);
        nlds_descriptor_loops_for(context)->describe(&cells, self->options, block,
                                                     self->covariances + i * MATRIX_SIZE);
        nlds_write_sampling_key(self->sampler.candidates[i].sampling_key, block->sampling_key);
        if (self->options[NLDS_DENSE_KEEPS_PLACES] != 0) {
            nlds_write_block_place(locate(self, self->sampler.candidates[i]), block->place);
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
            nlds_observations_append(out, self->first_frames[self->sampler.candidates[i].scale]);
        to_bytes(self->logarithms + i * NLDS_DENSE_PRODUCTS, block->numbers + NLDS_BLOCK_LOGCOV);
    }
}

static void add_blocks(observer *self, const nlds_context *context, nlds_observations *out)
{
    const size_t count = nlds_sampler_draw(&self->sampler, find_active(self));
    for (size_t i = 0; i < count; i++) {
        const nlds_candidate at = self->sampler.candidates[i];
        const halves time = choose_halves(self, at.scale);
        for (const nlds_slab *slab = time.slabs[1][1]; slab <= time.slabs[0][0]; slab++) {
            nlds_slabs_want(&self->slabs, (size_t)(slab - self->slabs.by_age), at.scale, at.cell,
                            NLDS_BLOCK_SIDE);
        }
    }
    nlds_slabs_sum(&self->slabs, context, (float)self->options[NLDS_DENSE_RESTING_SPEED]);
    describe(self, context, count, out);
    self->has_blocks = true;
    nlds_sampler_thin_out(&self->sampler, false, out);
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
    nlds_sampler_thin_out(&self->sampler, true, out);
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
