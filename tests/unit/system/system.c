/* Getters, copies and the stored form. */
#include "system/system.h"
#include "support/fit.h"
#include "support/generate.h"

#include <math.h>

enum {
    FRAMES = 14,
    BINS = 6,
    ORDER = 3
};

static nlds_system *make_system(nlds_kernel_type type, size_t frame_count)
{
    double frames[FRAMES * BINS];
    fill_histogram_series(&(nlds_random){1}, frames, FRAMES, BINS);
    return fit_system(NULL, type, ORDER, BINS, frames, frame_count);
}

static void assert_same_fields(const nlds_system *a, const nlds_system *b)
{
    const size_t order = a->order;
    assert_ok(nlds_kernel_validate_same(&a->kernel, &b->kernel));
    assert_true(a->dimension == b->dimension && a->frame_count == b->frame_count);
    assert_true(order == b->order && a->was_scaled == b->was_scaled);
    assert_true(a->output_noise == b->output_noise);
    assert_all_close(a->transition, b->transition, order * order, 0);
    assert_all_close(a->state_noise, b->state_noise, order * order, 0);
    assert_all_close(a->eigenvalues, b->eigenvalues, order, 0);
    assert_all_close(a->states, b->states, a->frame_count * order, 0);
    if (a->observation != NULL) {
        assert_all_close(a->observation, b->observation, a->dimension * order, 0);
    } else if (order > 0) {
        assert_all_close(a->weights, b->weights, a->frame_count * order, 0);
        assert_all_close(a->frames, b->frames, a->frame_count * a->dimension, 0);
    }
}

START_TEST(copies_and_loaded_systems_equal_the_original)
{
    for (size_t frame_count = 1; frame_count <= FRAMES; frame_count++) {
        nlds_system *system = make_system((nlds_kernel_type)_i, frame_count);
        nlds_system *copy = NULL;
        nlds_system *loaded = NULL;
        assert_ok(nlds_system_copy(system, &copy));
        assert_ok(
            nlds_system_load(saved_system(system), nlds_system_get_saved_size(system), &loaded));
        assert_same_fields(system, copy);
        nlds_system_destroy(system);
        assert_same_fields(copy, loaded);
        nlds_system_destroy(loaded);
        nlds_system_destroy(copy);
    }
}
END_TEST

static void assert_refused(nlds_system *system, double *field, double value, const char *words)
{
    const double kept = *field;
    nlds_system *loaded = system;
    *field = value;
    assert_fails(
        nlds_system_load(saved_system(system), nlds_system_get_saved_size(system), &loaded),
        NLDS_ERROR_FORMAT, words);
    assert_true(loaded == NULL);
    *field = kept;
}

START_TEST(impossible_contents_are_refused)
{
    nlds_system *system = make_system(NLDS_KERNEL_GEODESIC, FRAMES);
    assert_refused(system, &system->output_noise, -1, "output noise");
    assert_refused(system, &system->eigenvalues[2], 0, "an eigenvalue");
    assert_refused(system, &system->eigenvalues[1], 1e6, "an eigenvalue");
    assert_refused(system, &system->transition[0], 5, "spectral radius");
    assert_refused(system, &system->transition[1], NAN, "transition matrix");
    assert_refused(system, &system->state_noise[4], -1, "a variance");
    assert_refused(system, &system->states[4], 100, "column 1 of the states");
    assert_refused(system, &system->observation[2], 1, "column 2 of the observation");
    nlds_system_destroy(system);

    system = make_system(NLDS_KERNEL_MDPA, FRAMES);
    assert_refused(system, &system->frames[7], -0.5, "an entry of a frame");
    system->kernel.bands = 4;
    assert_refused(system, &system->output_noise, 0, "bands");
    nlds_system_destroy(system);
}
END_TEST

START_TEST(altered_or_cut_payloads_fail_or_give_a_usable_system)
{
    const uint64_t words[] = {0, 1, 2, 200, 1 << 24, 100000000, UINT64_MAX, UINT64_C(0x7fe) << 52};
    nlds_system *system = make_system((nlds_kernel_type)_i, FRAMES);
    nlds_writer payload = {scratch(nlds_system_get_saved_size(system), 1), 0};
    nlds_system_write(&payload, system);
    unsigned char *altered = scratch(payload.size, 1);
    for (size_t offset = 0; offset < payload.size; offset += 8) {
        nlds_system *loaded = NULL;
        assert_fails(nlds_system_read(&(nlds_reader){payload.data, offset}, &loaded),
                     NLDS_ERROR_FORMAT, "ends within");
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            memcpy(altered, payload.data, payload.size);
            nlds_write_u64(&(nlds_writer){altered, offset}, words[i]);
            const nlds_status status =
                nlds_system_read(&(nlds_reader){altered, payload.size}, &loaded);
            assert_true(status == (loaded != NULL ? NLDS_OK : NLDS_ERROR_FORMAT));
            double gain[ORDER * ORDER] = {0};
            if (loaded != NULL) {
                assert_ok(nlds_system_get_noise_gain(loaded, gain, COUNT_OF(gain)));
                assert_true(isfinite(gain[0]));
            }
            nlds_system_destroy(loaded);
        }
    }
    nlds_system_destroy(system);
}
END_TEST

