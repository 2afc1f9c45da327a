// Opening and writing files, and checks on them that come before the long work.
#ifndef VIDEO_FILES_HPP
#define VIDEO_FILES_HPP

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

namespace video
{

struct FileCloser {
    void operator()(std::FILE *file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

// That of a cache's entries, which may lie among clips.
inline const std::string cache_extension = ".features";

// "path: cause"
std::runtime_error file_error(const std::string &path, const std::string &cause);

// The list is in lower case, with a space after each: ".avi .mp4 ".
bool has_extension(const std::string &path, const std::string &extensions);

// A pipe, or "-" for standard input: it can be read only once, and only in order.
bool is_stream(const std::string &path);

// Throws unless the path is a named pipe, or a readable file that is not empty.
File open_to_read(const std::string &path);

File open_standard_input();

// Throws unless the path can be written, and changes nothing.
void require_writable(const std::string &path);

// Likewise, and unless any file that is there already is of the same kind.
void require_page_path(const std::string &path);
void require_model_path(const std::string &path);

void write_file(const std::string &path, const std::string &content);

} // namespace video

#endif
