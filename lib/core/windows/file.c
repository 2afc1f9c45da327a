#include "core/memory.h"
#include "core/os.h"
#include "core/size.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum {
    /* In UTF-16 units, the most that Windows takes after the prefix \\?\. */
    LONGEST_PATH = 32767,
    LONGEST_TEMPORARY_NAME = 63,
    MOST_NAME_TRIES = 1000,
    MOST_RENAME_TRIES = 100,
    MILLISECONDS_BETWEEN_RENAMES = 20,
    LARGEST_TRANSFER = 1 << 24,
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

/* Too large for the stack of a caller's thread. */
typedef struct wide_paths {
    wchar_t given[LONGEST_PATH + 1];
    wchar_t target[LONGEST_PATH + 1];
    wchar_t temporary[LONGEST_PATH + LONGEST_TEMPORARY_NAME + 1];
} wide_paths;

static nlds_status fail_with(DWORD error)
{
    wchar_t wide[256];
    char text[3 * sizeof wide / sizeof *wide];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, error, 0, wide, sizeof wide / sizeof *wide, NULL);
    while (length > 0 && wcschr(L". \r\n", wide[length - 1]) != NULL) {
        length--;
    }
    const int size =
        WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, text, sizeof text, NULL, NULL);
    return size > 0 ? NLDS_FAIL(NLDS_ERROR_FILE, "%.*s", size, text)
                    : NLDS_FAIL(NLDS_ERROR_FILE, "Windows gave error %lu", error);
}

static nlds_status check_call(BOOL succeeded)
{
    return succeeded ? NLDS_OK : fail_with(GetLastError());
}

/* Leaves the absolute path in `target`, with the prefix that lifts the limit of 260 characters. */
static nlds_status widen(const char *path, wide_paths *paths)
{
    static const wchar_t network_prefix[] = L"\\\\?\\UNC";
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, paths->given, LONGEST_PATH)) {
        const bool is_text = GetLastError() != ERROR_NO_UNICODE_TRANSLATION;
        return NLDS_FAIL(NLDS_ERROR_FILE, "the path is %s", is_text ? "too long" : "not UTF-8");
    }
    const wchar_t *full = paths->temporary;
    const DWORD length = GetFullPathNameW(paths->given, LONGEST_PATH, paths->temporary, NULL);
    NLDS_TRY(check_call(length > 0));
    if (length + wcslen(network_prefix) > LONGEST_PATH) {
        return NLDS_FAIL(NLDS_ERROR_FILE, "the path is too long");
    }
    if (wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0) {
        wcscpy(paths->target, full);
    } else if (wcsncmp(full, L"\\\\", 2) == 0) {
        wcscat(wcscpy(paths->target, network_prefix), full + 1);
    } else {
        wcscat(wcscpy(paths->target, L"\\\\?\\"), full);
    }
    return NLDS_OK;
}

static nlds_status require_regular(HANDLE file, size_t *size)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        return NLDS_FAIL(NLDS_ERROR_FILE, "it is not a regular file");
    }
    NLDS_TRY(check_call(GetFileInformationByHandle(file, &facts)));
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        return NLDS_FAIL(NLDS_ERROR_FILE, "it is a directory");
    }
    *size = (size_t)((uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow);
    return NLDS_OK;
}

