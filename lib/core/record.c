#include "core/record.h"

#include "core/validate.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

/* As in PNG, the first and last bytes expose a transfer in text mode. */
static const unsigned char MAGIC[8] = {0x89, 'N', 'L', 'D', 'S', '\r', '\n', 0x1a};

enum {
    NEWEST_VERSION = 2,
    LONGEST_CHUNK_NAME = 63,
    VERSION_OFFSET = 8,
    KIND_OFFSET = 12,
    LENGTH_OFFSET = 16,
    HEADER_CHECKSUM_OFFSET = 24,
    CHECKSUM_SIZE = 4,
    ENVELOPE_SIZE = NLDS_RECORD_HEADER_SIZE + CHECKSUM_SIZE
};

/* Each kind is written in the version that last changed it, so that older libraries read it. */
static const struct {
    const char *name;
    unsigned first_version;
    unsigned version;
} KINDS[] = {
    [NLDS_RECORD_SYSTEM] = {"a system", 1, 2},
    [NLDS_RECORD_CODEBOOK] = {"a codebook", 1, 1},
    [NLDS_RECORD_RECOGNIZER] = {"a recognizer", 1, 2},
    [NLDS_RECORD_RIDGE] = {"a ridge classifier", 2, 2},
    [NLDS_RECORD_CLIP] = {"a clip", 2, 2},
    [NLDS_RECORD_MIXTURE] = {"a Gaussian mixture", 2, 2},
    [NLDS_RECORD_FISHER] = {"a Fisher encoder", 2, 2},
};

/* Table k gives the remainder of a byte that k zero bytes follow. */
static uint32_t crc_tables[8][256];

static void fill_crc_tables(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (size_t bit = 0; bit < 64; bit++) {
            remainder = (remainder >> 1) ^ ((remainder & 1) * UINT32_C(0xedb88320));
            crc_tables[bit / 8][byte] = remainder;
        }
    }
}

/* The CRC-32 of zlib and PNG, eight bytes at a time. */
static uint32_t checksum(const unsigned char *bytes, size_t count)
{
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_crc_tables);
    uint32_t crc = UINT32_MAX;
    for (; count >= 8; count -= 8, bytes += 8) {
        uint32_t next = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            next ^= crc_tables[7 - i][(bytes[i] ^ (i < 4 ? crc >> (8 * i) : 0)) & 0xff];
        }
        crc = next;
    }
    for (size_t i = 0; i < count; i++) {
        crc = crc_tables[0][(crc ^ bytes[i]) & 0xff] ^ (crc >> 8);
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

void nlds_write_floats(nlds_writer *writer, const float *values, size_t count)
{
    for (size_t i = 0; writer->data != NULL && i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        encode(writer->data + writer->size + i * sizeof bits, sizeof bits, bits);
    }
    writer->size += count * sizeof *values;
}

void nlds_write_text(nlds_writer *writer, const char *text)
{
    const size_t length = strlen(text);
    nlds_write_u64(writer, length);
    nlds_write_bytes(writer, text, length);
}

void nlds_write_chunk(nlds_writer *writer, const char *name, uint64_t version,
                      nlds_payload_writer *write_fields, const void *object)
{
    nlds_write_text(writer, name);
    nlds_write_u64(writer, version);
    nlds_writer length = *writer;
    nlds_write_u64(writer, 0);
    const size_t start = writer->size;
    write_fields(writer, object);
    nlds_write_u64(&length, writer->size - start);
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
    encode(bytes + VERSION_OFFSET, 4, KINDS[kind].version);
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
    /* The call that words the fault sets the floating-point modes, which is slow. */
    if (!(value >= least && value <= most)) {
        (void)nlds_validate_range(name, value, least, most);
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

nlds_status nlds_read_doubles_or_nan(nlds_reader *reader, const char *name, double largest,
                                     double *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        nlds_reader again = *reader;
        uint64_t bits = 0;
        NLDS_TRY(nlds_read_u64(reader, name, &bits));
        memcpy(&out[i], &bits, sizeof bits);
        if (!isnan(out[i])) {
            NLDS_TRY(nlds_read_double(&again, name, -largest, largest, &out[i]));
        }
    }
    return NLDS_OK;
}

nlds_status nlds_read_floats(nlds_reader *reader, const char *name, float largest, float *out,
                             size_t count)
{
    NLDS_TRY(nlds_reader_expect(reader, name, count, sizeof *out));
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = (uint32_t)decode(reader->data + i * sizeof bits, sizeof bits);
        memcpy(&out[i], &bits, sizeof bits);
        if (!islessequal(fabsf(out[i]), largest)) {
            return NLDS_FAIL(NLDS_ERROR_FORMAT,
                             "the data is malformed: %s is %g, but must be from %g to %g", name,
                             out[i], -largest, largest);
        }
    }
    reader->data += count * sizeof *out;
    reader->remaining -= count * sizeof *out;
    return NLDS_OK;
}

nlds_status nlds_read_text(nlds_reader *reader, const char *name, size_t longest, char *out)
{
    size_t length = 0;
    if (nlds_read_size(reader, name, 0, SIZE_MAX, &length) != NLDS_OK || length > longest) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the data is malformed: %s is cut short or longer than %zu bytes", name,
                         longest);
    }
    NLDS_TRY(nlds_read_bytes(reader, name, out, length));
    out[length] = '\0';
    if (strlen(out) != length) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT, "the data is malformed: %s holds a zero byte", name);
    }
    return NLDS_OK;
}

