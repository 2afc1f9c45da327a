#include "core/record.h"

#include "core/validate.h"

#include <math.h>
#include <string.h>

/* As in PNG, the first and last bytes expose a transfer in text mode. */
static const unsigned char MAGIC[8] = {0x89, 'N', 'L', 'D', 'S', '\r', '\n', 0x1a};

enum {
    FORMAT_VERSION = 1,
    VERSION_OFFSET = 8,
    KIND_OFFSET = 12,
    LENGTH_OFFSET = 16,
    HEADER_CHECKSUM_OFFSET = 24,
    CHECKSUM_SIZE = 4,
    ENVELOPE_SIZE = NLDS_RECORD_HEADER_SIZE + CHECKSUM_SIZE
};

/* The CRC-32 of zlib and PNG. */
static uint32_t checksum(const unsigned char *bytes, size_t count)
{
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 8; bit++) {
            remainder = (remainder >> 1) ^ ((remainder & 1) * UINT32_C(0xedb88320));
        }
        table[byte] = remainder;
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        crc = table[(crc ^ bytes[i]) & 0xff] ^ (crc >> 8);
    }
    return ~crc;
}

static void encode(unsigned char *bytes, size_t count, uint64_t value)
{
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (unsigned char)(value >> (8 * i));
    }
}

static uint64_t decode(const unsigned char *bytes, size_t count)
{
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

void nlds_write_bytes(nlds_writer *writer, const void *bytes, size_t count)
{
    if (writer->data != NULL && count > 0) {
        memcpy(writer->data + writer->size, bytes, count);
    }
    writer->size += count;
}

void nlds_write_u64(nlds_writer *writer, uint64_t value)
{
    unsigned char bytes[sizeof value];
    encode(bytes, sizeof bytes, value);
    nlds_write_bytes(writer, bytes, sizeof bytes);
}

void nlds_write_double(nlds_writer *writer, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    nlds_write_u64(writer, bits);
}

void nlds_write_doubles(nlds_writer *writer, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        nlds_write_double(writer, values[i]);
    }
}

size_t nlds_record_size(nlds_payload_writer *write_payload, const void *object)
{
    nlds_writer counter = {NULL, 0};
    write_payload(&counter, object);
    return counter.size + ENVELOPE_SIZE;
}

nlds_status nlds_record_write(nlds_record_kind kind, nlds_payload_writer *write_payload,
                              const void *object, void *buffer, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(buffer));
    const size_t size = nlds_record_size(write_payload, object);
    if (capacity < size) {
        return NLDS_FAIL(NLDS_ERROR_CAPACITY,
                         "the capacity of buffer is %zu bytes, but the result needs %zu", capacity,
                         size);
    }
    unsigned char *bytes = buffer;
    memcpy(bytes, MAGIC, sizeof MAGIC);
    encode(bytes + VERSION_OFFSET, 4, FORMAT_VERSION);
    encode(bytes + KIND_OFFSET, 4, kind);
    encode(bytes + LENGTH_OFFSET, 8, size - ENVELOPE_SIZE);
    encode(bytes + HEADER_CHECKSUM_OFFSET, CHECKSUM_SIZE, checksum(bytes, HEADER_CHECKSUM_OFFSET));
    nlds_writer writer = {bytes + NLDS_RECORD_HEADER_SIZE, 0};
    write_payload(&writer, object);
    encode(writer.data + writer.size, CHECKSUM_SIZE, checksum(writer.data, writer.size));
    return NLDS_OK;
}

nlds_status nlds_reader_expect(const nlds_reader *reader, const char *name, size_t count,
                               size_t size)
{
    if (nlds_size_product(count, size) > reader->remaining) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT, "the data is malformed: it ends within %s", name);
    }
    return NLDS_OK;
}

nlds_status nlds_read_bytes(nlds_reader *reader, const char *name, void *out, size_t count)
{
    NLDS_TRY(nlds_reader_expect(reader, name, count, 1));
    if (count > 0) {
        memcpy(out, reader->data, count);
    }
    reader->data += count;
    reader->remaining -= count;
    return NLDS_OK;
}

nlds_status nlds_read_u64(nlds_reader *reader, const char *name, uint64_t *out)
{
    unsigned char bytes[sizeof *out];
    NLDS_TRY(nlds_read_bytes(reader, name, bytes, sizeof bytes));
    *out = decode(bytes, sizeof bytes);
    return NLDS_OK;
}