static void write_with_a_tail(nlds_writer *writer, const void *system)
{
    nlds_write_chunk(writer, "identified", 1, nlds_system_write, system);
    nlds_write_u64(writer, 0);
}

START_TEST(the_envelope_is_checked)
{
    nlds_system *system = make_system(NLDS_KERNEL_GEODESIC, FRAMES);
    nlds_system *loaded = NULL;
    const size_t size = nlds_system_get_saved_size(system);
    unsigned char *bytes = scratch(size, 1);
    assert_fails(nlds_system_save(system, bytes, size - 1), NLDS_ERROR_CAPACITY, "buffer");
    assert_ok(nlds_system_save(system, bytes, size));
    assert_fails(nlds_system_load(bytes, size - 1, &loaded), NLDS_ERROR_FORMAT, "truncated");
    bytes[size / 2] ^= 1;
    assert_fails(nlds_system_load(bytes, size, &loaded), NLDS_ERROR_FORMAT, "altered");
    assert_ok(nlds_record_write(NLDS_RECORD_SYSTEM, write_with_a_tail, system, bytes, size));
    assert_fails(nlds_system_load(bytes, nlds_record_size(write_with_a_tail, system), &loaded),
                 NLDS_ERROR_FORMAT, "8 bytes follow");
    assert_true(loaded == NULL);
    nlds_system_destroy(system);
}
END_TEST

START_TEST(getters_check_their_arguments)
{
    const struct {
        nlds_status (*get)(const nlds_system *, double *, size_t);
        size_t rows;
    } getters[] = {
        {nlds_system_get_transition, ORDER}, {nlds_system_get_state_noise, ORDER},
        {nlds_system_get_noise_gain, ORDER}, {nlds_system_get_observation, BINS},
        {nlds_system_get_states, FRAMES},    {nlds_system_get_eigenvalues, 1},
    };
    double out[FRAMES * ORDER];
    nlds_system *system = make_system(NLDS_KERNEL_GEODESIC, FRAMES);
    for (size_t i = 0; i < COUNT_OF(getters); i++) {
        const size_t size = getters[i].rows * ORDER;
        assert_ok(getters[i].get(system, out, size));
        assert_fails(getters[i].get(system, out, size - 1), NLDS_ERROR_CAPACITY, "out");
        assert_fails(getters[i].get(system, NULL, size), NLDS_ERROR_ARGUMENT, "out is NULL");
        assert_fails(getters[i].get(NULL, out, size), NLDS_ERROR_ARGUMENT, "system is NULL");
    }
    nlds_system_destroy(system);

    system = make_system(NLDS_KERNEL_CHI2, FRAMES);
    assert_fails(nlds_system_get_observation(system, out, COUNT_OF(out)), NLDS_ERROR_STATE,
                 "no observation matrix");
    nlds_system_destroy(system);
    assert_fails(nlds_system_copy(NULL, &system), NLDS_ERROR_ARGUMENT, "system is NULL");
    assert_fails(nlds_system_save(NULL, out, sizeof out), NLDS_ERROR_ARGUMENT, "system is NULL");
    assert_true(nlds_system_get_order(NULL) == 0 && nlds_system_get_dimension(NULL) == 0);
    assert_true(nlds_system_get_frame_count(NULL) == 0 && nlds_system_get_saved_size(NULL) == 0);
    assert_true(!nlds_system_was_scaled(NULL) && nlds_system_get_output_noise(NULL) == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, copies_and_loaded_systems_equal_the_original, 0,
                        NLDS_KERNEL_RBF + 1);
    tcase_add_test(tests, impossible_contents_are_refused);
    tcase_add_loop_test(tests, altered_or_cut_payloads_fail_or_give_a_usable_system, 0, 2);
    tcase_add_test(tests, the_envelope_is_checked);
    tcase_add_test(tests, getters_check_their_arguments);
}
