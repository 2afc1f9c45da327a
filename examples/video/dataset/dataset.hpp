// Labelled clips, from a folder or a list.
#ifndef VIDEO_DATASET_HPP
#define VIDEO_DATASET_HPP

#include "dataset/folders.hpp"

#include <memory>
#include <string>
#include <vector>

namespace video
{

class Cache;

using Indices = std::vector<std::size_t>;

struct Dataset {
    std::string origin;                   // the folder or the list
    std::vector<std::string> class_names; // in byte order
    std::vector<Video> videos;
    Indices labels;
    std::vector<std::string> groups; // one for each video; all are empty if there are none
    Format format;                   // what all videos are brought to
    bool skips_bad = false;          // a clip that cannot be used is left out, and is no error
    std::size_t bad_count = 0;
    std::shared_ptr<Cache> cache; // or null
};

// Finds and probes the clips, and tells of anything that it skips.
Dataset read_dataset(const std::string &origin, bool skips_bad = false);

// Probes the candidates in parallel, and removes stray files with a note. Gives a line for each of
// the rest that cannot be read, and an empty text for each that can.
std::vector<std::string> probe_all(std::vector<Candidate> &candidates);

// Throws the failures, one for each clip, or leaves those clips out. Gives the others' old indices.
Indices deal_with_bad(Dataset &dataset, const std::vector<std::string> &failures);

// Keeps all classes, whatever clips are left.
void keep_only(Dataset &dataset, const Indices &kept);

void append(Dataset &dataset, const Dataset &more);

// Adds those that are new, and renumbers the labels.
void add_classes(Dataset &dataset, std::vector<std::string> names);

// Its path from the dataset's folder or from that of the list, and its seconds if it is a part.
std::string clip_name(const Dataset &dataset, std::size_t index);

std::size_t class_named(const Dataset &dataset, const std::string &name);

// Throws unless the first `count` clips have two or more labels.
void require_two_classes(const Dataset &dataset, std::size_t count);

// Tells of classes that differ only by case.
void tell_of_similar_classes(const Dataset &dataset);

// "; 2 bad clips left out", if they may be.
std::string bad_clips_text(const Dataset &dataset);

template <class Item>
std::vector<Item> picked(std::vector<Item> items, const Indices &chosen)
{
    std::vector<Item> kept;
    kept.reserve(chosen.size());
    for (std::size_t i : chosen) {
        kept.push_back(std::move(items[i]));
    }
    return kept;
}

} // namespace video

#endif
