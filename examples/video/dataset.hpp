// A folder of labelled videos, and its division into folds.
#ifndef VIDEO_DATASET_HPP
#define VIDEO_DATASET_HPP

#include "player.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace video
{

using Indices = std::vector<std::size_t>;

struct Dataset {
    std::string folder;
    std::vector<std::string> class_names; // in byte order, as are the videos
    std::vector<Video> videos;
    Indices labels;
    Format format; // what all videos are brought to
};

// Finds and probes the videos, and tells of anything that it skips.
Dataset read_dataset(const std::string &folder);

// Throws if writing to the path would destroy one of the videos.
void require_no_video_at(const Dataset &dataset, const std::string &path);

struct Folds {
    std::vector<std::string> names;
    Indices of_video;
    std::string protocol;
};

// The pattern's first match in a video's file name is its fold.
Folds group_folds(const Dataset &dataset, const std::string &pattern);

Folds stratified_folds(const Dataset &dataset, std::uint64_t seed);

} // namespace video

#endif
