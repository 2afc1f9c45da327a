// Folders of numbered files: pictures that make a clip, and their flow.
#ifndef VIDEO_PICTURES_HPP
#define VIDEO_PICTURES_HPP

#include "reader/decoder.hpp"

#include <cstdint>

namespace video
{

constexpr std::size_t most_numbered_files = 1000000;

struct Numbered {
    std::uint64_t number; // the last in the name
    std::string path;
};

// The folder's files with such extensions whose names differ only by their numbers, in the order of
// those. Throws if there are two such series, or two files of one number.
std::vector<Numbered> numbered_files(const std::string &folder, const std::string &extensions);

std::vector<Numbered> picture_files(const std::string &folder);

bool holds_numbered_pictures(const std::string &folder);

// A picture that is missing from the series, or cannot be decoded, is damage.
std::unique_ptr<Decoder> open_pictures(const std::string &folder, double frame_rate);

} // namespace video

#endif
