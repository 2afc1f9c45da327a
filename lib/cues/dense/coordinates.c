#include "cues/dense/coordinates.h"

#include "core/memory.h"
#include "core/size.h"
#include "motion/blobs.h"
#include "motion/box.h"

#include <math.h>
#include <string.h>

enum {
    /* Clusters are found on a grid of at most so many cells each way, and an empty border. */
    MOST_CELLS = 62,
    GRID_SIDE = MOST_CELLS + 2,
    /* The x of a cluster's centre is the mean over so many frames before and after. */
    NEARBY_FRAMES = 8
};

/* The main cluster is the largest, where a block this far from the frame's centre counts half. */
static const float CENTRAL_REACH = 0.6F;
/* Another keeps a share of its blocks that follows its size, but never less: it may be the one that
 * tells the classes apart. */
static const float LEAST_KEPT_SHARE = 0.25F;
/* In a repeated action time tells only the phase, so it counts less than place. */
static const double TIME_WEIGHT = 0.5;
/* Added to the deviations, in sides of a block and in slabs. */
static const float SPREAD_FLOOR = 0.12F;
static const double DURATION_FLOOR = 0.125;

typedef struct cluster {
    double count;
    double x, y;                   /* sums, and then means */
    double squares;                /* of its blocks' distances from the moving centre */
    double nearby_count, nearby_x; /* sums over the blocks near one moment */
    float spread;
    float prominence;
    float credit; /* towards keeping its next block */
} cluster;

typedef struct clustering {
    nlds_shift middle;
    float cell_side;
    bool is_taken[GRID_SIDE * GRID_SIDE]; /* by a cluster, or empty */
    uint16_t cluster_of_cell[GRID_SIDE * GRID_SIDE];
    uint32_t queue[GRID_SIDE * GRID_SIDE];
    cluster clusters[GRID_SIDE * GRID_SIDE / 4];
    size_t count;
} clustering;

static nlds_block_place place_of(const nlds_located_blocks *blocks, size_t index)
{
    return nlds_block_get_place(blocks->list[index].block, blocks->block_size);
}

/* The grid lies evenly about the blocks, so that a mirror image has the same clusters. */
static void lay_grid(clustering *self, nlds_located_blocks *blocks)
{
    nlds_box box = NLDS_EMPTY_BOX;
    blocks->side = INFINITY;
    for (size_t i = 0; i < blocks->count; i++) {
        const nlds_block_place place = place_of(blocks, i);
        box = nlds_box_union(box, (nlds_box){place.x, place.y, place.x, place.y});
        blocks->side = fminf(blocks->side, ldexpf(place.side, -(int)place.scale));
    }
    blocks->side = fmaxf(blocks->side, NLDS_PLACE_UNIT);
    self->middle = nlds_box_centre(box);
    self->cell_side = fmaxf(blocks->side / 2, nlds_box_longer_side(box) / (MOST_CELLS - 2));
}

static size_t cell_of(const clustering *self, nlds_block_place place)
{
    const long column = lrintf((place.x - self->middle.x) / self->cell_side);
    const long row = lrintf((place.y - self->middle.y) / self->cell_side);
    return (size_t)((GRID_SIDE / 2 + row) * GRID_SIDE + GRID_SIDE / 2 + column);
}

static cluster *cluster_of(clustering *self, nlds_block_place place)
{
    return &self->clusters[self->cluster_of_cell[cell_of(self, place)]];
}

/* Makes a new cluster of a cell and all that it touches, by sides or corners. */
static void add_cluster(clustering *self, size_t first_cell)
{
    const size_t count =
        nlds_flood_fill(GRID_SIDE, GRID_SIDE, 1, first_cell, self->is_taken, self->queue);
    for (size_t i = 0; i < count; i++) {
        self->cluster_of_cell[self->queue[i]] = (uint16_t)self->count;
    }
    self->count++;
}

