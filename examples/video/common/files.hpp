// Opening and writing files, and checks on them that come before the long work.
#ifndef VIDEO_FILES_HPP
#define VIDEO_FILES_HPP

#include "common/paths.hpp"

#include <stdexcept>
#include <string>

namespace video
{

// That of a cache's entries, which may lie among clips.
inline const std::string cache_extension = ".features";

// "path: cause", in printable text.
std::runtime_error file_error(const std::string &path, const std::string &cause);

// Throws unless the path can be written, and changes nothing.
void require_writable(const std::string &path);

// Likewise, and unless any file that is there already is of the same kind.
void require_page_path(const std::string &path);
void require_model_path(const std::string &path);

void write_file(const std::string &path, const std::string &content);

} // namespace video

#endif
