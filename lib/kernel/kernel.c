/* A frame kernel's settings, and their stored form. */
#include "kernel/kernel.h"

#include "core/memory.h"
#include "core/validate.h"

/* Within these, a squared distance that overflows or underflows still gives the right kernel. */
static const double LEAST_GAMMA = 1e-300;
static const double MOST_GAMMA = 1e300;

static const char *type_name(nlds_kernel_type type)
{
    static const char *const names[] = {"geodesic", "chi2", "MDPA",  "HIST",
                                        "linear",   "RBF",  "custom"};
    return names[type];
}

nlds_status nlds_kernel_create(nlds_kernel_type type, nlds_kernel **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    if (type == NLDS_KERNEL_CUSTOM) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT,
                         "type is NLDS_KERNEL_CUSTOM, which needs nlds_kernel_create_custom");
    }
    if ((unsigned)type > NLDS_KERNEL_CUSTOM) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "type is %d, which is no nlds_kernel_type",
                         (int)type);
    }
    const nlds_kernel kernel = {.type = type, .gamma = 1, .bands = 1};
    return NLDS_NEW_COPY(*out, &kernel, 1);
}

nlds_status nlds_kernel_create_custom(nlds_kernel_callback *callback, void *user_data,
                                      nlds_kernel **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(callback));
    const nlds_kernel kernel = {NLDS_KERNEL_CUSTOM, 1, 1, callback, user_data};
    return NLDS_NEW_COPY(*out, &kernel, 1);
}

void nlds_kernel_destroy(nlds_kernel *kernel)
{
    nlds_free(kernel);
}

nlds_kernel_type nlds_kernel_get_type(const nlds_kernel *kernel)
{
    return kernel != NULL ? kernel->type : NLDS_KERNEL_GEODESIC;
}

nlds_status nlds_kernel_set_gamma(nlds_kernel *kernel, double gamma)
{
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    NLDS_TRY(nlds_validate_range("gamma", gamma, LEAST_GAMMA, MOST_GAMMA));
    kernel->gamma = gamma;
    return NLDS_OK;
}

double nlds_kernel_get_gamma(const nlds_kernel *kernel)
{
    return kernel != NULL ? kernel->gamma : 0;
}

nlds_status nlds_kernel_set_bands(nlds_kernel *kernel, size_t bands)
{
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    NLDS_TRY(nlds_validate_size("bands", bands, 1, NLDS_MAX_DIMENSION));
    kernel->bands = bands;
    return NLDS_OK;
}

size_t nlds_kernel_get_bands(const nlds_kernel *kernel)
{
    return kernel != NULL ? kernel->bands : 0;
}

nlds_status nlds_kernel_validate_dimension(const nlds_kernel *kernel, size_t dimension)
{
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_MAX_DIMENSION));
    if (kernel->type == NLDS_KERNEL_MDPA && dimension % kernel->bands != 0) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                         "dimension is %zu, which the kernel's %zu bands do not divide", dimension,
                         kernel->bands);
    }
    return NLDS_OK;
}

nlds_status nlds_kernel_validate_same(const nlds_kernel *a, const nlds_kernel *b)
{
    if (a->type != b->type) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "the frame kernels differ: %s and %s",
                         type_name(a->type), type_name(b->type));
    }
    const bool uses_gamma =
        a->type == NLDS_KERNEL_CHI2 || a->type == NLDS_KERNEL_MDPA || a->type == NLDS_KERNEL_RBF;
    if (uses_gamma && a->gamma != b->gamma) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "the frame kernels differ in gamma: %.17g and %.17g",
                         a->gamma, b->gamma);
    }
    if (a->type == NLDS_KERNEL_MDPA && a->bands != b->bands) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "the frame kernels differ in bands: %zu and %zu",
                         a->bands, b->bands);
    }
    if (a->callback != b->callback || a->user_data != b->user_data) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                         "the frame kernels differ in their callback or its user data");
    }
    return NLDS_OK;
}

/* Fields: type (u64, an nlds_kernel_type other than custom), gamma (double), bands (u64). */
void nlds_kernel_write(nlds_writer *writer, const nlds_kernel *kernel)
{
    nlds_write_u64(writer, kernel->type);
    nlds_write_double(writer, kernel->gamma);
    nlds_write_u64(writer, kernel->bands);
}

nlds_status nlds_kernel_read(nlds_reader *reader, nlds_kernel *out)
{
    size_t type = 0;
    nlds_kernel kernel = {0};
    NLDS_TRY(nlds_read_size(reader, "the frame kernel's type", 0, NLDS_KERNEL_RBF, &type));
    NLDS_TRY(nlds_read_double(reader, "gamma", LEAST_GAMMA, MOST_GAMMA, &kernel.gamma));
    NLDS_TRY(
        nlds_read_size(reader, "the frame kernel's bands", 1, NLDS_MAX_DIMENSION, &kernel.bands));
    kernel.type = (nlds_kernel_type)type;
    *out = kernel;
    return NLDS_OK;
}
