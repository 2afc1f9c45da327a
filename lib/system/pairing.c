#include "system/pairing.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"
#include "linalg/product.h"
#include "system/profile.h"
#include "system/profiler.h"

#include <math.h>
#include <string.h>

/* Two series are compared in blocks of so many frames, so that long ones need no more memory. */
enum {
    FRAME_BLOCK = 128
};

nlds_status nlds_pairing_begin(nlds_pairing *pairing, nlds_context *context,
                               const nlds_bundles *left, const nlds_bundles *right,
                               size_t task_count)
{
    const size_t order = nlds_max(left->largest_order, right->largest_order);
    const size_t block = right->largest_frame_count > 0 ? FRAME_BLOCK : 0;
    const size_t work_size =
        nlds_max(nlds_profile_work_size(order), (block + order) * (block + order));
    *pairing = (nlds_pairing){
        .context = context,
        .loops = nlds_pair_loops_for(context),
        .right = right,
        .overlap_size = order * order * NLDS_BUNDLE_WIDTH,
    };
    /* Whole pages: a core that prefetches past its own memory would take lines from the next. */
    pairing->worker_size = nlds_round_up(pairing->overlap_size + work_size, 512) + 512;
    return NLDS_NEW(pairing->memory,
                    nlds_parallel_workers(context, task_count) * pairing->worker_size);
}

void nlds_pairing_end(nlds_pairing *pairing)
{
    nlds_free(pairing->memory);
}

/* Some frames of a member, with their rows of alpha. */
typedef struct frame_block {
    size_t count, order;
    const double *frames, *weights;
} frame_block;

static frame_block block_of(const nlds_member *member, size_t first, size_t dimension)
{
    return (frame_block){
        .count = nlds_min(FRAME_BLOCK, member->frame_count - first),
        .order = member->order,
        .frames = member->frames + first * dimension,
        .weights = member->profile + nlds_profile_components(member->order) + first * member->order,
    };
}

/* Adds alpha1' K alpha2 of two blocks to one lane of F. */
static nlds_status add_block_overlap(const nlds_pairing *pairing, frame_block a, frame_block b,
                                     double *overlap, double *work)
{
    nlds_context *context = pairing->context;
    double *gram = work;
    double *weighted = gram + a.count * b.count;
    double *share = weighted + a.order * b.count;
    NLDS_TRY(nlds_kernel_prepared_values(&pairing->right->kernel, context,
                                         pairing->right->dimension, a.frames, a.count, b.frames,
                                         b.count, gram));
    nlds_multiply_transposed(context, a.order, b.count, a.count, a.weights, gram, weighted);
    nlds_multiply(context, a.order, b.order, b.count, weighted, b.weights, share);
    for (size_t i = 0; i < a.order * b.order; i++) {
        overlap[i * NLDS_BUNDLE_WIDTH] += share[i];
    }
    return NLDS_OK;
}

static nlds_status add_frame_overlap(const nlds_pairing *pairing, const nlds_member *left,
                                     const nlds_member *right, double *overlap, double *work)
{
    const size_t dimension = pairing->right->dimension;
    for (size_t i = 0; i < left->frame_count; i += FRAME_BLOCK) {
        if (i > 0) {
            NLDS_TRY(
                nlds_parallel_report(pairing->context, "comparing frames", i, left->frame_count));
        }
        for (size_t j = 0; j < right->frame_count; j += FRAME_BLOCK) {
            NLDS_TRY(add_block_overlap(pairing, block_of(left, i, dimension),
                                       block_of(right, j, dimension), overlap, work));
        }
    }
    return NLDS_OK;
}

/* C1' C2 for one lane of F, with the bits that the product with a whole bundle gives. */
static void set_feature_overlap(const nlds_pairing *pairing, const nlds_member *left,
                                const nlds_member *right, double *overlap, double *work)
{
    nlds_multiply_transposed(pairing->context, left->order, right->order, pairing->right->dimension,
                             left->profile + nlds_profile_components(left->order),
                             right->profile + nlds_profile_components(right->order), work);
    for (size_t i = 0; i < left->order * right->order; i++) {
        overlap[i * NLDS_BUNDLE_WIDTH] = work[i];
    }
}

static nlds_status fill_overlap(const nlds_pairing *pairing, const nlds_member *left,
                                const nlds_bundle *bundle, nlds_lane_range *wanted, double *overlap)
{
    const nlds_bundles *right = pairing->right;
    const size_t columns = bundle->order * NLDS_BUNDLE_WIDTH;
    if (bundle->has_components) {
        /* Interleaved, the bundle's components are one wide matrix, and so is F. */
        nlds_multiply_transposed(
            pairing->context, left->order, columns, right->dimension,
            left->profile + nlds_profile_components(left->order),
            bundle->lanes + nlds_profile_components(bundle->order) * NLDS_BUNDLE_WIDTH, overlap);
        return NLDS_OK;
    }
    memset(overlap, 0, left->order * columns * sizeof *overlap);
    for (size_t lane = wanted->first; lane < wanted->end; lane++) {
        const nlds_member *member = &right->members[bundle->indices[lane]];
        double *work = overlap + pairing->overlap_size;
        if (nlds_kernel_has_feature_map(&right->kernel)) {
            set_feature_overlap(pairing, left, member, overlap + lane, work);
            continue;
        }
        const nlds_status status = add_frame_overlap(pairing, left, member, overlap + lane, work);
        if (status != NLDS_OK) {
            wanted->first = lane;
            return status;
        }
    }
    return NLDS_OK;
}

nlds_status nlds_pairing_evaluate(const nlds_pairing *pairing, const nlds_member *left,
                                  const nlds_bundle *bundle, nlds_lane_range *wanted, size_t worker,
                                  nlds_pairs *pairs, double *values)
{
    double *work = nlds_pairing_work(pairing, worker);
    double *overlap = work - pairing->overlap_size;
    *pairs = (nlds_pairs){
        .type = pairing->right->measure.type,
        .left_order = left->order,
        .right_order = bundle->order,
        .left = left->profile,
        .right = bundle->lanes,
        .overlap = overlap,
    };
    if (pairs->type == NLDS_MEASURE_MARTIN && left->order != bundle->order) {
        for (size_t lane = 0; lane < NLDS_BUNDLE_WIDTH; lane++) {
            values[lane] = -(double)INFINITY;
        }
        return NLDS_OK;
    }
    NLDS_TRY(fill_overlap(pairing, left, bundle, wanted, overlap));
    pairing->loops->evaluate(pairs, values, work);
    return NLDS_OK;
}
