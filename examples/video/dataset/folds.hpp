// Which clips are tested together, and which only learnt from.
#ifndef VIDEO_FOLDS_HPP
#define VIDEO_FOLDS_HPP

#include "dataset/dataset.hpp"

#include <cstdint>

namespace video
{

struct Folds {
    std::vector<std::string> names;
    Indices of_video; // names.size() for a clip that is never tested
    std::string protocol;
};

// Makes the pattern's first match in each video's file name its group.
void match_groups(Dataset &dataset, const std::string &pattern);

bool has_groups(const Dataset &dataset);

void require_two_groups(const Dataset &dataset);

Folds group_folds(const Dataset &dataset);

// Parts and copies of one file are in one fold, unless there is no other file.
Folds stratified_folds(const Dataset &dataset, std::uint64_t seed);

// One fold, of all clips after the first `training_count`.
Folds fixed_split(const Dataset &dataset, std::size_t training_count, const std::string &test_name);

// For each training clip, what the recognizer should hold out with it: its group or else its file.
// Empty where that is nothing, or would leave nothing of its class.
std::vector<std::string> tuning_groups(const Dataset &dataset, const Indices &training);

struct Split {
    std::size_t fold;
    Indices training, test;
};

Split split_at(const Folds &folds, std::size_t fold);

} // namespace video

#endif
