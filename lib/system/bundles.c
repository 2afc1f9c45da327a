#include "system/bundles.h"

#include "core/memory.h"
#include "core/validate.h"

#include <string.h>

static nlds_status validate_match(const nlds_system *system, nlds_frame_space space)
{
    if (system->delays.count != space.delays.count || system->delays.step != space.delays.step) {
        return NLDS_FAIL(
            NLDS_ERROR_MISMATCH, "their delays are %zu at step %zu and %zu at step %zu",
            system->delays.count, system->delays.step, space.delays.count, space.delays.step);
    }
    if (system->dimension != space.dimension) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "their dimensions are %zu and %zu",
                         nlds_system_get_dimension(system), space.dimension / space.delays.count);
    }
    return nlds_kernel_validate_same(&system->kernel, space.kernel);
}

nlds_status nlds_system_list_validate(const nlds_system_list *list)
{
    NLDS_TRY(nlds_validate_array(list->name, list->systems, list->count, 1));
    for (size_t i = 0; i < list->count; i++) {
        if (list->systems[i] == NULL) {
            return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s[%zu] is NULL", list->name, i);
        }
        if (validate_match(list->systems[i], nlds_frame_space_of(list->systems[0])) != NLDS_OK) {
            nlds_error_prefix("%s[%zu] cannot be compared with %s[0]", list->name, i, list->name);
            return NLDS_ERROR_MISMATCH;
        }
    }
    return NLDS_OK;
}

nlds_status nlds_system_list_validate_match(const nlds_system_list *list, const char *other,
                                            nlds_frame_space space)
{
    if (list->count > 0 && validate_match(list->systems[0], space) != NLDS_OK) {
        nlds_error_prefix("%s[0] cannot be compared with %s[0]", list->name, other);
        return NLDS_ERROR_MISMATCH;
    }
    return NLDS_OK;
}

nlds_status nlds_bundles_validate_match(const nlds_bundles *set, const nlds_system_list *list)
{
    const nlds_frame_space space = {&set->kernel, set->delays, set->dimension};
    return nlds_system_list_validate_match(list, set->name, space);
}

nlds_status nlds_bundles_detach(nlds_bundles *set)
{
    size_t total = 0;
    for (size_t i = 0; i < set->count; i++) {
        total += set->members[i].frame_count * set->dimension;
    }
    NLDS_TRY(NLDS_NEW(set->frames, total));
    double *copy = set->frames;
    for (size_t i = 0; i < set->count; i++) {
        nlds_member *member = &set->members[i];
        const size_t size = member->frame_count * set->dimension;
        if (size > 0) {
            member->frames = memcpy(copy, member->frames, size * sizeof *copy);
            copy += size;
        }
    }
    return NLDS_OK;
}

void nlds_bundles_release(nlds_bundles *set)
{
    nlds_free(set->members);
    nlds_free(set->bundles);
    nlds_free(set->numbers);
    nlds_free(set->frames);
}
