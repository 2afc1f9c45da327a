// A CSV list of labelled clips.
#ifndef VIDEO_CLIP_LIST_HPP
#define VIDEO_CLIP_LIST_HPP

#include "dataset/folders.hpp"

#include <string_view>

namespace video
{

constexpr std::size_t most_list_bytes = std::size_t{1} << 28, most_list_rows = 1000000,
                      most_list_columns = 1000;

// Paths in the list start from its own folder. Failures name the line.
std::vector<Candidate> read_clip_list(const std::string &path);

// The same, given the file's content.
std::vector<Candidate> parse_clip_list(std::string_view content, const std::string &path);

} // namespace video

#endif
