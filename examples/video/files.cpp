#include "files.hpp"

#include "text.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>

namespace video
{
namespace
{

namespace fs = std::filesystem;

struct FileCloser {
    void operator()(std::FILE *file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

std::runtime_error system_failure(const std::string &path, const char *action, int code = errno)
{
    return file_error(path, std::string("cannot be ") + action + ": " +
                                std::generic_category().message(code));
}

// Zeros stand in for bytes past the end.
std::string bytes_at(std::FILE *file, std::uint64_t offset, std::size_t count)
{
    std::string bytes(count, '\0');
    if (fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0) {
        bytes.resize(std::fread(bytes.data(), 1, count, file));
        bytes.resize(count);
    }
    return bytes;
}

std::uint64_t big_endian(const std::string &bytes)
{
    std::uint64_t value = 0;
    for (char byte : bytes) {
        value = value << 8 | static_cast<unsigned char>(byte);
    }
    return value;
}

// Each container is a row of chunks. These give the bytes in the one at an offset, or 0 if no chunk
// of known length starts there, as in a file that was written to a pipe.
using ChunkLength = std::uint64_t(std::FILE *file, std::uint64_t offset);

std::uint64_t riff_chunk(std::FILE *file, std::uint64_t offset)
{
    std::string head = bytes_at(file, offset, 8);
    std::uint64_t length = big_endian({head.rbegin(), head.rbegin() + 4});
    return head.substr(0, 4) == "RIFF" && length != UINT32_MAX ? 8 + length : 0;
}

std::uint64_t mp4_chunk(std::FILE *file, std::uint64_t offset)
{
    std::string head = bytes_at(file, offset, 16);
    std::string type = " " + head.substr(4, 4) + " ";
    if (std::string(" ftyp moov mdat moof sidx free wide uuid ").find(type) == std::string::npos) {
        return 0;
    }
    std::uint64_t length = big_endian(head.substr(0, 4));
    return length == 1 ? big_endian(head.substr(8)) : length;
}

std::uint64_t matroska_chunk(std::FILE *file, std::uint64_t offset)
{
    constexpr std::uint64_t header = 0x1a45dfa3, segment = 0x18538067;
    std::string head = bytes_at(file, offset, 12);
    std::uint64_t type = big_endian(head.substr(0, 4));
    // The first set bit tells how many bytes the length has. All ones mean that it is unknown.
    for (std::size_t width = 1; width <= 8 && (type == header || type == segment); width++) {
        std::uint64_t marker = std::uint64_t{1} << 7 * width;
        std::uint64_t field = big_endian(head.substr(4, width));
        if (field >= marker) {
            return field == 2 * marker - 1 ? 0 : 4 + width + field - marker;
        }
    }
    return 0;
}

bool overruns(std::FILE *file, std::uint64_t size, ChunkLength *chunk_length)
{
    std::uint64_t offset = 0;
    while (std::uint64_t length = chunk_length(file, offset)) {
        if (length > size - offset) {
            return true;
        }
        offset += length;
    }
    return false;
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

bool has_extension(const std::string &path, const std::string &extensions)
{
    std::string extension = fs::path(path).extension();
    for (char &letter : extension) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return !extension.empty() && extensions.find(extension + " ") != std::string::npos;
}

void require_whole_file(const std::string &path)
{
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0) {
        throw system_failure(path, "read");
    }
    if (!S_ISREG(status.st_mode)) {
        throw file_error(path, S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");
    }
    if (status.st_size == 0) {
        throw file_error(path, "is empty");
    }
    File file(std::fopen(path.c_str(), "rb"));
    if (!file) {
        throw system_failure(path, "read");
    }
    for (ChunkLength *container : {riff_chunk, mp4_chunk, matroska_chunk}) {
        if (overruns(file.get(), static_cast<std::uint64_t>(status.st_size), container)) {
            throw file_error(path, "is truncated: the file is shorter than its container says");
        }
    }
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

void require_replaceable(const std::string &path)
{
    require_writable(path);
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
