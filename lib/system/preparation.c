#include "system/preparation.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"
#include "system/pairing.h"
#include "system/profile.h"
#include "system/profiler.h"

#include <math.h>
#include <string.h>

/* Two raw values of this size, or of its reciprocal, still have a product. */
static const double LARGEST_SELF_VALUE = 1e150;

/* Up to this dimension, the copies of C in a bundle's spare lanes are too small to matter. */
static const size_t SMALL_DIMENSION = 128;

static nlds_status list_members(nlds_bundles *set, nlds_system *const *systems)
{
    NLDS_TRY(NLDS_NEW(set->members, set->count));
    for (size_t i = 0; i < set->count; i++) {
        const nlds_system *system = systems[i];
        const size_t frame_count = system->order > 0 && !nlds_kernel_has_feature_map(&set->kernel)
                                       ? system->frame_count
                                       : 0;
        set->members[i] = (nlds_member){system->order, frame_count, system->frames, NULL};
        set->largest_order = nlds_max(set->largest_order, system->order);
        set->largest_frame_count = nlds_max(set->largest_frame_count, frame_count);
    }
    return NLDS_OK;
}

/* The numbers of each profile that a bundle interleaves. */
static size_t lane_size(const nlds_bundles *set, const nlds_bundle *bundle)
{
    const size_t rows = bundle->has_components ? set->dimension : 0;
    return nlds_profile_components(bundle->order) + rows * bundle->order;
}

/* Sorts the members into bundles by order. None is padded to another's order, so a large system
 * neither slows its neighbours nor changes their bits. */
static nlds_status sort_into_bundles(nlds_bundles *set)
{
    size_t counts[NLDS_SYSTEM_MAX_ORDER + 1] = {0};
    size_t open_bundle[NLDS_SYSTEM_MAX_ORDER + 1];
    for (size_t i = 0; i < set->count; i++) {
        counts[set->members[i].order]++;
    }
    for (size_t order = 0; order <= set->largest_order; order++) {
        open_bundle[order] = set->bundle_count;
        set->bundle_count += nlds_divide_up(counts[order], NLDS_BUNDLE_WIDTH);
    }
    NLDS_TRY(NLDS_NEW_ZEROED(set->bundles, set->bundle_count));
    for (size_t i = 0; i < set->count; i++) {
        const size_t order = set->members[i].order;
        nlds_bundle *bundle = &set->bundles[open_bundle[order]];
        bundle->order = order;
        bundle->indices[bundle->count++] = i;
        open_bundle[order] += bundle->count == NLDS_BUNDLE_WIDTH;
    }
    return NLDS_OK;
}

/* Interleaving C lets one product serve eight pairs, at the price of eight copies. */
static void choose_interleaving(nlds_bundles *set)
{
    for (size_t i = 0; i < set->bundle_count; i++) {
        nlds_bundle *bundle = &set->bundles[i];
        bundle->has_components =
            bundle->count == NLDS_BUNDLE_WIDTH || set->dimension <= SMALL_DIMENSION;
    }
}

/* One block holds the bundles' lanes and then the profiles. The allocator keeps one block from call
 * to call, where it would return two to the system and fault them in again. */
static nlds_status place_numbers(nlds_bundles *set, nlds_system *const *systems)
{
    size_t total = 0;
    for (size_t i = 0; i < set->bundle_count; i++) {
        total += NLDS_BUNDLE_WIDTH * lane_size(set, &set->bundles[i]);
    }
    for (size_t i = 0; i < set->count; i++) {
        total += nlds_profile_size(systems[i]);
    }
    NLDS_TRY(NLDS_NEW(set->numbers, total));
    double *next = set->numbers;
    for (size_t i = 0; i < set->bundle_count; i++) {
        set->bundles[i].lanes = next;
        next += NLDS_BUNDLE_WIDTH * lane_size(set, &set->bundles[i]);
    }
    for (size_t i = 0; i < set->count; i++) {
        set->members[i].profile = next;
        next += nlds_profile_size(systems[i]);
    }
    return NLDS_OK;
}

