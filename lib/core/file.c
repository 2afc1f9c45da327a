#include "core/file.h"

#include "core/memory.h"
#include "core/os.h"

static nlds_status read_record(nlds_os_file file, size_t file_size, nlds_record_kind kind,
                               unsigned char **bytes, size_t *size)
{
    unsigned char header[NLDS_RECORD_HEADER_SIZE];
    size_t header_size = sizeof header;
    size_t record_size = 0;
    NLDS_TRY(nlds_os_read_start(file, header, &header_size));
    NLDS_TRY(nlds_record_measure(kind, header, header_size, &record_size));
    *size = record_size < file_size ? record_size + 1 : file_size;
    NLDS_TRY(NLDS_NEW(*bytes, *size));
    return nlds_os_read_start(file, *bytes, size);
}

nlds_status nlds_file_read_record(const char *path, nlds_record_kind kind, unsigned char **bytes,
                                  size_t *size)
{
    nlds_os_file file;
    size_t file_size = 0;
    NLDS_TRY(nlds_os_open(path, &file, &file_size));
    const nlds_status status = read_record(file, file_size, kind, bytes, size);
    nlds_os_close(file);
    return status;
}

nlds_status nlds_file_replace(const char *path, const void *bytes, size_t size)
{
    const nlds_status status = nlds_os_replace(path, bytes, size);
    if (status != NLDS_OK) {
        nlds_error_prefix("cannot save \"%.600s\"", path);
    }
    return status;
}
