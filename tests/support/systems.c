#include "support/systems.h"

#include "bench/timing.h"
#include "support/generate.h"
#include "system/system.h"

#include <nlds/identifier.h>
#include <nlds/martin.h>

#include <string.h>

nlds_system *identify_series(nlds_kernel_type type, size_t order, size_t dimension,
                             const double *frames, size_t frame_count)
{
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *system = NULL;
    require_ok(nlds_kernel_create(type, &kernel));
    require_ok(nlds_identifier_create(kernel, order, &identifier));
    require_ok(nlds_identifier_fit(identifier, NULL, dimension, frames, frame_count, &system));
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
    return system;
}

system_set identify_set(nlds_random *random, nlds_kernel_type type, size_t count, size_t dimension,
                        size_t least, size_t most)
{
    const system_set set = {require_memory(count, sizeof(nlds_system *)), count};
    double *frames = require_memory((2 * most + 60) * dimension, sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        const size_t order = least + i % (most - least + 1);
        const size_t frame_count = order > 0 ? 2 * order + 30 + i % 23 : 2; /* Two give order 0. */
        fill_histogram_series(random, frames, frame_count, dimension);
        set.systems[i] =
            identify_series(type, order > 0 ? order : 1, dimension, frames, frame_count);
    }
    free(frames);
    return set;
}

void destroy_set(system_set set)
{
    for (size_t i = 0; i < set.count; i++) {
        nlds_system_destroy(set.systems[i]);
    }
    free(set.systems);
}

nlds_system *build_system(size_t order, size_t dimension, const double *transition,
                          const double *observation)
{
    const nlds_kernel linear = {.type = NLDS_KERNEL_LINEAR, .gamma = 1, .bands = 1};
    const size_t frame_count = order + 2;
    nlds_system *system = NULL;
    require_ok(nlds_system_allocate(&linear, dimension, order, frame_count, &system));
    memcpy(system->transition, transition, order * order * sizeof *transition);
    memcpy(system->observation, observation, dimension * order * sizeof *observation);
    for (size_t i = 0; i < order * order; i++) {
        system->state_noise[i] = i % (order + 1) == 0;
    }
    for (size_t i = 0; i < frame_count * order; i++) {
        system->states[i] = 1;
    }
    for (size_t i = 0; i < order; i++) {
        system->eigenvalues[i] = 1;
    }
    system->output_noise = 0;
    return system;
}

nlds_status compare_sets(int measure, result_form form, nlds_context *context, system_set a,
                         system_set b, double *out)
{
    const size_t capacity = a.count * b.count;
    if (measure == MARTIN) {
        return (form == DISTANCES ? nlds_martin_distances : nlds_martin_similarities)(
            context, a.systems, a.count, b.systems, b.count, out, capacity);
    }
    __typeof__(&nlds_binet_cauchy_values) const calls[] = {
        nlds_binet_cauchy_values, nlds_binet_cauchy_similarities, nlds_binet_cauchy_distances};
    nlds_binet_cauchy *kernel = NULL;
    require_ok(nlds_binet_cauchy_create((nlds_binet_cauchy_type)measure, &kernel));
    const nlds_status status =
        calls[form](kernel, context, a.systems, a.count, b.systems, b.count, out, capacity);
    nlds_binet_cauchy_destroy(kernel);
    return status;
}

nlds_status collect(int measure, nlds_context *context, system_set set, nlds_collection **out)
{
    if (measure == MARTIN) {
        return nlds_collection_create_martin(context, set.systems, set.count, out);
    }
    nlds_binet_cauchy *kernel = NULL;
    require_ok(nlds_binet_cauchy_create((nlds_binet_cauchy_type)measure, &kernel));
    const nlds_status status = nlds_collection_create(kernel, context, set.systems, set.count, out);
    nlds_binet_cauchy_destroy(kernel);
    return status;
}

nlds_status query(const nlds_collection *collection, result_form form, nlds_context *context,
                  system_set queries, double *out)
{
    __typeof__(&nlds_collection_values) const calls[] = {
        nlds_collection_values, nlds_collection_similarities, nlds_collection_distances};
    return calls[form](collection, context, queries.systems, queries.count, out,
                       queries.count * nlds_collection_get_count(collection));
}
