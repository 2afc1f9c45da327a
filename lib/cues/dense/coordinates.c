#include "cues/dense/coordinates.h"

#include "core/memory.h"
#include "core/size.h"
#include "motion/box.h"

#include <math.h>

enum {
    /* Clusters are found on a grid of at most so many cells each way, and an empty border. */
    MOST_CELLS = 62,
    GRID_SIDE = MOST_CELLS + 2,
    UNCLAIMED = UINT16_MAX
};

/* The main cluster is the largest, where a block this far from the frame's centre counts half. */
static const float CENTRAL_REACH = 0.6F;
/* Another keeps a share of its blocks that follows its size, but never less: it may be the one that
 * tells the classes apart. */
static const float LEAST_KEPT_SHARE = 0.25F;
/* Added to the deviations, in sides of a block and in slabs. */
static const float SPREAD_FLOOR = 0.12F;
static const double DURATION_FLOOR = 0.125;

typedef struct cluster {
    double count;
    /* Sums, and then means. */
    double x, y, time;
    double squares; /* of the distances from the frame's centre */
    double time_squares, x_times;

    double speed; /* of its centre along x, by least squares */
    float spread;
    float prominence;
    float credit; /* towards keeping its next block */
} cluster;

typedef struct clustering {
    nlds_shift middle;
    float cell_side;
    uint16_t grid[GRID_SIDE * GRID_SIDE]; /* 0, UNCLAIMED, or 1 plus the cell's cluster */
    uint16_t stack[GRID_SIDE * GRID_SIDE];
    cluster clusters[GRID_SIDE * GRID_SIDE / 4];
    size_t count;
} clustering;

/* The grid lies evenly about the blocks, so that a mirror image has the same clusters. */
static void lay_grid(clustering *self, nlds_located_blocks *blocks)
{
    nlds_box box = NLDS_EMPTY_BOX;
    blocks->side = INFINITY;
    for (size_t i = 0; i < blocks->count; i++) {
        const nlds_block_place place = nlds_block_get_place(blocks->list[i].block);
        box = nlds_box_union(box, (nlds_box){place.x, place.y, place.x, place.y});
        blocks->side = fminf(blocks->side, ldexpf(place.side, -(int)place.scale));
        blocks->list[i].coordinates[0] = place.x;
        blocks->list[i].coordinates[1] = place.y;
    }
    blocks->side = fmaxf(blocks->side, NLDS_PLACE_UNIT);
    self->middle = nlds_box_centre(box);
    self->cell_side = fmaxf(blocks->side / 2, nlds_box_longer_side(box) / (MOST_CELLS - 2));
}

static uint16_t *cell_of(clustering *self, const nlds_located_block *block)
{
    const long column = lrintf((block->coordinates[0] - self->middle.x) / self->cell_side);
    const long row = lrintf((block->coordinates[1] - self->middle.y) / self->cell_side);
    return &self->grid[(GRID_SIDE / 2 + row) * GRID_SIDE + GRID_SIDE / 2 + column];
}

/* Makes a new cluster of a cell and all that it touches, by sides or corners. */
static void flood(clustering *self, size_t first_cell)
{
    size_t depth = 1;
    self->stack[0] = (uint16_t)first_cell;
    self->grid[first_cell] = (uint16_t)++self->count;
    while (depth > 0) {
        const size_t corner = (size_t)self->stack[--depth] - GRID_SIDE - 1;
        for (size_t i = 0; i < 9; i++) {
            const size_t cell = corner + i / 3 * GRID_SIDE + i % 3;
            if (self->grid[cell] == UNCLAIMED) {
                self->grid[cell] = (uint16_t)self->count;
                self->stack[depth++] = (uint16_t)cell;
            }
        }
    }
}

