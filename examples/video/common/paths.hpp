// What a path leads to, and opening it to read.
#ifndef VIDEO_PATHS_HPP
#define VIDEO_PATHS_HPP

#include <nlds/nlds.hpp>

#include <cstdio>
#include <memory>
#include <string>

namespace video
{

struct FileCloser {
    void operator()(std::FILE *file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

// "path: cause". As in all of libnlds's sentences, the path keeps its bytes, whatever they are.
nlds::error path_error(const std::string &path, const std::string &cause,
                       nlds_status status = NLDS_ERROR_FILE);

// The list is in lower case, with a space after each: ".avi .mp4 ".
bool has_extension(const std::string &path, const std::string &extensions);

// False also if that cannot be found out.
bool is_directory(const std::string &path);

// A pipe, or "-" for standard input: it can be read only once, and only in order.
bool is_stream(const std::string &path);

// Throws unless the path is a named pipe, or a readable file that is not empty.
File open_to_read(const std::string &path);

File open_standard_input();

} // namespace video

#endif
