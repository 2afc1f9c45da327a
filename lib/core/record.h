/* The envelope and the little-endian fields of everything stored; see docs/model-format.md. */
#ifndef NLDS_CORE_RECORD_H
#define NLDS_CORE_RECORD_H

#include <nlds/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NLDS_RECORD_HEADER_SIZE = 28
};

typedef enum nlds_record_kind {
    NLDS_RECORD_SYSTEM = 1,
    NLDS_RECORD_CODEBOOK = 2,
    NLDS_RECORD_RECOGNIZER = 3,
    NLDS_RECORD_RIDGE = 4,
    NLDS_RECORD_CLIP = 5,
    NLDS_RECORD_MIXTURE = 6,
    NLDS_RECORD_FISHER = 7
} nlds_record_kind;

/* With NULL data it only counts, so that one function gives both an object's size and bytes. */
typedef struct nlds_writer {
    unsigned char *data;
    size_t size;
} nlds_writer;

void nlds_write_u64(nlds_writer *writer, uint64_t value);
void nlds_write_double(nlds_writer *writer, double value);
void nlds_write_doubles(nlds_writer *writer, const double *values, size_t count);
void nlds_write_bytes(nlds_writer *writer, const void *bytes, size_t count);
void nlds_write_floats(nlds_writer *writer, const float *values, size_t count);
void nlds_write_text(nlds_writer *writer, const char *text);

typedef void nlds_payload_writer(nlds_writer *writer, const void *object);

/* A payload of format version 2 is a list of chunks, each with a name and a version of its own. */
void nlds_write_chunk(nlds_writer *writer, const char *name, uint64_t version,
                      nlds_payload_writer *write_fields, const void *object);

size_t nlds_record_size(nlds_payload_writer *write_payload, const void *object);

/* Checks `buffer` and `capacity`, and writes the payload in its envelope. */
nlds_status nlds_record_write(nlds_record_kind kind, nlds_payload_writer *write_payload,
                              const void *object, void *buffer, size_t capacity);

/* Each read fails with NLDS_ERROR_FORMAT and a sentence that has the field's `name`. A checksum
 * proves nothing about a crafted file, so readers bound every field. */
typedef struct nlds_reader {
    const unsigned char *data;
    size_t remaining;
} nlds_reader;

nlds_status nlds_read_u64(nlds_reader *reader, const char *name, uint64_t *out);
nlds_status nlds_read_size(nlds_reader *reader, const char *name, size_t least, size_t most,
                           size_t *out);
nlds_status nlds_read_double(nlds_reader *reader, const char *name, double least, double most,
                             double *out);

/* Fails unless `count` items of `size` bytes remain. Call it before allocating for them. */
nlds_status nlds_reader_expect(const nlds_reader *reader, const char *name, size_t count,
                               size_t size);

/* Reads numbers that are at most `largest` in size. */
nlds_status nlds_read_doubles(nlds_reader *reader, const char *name, double largest, double *out,
                              size_t count);
nlds_status nlds_read_doubles_or_nan(nlds_reader *reader, const char *name, double largest,
                                     double *out, size_t count);
nlds_status nlds_read_bytes(nlds_reader *reader, const char *name, void *out, size_t count);
nlds_status nlds_read_floats(nlds_reader *reader, const char *name, float largest, float *out,
                             size_t count);

/* Reads text without zero bytes into `out`, which has room for `longest` bytes and the end mark. */
nlds_status nlds_read_text(nlds_reader *reader, const char *name, size_t longest, char *out);

bool nlds_next_chunk_is(const nlds_reader *reader, const char *name);

/* The next chunk must have this name and version. Points `fields` at its fields, which are to be
 * read and then closed like a record. */
nlds_status nlds_read_chunk(nlds_reader *reader, const char *name, uint64_t version,
                            nlds_reader *fields);

/* Fails with NLDS_ERROR_FORMAT, naming the fault, unless a relation between fields holds. */
nlds_status nlds_require(bool holds, const char *fault);

/* Checks the header at the start of `size` bytes and gives the length of the whole record. */
nlds_status nlds_record_measure(nlds_record_kind kind, const void *buffer, size_t size,
                                size_t *record_size);

/* Checks `buffer` and the envelope, and points the reader at the payload. */
nlds_status nlds_record_open(nlds_record_kind kind, const void *buffer, size_t size,
                             nlds_reader *reader);

/* The format version of a record that has been opened. */
unsigned nlds_record_version(const void *buffer);

/* Fails if the payload has bytes left. */
nlds_status nlds_record_close(const nlds_reader *reader);

typedef nlds_status nlds_payload_reader(nlds_reader *reader, void *out);

/* Opens a record, reads its payload into `out` and closes it. After a failure, the caller destroys
 * what was made. */
nlds_status nlds_record_read(nlds_record_kind kind, nlds_payload_reader *read_payload,
                             const void *buffer, size_t size, void *out);

#endif
