#include "common/paths.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <filesystem>

namespace video
{
namespace
{

namespace fs = std::filesystem;

nlds::error unreadable(const std::string &path, int code = errno)
{
    return path_error(path, "cannot be read: " + std::generic_category().message(code));
}

} // namespace

nlds::error path_error(const std::string &path, const std::string &cause, nlds_status status)
{
    return {status, (path + ": " + cause).c_str()};
}

bool has_extension(const std::string &path, const std::string &extensions)
{
    std::string extension = fs::path(path).extension();
    for (char &letter : extension) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return !extension.empty() && extensions.find(extension + " ") != std::string::npos;
}

bool is_directory(const std::string &path)
{
    std::error_code absent;
    return path != "-" && fs::is_directory(path, absent);
}

bool is_stream(const std::string &path)
{
    std::error_code absent;
    return path == "-" || fs::is_fifo(path, absent) || fs::is_socket(path, absent);
}

File open_to_read(const std::string &path)
{
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0) {
        throw unreadable(path);
    }
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
        throw path_error(path, S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");
    }
    if (S_ISREG(status.st_mode) && status.st_size == 0) {
        throw path_error(path, "is empty");
    }
    File file(std::fopen(path.c_str(), "rb"));
    if (!file) {
        throw unreadable(path);
    }
    return file;
}

File open_standard_input()
{
    if (isatty(STDIN_FILENO) == 1) {
        throw path_error("-", "standard input is a terminal; pipe a video into it");
    }
    File file(fdopen(dup(STDIN_FILENO), "rb"));
    if (!file) {
        throw unreadable("-");
    }
    return file;
}

} // namespace video
