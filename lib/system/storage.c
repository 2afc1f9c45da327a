/* A stored system. Format version 1 is an identified system's payload, and nothing else. */
#include "core/memory.h"
#include "core/validate.h"
#include "system/payload.h"

#include <nlds/identifier.h>

#include <float.h>

#define IDENTIFIED "identified"
#define GIVEN "given"
#define DELAYS "delays"
#define MEAN "mean"

static void write_delays(nlds_writer *writer, const void *object)
{
    const nlds_delays *delays = object;
    nlds_write_u64(writer, delays->count);
    nlds_write_u64(writer, delays->step);
}

static void write_mean(nlds_writer *writer, const void *object)
{
    const nlds_system *system = object;
    nlds_write_doubles(writer, system->mean, system->dimension);
}

static void write_chunks(nlds_writer *writer, const void *object)
{
    const nlds_system *system = object;
    if (nlds_system_is_given(system)) {
        nlds_write_chunk(writer, GIVEN, 1, nlds_system_write_given, system);
    } else {
        nlds_write_chunk(writer, IDENTIFIED, 1, nlds_system_write, system);
    }
    if (system->delays.count > 1) {
        nlds_write_chunk(writer, DELAYS, 1, write_delays, &system->delays);
    }
    if (system->mean != NULL) {
        nlds_write_chunk(writer, MEAN, 1, write_mean, system);
    }
}

static nlds_status read_delays(nlds_reader *reader, nlds_system *system)
{
    nlds_delays *delays = &system->delays;
    nlds_reader fields;
    NLDS_TRY(nlds_read_chunk(reader, DELAYS, 1, &fields));
    NLDS_TRY(nlds_read_size(&fields, "the delays", 2, NLDS_IDENTIFIER_MAX_DELAYS, &delays->count));
    NLDS_TRY(nlds_read_size(&fields, "the delay step", 1, NLDS_IDENTIFIER_MAX_DELAY_STEP,
                            &delays->step));
    NLDS_TRY(nlds_require(system->dimension % delays->count == 0,
                          "the delays do not divide the dimension"));
    return nlds_record_close(&fields);
}

static nlds_status read_mean(nlds_reader *reader, nlds_system *system)
{
    nlds_reader fields;
    NLDS_TRY(nlds_read_chunk(reader, MEAN, 1, &fields));
    NLDS_TRY(nlds_require(system->observation != NULL, "a kernel without features has a mean"));
    NLDS_TRY(nlds_reader_expect(&fields, "the mean", system->dimension, sizeof(double)));
    NLDS_TRY(NLDS_NEW(system->mean, system->dimension));
    NLDS_TRY(nlds_read_doubles(&fields, "the mean", DBL_MAX, system->mean, system->dimension));
    return nlds_record_close(&fields);
}

/* A failure may leave a system in `out`. */
static nlds_status read_chunks(nlds_reader *reader, nlds_system **out)
{
    const bool is_given = nlds_next_chunk_is(reader, GIVEN);
    nlds_reader fields;
    NLDS_TRY(nlds_read_chunk(reader, is_given ? GIVEN : IDENTIFIED, 1, &fields));
    NLDS_TRY(is_given ? nlds_system_read_given(&fields, out) : nlds_system_read(&fields, out));
    NLDS_TRY(nlds_record_close(&fields));
    if (!is_given && nlds_next_chunk_is(reader, DELAYS)) {
        NLDS_TRY(read_delays(reader, *out));
    }
    return is_given || nlds_next_chunk_is(reader, MEAN) ? read_mean(reader, *out) : NLDS_OK;
}

size_t nlds_system_get_saved_size(const nlds_system *system)
{
    return system != NULL ? nlds_record_size(write_chunks, system) : 0;
}

nlds_status nlds_system_save(const nlds_system *system, void *buffer, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(system));
    if (system->kernel.type == NLDS_KERNEL_CUSTOM) {
        return NLDS_FAIL(
            NLDS_ERROR_STATE,
            "the system cannot be saved, since its custom kernel is the caller's code");
    }
    return nlds_record_write(NLDS_RECORD_SYSTEM, write_chunks, system, buffer, capacity);
}

nlds_status nlds_system_load(const void *buffer, size_t size, nlds_system **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    nlds_reader reader = {0};
    NLDS_TRY(nlds_record_open(NLDS_RECORD_SYSTEM, buffer, size, &reader));
    const nlds_status status = nlds_record_version(buffer) == 1 ? nlds_system_read(&reader, out)
                                                                : read_chunks(&reader, out);
    NLDS_TRY(nlds_system_keep_if_ok(status, out));
    return nlds_system_keep_if_ok(nlds_record_close(&reader), out);
}
