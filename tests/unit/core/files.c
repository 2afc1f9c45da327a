/* What saving and loading promise on every system. faults/disk.c has what only Linux can show. */
#include "core/file.h"
#include "core/memory.h"
#include "support/suite.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

enum {
    COPIES = 20000
};

static char folder[64];

static void enter_new_folder(void)
{
    snprintf(folder, sizeof folder, "nlds-files-%d", (int)getpid());
#ifdef _WIN32
    assert_true(mkdir(folder) == 0 && chdir(folder) == 0);
#else
    assert_true(mkdir(folder, 0700) == 0 && chdir(folder) == 0);
#endif
}

/* This fails if a temporary file was left. */
static void remove_empty_folder(void)
{
    assert_true(chdir("..") == 0 && rmdir(folder) == 0);
}

static void write_copies(nlds_writer *writer, const void *number)
{
    for (size_t i = 0; i < COPIES; i++) {
        nlds_write_u64(writer, *(const uint64_t *)number);
    }
}

static nlds_status save(const char *path, uint64_t number)
{
    const size_t size = nlds_record_size(write_copies, &number);
    void *bytes = scratch(size, 1);
    assert_ok(nlds_record_write(NLDS_RECORD_CLIP, write_copies, &number, bytes, size));
    return nlds_file_replace(path, bytes, size);
}

static nlds_status load(const char *path, uint64_t *number)
{
    nlds_status status = NLDS_OK;
    unsigned char *bytes = NULL;
    size_t size = 0;
    nlds_reader reader;
    NLDS_TRY_OR_CLEAN_UP(nlds_file_read_record(path, NLDS_RECORD_CLIP, &bytes, &size));
    NLDS_TRY_OR_CLEAN_UP(nlds_record_open(NLDS_RECORD_CLIP, bytes, size, &reader));
    status = nlds_read_u64(&reader, "the number", number);
clean_up:
    nlds_free(bytes);
    return status;
}

static void assert_holds(const char *path, uint64_t expected)
{
    uint64_t number = 0;
    assert_ok(load(path, &number));
    ck_assert_uint_eq(number, expected);
}

START_TEST(a_path_is_utf8)
{
    const char *path = "./modèle 動作 🏃.nlds";
    /* Bytes that text mode would alter. */
    const uint64_t number = 0x0d0a1a0a;
    assert_ok(save(path, 1));
    assert_ok(save(path, number));
    assert_holds(path, number);
#ifdef _WIN32
    assert_true(_wremove(L"modèle 動作 🏃.nlds") == 0);
    assert_fails(save("mod\xe8le", 1), NLDS_ERROR_FILE, "not UTF-8");
#else
    assert_true(remove(path) == 0);
#endif
}
END_TEST

START_TEST(a_whole_path_may_pass_260_characters)
{
    char name[256] = {0};
    memset(name, 'm', sizeof name - 1);
    assert_ok(save(name, 1));
    assert_ok(save(name, 2));
    assert_holds(name, 2);
#ifdef _WIN32
    wchar_t here[260], whole[1024];
    assert_true(_wgetcwd(here, COUNT_OF(here)) != NULL);
    assert_true(swprintf(whole, COUNT_OF(whole), L"\\\\?\\%ls\\%s", here, name) > 260);
    assert_true(_wremove(whole) == 0);
#else
    assert_true(remove(name) == 0);
#endif
}
END_TEST

START_TEST(what_is_no_file_is_refused)
{
    uint64_t number = 0;
    assert_fails(save(".", 1), NLDS_ERROR_FILE, "\".\": it is a directory");
    assert_fails(load(".", &number), NLDS_ERROR_FILE, "it is a directory");
    assert_fails(save("no/model", 1), NLDS_ERROR_FILE, "\"no/model\": ");
    assert_fails(save("", 1), NLDS_ERROR_FILE, "\"\": ");
    assert_fails(load("model", &number), NLDS_ERROR_FILE, "");
    assert_fails(save(memset(scratch(40000, 1), 'x', 39999), 1), NLDS_ERROR_FILE, "too long");
}
END_TEST

static void *load_until_stopped(void *stop)
{
    uint64_t number = 0;
    while (!*(atomic_bool *)stop) {
        if (load("model", &number) != NLDS_OK) {
            return NULL;
        }
        usleep(1000);
    }
    return stop;
}

START_TEST(a_reader_always_finds_a_whole_file)
{
    atomic_bool stop = false;
    pthread_t reader;
    void *found_whole = NULL;
    assert_ok(save("model", 0));
    assert_true(pthread_create(&reader, NULL, load_until_stopped, &stop) == 0);
    for (uint64_t number = 1; number <= 20; number++) {
        assert_ok(save("model", number));
    }
    stop = true;
    assert_true(pthread_join(reader, &found_whole) == 0 && found_whole != NULL);
    assert_holds("model", 20);
    assert_true(remove("model") == 0);
}
END_TEST

#ifdef _WIN32
START_TEST(a_file_that_is_held_open_is_kept)
{
    assert_ok(save("model", 1));
    FILE *held = fopen("model", "rb");
    assert_fails(save("model", 2), NLDS_ERROR_FILE, "\"model\": ");
    assert_true(held != NULL && fclose(held) == 0);
    assert_holds("model", 1);
    assert_fails(save("NUL", 1), NLDS_ERROR_FILE, "not a regular file");
    assert_true(remove("model") == 0);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_new_folder, remove_empty_folder);
    tcase_add_test(tests, a_path_is_utf8);
    tcase_add_test(tests, a_whole_path_may_pass_260_characters);
    tcase_add_test(tests, what_is_no_file_is_refused);
    tcase_add_test(tests, a_reader_always_finds_a_whole_file);
#ifdef _WIN32
    tcase_add_test(tests, a_file_that_is_held_open_is_kept);
#endif
}
