// Labelled clips, from a folder or a list.
#ifndef VIDEO_DATASET_HPP
#define VIDEO_DATASET_HPP

#include "dataset/folders.hpp"

#include <map>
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
    std::vector<std::string> groups;  // one for each video; all are empty if there are none
    std::vector<std::string> sources; // one for each video; equal for parts of one file
    Format format;                    // what all videos are brought to
    bool skips_bad = false;           // a clip that cannot be used is left out, and is no error
    std::size_t bad_count = 0;
    std::shared_ptr<Cache> cache; // or null
};

// Finds and probes the clips, and tells of anything that it skips.
Dataset read_dataset(const std::string &origin, bool skips_bad = false);

// The same for videos, folders and lists, whose clips are all of one nameless class.
Dataset read_unlabelled(const std::vector<std::string> &paths, bool skips_bad);

// The clips that a path stands for, labelled or not: a video, all in a folder, or those of a list.
std::vector<Video> find_clips(const std::string &path);

// Those of several paths. Each path that fails adds a line to the failures.
std::vector<Video> find_clips(const std::vector<std::string> &paths,
                              std::vector<std::string> &failures);

// The usual height and rate among probed videos, but no higher than the recognizer's default.
Format common_format(const std::vector<Video> &videos);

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

// Where a class is named after a folder whose known clips all have one other label, it gets that.
// UCF101's lists number the classes for training, and give paths alone for testing.
void adopt_labels_of_folders(Dataset &dataset,
                             const std::multimap<std::string, std::string> &labels_of_paths);

// Throws unless the first `count` clips have two or more labels.
void require_two_classes(const Dataset &dataset, std::size_t count);

// Tells of classes that differ only by case or punctuation.
void tell_of_similar_classes(const std::vector<std::string> &names);

// Makes one group of those whose names differ only by case, with a note.
void merge_similar_groups(Dataset &dataset);

// "144 pixels high, 25.00 a second"
std::string format_text(const Format &format);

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