/* Without the flag, a directory would only give "Access is denied". */
static HANDLE open_existing(const wchar_t *path, DWORD access)
{
    return CreateFileW(path, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

static bool is_open(HANDLE file)
{
    return (intptr_t)file != -1;
}

nlds_status nlds_os_open(const char *path, nlds_os_file *file, size_t *size)
{
    nlds_status status = NLDS_OK;
    wide_paths *paths = NULL;
    NLDS_TRY(NLDS_NEW(paths, 1));
    NLDS_TRY_OR_CLEAN_UP(widen(path, paths));
    file->handle = open_existing(paths->target, GENERIC_READ);
    NLDS_TRY_OR_CLEAN_UP(check_call(is_open(file->handle)));
    status = require_regular(file->handle, size);
    if (status != NLDS_OK) {
        CloseHandle(file->handle);
    }
clean_up:
    nlds_free(paths);
    return status;
}

nlds_status nlds_os_read_start(nlds_os_file file, unsigned char *bytes, size_t *size)
{
    NLDS_TRY(check_call(SetFilePointerEx(file.handle, (LARGE_INTEGER){0}, NULL, FILE_BEGIN)));
    DWORD count = 0;
    for (size_t done = 0; done < *size; done += count) {
        const DWORD wanted = (DWORD)nlds_min(*size - done, LARGEST_TRANSFER);
        NLDS_TRY(check_call(ReadFile(file.handle, bytes + done, wanted, &count, NULL)));
        if (count == 0) {
            *size = done;
        }
    }
    return NLDS_OK;
}

void nlds_os_close(nlds_os_file file)
{
    CloseHandle(file.handle);
}

/* Leaves NULL where the file system keeps no access lists. */
static nlds_status read_access_list(HANDLE file, void **list)
{
    DWORD size = 0;
    GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    if (size == 0) {
        return NLDS_OK;
    }
    NLDS_TRY(NLDS_ALLOCATED(*list = nlds_allocate(size, 1)));
    return check_call(GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, *list, size, &size));
}

/* If the target exists, makes sure that it may be written, follows its links and gives its access
 * list, which the caller frees. */
static nlds_status inspect_target(wide_paths *paths, void **access_list)
{
    HANDLE file = open_existing(paths->target, GENERIC_WRITE | FILE_READ_ATTRIBUTES | READ_CONTROL);
    if (!is_open(file)) {
        return check_call(GetLastError() == ERROR_FILE_NOT_FOUND);
    }
    nlds_status status = NLDS_OK;
    size_t size = 0;
    NLDS_TRY_OR_CLEAN_UP(require_regular(file, &size));
    NLDS_TRY_OR_CLEAN_UP(read_access_list(file, access_list));
    /* Some drivers, such as those of RAM disks, cannot tell. */
    const DWORD length = GetFinalPathNameByHandleW(file, paths->given, LONGEST_PATH, 0);
    if (length > 0 && length < LONGEST_PATH) {
        wcscpy(paths->target, paths->given);
    }
clean_up:
    CloseHandle(file);
    return status;
}

static nlds_status create_beside(wide_paths *paths, void *access_list, HANDLE *file)
{
    static atomic_uint serial;
    SECURITY_ATTRIBUTES security = {sizeof security, access_list, FALSE};
    wchar_t *name = wcsrchr(wcscpy(paths->temporary, paths->target), L'\\') + 1;
    for (int tries = 0; tries < MOST_NAME_TRIES; tries++) {
        swprintf(name, LONGEST_TEMPORARY_NAME + 1, L".nlds-%lu-%u.tmp", GetCurrentProcessId(),
                 atomic_fetch_add(&serial, 1));
        *file = CreateFileW(paths->temporary, GENERIC_WRITE, 0, &security, CREATE_NEW,
                            FILE_ATTRIBUTE_NORMAL, NULL);
        if (is_open(*file) || GetLastError() != ERROR_FILE_EXISTS) {
            break;
        }
    }
    return check_call(is_open(*file));
}

static nlds_status write_and_sync(HANDLE file, const unsigned char *bytes, size_t size)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        const DWORD wanted = (DWORD)nlds_min(size - done, LARGEST_TRANSFER);
        NLDS_TRY(check_call(WriteFile(file, bytes + done, wanted, &count, NULL)));
    }
    return check_call(FlushFileBuffers(file));
}

/* Windows refuses while a reader or a virus scanner has either file open, which soon passes.
 * ReplaceFileW() would leave a moment with no file at all. */
static nlds_status rename_into_place(const wide_paths *paths)
{
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    for (int tries = 1; !MoveFileExW(paths->temporary, paths->target, flags); tries++) {
        const DWORD error = GetLastError();
        const bool is_in_use = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
        if (!is_in_use || tries == MOST_RENAME_TRIES) {
            return fail_with(is_in_use ? ERROR_SHARING_VIOLATION : error);
        }
        Sleep(MILLISECONDS_BETWEEN_RENAMES);
    }
    return NLDS_OK;
}

nlds_status nlds_os_replace(const char *path, const unsigned char *bytes, size_t size)
{
    nlds_status status = NLDS_OK;
    wide_paths *paths = NULL;
    void *access_list = NULL;
    HANDLE file = NULL;
    NLDS_TRY(NLDS_NEW(paths, 1));
    NLDS_TRY_OR_CLEAN_UP(widen(path, paths));
    NLDS_TRY_OR_CLEAN_UP(inspect_target(paths, &access_list));
    NLDS_TRY_OR_CLEAN_UP(create_beside(paths, access_list, &file));
    status = write_and_sync(file, bytes, size);
    CloseHandle(file);
    if (status == NLDS_OK) {
        status = rename_into_place(paths);
    }
    if (status != NLDS_OK) {
        DeleteFileW(paths->temporary);
    }
clean_up:
    nlds_free(access_list);
    nlds_free(paths);
    return status;
}
