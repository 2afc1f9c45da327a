#include "common/files.hpp"

#include "common/text.hpp"

#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace video
{
namespace
{

namespace fs = std::filesystem;

std::runtime_error system_failure(const std::string &path, const char *action, int code = errno)
{
    return file_error(path, std::string("cannot be ") + action + ": " +
                                std::generic_category().message(code));
}

// An output replaces only an earlier one of its kind, so that a slip of the hand loses nothing.
void require_kind(const std::string &path, const std::string &kind, const std::string &start)
{
    std::error_code absent;
    if (!fs::is_regular_file(path, absent) || fs::is_empty(path, absent)) {
        return;
    }
    std::string found(start.size(), '\0');
    found.resize(std::fread(found.data(), 1, found.size(), open_to_read(path).get()));
    if (strcasecmp(found.c_str(), start.c_str()) != 0) {
        throw file_error(path, "is not " + kind + ", and will not be overwritten");
    }
}

// Permission bits do not tell of a read-only disk or a name that is too long, so try it.
void require_creatable(const std::string &path, const fs::path &trial)
{
    if (!File(std::fopen(trial.c_str(), "wx"))) {
        throw system_failure(path, "written");
    }
    std::remove(trial.c_str());
}

// Where a chain of symbolic links leads, even if nothing is there yet.
fs::path link_target(fs::path path)
{
    std::error_code ignored;
    for (int hop = 0; hop < 40 && fs::is_symlink(path, ignored); hop++) {
        path = path.parent_path() / fs::read_symlink(path);
    }
    return path;
}

} // namespace

std::runtime_error file_error(const std::string &path, const std::string &cause)
{
    return std::runtime_error(printable(path) + ": " + cause);
}

void require_writable(const std::string &path)
{
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0) {
        require_creatable(path, link_target(path));
    } else if (S_ISDIR(status.st_mode)) {
        throw system_failure(path, "written", EISDIR);
    } else if (access(path.c_str(), W_OK) != 0) {
        throw system_failure(path, "written");
    }
}

void require_page_path(const std::string &path)
{
    require_writable(path);
    require_kind(path, "an HTML page", "<!doctype html");
}

void require_model_path(const std::string &path)
{
    require_writable(path);
    require_kind(path, "a model", "\x89NLDS\r\n\x1a");
    if (fs::is_other(path)) {
        throw file_error(path, "cannot be written: it is not a regular file");
    }
    require_creatable(path, link_target(path).replace_filename(".nlds" + std::to_string(getpid())));
}

void write_file(const std::string &path, const std::string &content)
{
    File file(std::fopen(path.c_str(), "wb"));
    if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
        std::fclose(file.release()) != 0) {
        throw system_failure(path, "written");
    }
}

} // namespace video
