/* Model files where the disk fails, and in the places people save them. The linker sends write(),
 * fsync() and rename() here. */
#include "support/filming.h"
#include "support/suite.h"

#include <dirent.h>
#include <errno.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

ssize_t real_write(int file, const void *bytes, size_t count) __asm__("__real_write");
ssize_t faulty_write(int file, const void *bytes, size_t count) __asm__("__wrap_write");
int real_fsync(int file) __asm__("__real_fsync");
int faulty_fsync(int file) __asm__("__wrap_fsync");
int real_rename(const char *from, const char *to) __asm__("__real_rename");
int faulty_rename(const char *from, const char *to) __asm__("__wrap_rename");

typedef enum disk_fault {
    FULL_AT_ONCE,
    FULL_HALF_WAY,
    FULL_ON_SYNC,
    FULL_ON_RENAME,
    INTERRUPTED,
    NO_FAULT
} disk_fault;

static disk_fault fault = NO_FAULT;
static size_t writes;

static int fail_with(int error)
{
    errno = error;
    return -1;
}

ssize_t faulty_write(int file, const void *bytes, size_t count)
{
    writes++;
    if (fault == FULL_AT_ONCE || (fault == FULL_HALF_WAY && writes > 1)) {
        return fail_with(ENOSPC);
    }
    if (fault == INTERRUPTED && writes % 2 == 0) {
        return fail_with(EINTR);
    }
    return real_write(file, bytes, fault == NO_FAULT ? count : (count + 1) / 2);
}

int faulty_fsync(int file)
{
    return fault == FULL_ON_SYNC ? fail_with(ENOSPC) : real_fsync(file);
}

int faulty_rename(const char *from, const char *to)
{
    return fault == FULL_ON_RENAME ? fail_with(ENOSPC) : real_rename(from, to);
}

static char folder[] = "/tmp/nlds-disk-XXXXXX";

/* Works in a new folder, with a trained recognizer of two clips. */
static nlds_recognizer *begin(void)
{
    assert_true(mkdtemp(folder) != NULL && chdir(folder) == 0);
    nlds_recognizer *recognizer = small_recognizer();
    add_figures(recognizer, 2, 1);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    return recognizer;
}

/* Empties the folder, which must hold so many entries. */
static void end(nlds_recognizer *recognizer, size_t entries)
{
    size_t found = 0;
    DIR *listing = opendir(".");
    assert_true(listing != NULL);
    for (const struct dirent *entry = readdir(listing); entry != NULL; entry = readdir(listing)) {
        found += unlink(entry->d_name) == 0;
    }
    closedir(listing);
    assert_true(chdir("/") == 0 && rmdir(folder) == 0);
    ck_assert_uint_eq(found, entries);
    nlds_recognizer_destroy(recognizer);
}

static size_t clips_in(const char *path)
{
    nlds_recognizer *loaded = NULL;
    assert_ok(nlds_recognizer_load_file(path, &loaded));
    const size_t count = nlds_recognizer_get_clip_count(loaded);
    nlds_recognizer_destroy(loaded);
    return count;
}

START_TEST(the_old_model_survives_a_full_disk)
{
    nlds_recognizer *recognizer = begin();
    assert_ok(nlds_recognizer_save_file(recognizer, "model"));
    add_figures(recognizer, 1, 1);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    writes = 0;
    fault = (disk_fault)_i;
    const nlds_status status = nlds_recognizer_save_file(recognizer, "model");
    fault = NO_FAULT;
    if (_i == INTERRUPTED) {
        assert_ok(status);
    } else {
        assert_fails(status, NLDS_ERROR_FILE, "cannot save \"model\": No space left on device");
    }
    ck_assert_uint_eq(clips_in("model"), _i == INTERRUPTED ? 3 : 2);
    end(recognizer, 1);
}
END_TEST

START_TEST(links_and_permissions_are_kept)
{
    nlds_recognizer *recognizer = begin();
    struct stat facts;
    char longest[256] = {0};
    memset(longest, 'm', sizeof longest - 1);
    umask(027);
    assert_true(symlink(longest, "latest") == 0);
    assert_ok(nlds_recognizer_save_file(recognizer, "./latest"));
    assert_true(stat(longest, &facts) == 0 && (facts.st_mode & 0777) == 0640);
    assert_true(chmod(longest, 0606) == 0);
    assert_ok(nlds_recognizer_save_file(recognizer, "latest"));
    assert_true(stat(longest, &facts) == 0 && (facts.st_mode & 0777) == 0606);
    assert_true(lstat("latest", &facts) == 0 && S_ISLNK(facts.st_mode));
    ck_assert_uint_eq(clips_in("latest"), 2);
    end(recognizer, 2);
}
END_TEST

