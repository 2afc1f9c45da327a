/* A set of systems prepared for one measure: their profiles, and bundles of those. */
#ifndef NLDS_SYSTEM_BUNDLES_H
#define NLDS_SYSTEM_BUNDLES_H

#include "system/pairs.h"
#include "system/system.h"

/* A caller's array of systems, and what sentences call it. */
typedef struct nlds_system_list {
    const char *name;
    nlds_system *const *systems;
    size_t count;
} nlds_system_list;

typedef struct nlds_member {
    size_t order;
    size_t frame_count;   /* 0 unless frames are compared: see `frames` in nlds_system */
    const double *frames; /* the system's own, until nlds_bundles_detach() */
    double *profile;
} nlds_member;

/* Members of one order. Spare lanes repeat the last one. */
typedef struct nlds_bundle {
    size_t order;
    size_t count;
    size_t indices[NLDS_BUNDLE_WIDTH]; /* rising */
    bool has_components;               /* whether the lanes hold C as well; they never hold alpha */
    double *lanes;
} nlds_bundle;

typedef struct nlds_bundles {
    const char *name;
    nlds_measure measure;
    nlds_kernel kernel; /* this and the next two are the first system's */
    nlds_delays delays;
    size_t dimension;
    size_t count, bundle_count;
    size_t largest_order, largest_frame_count;
    nlds_member *members;
    nlds_bundle *bundles;
    double *numbers, *frames; /* the memory behind those two */
} nlds_bundles;

/* What systems must have in common to be compared. */
typedef struct nlds_frame_space {
    const nlds_kernel *kernel;
    nlds_delays delays;
    size_t dimension;
} nlds_frame_space;

static inline nlds_frame_space nlds_frame_space_of(const nlds_system *system)
{
    return (nlds_frame_space){&system->kernel, system->delays, system->dimension};
}

/* The list has no NULL, and its systems can be compared with each other. */
nlds_status nlds_system_list_validate(const nlds_system_list *list);

/* The list's systems can be compared with those of another set, which `other` names. */
nlds_status nlds_system_list_validate_match(const nlds_system_list *list, const char *other,
                                            nlds_frame_space space);

/* The same against a prepared set that is not empty. */
nlds_status nlds_bundles_validate_match(const nlds_bundles *set, const nlds_system_list *list);

/* Lets the set outlive its systems.  */
nlds_status nlds_bundles_detach(nlds_bundles *set);

void nlds_bundles_release(nlds_bundles *set);

#endif