static void find_clusters(clustering *self, const nlds_located_blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++) {
        *cell_of(self, &blocks->list[i]) = UNCLAIMED;
    }
    for (size_t i = 0; i < blocks->count; i++) {
        const uint16_t *cell = cell_of(self, &blocks->list[i]);
        if (*cell == UNCLAIMED) {
            flood(self, (size_t)(cell - self->grid));
        }
        cluster *own = &self->clusters[*cell - 1];
        const float *place = blocks->list[i].coordinates;
        const float square = place[0] * place[0] + place[1] * place[1];
        own->count++;
        own->x += place[0];
        own->y += place[1];
        own->time += place[2];
        own->squares += square;
        own->time_squares += (double)place[2] * place[2];
        own->x_times += (double)place[0] * place[2];
        own->prominence += 1 / (1 + square / (CENTRAL_REACH * CENTRAL_REACH));
    }
}

/* Gives the main cluster. */
static const cluster *measure_clusters(clustering *self, float block_side)
{
    const cluster *main_cluster = self->clusters;
    for (cluster *each = self->clusters; each < self->clusters + self->count; each++) {
        each->x /= each->count;
        each->y /= each->count;
        each->time /= each->count;
        const double covariance = each->x_times / each->count - each->x * each->time;
        const double time_variance = each->time_squares / each->count - each->time * each->time;
        each->speed = covariance / (time_variance + DURATION_FLOOR);
        const double variance = each->squares / each->count - each->x * each->x -
                                each->y * each->y - each->speed * covariance;
        each->spread = (float)sqrt(fmax(variance, 0) / 2) + SPREAD_FLOOR * block_side;
        main_cluster = each->prominence > main_cluster->prominence ? each : main_cluster;
    }
    return main_cluster;
}

static nlds_status centre_places(nlds_located_blocks *blocks)
{
    clustering *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    lay_grid(self, blocks);
    find_clusters(self, blocks);
    const cluster *main_cluster = measure_clusters(self, blocks->side);
    blocks->x = (float)main_cluster->x;
    blocks->y = (float)main_cluster->y;
    blocks->spread = main_cluster->spread;
    size_t kept = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        nlds_located_block block = blocks->list[i];
        cluster *own = &self->clusters[*cell_of(self, &block) - 1];
        own->credit += fmaxf(own->prominence / main_cluster->prominence, LEAST_KEPT_SHARE);
        if (own->credit >= 1) {
            own->credit -= 1;
            const double centre = own->x + own->speed * (block.coordinates[2] - own->time);
            block.coordinates[0] = (block.coordinates[0] - (float)centre) / own->spread;
            block.coordinates[1] = (block.coordinates[1] - (float)own->y) / own->spread;
            blocks->list[kept++] = block;
        }
    }
    blocks->count = kept;
    nlds_free(self);
    return NLDS_OK;
}

static void centre_times(nlds_located_blocks *blocks)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        const double time = blocks->list[i].coordinates[2];
        sum += time;
        squares += time * time;
    }
    const double mean = sum / (double)blocks->count;
    const double deviation = sqrt(fmax(squares / (double)blocks->count - mean * mean, 0));
    for (size_t i = 0; i < blocks->count; i++) {
        float *time = &blocks->list[i].coordinates[2];
        *time = (float)((*time - mean) / (deviation + DURATION_FLOOR));
    }
}

nlds_status nlds_locate_blocks(const nlds_observations *blocks, size_t most, bool locates,
                               nlds_located_blocks *out)
{
    *out = (nlds_located_blocks){.count = nlds_min(blocks->count, most)};
    NLDS_TRY(NLDS_NEW(out->list, out->count));
    /* Time counts the slabs that have blocks, so that a pause does not stretch it. */
    for (size_t i = 0, previous = 0, slabs = 0; i < out->count; i++) {
        const size_t index = (size_t)((uint64_t)i * blocks->count / out->count);
        slabs += blocks->frames[index] != blocks->frames[previous];
        out->list[i] =
            (nlds_located_block){nlds_observation_at(blocks, index), {0, 0, (float)slabs}};
        previous = index;
    }
    if (locates) {
        NLDS_TRY(centre_places(out));
        centre_times(out);
    }
    return NLDS_OK;
}
