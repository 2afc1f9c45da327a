#include <nlds/cuboids.h>

#include "core/memory.h"
#include "core/validate.h"
#include "cuboid/contrast.h"
#include "cuboid/detector.h"
#include "logcov/mapping.h"

#include <string.h>

struct nlds_cuboids {
    nlds_detector detector;
    double ridge;
    bool mirror_rule;
    bool even_contrast;
    double *descriptors; /* in the same slots as the covariances */
    size_t descriptor_capacity;
};

nlds_status nlds_cuboids_create(const nlds_detector *detector, nlds_cuboids **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    nlds_cuboids cuboids = {.detector = nlds_detector_like(detector),
                            .ridge = NLDS_DEFAULT_CUBOID_RIDGE};
    cuboids.detector.selection.with_covariances = true;
    return NLDS_NEW_COPY(*out, &cuboids, 1);
}

void nlds_cuboids_destroy(nlds_cuboids *cuboids)
{
    if (cuboids != NULL) {
        nlds_detector_free(&cuboids->detector);
        nlds_free(cuboids->descriptors);
    }
    nlds_free(cuboids);
}

nlds_status nlds_cuboids_set_ridge(nlds_cuboids *cuboids, double ridge)
{
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    NLDS_TRY(nlds_validate_range("ridge", ridge, 0, NLDS_MAX_RIDGE));
    NLDS_TRY(nlds_detector_validate_unstarted(&cuboids->detector, "ridge"));
    cuboids->ridge = ridge;
    return NLDS_OK;
}

double nlds_cuboids_get_ridge(const nlds_cuboids *cuboids)
{
    return cuboids != NULL ? cuboids->ridge : 0;
}

nlds_status nlds_cuboids_set_mirror_rule(nlds_cuboids *cuboids, bool enabled)
{
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    NLDS_TRY(nlds_detector_validate_unstarted(&cuboids->detector, "the mirror rule"));
    cuboids->mirror_rule = enabled;
    return NLDS_OK;
}

bool nlds_cuboids_get_mirror_rule(const nlds_cuboids *cuboids)
{
    return cuboids != NULL && cuboids->mirror_rule;
}

nlds_status nlds_cuboids_set_even_contrast(nlds_cuboids *cuboids, bool enabled)
{
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    NLDS_TRY(nlds_detector_validate_unstarted(&cuboids->detector, "even contrast"));
    cuboids->even_contrast = enabled;
    return NLDS_OK;
}

bool nlds_cuboids_get_even_contrast(const nlds_cuboids *cuboids)
{
    return cuboids != NULL && cuboids->even_contrast;
}

nlds_status nlds_cuboids_set_points(nlds_cuboids *cuboids, const double *points, size_t count)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    NLDS_TRY(nlds_detector_validate_unstarted(&cuboids->detector, "points"));
    return nlds_selection_choose(&cuboids->detector.selection, points, count);
}

nlds_status nlds_cuboids_add_frame(nlds_cuboids *cuboids, nlds_context *context,
                                   const nlds_image *frame, const nlds_flow *flow,
                                   const nlds_image *mask)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    return nlds_detector_add(&cuboids->detector, context, frame, flow, mask);
}

/* The threshold may have dropped points from any slot, but all up to the last in use are filled. */
static size_t count_slots(const nlds_selection *selection)
{
    size_t count = 0;
    for (size_t i = 0; i < selection->count; i++) {
        count = nlds_max(count, selection->points[i].slot + 1);
    }
    return count;
}

static void even_out_contrast(const nlds_selection *selection)
{
    nlds_contrast contrast = {0};
    for (size_t i = 0; i < selection->count; i++) {
        nlds_contrast_add(&contrast, selection->covariances +
                                         selection->points[i].slot * NLDS_CUBOID_COVARIANCE_SIZE);
    }
    for (size_t i = 0; i < selection->count; i++) {
        nlds_contrast_even_out(&contrast, selection->covariances + selection->points[i].slot *
                                                                       NLDS_CUBOID_COVARIANCE_SIZE);
    }
}

static nlds_status describe_all(nlds_cuboids *cuboids, nlds_mapper *mapper)
{
    const nlds_detector *detector = &cuboids->detector;
    double *covariances = detector->selection.covariances;
    const size_t count = count_slots(&detector->selection);
    if (cuboids->mirror_rule && count > 0 &&
        nlds_cuboid_stream_get_rightward_flow(detector->stream) < 0) {
        for (size_t slot = 0; slot < count; slot++) {
            nlds_cuboid_mirror_covariance(covariances + slot * NLDS_CUBOID_COVARIANCE_SIZE);
        }
    }
    if (cuboids->even_contrast) {
        even_out_contrast(&detector->selection);
    }
    const nlds_mapping mapping = nlds_logarithms_of(NLDS_CUBOID_FEATURES, cuboids->ridge,
                                                    covariances, count, cuboids->descriptors);
    return nlds_mapping_run_range(&mapping, mapper, 0, count);
}

nlds_status nlds_cuboids_finish(nlds_cuboids *cuboids, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    if (cuboids->detector.finished) {
        return NLDS_OK;
    }
    /* Memory comes first, so that a failure leaves the clip unfinished. */
    const size_t most_points = nlds_detector_most_points(&cuboids->detector);
    NLDS_TRY(NLDS_RESERVE(cuboids->descriptors, cuboids->descriptor_capacity,
                          most_points * NLDS_CUBOID_DESCRIPTOR_SIZE));
    nlds_status status = NLDS_OK;
    nlds_mapper mapper;
    NLDS_TRY_OR_CLEAN_UP(nlds_mapper_allocate(&mapper, context, NLDS_CUBOID_FEATURES));
    NLDS_TRY_OR_CLEAN_UP(nlds_detector_finish(&cuboids->detector, context));
    status = describe_all(cuboids, &mapper);
clean_up:
    nlds_mapper_free(&mapper);
    return status;
}

nlds_status nlds_cuboids_reset(nlds_cuboids *cuboids)
{
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    return nlds_detector_reset(&cuboids->detector);
}

size_t nlds_cuboids_get_point_count(const nlds_cuboids *cuboids)
{
    return cuboids != NULL ? nlds_detector_get_point_count(&cuboids->detector) : 0;
}

nlds_status nlds_cuboids_get_points(const nlds_cuboids *cuboids, double *points, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    return nlds_detector_get_points(&cuboids->detector, points, capacity);
}

static nlds_status copy_slots(const nlds_cuboids *cuboids, const char *name, const double *slots,
                              size_t slot_size, double *out, size_t capacity)
{
    const nlds_selection *selection = &cuboids->detector.selection;
    NLDS_TRY(nlds_detector_validate_finished(&cuboids->detector));
    NLDS_TRY(nlds_validate_output(name, out, capacity, selection->count, slot_size));
    for (size_t i = 0; i < selection->count; i++) {
        memcpy(out + i * slot_size, slots + selection->points[i].slot * slot_size,
               slot_size * sizeof *out);
    }
    return NLDS_OK;
}

nlds_status nlds_cuboids_get_covariances(const nlds_cuboids *cuboids, double *covariances,
                                         size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    return copy_slots(cuboids, "covariances", cuboids->detector.selection.covariances,
                      NLDS_CUBOID_COVARIANCE_SIZE, covariances, capacity);
}

nlds_status nlds_cuboids_get_descriptors(const nlds_cuboids *cuboids, double *descriptors,
                                         size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(cuboids));
    return copy_slots(cuboids, "descriptors", cuboids->descriptors, NLDS_CUBOID_DESCRIPTOR_SIZE,
                      descriptors, capacity);
}
