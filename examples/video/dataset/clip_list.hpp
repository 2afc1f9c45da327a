// A list of clips or of intervals, in any of the forms that docs/lists.md describes.
#ifndef VIDEO_CLIP_LIST_HPP
#define VIDEO_CLIP_LIST_HPP

#include "dataset/folders.hpp"

#include <string_view>

namespace video
{

constexpr std::size_t most_list_bytes = std::size_t{1} << 28, most_list_rows = 1000000;

enum class Listed {
    labelled_clips, // if a list has paths alone, their folders are the labels
    any_clips,
    recordings // a row without a label is a video in which nothing happens
};

// Paths in the list start from its own folder. Failures name the line.
std::vector<Candidate> read_clip_list(const std::string &path, Listed listed);

// The same, given the file's content.
std::vector<Candidate> parse_clip_list(std::string_view content, const std::string &path,
                                       Listed listed);

} // namespace video

#endif