START_TEST(the_owner_and_group_are_kept)
{
    nlds_recognizer *recognizer = begin();
    struct stat facts;
    assert_ok(nlds_recognizer_save_file(recognizer, "model"));
    assert_true(chown("model", 1234, 5678) == 0 && chmod("model", 0660) == 0);
    assert_ok(nlds_recognizer_save_file(recognizer, "model"));
    assert_true(stat("model", &facts) == 0 && facts.st_uid == 1234 && facts.st_gid == 5678);

    /* Another member of the group may not give a file away, but keeps it in the group. */
    assert_true(chmod(".", 0777) == 0 && setgroups(1, &(gid_t){5678}) == 0 && seteuid(4321) == 0);
    assert_ok(nlds_recognizer_save_file(recognizer, "model"));
    assert_true(seteuid(0) == 0 && stat("model", &facts) == 0);
    assert_true(facts.st_gid == 5678 && (facts.st_mode & 0777) == 0660);
    end(recognizer, 1);
}
END_TEST

START_TEST(an_access_control_list_is_kept)
{
    /* The kernel's form of user::rw-, user:0:r--, group::---, mask::r--, other::---. */
    static const char list[] = "\2\0\0\0\1\0\6\0\xff\xff\xff\xff\2\0\4\0\0\0\0\0"
                               "\4\0\0\0\xff\xff\xff\xff\x10\0\4\0\xff\xff\xff\xff"
                               "\x20\0\0\0\xff\xff\xff\xff";
    const char *name = "system.posix_acl_access";
    char found[sizeof list] = "";
    nlds_recognizer *recognizer = begin();
    assert_ok(nlds_recognizer_save_file(recognizer, "model"));
    if (setxattr("model", name, list, sizeof list - 1, 0) == 0) {
        assert_ok(nlds_recognizer_save_file(recognizer, "model"));
        assert_true(getxattr("model", name, found, sizeof found) > 0);
        assert_true(memcmp(found, list, sizeof list) == 0);
    } else {
        ck_assert_int_eq(errno, ENOTSUP);
    }
    end(recognizer, 1);
}
END_TEST

START_TEST(a_path_that_is_no_file_is_named)
{
    nlds_recognizer *recognizer = begin();
    nlds_recognizer *loaded = NULL;
    char *endless = memset(scratch(5000, 1), 'x', 4999);
    assert_true(mkfifo("pipe", 0600) == 0 && symlink("loop", "loop") == 0);
    assert_fails(nlds_recognizer_save_file(recognizer, "no/model"), NLDS_ERROR_FILE,
                 "\"no/model\": No such");
    assert_fails(nlds_recognizer_save_file(recognizer, ""), NLDS_ERROR_FILE, "No such");
    assert_fails(nlds_recognizer_save_file(recognizer, "."), NLDS_ERROR_FILE, "a directory");
    assert_fails(nlds_recognizer_save_file(recognizer, "pipe"), NLDS_ERROR_FILE,
                 "not a regular file");
    assert_fails(nlds_recognizer_save_file(recognizer, "loop"), NLDS_ERROR_FILE, strerror(ELOOP));
    assert_fails(nlds_recognizer_save_file(recognizer, endless), NLDS_ERROR_FILE, "too long");
    assert_fails(nlds_recognizer_load_file("model", &loaded), NLDS_ERROR_FILE,
                 "\"model\": No such");
    assert_fails(nlds_recognizer_load_file(".", &loaded), NLDS_ERROR_FILE, "a directory");
    assert_fails(nlds_recognizer_load_file("pipe", &loaded), NLDS_ERROR_FILE, "not a regular file");
    end(recognizer, 2);
}
END_TEST

START_TEST(a_file_of_the_wrong_length_is_refused_without_reading_it_all)
{
    nlds_recognizer *recognizer = begin();
    nlds_recognizer *loaded = NULL;
    assert_ok(nlds_recognizer_save_file(recognizer, "model"));
    assert_true(truncate("model", (off_t)1 << 30) == 0);
    assert_fails(nlds_recognizer_load_file("model", &loaded), NLDS_ERROR_FORMAT,
                 "more bytes follow");
    for (off_t size = 1000; size >= 0; size = size > 0 ? size / 100 : -1) {
        assert_true(truncate("model", size) == 0);
        assert_fails(nlds_recognizer_load_file("model", &loaded), NLDS_ERROR_FORMAT,
                     "\"model\": the data is truncated");
    }
    end(recognizer, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_old_model_survives_a_full_disk, 0, NO_FAULT);
    tcase_add_test(tests, links_and_permissions_are_kept);
    if (geteuid() == 0) {
        tcase_add_test(tests, the_owner_and_group_are_kept);
    }
    tcase_add_test(tests, an_access_control_list_is_kept);
    tcase_add_test(tests, a_path_that_is_no_file_is_named);
    tcase_add_test(tests, a_file_of_the_wrong_length_is_refused_without_reading_it_all);
}