nlds_status nlds_read_size(nlds_reader *reader, const char *name, size_t least, size_t most,
                           size_t *out)
{
    uint64_t value = 0;
    NLDS_TRY(nlds_read_u64(reader, name, &value));
    if (value < least || value > most) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the data is malformed: %s is %llu, but must be from %zu to %zu", name,
                         (unsigned long long)value, least, most);
    }
    *out = (size_t)value;
    return NLDS_OK;
}

nlds_status nlds_read_double(nlds_reader *reader, const char *name, double least, double most,
                             double *out)
{
    uint64_t bits = 0;
    double value = 0;
    NLDS_TRY(nlds_read_u64(reader, name, &bits));
    memcpy(&value, &bits, sizeof value);
    if (nlds_validate_range(name, value, least, most) != NLDS_OK) {
        nlds_error_prefix("the data is malformed");
        return NLDS_ERROR_FORMAT;
    }
    *out = value;
    return NLDS_OK;
}

nlds_status nlds_read_doubles(nlds_reader *reader, const char *name, double largest, double *out,
                              size_t count)
{
    for (size_t i = 0; i < count; i++) {
        NLDS_TRY(nlds_read_double(reader, name, -largest, largest, &out[i]));
    }
    return NLDS_OK;
}

static const char *kind_name(uint64_t kind)
{
    switch (kind) {
    case NLDS_RECORD_SYSTEM:
        return "a system";
    case NLDS_RECORD_CODEBOOK:
        return "a codebook";
    case NLDS_RECORD_RECOGNIZER:
        return "a recognizer";
    default:
        return "an unknown kind of object";
    }
}

/* The header has its own checksum so that a damaged length does not pass for truncation. */
nlds_status nlds_record_measure(nlds_record_kind kind, const void *buffer, size_t size,
                                size_t *record_size)
{
    const unsigned char *bytes = buffer;
    if (size > 0 && memcmp(bytes, MAGIC, nlds_min(size, sizeof MAGIC)) != 0) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the data is not in libnlds's format, or its first bytes were altered");
    }
    if (size < NLDS_RECORD_HEADER_SIZE) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the data is truncated: it has %zu bytes, and the header alone takes %d",
                         size, NLDS_RECORD_HEADER_SIZE);
    }
    const unsigned long long version = decode(bytes + VERSION_OFFSET, 4);
    if (decode(bytes + HEADER_CHECKSUM_OFFSET, CHECKSUM_SIZE) !=
        checksum(bytes, HEADER_CHECKSUM_OFFSET)) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the data was altered: the checksum of its header does not match%s",
                         version > FORMAT_VERSION ? ", and it claims a newer format version" : "");
    }
    if (version != FORMAT_VERSION) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the data has %s format version, %llu; this library reads version %d",
                         version > FORMAT_VERSION ? "a newer" : "an unknown", version,
                         FORMAT_VERSION);
    }
    const uint64_t stored_kind = decode(bytes + KIND_OFFSET, 4);
    if (stored_kind != kind) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT, "the data holds %s, not %s", kind_name(stored_kind),
                         kind_name(kind));
    }
    const uint64_t length = decode(bytes + LENGTH_OFFSET, 8);
    *record_size = length > SIZE_MAX - ENVELOPE_SIZE ? SIZE_MAX : (size_t)length + ENVELOPE_SIZE;
    return NLDS_OK;
}

nlds_status nlds_record_open(nlds_record_kind kind, const void *buffer, size_t size,
                             nlds_reader *reader)
{
    if (size > 0) {
        NLDS_TRY(NLDS_NOT_NULL(buffer));
    }
    size_t expected = 0;
    NLDS_TRY(nlds_validate_size("the size in bytes", size, 0, PTRDIFF_MAX));
    NLDS_TRY(nlds_record_measure(kind, buffer, size, &expected));
    if (size < expected) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT, "the data is truncated: it has %zu of %zu bytes", size,
                         expected);
    }
    if (size > expected) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT, "the data was altered: more bytes follow its %zu",
                         expected);
    }
    const unsigned char *payload = (const unsigned char *)buffer + NLDS_RECORD_HEADER_SIZE;
    const size_t length = size - ENVELOPE_SIZE;
    if (decode(payload + length, CHECKSUM_SIZE) != checksum(payload, length)) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT, "the data was altered: its checksum does not match");
    }
    *reader = (nlds_reader){payload, length};
    return NLDS_OK;
}

nlds_status nlds_record_close(const nlds_reader *reader)
{
    if (reader->remaining > 0) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the data is malformed: %zu bytes follow the last field",
                         reader->remaining);
    }
    return NLDS_OK;
}
