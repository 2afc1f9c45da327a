#include "core/error.h"
#include "core/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

enum {
    MOST_LINKS = 40,
    MOST_NAME_TRIES = 1000
};

static nlds_status fail_with(int error)
{
    return NLDS_FAIL(NLDS_ERROR_FILE, "%s", strerror(error));
}

static nlds_status check_call(int result)
{
    return result < 0 ? fail_with(errno) : NLDS_OK;
}

static nlds_status require_regular(const struct stat *facts)
{
    if (!S_ISREG(facts->st_mode)) {
        return NLDS_FAIL(NLDS_ERROR_FILE, "it is %s",
                         S_ISDIR(facts->st_mode) ? "a directory" : "not a regular file");
    }
    return NLDS_OK;
}

nlds_status nlds_os_open(const char *path, nlds_os_file *file, size_t *size)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    NLDS_TRY(check_call(file->descriptor));
    struct stat facts;
    const nlds_status status =
        fstat(file->descriptor, &facts) == 0 ? require_regular(&facts) : fail_with(errno);
    if (status == NLDS_OK) {
        *size = (size_t)facts.st_size;
    } else {
        close(file->descriptor);
    }
    return status;
}

nlds_status nlds_os_read_start(nlds_os_file file, unsigned char *bytes, size_t *size)
{
    for (size_t done = 0; done < *size;) {
        const ssize_t count = pread(file.descriptor, bytes + done, *size - done, (off_t)done);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0) {
            *size = done;
        } else if (errno != EINTR) {
            return fail_with(errno);
        }
    }
    return NLDS_OK;
}

void nlds_os_close(nlds_os_file file)
{
    close(file.descriptor);
}

/* Puts `name` in place of the last part of `path`, or of all of it if `name` is absolute. */
static nlds_status replace_name(char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    const size_t kept = slash != NULL && name[0] != '/' ? (size_t)(slash - path) + 1 : 0;
    if (kept + strlen(name) >= PATH_MAX) {
        return fail_with(ENAMETOOLONG);
    }
    memcpy(path + kept, name, strlen(name) + 1);
    return NLDS_OK;
}

/* realpath() would refuse a link to a file that is not there yet. */
static nlds_status follow_links(const char *path, char *target)
{
    target[0] = '\0';
    NLDS_TRY(replace_name(target, path));
    for (int links = 0; links < MOST_LINKS; links++) {
        char name[PATH_MAX];
        const ssize_t length = readlink(target, name, sizeof name - 1);
        if (length < 0) {
            return NLDS_OK;
        }
        name[length] = '\0';
        NLDS_TRY(replace_name(target, name));
    }
    return fail_with(ELOOP);
}

/* mkstemp() would ignore the umask. */
static nlds_status create_beside(const char *target, mode_t mode, char *temporary, int *file)
{
    static atomic_uint serial;
    memcpy(temporary, target, strlen(target) + 1);
    for (int tries = 0; tries < MOST_NAME_TRIES; tries++) {
        char name[64];
        snprintf(name, sizeof name, ".nlds-%ld-%u.tmp", (long)getpid(),
                 atomic_fetch_add(&serial, 1));
        NLDS_TRY(replace_name(temporary, name));
        *file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (*file >= 0 || errno != EEXIST) {
            break;
        }
    }
    return check_call(*file);
}

/* On macOS, fsync() leaves the bytes in the drive's cache. Not every file system can do more. */
static int sync_file(int file)
{
#ifdef F_FULLFSYNC
    if (fcntl(file, F_FULLFSYNC) == 0) {
        return 0;
    }
#endif
    return fsync(file);
}

static nlds_status write_and_sync(int file, const unsigned char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(file, bytes + done, size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            return fail_with(errno);
        }
    }
    return check_call(sync_file(file));
}

/* The file is in place by now, so a folder that cannot be synced is no failure. */
static void sync_folder(char *path)
{
    const int folder = replace_name(path, ".") == NLDS_OK ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* With an access control list, a mode's group bits are only the list's mask. Copied without the
 * list, they would open the file to its whole group. */
static void copy_access_list(const char *path, int file)
{
#ifdef __linux__
    static const char name[] = "system.posix_acl_access";
    char list[8192];
    const ssize_t size = getxattr(path, name, list, sizeof list);
    if (size > 0) {
        fsetxattr(file, name, list, (size_t)size, 0);
    } else {
        fremovexattr(file, name); /* one that it inherited from the folder */
    }
#else
    (void)path;
    (void)file;
#endif
}

/* Each step is as far as the user and the file system allow: a member of the group can keep the
 * group, but only root can keep another's ownership. */
static void copy_access(const char *path, const struct stat *old, int file)
{
    (void)!fchown(file, (uid_t)-1, old->st_gid);
    copy_access_list(path, file);
    fchmod(file, old->st_mode & 0777);
    (void)!fchown(file, old->st_uid, (gid_t)-1);
}

nlds_status nlds_os_replace(const char *path, const unsigned char *bytes, size_t size)
{
    char target[PATH_MAX];
    char temporary[PATH_MAX];
    struct stat old;
    const int exists = stat(path, &old) == 0;
    if (exists) {
        NLDS_TRY(require_regular(&old));
        /* Renaming would get past a file that its owner has made read-only. */
        NLDS_TRY(check_call(faccessat(AT_FDCWD, path, W_OK, AT_EACCESS)));
    }
    NLDS_TRY(follow_links(path, target));
    int file = -1;
    NLDS_TRY(create_beside(target, exists ? 0600 : 0666, temporary, &file));
    if (exists) {
        copy_access(path, &old, file);
    }
    nlds_status status = write_and_sync(file, bytes, size);
    if (close(file) < 0 && status == NLDS_OK) {
        status = fail_with(errno);
    }
    if (status == NLDS_OK) {
        status = check_call(rename(temporary, target));
    }
    if (status == NLDS_OK) {
        sync_folder(temporary);
    } else {
        unlink(temporary);
    }
    return status;
}
