#include "linalg/pairwise.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"
#include "linalg/pairwise_loops.h"

#include <math.h>

enum {
    TILE_SIDE = 256,
    /* Rows this long get smaller tiles, to keep a task short. */
    LONG_ROW = 1024,
    LONG_ROW_TILE_SIDE = 64
};

typedef struct pairwise_job {
    const struct nlds_pairwise_loops *loops;
    nlds_pair_tile whole;
    bool symmetric;
    size_t side;
    size_t tiles_across;
    size_t panel_size;
} pairwise_job;

static nlds_status fail_overflow(const nlds_pair_tile *tile, size_t top, size_t left)
{
    size_t i = 0;
    size_t j = 0;
    while (isfinite(tile->out[i * tile->out_stride + j])) {
        if (++j == (tile->lower_only ? i + 1 : tile->b_count)) {
            j = 0;
            i++;
        }
    }
    return NLDS_FAIL(NLDS_ERROR_NUMERIC, "the result for rows %zu and %zu overflows", top + i,
                     left + j);
}

static nlds_status fill_tile(void *argument, size_t index, size_t worker)
{
    const pairwise_job *job = argument;
    size_t down = index / job->tiles_across;
    size_t across = index % job->tiles_across;
    if (job->symmetric) {
        down = (size_t)((sqrt(8 * (double)index + 1) - 1) / 2);
        across = index - down * (down + 1) / 2;
    }
    const size_t top = down * job->side;
    const size_t left = across * job->side;

    nlds_pair_tile tile = job->whole;
    tile.a += top * tile.dimension;
    tile.a_count = nlds_min(tile.a_count - top, job->side);
    tile.b += left * tile.dimension;
    tile.b_count = nlds_min(tile.b_count - left, job->side);
    tile.lower_only = job->symmetric && top == left;
    tile.out += top * tile.out_stride + left;
    tile.panel += worker * job->panel_size;
    if (!job->loops->fill(&tile)) {
        return fail_overflow(&tile, top, left);
    }
    if (job->symmetric) {
        job->loops->mirror(tile.out, tile.a_count, tile.b_count, tile.out_stride, tile.lower_only,
                           job->whole.out + left * tile.out_stride + top);
    }
    return NLDS_OK;
}

nlds_status nlds_pairwise(nlds_context *context, nlds_pair_measure measure, size_t dimension,
                          const double *a, size_t a_count, const double *b, size_t b_count,
                          double *out)
{
    const size_t side = dimension < LONG_ROW ? TILE_SIDE : LONG_ROW_TILE_SIDE;
    pairwise_job job = {
        .loops = nlds_pairwise_loops_for(context),
        .whole = {measure, dimension, a, a_count, b, b_count, false, out, b_count, NULL},
        .symmetric = a == b && a_count == b_count,
        .side = side,
        .tiles_across = nlds_divide_up(b_count, side),
        .panel_size = nlds_round_up(nlds_min(b_count, side), NLDS_PANEL_GROUP) *
                      (nlds_min(dimension, NLDS_PANEL_DEPTH) + 1),
    };
    const size_t tiles_down = nlds_divide_up(a_count, side);
    const size_t tiles =
        job.symmetric ? tiles_down * (tiles_down + 1) / 2 : tiles_down * job.tiles_across;
    NLDS_TRY(NLDS_NEW(job.whole.panel, nlds_parallel_workers(context, tiles) * job.panel_size));
    const nlds_status status = nlds_parallel_for(context, "comparing rows", tiles, fill_tile, &job);
    nlds_free(job.whole.panel);
    return status;
}

nlds_status nlds_euclidean_distances(nlds_context *context, size_t dimension, const double *a,
                                     size_t a_count, const double *b, size_t b_count, double *out)
{
    const nlds_pair_measure measure = {NLDS_TERM_SQUARE, NLDS_FINISH_LENGTH, 1};
    return nlds_pairwise(context, measure, dimension, a, a_count, b, b_count, out);
}
