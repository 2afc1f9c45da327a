// Checks on files that come before the long work, and writing a file whole.
#ifndef VIDEO_FILES_HPP
#define VIDEO_FILES_HPP

#include <stdexcept>
#include <string>

namespace video
{

// "path: cause"
std::runtime_error file_error(const std::string &path, const std::string &cause);

// The list is in lower case, with a space after each: ".avi .mp4 ".
bool has_extension(const std::string &path, const std::string &extensions);

// Throws unless the path is a readable file that is not empty and, in the AVI, MP4 and Matroska
// families, as long as its container says. FFmpeg would just end such a video early.
void require_whole_file(const std::string &path);

// Throws unless the path can be written, and changes nothing.
void require_writable(const std::string &path);

// Likewise for a file that will be replaced by renaming another over it.
void require_replaceable(const std::string &path);

void write_file(const std::string &path, const std::string &content);

} // namespace video

#endif
