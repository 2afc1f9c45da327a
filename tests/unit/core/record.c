#include "core/record.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

/* Made with Python's struct and zlib.crc32. */
static const unsigned char RECORD[] = {
    0x89, 0x4e, 0x4c, 0x44, 0x53, 0x0d, 0x0a, 0x1a, 0x01, 0x00, 0x00, 0x00, 0x02, 0x00, 0x00,
    0x00, 0x1b, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x2c, 0xe6, 0x9b, 0x85, 0x02, 0x01,
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xf8, 0x3f, 0x00,
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xc0, 0x61, 0x62, 0x63, 0xfb, 0x97, 0x77, 0xba};
static const unsigned char VERSION_2_HEADER[] = {
    0x89, 0x4e, 0x4c, 0x44, 0x53, 0x0d, 0x0a, 0x1a, 0x02, 0x00, 0x00, 0x00, 0x02, 0x00,
    0x00, 0x00, 0x1b, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xde, 0x52, 0x53, 0xac};
static const unsigned char ENDLESS_HEADER[] = {
    0x89, 0x4e, 0x4c, 0x44, 0x53, 0x0d, 0x0a, 0x1a, 0x01, 0x00, 0x00, 0x00, 0x02, 0x00,
    0x00, 0x00, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x24, 0xcb, 0x2c, 0xe0};

static const double VALUES[] = {1.5, -2};

static void write_payload(nlds_writer *writer, const void *text)
{
    nlds_write_u64(writer, 258);
    nlds_write_doubles(writer, VALUES, COUNT_OF(VALUES));
    nlds_write_bytes(writer, text, strlen(text));
}

static nlds_status open_copy(const unsigned char *bytes, size_t size)
{
    unsigned char *copy = memcpy(guarded_allocate(size), bytes, size);
    nlds_reader reader;
    const nlds_status status = nlds_record_open(NLDS_RECORD_CODEBOOK, copy, size, &reader);
    guarded_free(copy, size);
    return status;
}

static nlds_reader open_record(void)
{
    nlds_reader reader = {0};
    assert_ok(nlds_record_open(NLDS_RECORD_CODEBOOK, RECORD, sizeof RECORD, &reader));
    return reader;
}

START_TEST(the_bytes_are_as_documented)
{
    const nlds_record_kind kind = NLDS_RECORD_CODEBOOK;
    unsigned char bytes[sizeof RECORD];
    assert_true(nlds_record_size(write_payload, "abc") == sizeof RECORD);
    assert_fails(nlds_record_write(kind, write_payload, "abc", bytes, sizeof bytes - 1),
                 NLDS_ERROR_CAPACITY, "needs 59");
    assert_fails(nlds_record_write(kind, write_payload, "abc", NULL, sizeof bytes),
                 NLDS_ERROR_ARGUMENT, "buffer is NULL");
    assert_ok(nlds_record_write(kind, write_payload, "abc", bytes, sizeof bytes));
    assert_true(memcmp(bytes, RECORD, sizeof RECORD) == 0);
}
END_TEST

START_TEST(fields_are_read_back_to_the_last_byte)
{
    nlds_reader reader = open_record();
    size_t count = 0;
    double values[2];
    char text[4] = {0};
    assert_ok(nlds_read_size(&reader, "count", 258, 258, &count));
    assert_ok(nlds_read_doubles(&reader, "values", 2, values, 2));
    assert_fails(nlds_record_close(&reader), NLDS_ERROR_FORMAT, "3 bytes follow");
    assert_fails(nlds_read_bytes(&reader, "text", text, 4), NLDS_ERROR_FORMAT, "ends within text");
    assert_ok(nlds_read_bytes(&reader, "text", text, 3));
    assert_ok(nlds_record_close(&reader));
    assert_true(count == 258 && strcmp(text, "abc") == 0);
    assert_all_close(values, VALUES, 2, 0);
}
END_TEST

START_TEST(a_field_out_of_bounds_is_named)
{
    size_t count = 0;
    double values[2];
    nlds_reader reader = open_record();
    assert_fails(nlds_reader_expect(&reader, "words", SIZE_MAX / 8 + 2, 8), NLDS_ERROR_FORMAT,
                 "words");
    assert_fails(nlds_read_size(&reader, "count", 0, 257, &count), NLDS_ERROR_FORMAT,
                 "count is 258");
    assert_fails(nlds_read_doubles(&reader, "values", 1.75, values, 2), NLDS_ERROR_FORMAT,
                 "values is -2");

    unsigned char bytes[8];
    nlds_write_double(&(nlds_writer){bytes, 0}, NAN);
    reader = (nlds_reader){bytes, sizeof bytes};
    assert_fails(nlds_read_double(&reader, "gamma", -INFINITY, INFINITY, values), NLDS_ERROR_FORMAT,
                 "gamma is nan");
}
END_TEST

