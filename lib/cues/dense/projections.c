#include "cues/dense/projections.h"

#include "core/memory.h"
#include "core/size.h"
#include "fisher/blocks.h"

#include <string.h>

enum {
    KINDS = NLDS_DENSE_KINDS,
    SIDES = 2
};

static const size_t UNKNOWN = SIZE_MAX;

typedef struct kept_block {
    size_t frame;
    unsigned char numbers[NLDS_BLOCK_NUMBERS];
} kept_block;

typedef struct kept_segment {
    size_t count;
    kept_block *blocks;
    size_t capacity;
    float *numbers[KINDS]; /* each block's projection, and then its mirror image's */
    size_t number_capacities[KINDS];
} kept_segment;

struct nlds_projections {
    const struct nlds_block_loops *loops; /* those of another SIMD level round otherwise */
    kept_segment last;
    kept_segment next;
    size_t *sources; /* of each block of the next segment: its index in the last, or UNKNOWN */
    size_t source_capacity;
};

nlds_status nlds_projections_create(nlds_projections **out)
{
    return NLDS_NEW_ZEROED(*out, 1);
}

void nlds_projections_destroy(void *projections)
{
    nlds_projections *self = projections;
    for (size_t kind = 0; kind < KINDS; kind++) {
        nlds_free(self->last.numbers[kind]);
        nlds_free(self->next.numbers[kind]);
    }
    nlds_free(self->last.blocks);
    nlds_free(self->next.blocks);
    nlds_free(self->sources);
    nlds_free(self);
}

/* Segments list their blocks in one order, so the search goes on from `*from`. */
static size_t find_block(const kept_segment *last, const kept_block *block, size_t size,
                         size_t *from)
{
    while (*from < last->count && last->blocks[*from].frame < block->frame) {
        ++*from;
    }
    for (size_t i = *from; i < last->count && last->blocks[i].frame == block->frame; i++) {
        if (memcmp(last->blocks[i].numbers, block->numbers, size) == 0) {
            *from = i + 1;
            return i;
        }
    }
    return UNKNOWN;
}

nlds_status nlds_projections_begin(nlds_projections *projections, const nlds_context *context,
                                   const nlds_located_blocks *blocks)
{
    kept_segment *next = &projections->next;
    NLDS_TRY(NLDS_RESERVE(next->blocks, next->capacity, blocks->count));
    NLDS_TRY(NLDS_RESERVE(projections->sources, projections->source_capacity, blocks->count));
    if (projections->loops != nlds_block_loops_for(context)) {
        projections->loops = nlds_block_loops_for(context);
        projections->last.count = 0;
    }
    next->count = blocks->count;
    const size_t size = nlds_min(blocks->block_size, NLDS_BLOCK_NUMBERS);
    for (size_t i = 0, from = 0; i < blocks->count; i++) {
        kept_block *block = &next->blocks[i];
        block->frame = blocks->list[i].frame;
        memcpy(block->numbers, blocks->list[i].block, size);
        projections->sources[i] = find_block(&projections->last, block, size, &from);
    }
    return NLDS_OK;
}

void nlds_projections_end(nlds_projections *projections)
{
    const kept_segment spare = projections->last;
    projections->last = projections->next;
    projections->next = spare;
}

/* Of a padded row, which is too short for a call of memcpy() to pay. */
static inline void copy_row(float *restrict to, const float *restrict from, size_t size)
{
    for (size_t i = 0; i < size; i += NLDS_MAX_FLOAT_LANES) {
        memcpy(to + i, from + i, NLDS_MAX_FLOAT_LANES * sizeof *to);
    }
}

/* One kind of descriptor, a batch of NLDS_BLOCK_ROWS blocks at a time. */
typedef struct projecting {
    const nlds_dense_vocabulary *vocabulary;
    const struct nlds_block_loops *loops;
    const nlds_located_blocks *blocks;
    size_t kind;
    size_t sides;
    nlds_centres centres;
    size_t components;      /* of a point, before its coordinates */
    size_t point_size;      /* padded */
    size_t projection_size; /* a point, and then its distances over those components */
    float *rows;            /* these four are batches */
    float *centred;
    float *points;
    float *distances;
} projecting;

/* Projects the blocks at these indices from `first`, to the same indices of `out`. */
static void project_batch(const projecting *job, const size_t *indices, size_t count, size_t first,
                          float *out)
{
    const nlds_whitening *own = &job->vocabulary->encoders[job->kind]->whitening;
    const nlds_whitening *mirror = &job->vocabulary->mirror_whitenings[job->kind];
    const size_t length = own->dimension;
    const size_t width = job->centres.width;
    for (size_t i = 0; i < count; i++) {
        nlds_dense_read_descriptor(job->blocks->list[first + indices[i]].block, job->kind,
                                   job->rows + i * length);
    }
    for (size_t side = 0; side < job->sides && count > 0; side++) {
        job->loops->whiten(side == 0 ? own : mirror, job->rows, length, count, job->centred,
                           job->points);
        job->loops->measure(&job->centres, 0, job->components, job->points, count, job->distances);
        for (size_t i = 0; i < count; i++) {
            float *projection = out + (indices[i] * job->sides + side) * job->projection_size;
            copy_row(projection, job->points + i * job->point_size, job->point_size);
            copy_row(projection + job->point_size, job->distances + i * width, width);
        }
    }
}

