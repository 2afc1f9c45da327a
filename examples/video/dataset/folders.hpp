// Finding clips in folders as people really keep them.
#ifndef VIDEO_FOLDERS_HPP
#define VIDEO_FOLDERS_HPP

#include "reader/source.hpp"

namespace video
{

struct Candidate {
    Video video;
    std::string label, group;
    bool must_decode = true; // otherwise it is a stray file unless it does
};

// What lies under each label's sub-folder, in byte order. Both tell of what they skip.
std::vector<Candidate> find_labelled(const std::string &folder);

// What lies at any depth in a folder, without labels.
std::vector<Candidate> find_all(const std::string &folder);

} // namespace video

#endif
