#include "logcov/mapping.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"

/* The sum of the cubed dimensions in one task: 256 matrices of 8 x 8. */
enum {
    TASK_WORK = 131072
};

typedef struct shared_work {
    const nlds_mapping *mapping;
    nlds_mapper *mappers;
    size_t task_size;
} shared_work;

nlds_status nlds_mapper_allocate(nlds_mapper *mapper, const nlds_context *context, size_t dimension)
{
    mapper->places = NULL;
    NLDS_TRY(nlds_jacobi_allocate(&mapper->jacobi, context, dimension));
    return NLDS_NEW(mapper->places, dimension * mapper->jacobi.lanes);
}

void nlds_mapper_free(nlds_mapper *mapper)
{
    nlds_jacobi_free(&mapper->jacobi);
    nlds_free(mapper->places);
}

nlds_status nlds_mapping_run_range(const nlds_mapping *mapping, nlds_mapper *mapper, size_t first,
                                   size_t end)
{
    const size_t lanes = mapper->jacobi.lanes;
    for (size_t index = first; index < end; index += lanes) {
        NLDS_TRY(mapping->map_batch(mapping, mapper, index, nlds_min(lanes, end - index)));
    }
    return NLDS_OK;
}

static nlds_status run_task(void *argument, size_t index, size_t worker)
{
    const shared_work *work = argument;
    const size_t first = index * work->task_size;
    return nlds_mapping_run_range(work->mapping, &work->mappers[worker], first,
                                  nlds_min(first + work->task_size, work->mapping->count));
}

static nlds_status run_one_by_one(const nlds_mapping *mapping, nlds_context *context,
                                  nlds_mapper *mapper)
{
    for (size_t index = 0; index < mapping->count; index++) {
        NLDS_TRY(nlds_parallel_report(context, mapping->stage, index, mapping->count));
        NLDS_TRY(mapping->map_batch(mapping, mapper, index, 1));
    }
    return nlds_parallel_report(context, mapping->stage, mapping->count, mapping->count);
}

nlds_status nlds_mapping_run(const nlds_mapping *mapping, nlds_context *context)
{
    if (mapping->count == 0) {
        return NLDS_OK;
    }
    const size_t dimension = mapping->dimension;
    const size_t cost = nlds_max(dimension * dimension * dimension, 64);
    shared_work work = {mapping, NULL,
                        nlds_round_up(nlds_divide_up(TASK_WORK, cost), NLDS_MAX_DOUBLE_LANES)};
    const size_t task_count = nlds_divide_up(mapping->count, work.task_size);
    const bool is_large = nlds_jacobi_uses_lapack(dimension);
    const size_t workers = is_large ? 1 : nlds_parallel_workers(context, task_count);

    nlds_status status = NLDS_OK;
    NLDS_TRY(NLDS_NEW_ZEROED(work.mappers, workers));
    for (size_t i = 0; i < workers; i++) {
        NLDS_TRY_OR_CLEAN_UP(nlds_mapper_allocate(&work.mappers[i], context, dimension));
    }
    status = is_large ? run_one_by_one(mapping, context, work.mappers)
                      : nlds_parallel_for(context, mapping->stage, task_count, run_task, &work);
clean_up:
    for (size_t i = 0; i < workers; i++) {
        nlds_mapper_free(&work.mappers[i]);
    }
    nlds_free(work.mappers);
    return status;
}