START_TEST(every_cut_is_called_truncated_and_every_flipped_bit_altered)
{
    unsigned char bytes[sizeof RECORD + 1] = {0};
    memcpy(bytes, RECORD, sizeof RECORD);
    for (size_t i = 0; i < sizeof RECORD; i++) {
        assert_fails(open_copy(bytes, i), NLDS_ERROR_FORMAT, "truncated");
        for (int bit = 0; bit < 8; bit++) {
            bytes[i] = (unsigned char)(RECORD[i] ^ (1 << bit));
            assert_fails(open_copy(bytes, sizeof RECORD), NLDS_ERROR_FORMAT, "altered");
        }
        bytes[i] = RECORD[i];
    }
    assert_fails(open_copy(bytes, sizeof bytes), NLDS_ERROR_FORMAT, "more bytes follow");
}
END_TEST

START_TEST(a_sound_header_of_something_else_is_told_apart)
{
    nlds_reader reader;
    assert_fails(open_copy(VERSION_2_HEADER, sizeof VERSION_2_HEADER), NLDS_ERROR_FORMAT,
                 "a newer format version, 2");
    assert_fails(open_copy(ENDLESS_HEADER, sizeof ENDLESS_HEADER), NLDS_ERROR_FORMAT, "truncated");
    assert_fails(nlds_record_open(NLDS_RECORD_SYSTEM, RECORD, sizeof RECORD, &reader),
                 NLDS_ERROR_FORMAT, "holds a codebook, not a system");
    assert_fails(nlds_record_open(NLDS_RECORD_RECOGNIZER, RECORD, sizeof RECORD, &reader),
                 NLDS_ERROR_FORMAT, "not a recognizer");
    assert_fails(nlds_record_open(NLDS_RECORD_SYSTEM, NULL, 1, &reader), NLDS_ERROR_ARGUMENT,
                 "buffer is NULL");
    assert_fails(nlds_record_open(NLDS_RECORD_SYSTEM, NULL, 0, &reader), NLDS_ERROR_FORMAT,
                 "it has 0 bytes");
}
END_TEST

static void write_fields(nlds_writer *writer, const void *text)
{
    nlds_write_text(writer, text);
    nlds_write_floats(writer, (float[]){0.5F, -3}, 2);
}

START_TEST(a_chunk_is_read_only_under_its_name_and_version)
{
    unsigned char bytes[100];
    nlds_writer writer = {bytes, 0};
    nlds_write_chunk(&writer, "cue", 3, write_fields, "ab");
    ck_assert_uint_eq(writer.size, 11 + 16 + 10 + 8);
    nlds_reader reader = {bytes, writer.size};
    nlds_reader fields;
    assert_true(nlds_next_chunk_is(&reader, "cue") && !nlds_next_chunk_is(&reader, "cu"));
    assert_fails(nlds_read_chunk(&(nlds_reader){bytes, writer.size}, "cup", 3, &fields),
                 NLDS_ERROR_FORMAT, "another chunk");
    assert_fails(nlds_read_chunk(&(nlds_reader){bytes, writer.size}, "cue", 2, &fields),
                 NLDS_ERROR_FORMAT, "a newer version, 3");
    assert_fails(nlds_read_chunk(&(nlds_reader){bytes, writer.size - 1}, "cue", 3, &fields),
                 NLDS_ERROR_FORMAT, "ends within cue");
    assert_ok(nlds_read_chunk(&reader, "cue", 3, &fields));
    assert_ok(nlds_record_close(&reader));

    char text[3];
    float values[2];
    reader = fields;
    assert_fails(nlds_read_text(&reader, "text", 1, text), NLDS_ERROR_FORMAT, "longer than 1");
    assert_ok(nlds_read_text(&fields, "text", 2, text));
    assert_fails(nlds_read_floats(&fields, "value", 2, values, 2), NLDS_ERROR_FORMAT, "is -3");
    assert_ok(nlds_read_floats(&fields, "value", 3, values, 2));
    assert_true(strcmp(text, "ab") == 0 && values[0] == 0.5F && fields.remaining == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_bytes_are_as_documented);
    tcase_add_test(tests, fields_are_read_back_to_the_last_byte);
    tcase_add_test(tests, a_chunk_is_read_only_under_its_name_and_version);
    tcase_add_test(tests, a_field_out_of_bounds_is_named);
    tcase_add_test(tests, every_cut_is_called_truncated_and_every_flipped_bit_altered);
    tcase_add_test(tests, a_sound_header_of_something_else_is_told_apart);
}