bool nlds_next_chunk_is(const nlds_reader *reader, const char *name)
{
    const size_t length = strlen(name);
    return reader->remaining >= 8 + length && decode(reader->data, 8) == length &&
           memcmp(reader->data + 8, name, length) == 0;
}

nlds_status nlds_read_chunk(nlds_reader *reader, const char *name, uint64_t version,
                            nlds_reader *fields)
{
    char found[LONGEST_CHUNK_NAME + 1];
    uint64_t found_version = 0;
    size_t length = 0;
    NLDS_TRY(nlds_read_text(reader, "a chunk's name", LONGEST_CHUNK_NAME, found));
    if (strcmp(found, name) != 0) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the data is malformed or newer: another chunk stands in the place of "
                         "\"%s\"",
                         name);
    }
    NLDS_TRY(nlds_read_u64(reader, "a chunk's version", &found_version));
    if (found_version != version) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT,
                         "the chunk \"%s\" has %s version, %llu; this library reads version %llu",
                         name, found_version > version ? "a newer" : "an unknown",
                         (unsigned long long)found_version, (unsigned long long)version);
    }
    NLDS_TRY(nlds_read_size(reader, "a chunk's length", 0, SIZE_MAX, &length));
    NLDS_TRY(nlds_reader_expect(reader, name, length, 1));
    *fields = (nlds_reader){reader->data, length};
    reader->data += length;
    reader->remaining -= length;
    return NLDS_OK;
}

nlds_status nlds_require(bool holds, const char *fault)
{
    return holds ? NLDS_OK : NLDS_FAIL(NLDS_ERROR_FORMAT, "the data is malformed: %s", fault);
}

static const char *kind_name(uint64_t kind)
{
    return kind > 0 && kind < sizeof KINDS / sizeof *KINDS ? KINDS[kind].name
                                                           : "an unknown kind of object";
}

unsigned nlds_record_version(const void *buffer)
{
    return (unsigned)decode((const unsigned char *)buffer + VERSION_OFFSET, 4);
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
                         version > NEWEST_VERSION ? ", and it claims a newer format version" : "");
    }
    const uint64_t stored_kind = decode(bytes + KIND_OFFSET, 4);
    if (stored_kind != kind && version <= NEWEST_VERSION) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT, "the data holds %s, not %s", kind_name(stored_kind),
                         kind_name(kind));
    }
    if (version < KINDS[kind].first_version || version > KINDS[kind].version) {
        return NLDS_FAIL(
            NLDS_ERROR_FORMAT,
            "the data has %s format version, %llu; this library reads up to version %u",
            version > KINDS[kind].version ? "a newer" : "an unknown", version, KINDS[kind].version);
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

nlds_status nlds_record_read(nlds_record_kind kind, nlds_payload_reader *read_payload,
                             const void *buffer, size_t size, void *out)
{
    nlds_reader reader;
    NLDS_TRY(nlds_record_open(kind, buffer, size, &reader));
    NLDS_TRY(read_payload(&reader, out));
    return nlds_record_close(&reader);
}