static void interleave(const nlds_bundles *set, const nlds_bundle *bundle)
{
    const double *profiles[NLDS_BUNDLE_WIDTH];
    for (size_t lane = 0; lane < NLDS_BUNDLE_WIDTH; lane++) {
        profiles[lane] = set->members[bundle->indices[nlds_min(lane, bundle->count - 1)]].profile;
    }
    const size_t size = lane_size(set, bundle);
    for (size_t i = 0; i < size; i++) {
        for (size_t lane = 0; lane < NLDS_BUNDLE_WIDTH; lane++) {
            bundle->lanes[i * NLDS_BUNDLE_WIDTH + lane] = profiles[lane][i];
        }
    }
}

/* Takes the path of any other pair, so that a system and its copy are exactly 0 apart. */
static nlds_status fill_self_value(const nlds_pairing *pairing, const nlds_bundle *bundle,
                                   size_t lane, size_t worker)
{
    if (bundle->order == 0) {
        return NLDS_OK;
    }
    const nlds_member *member = &pairing->right->members[bundle->indices[lane]];
    nlds_pairs pairs;
    double values[NLDS_BUNDLE_WIDTH];
    NLDS_TRY(nlds_pairing_evaluate(pairing, member, bundle, &(nlds_lane_range){lane, lane + 1},
                                   worker, &pairs, values));
    double value = values[lane];
    if (!(fabs(value) <= LARGEST_SELF_VALUE)) {
        return NLDS_FAIL(NLDS_ERROR_NUMERIC, "the system's outputs grow too large to compare");
    }
    if (pairs.type != NLDS_MEASURE_MARTIN && value < 1 / LARGEST_SELF_VALUE) {
        value = 0;
    }
    member->profile[NLDS_PROFILE_SELF] = value;
    bundle->lanes[(size_t)NLDS_PROFILE_SELF * NLDS_BUNDLE_WIDTH + lane] = value;
    return NLDS_OK;
}

typedef struct preparation {
    nlds_pairing pairing;
    nlds_system *const *systems;
    bool needs_self_values;
} preparation;

static nlds_status name_member(const nlds_bundles *set, size_t index, nlds_status status)
{
    if (status != NLDS_OK && status != NLDS_ERROR_CANCELLED) {
        nlds_error_prefix("%s[%zu]", set->name, index);
    }
    return status;
}

static nlds_status prepare_bundle(void *argument, size_t task, size_t worker)
{
    const preparation *job = argument;
    const nlds_bundles *set = job->pairing.right;
    const nlds_bundle *bundle = &set->bundles[task];
    for (size_t lane = 0; lane < bundle->count; lane++) {
        const size_t index = bundle->indices[lane];
        NLDS_TRY(name_member(set, index,
                             nlds_profile_fill(set->measure, job->pairing.context,
                                               job->systems[index], set->members[index].profile,
                                               nlds_pairing_work(&job->pairing, worker))));
    }
    interleave(set, bundle);
    for (size_t lane = 0; lane < bundle->count && job->needs_self_values; lane++) {
        NLDS_TRY(name_member(set, bundle->indices[lane],
                             fill_self_value(&job->pairing, bundle, lane, worker)));
    }
    return NLDS_OK;
}

nlds_status nlds_bundles_prepare(nlds_bundles *set, nlds_measure measure, nlds_measure_form form,
                                 nlds_operand side, nlds_context *context,
                                 const nlds_system_list *list)
{
    set->name = list->name;
    set->measure = measure;
    set->count = list->count;
    if (list->count == 0) {
        return NLDS_OK;
    }
    set->kernel = list->systems[0]->kernel;
    set->delays = list->systems[0]->delays;
    set->dimension = list->systems[0]->dimension;
    NLDS_TRY(list_members(set, list->systems));
    NLDS_TRY(sort_into_bundles(set));
    if (side == NLDS_SIDE_COLUMNS && nlds_kernel_has_feature_map(&set->kernel)) {
        choose_interleaving(set);
    }
    NLDS_TRY(place_numbers(set, list->systems));
    preparation job = {
        .systems = list->systems,
        .needs_self_values = form != NLDS_FORM_VALUES || measure.type == NLDS_MEASURE_MARTIN,
    };
    NLDS_TRY(nlds_pairing_begin(&job.pairing, context, set, set, set->bundle_count));
    const nlds_status status =
        nlds_parallel_for(context, "preparing systems", set->bundle_count, prepare_bundle, &job);
    nlds_pairing_end(&job.pairing);
    return status;
}
