/* The edge cue's observer: small blocks of normal flow, which is the speed of an edge across
 * itself. It comes from two frames' pixels alone, so it shows limbs that the flow smooths away. */
#include "core/memory.h"
#include "cues/dense/blocks.h"
#include "cues/dense/place.h"

#include <string.h>

enum {
    SIDE = NLDS_CELL_SIDE,
    BLOCK_PIXELS = NLDS_BLOCK_SIDE * SIDE,
    SLABS = 2
};

typedef struct edge_slab {
    size_t step_count;
    float *sums;    /* by row of cells, direction, and column of pixels */
    float *weights; /* the foreground's, of each cell */
} edge_slab;

typedef struct edge_observer {
    nlds_cells grid; /* only its geometry */
    nlds_box view;
    size_t slab_steps;
    edge_slab earlier;
    edge_slab later;
    size_t frame;    /* the later slab's first, with which its blocks are stamped */
    bool has_blocks; /* since the last flush */
    nlds_sampler sampler;
} edge_observer;

static size_t count_numbers(const double *options)
{
    (void)options;
    return sizeof(nlds_edge_block);
}

static size_t count_cells(const edge_observer *self)
{
    return self->grid.rows * self->grid.columns;
}

static void destroy(void *state)
{
    edge_observer *self = state;
    nlds_free(self->earlier.sums);
    nlds_free(self->earlier.weights);
    nlds_free(self->later.sums);
    nlds_free(self->later.weights);
    nlds_sampler_release(&self->sampler);
    nlds_free(self);
}

static nlds_status init_slab(edge_slab *slab, size_t cell_count)
{
    NLDS_TRY(NLDS_NEW_ZEROED(slab->sums, cell_count * SIDE * NLDS_DIRECTIONS));
    return NLDS_NEW_ZEROED(slab->weights, cell_count);
}

static nlds_status create(const double *options, const nlds_context *context, size_t width,
                          size_t height, bool keeps_all, void **out)
{
    (void)context;
    nlds_status status = NLDS_OK;
    edge_observer *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->grid = nlds_cells_lay_out(width, height, NLDS_CELL_SIDE);
    self->slab_steps = (size_t)options[NLDS_EDGE_SLAB_STEPS];
    const nlds_sample_limits limits = {
        .candidates = count_cells(self),
        .slab_blocks = (size_t)options[NLDS_EDGE_SLAB_BLOCKS],
        .clip_blocks = keeps_all ? (size_t)options[NLDS_EDGE_CLIP_BLOCKS] : 0,
        .key_offset = offsetof(nlds_edge_block, sampling_key),
    };
    NLDS_TRY_OR_CLEAN_UP(init_slab(&self->earlier, count_cells(self)));
    NLDS_TRY_OR_CLEAN_UP(init_slab(&self->later, count_cells(self)));
    NLDS_TRY_OR_CLEAN_UP(nlds_sampler_init(&self->sampler, limits));
    *out = self;
    return NLDS_OK;
clean_up:
    destroy(self);
    return status;
}

static void add_step(edge_observer *self, const double *options, const nlds_context *context,
                     const nlds_motion *motion)
{
    const nlds_cells *grid = motion->grid;
    for (size_t row = 0; row < grid->rows; row++) {
        const size_t start = nlds_cells_first_pixel(grid, row, 0);
        const nlds_edge_strip strip = {
            .before = motion->earlier_grey + start,
            .after = motion->steadied_grey + start,
            .stride = grid->width,
            .length = grid->columns * SIDE,
            .faint_gradient = (float)options[NLDS_EDGE_FAINT_SHARE] * grid->contrast,
            .greatest_speed = (float)options[NLDS_EDGE_GREATEST_SPEED],
        };
        nlds_dense_loops_for(context)->add_normal_flow(
            &strip, self->later.sums + row * NLDS_DIRECTIONS * strip.length);
    }
    for (size_t i = 0; i < count_cells(self); i++) {
        self->later.weights[i] += grid->cells[i].weight;
    }
    self->later.step_count++;
}

/* Lists a block around each cell that moves. The more a cell changes, the lower its key is apt to
 * be, in proportion. */
static size_t find_active(edge_observer *self)
{
    const size_t columns = self->grid.columns;
    const double steps = (double)(self->earlier.step_count + self->later.step_count);
    size_t count = 0;
    for (size_t row = 0; row + NLDS_BLOCK_SIDE <= self->grid.rows; row++) {
        for (size_t column = 0; column + NLDS_BLOCK_SIDE <= columns; column++) {
            const size_t centre = (row + 1) * columns + column + 1;
            const double weight = self->earlier.weights[centre] + self->later.weights[centre];
            if (weight > 0) {
                const double chance = steps * nlds_random_uniform(&self->sampler.random);
                const double key = floor((NLDS_SAMPLING_KEYS - 1) * chance / (chance + weight));
                self->sampler.candidates[count++] =
                    (nlds_candidate){.cell = row * columns + column, .sampling_key = (float)key};
            }
        }
    }
    return count;
}