static void find_clusters(clustering *self, const nlds_located_blocks *blocks)
{
    memset(self->is_taken, true, sizeof self->is_taken);
    for (size_t i = 0; i < blocks->count; i++) {
        self->is_taken[cell_of(self, place_of(blocks, i))] = false;
    }
    for (size_t i = 0; i < blocks->count; i++) {
        const nlds_block_place place = place_of(blocks, i);
        const size_t cell = cell_of(self, place);
        if (!self->is_taken[cell]) {
            add_cluster(self, cell);
        }
        cluster *own = cluster_of(self, place);
        const float square = place.x * place.x + place.y * place.y;
        own->count++;
        own->x += place.x;
        own->y += place.y;
        own->prominence += 1 / (1 + square / (CENTRAL_REACH * CENTRAL_REACH));
    }
    for (cluster *each = self->clusters; each < self->clusters + self->count; each++) {
        each->x /= each->count;
        each->y /= each->count;
    }
}

static void count_as_nearby(clustering *self, nlds_block_place place, double weight)
{
    cluster *own = cluster_of(self, place);
    own->nearby_count += weight;
    own->nearby_x += weight * place.x;
}

/* Sets each block's x and y from its cluster's centre at that time. */
static void follow_centres(clustering *self, nlds_located_blocks *blocks)
{
    for (size_t i = 0, first = 0, end = 0; i < blocks->count; i++) {
        nlds_located_block *block = &blocks->list[i];
        while (end < blocks->count && blocks->list[end].frame <= block->frame + NEARBY_FRAMES) {
            count_as_nearby(self, place_of(blocks, end++), 1);
        }
        while (blocks->list[first].frame + NEARBY_FRAMES < block->frame) {
            count_as_nearby(self, place_of(blocks, first++), -1);
        }
        const nlds_block_place place = place_of(blocks, i);
        cluster *own = cluster_of(self, place);
        const double x = place.x - own->nearby_x / own->nearby_count;
        const double y = place.y - own->y;
        own->squares += x * x + y * y;
        block->coordinates[0] = (float)x;
        block->coordinates[1] = (float)y;
    }
}

/* Gives the main cluster. */
static const cluster *measure_clusters(clustering *self, float block_side)
{
    const cluster *main_cluster = self->clusters;
    for (cluster *each = self->clusters; each < self->clusters + self->count; each++) {
        each->spread = (float)sqrt(each->squares / each->count / 2) + SPREAD_FLOOR * block_side;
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
    follow_centres(self, blocks);
    const cluster *main_cluster = measure_clusters(self, blocks->side);
    blocks->x = (float)main_cluster->x;
    blocks->y = (float)main_cluster->y;
    blocks->spread = main_cluster->spread;
    size_t kept = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        cluster *own = cluster_of(self, place_of(blocks, i));
        own->credit += fmaxf(own->prominence / main_cluster->prominence, LEAST_KEPT_SHARE);
        if (own->credit >= 1) {
            own->credit -= 1;
            blocks->list[kept] = blocks->list[i];
            blocks->list[kept].coordinates[0] /= own->spread;
            blocks->list[kept++].coordinates[1] /= own->spread;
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
        *time = (float)(TIME_WEIGHT * (*time - mean) / (deviation + DURATION_FLOOR));
    }
}

nlds_status nlds_locate_blocks(const nlds_observations *blocks, size_t most, bool locates,
                               nlds_located_blocks *out)
{
    *out =
        (nlds_located_blocks){.count = nlds_min(blocks->count, most), .block_size = blocks->size};
    NLDS_TRY(NLDS_NEW(out->list, out->count));
    /* Time counts the slabs that have blocks, so that a pause does not stretch it. */
    for (size_t i = 0, previous = 0, slabs = 0; i < out->count; i++) {
        const size_t index = (size_t)((uint64_t)i * blocks->count / out->count);
        slabs += blocks->frames[index] != blocks->frames[previous];
        out->list[i] = (nlds_located_block){
            nlds_observation_at(blocks, index), blocks->frames[index], {0, 0, (float)slabs}};
        previous = index;
    }
    if (locates) {
        NLDS_TRY(centre_places(out));
        centre_times(out);
    }
    return NLDS_OK;
}