/* Of blocks `first` to `first + count - 1`. Without `projections` none is known. */
static void project(const projecting *job, const nlds_projections *projections, size_t first,
                    size_t count, float *out)
{
    const size_t size = job->sides * job->projection_size;
    size_t waiting[NLDS_BLOCK_ROWS];
    size_t waiting_count = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t source = projections != NULL ? projections->sources[first + i] : UNKNOWN;
        if (source != UNKNOWN) {
            memcpy(out + i * size, projections->last.numbers[job->kind] + source * size,
                   size * sizeof *out);
            continue;
        }
        waiting[waiting_count++] = i;
        if (waiting_count == NLDS_BLOCK_ROWS) {
            project_batch(job, waiting, waiting_count, first, out);
            waiting_count = 0;
        }
    }
    project_batch(job, waiting, waiting_count, first, out);
}

/* Gives a batch of projections their coordinates, which depend on the segment, and adds them. */
static void add_batch(const projecting *job, const float *projected, size_t first, size_t count,
                      size_t side, float *sums)
{
    const nlds_gaussians *gaussians = &job->vocabulary->encoders[job->kind]->gaussians;
    const size_t width = job->centres.width;
    for (size_t i = 0; i < count; i++) {
        const float *projection = projected + (i * job->sides + side) * job->projection_size;
        float *point = job->points + i * job->point_size;
        copy_row(point, projection, job->point_size);
        copy_row(job->distances + i * width, projection + job->point_size, width);
        nlds_dense_set_coordinates(job->vocabulary, &job->blocks->list[first + i], side == 1,
                                   point + gaussians->dimension);
    }
    job->loops->measure(&job->centres, job->components, gaussians->dimension, job->points, count,
                        job->distances);
    job->loops->weigh_distances(gaussians, count, job->distances, NULL);
    job->loops->accumulate(gaussians, job->points, count, job->distances, sums);
}

nlds_status nlds_dense_accumulate(const nlds_dense_vocabulary *vocabulary,
                                  const nlds_context *context, const nlds_located_blocks *blocks,
                                  nlds_projections *projections, size_t kind, float *sums,
                                  float *mirror_sums)
{
    const nlds_fisher *encoder = vocabulary->encoders[kind];
    const nlds_centres centres = nlds_centres_of(&encoder->gaussians);
    projecting job = {.vocabulary = vocabulary,
                      .loops = nlds_block_loops_for(context),
                      .blocks = blocks,
                      .kind = kind,
                      .sides = mirror_sums != NULL ? SIDES : 1,
                      .centres = centres,
                      .components = centres.dimension - nlds_dense_count_coordinates(vocabulary),
                      .point_size = nlds_padded(centres.dimension),
                      .projection_size = nlds_padded(centres.dimension) + centres.width};
    const size_t size = job.sides * job.projection_size;
    if (projections != NULL) {
        kept_segment *next = &projections->next;
        NLDS_TRY(
            NLDS_RESERVE(next->numbers[kind], next->number_capacities[kind], blocks->count * size));
    }
    const size_t rows_size = nlds_points_size(1, encoder->whitening.dimension);
    const size_t unkept_size = projections == NULL ? size : 0;
    NLDS_TRY(NLDS_NEW_ZEROED(job.rows, 2 * rows_size +
                                           NLDS_BLOCK_ROWS * (job.projection_size + unkept_size)));
    job.centred = job.rows + rows_size;
    job.points = job.centred + rows_size;
    job.distances = job.points + NLDS_BLOCK_ROWS * job.point_size;
    float *projected = job.distances + NLDS_BLOCK_ROWS * centres.width;
    if (projections != NULL) {
        project(&job, projections, 0, blocks->count, projections->next.numbers[kind]);
    }
    for (size_t first = 0; first < blocks->count; first += NLDS_BLOCK_ROWS) {
        const size_t count = nlds_min(NLDS_BLOCK_ROWS, blocks->count - first);
        if (projections != NULL) {
            projected = projections->next.numbers[kind] + first * size;
        } else {
            project(&job, NULL, first, count, projected);
        }
        for (size_t side = 0; side < job.sides; side++) {
            add_batch(&job, projected, first, count, side, side == 1 ? mirror_sums : sums);
        }
    }
    nlds_free(job.rows);
    return NLDS_OK;
}