/* A slab without steps is stood in for by the other. */
static void describe(const edge_observer *self, size_t row, size_t column, unsigned char *numbers)
{
    const edge_slab *slabs[SLABS] = {self->earlier.step_count > 0 ? &self->earlier : &self->later,
                                     self->later.step_count > 0 ? &self->later : &self->earlier};
    const size_t length = self->grid.columns * SIDE;
    float bins[NLDS_EDGE_NUMBERS];
    float totals[NLDS_DIRECTIONS] = {0};
    for (size_t cell = 0; cell < NLDS_BLOCK_CELLS; cell++) {
        const edge_slab *slab = slabs[cell / (NLDS_BLOCK_CELLS / SLABS)];
        const float per_step = 1 / (float)slab->step_count;
        const float *sums =
            slab->sums +
            (row + cell / NLDS_BLOCK_SIDE % NLDS_BLOCK_SIDE) * NLDS_DIRECTIONS * length +
            (column + cell % NLDS_BLOCK_SIDE) * SIDE;
        for (size_t bin = 0; bin < NLDS_DIRECTIONS; bin++, sums += length) {
            const float mean = per_step * ((sums[0] + sums[1]) + (sums[2] + sums[3]));
            bins[cell * NLDS_DIRECTIONS + bin] = mean;
            totals[bin] += mean;
        }
    }
    nlds_write_root_shares(bins, totals, NLDS_DIRECTIONS, numbers);
}

static void add_blocks(edge_observer *self, nlds_observations *out)
{
    const nlds_cells *grid = &self->grid;
    const size_t count = nlds_sampler_draw(&self->sampler, find_active(self));
    for (size_t i = 0; i < count; i++) {
        const nlds_candidate at = self->sampler.candidates[i];
        const size_t row = at.cell / grid->columns;
        const size_t column = at.cell % grid->columns;
        const nlds_pixel_square square = {grid->left + column * SIDE, grid->top + row * SIDE,
                                          BLOCK_PIXELS};
        nlds_edge_block *block = nlds_observations_append(out, self->frame);
        describe(self, row, column, block->numbers);
        nlds_write_sampling_key(at.sampling_key, block->sampling_key);
        nlds_write_block_place(nlds_place_square(square, self->view, grid->width, grid->height),
                               block->place);
    }
    self->has_blocks = true;
    nlds_sampler_thin_out(&self->sampler, false, out);
}

static void turn_slabs(edge_observer *self)
{
    const edge_slab spare = self->earlier;
    self->earlier = self->later;
    self->later = (edge_slab){0, spare.sums, spare.weights};
    memset(spare.sums, 0, count_cells(self) * SIDE * NLDS_DIRECTIONS * sizeof *spare.sums);
    memset(spare.weights, 0, count_cells(self) * sizeof *spare.weights);
}

static nlds_status push(void *state, const double *options, nlds_context *context,
                        const nlds_motion *motion, size_t frame, nlds_observations *out)
{
    edge_observer *self = state;
    self->view = motion->view;
    self->frame = self->later.step_count == 0 ? frame : self->frame;
    add_step(self, options, context, motion);
    if (self->later.step_count == self->slab_steps) {
        if (self->earlier.step_count > 0) {
            add_blocks(self, out);
        }
        turn_slabs(self);
    }
    return NLDS_OK;
}

static size_t count_waiting(const void *state)
{
    const edge_observer *self = state;
    return self->later.step_count + (self->has_blocks ? 0 : self->earlier.step_count);
}

/* The last few steps make a slab if they are over half of one, or all that there is to go on. */
static void flush(void *state, const nlds_context *context, nlds_observations *out)
{
    (void)context;
    edge_observer *self = state;
    if (2 * count_waiting(self) > (self->has_blocks ? self->slab_steps : 0)) {
        add_blocks(self, out);
    }
    nlds_sampler_thin_out(&self->sampler, true, out);
    for (size_t slab = 0; slab < SLABS; slab++) {
        turn_slabs(self);
    }
    self->has_blocks = false;
}

const nlds_observer nlds_edge_observer = {
    .count_numbers = count_numbers,
    .most_observations = (size_t)2 * NLDS_MOST_SLAB_BLOCKS,
    .create = create,
    .destroy = destroy,
    .push = push,
    .flush = flush,
    .count_waiting = count_waiting,
};
