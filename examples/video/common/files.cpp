#include "common/files.hpp"

#include "common/text.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <utility>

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

// Renaming is atomic only within a folder.
fs::path name_beside(const std::string &path)
{
    static std::atomic<unsigned> serial;
    return link_target(path).replace_filename(".nlds-video-" + std::to_string(getpid()) + "-" +
                                              std::to_string(serial++));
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

void require_output(const std::string &path, const std::string &kind,
                    const std::function<bool(std::string_view start)> &is_of_kind)
{
    constexpr std::size_t start_size = 1 << 16;
    require_writable(path);
    std::error_code absent;
    if (!fs::is_regular_file(path, absent)) {
        return;
    }
    if (!fs::is_empty(path, absent)) {
        std::string start(start_size, '\0');
        start.resize(std::fread(start.data(), 1, start.size(), open_to_read(path).get()));
        if (!is_of_kind(start)) {
            throw file_error(path, "is not " + kind + ", and will not be overwritten");
        }
    }
    require_creatable(path, name_beside(path));
}

void require_page_path(const std::string &path)
{
    require_output(path, "an earlier report", [](std::string_view start) {
        return start.rfind(page_start, 0) == 0 && start.find(page_mark) < start.find("</title>");
    });
}

void require_model_path(const std::string &path)
{
    // All that libnlds stores starts alike, up to its kind; see docs/model-format.md.
    require_output(path, "a model", [](std::string_view start) {
        constexpr std::size_t kind_offset = 12;
        constexpr char recognizer_kind = 3;
        return start.rfind("\x89NLDS\r\n\x1a", 0) == 0 && start.size() > kind_offset &&
               start[kind_offset] == recognizer_kind;
    });
    if (fs::is_other(path)) {
        throw file_error(path, "cannot be written: it is not a regular file");
    }
}

Replacement::Replacement(std::string target) : target_(std::move(target)), path_(target_)
{
    std::error_code ignored;
    if (fs::is_regular_file(target_, ignored)) {
        path_ = name_beside(target_);
        if (!File(std::fopen(path_.c_str(), "wx"))) {
            throw system_failure(target_, "written");
        }
        fs::permissions(path_, fs::status(target_).permissions(), ignored);
    }
}

Replacement::~Replacement()
{
    if (path_ != target_) {
        std::remove(path_.c_str());
    }
}

void Replacement::commit()
{
    if (path_ == target_ || std::rename(path_.c_str(), link_target(target_).c_str()) == 0) {
        return;
    }
    // A file that is a mount point, as Docker makes them, can only be written into.
    std::error_code failure;
    if (!fs::copy_file(path_, target_, fs::copy_options::overwrite_existing, failure)) {
        throw file_error(target_, "cannot be written: " + failure.message() + "; the new file is " +
                                      printable(std::exchange(path_, target_)));
    }
}

OutputFile::OutputFile(const std::string &path)
    : path_(path), replacement_(path), file_(std::fopen(replacement_.path().c_str(), "wb"))
{
    if (!file_) {
        throw system_failure(path_, "written");
    }
}

void OutputFile::write(const std::string &text)
{
    if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) {
        throw system_failure(path_, "written");
    }
}

void OutputFile::finish()
{
    if (std::fclose(file_.release()) != 0) {
        throw system_failure(path_, "written");
    }
    replacement_.commit();
}

void write_file(const std::string &path, const std::string &content)
{
    OutputFile file(path);
    file.write(content);
    file.finish();
}

} // namespace video
