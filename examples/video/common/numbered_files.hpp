// Series of files whose names differ only by a number: pictures that make a clip, and their flow.
#ifndef VIDEO_NUMBERED_FILES_HPP
#define VIDEO_NUMBERED_FILES_HPP

#include <cstdint>
#include <string>
#include <vector>

namespace video
{

struct Numbered {
    std::uint64_t number; // the last in the name
    std::string path;
};

// In the order of their numbers. Both throw if there are two series, or two files of one number.
std::vector<Numbered> picture_files(const std::string &folder);
std::vector<Numbered> flow_files(const std::string &folder);

bool holds_numbered_pictures(const std::string &folder);

// Unless another is named, a folder of pictures holds its own .flo files, and a video's are in the
// folder of its name.
std::string flow_folder_of(const std::string &video, const std::string &named);

} // namespace video

#endif
