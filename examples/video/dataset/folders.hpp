// Finding clips in folders as people really keep them.
#ifndef VIDEO_FOLDERS_HPP
#define VIDEO_FOLDERS_HPP

#include "footage/source.hpp"

namespace video
{

struct Candidate {
    Video video;
    std::string label, group;
    bool must_decode = true; // otherwise it is a stray file unless it does
    std::size_t line = 0;    // of its list
};

// Such a file must decode. One with another name counts only if it does.
bool is_named_as_video(const std::string &path);

// Equal for all paths that lead to one file or folder.
std::string identity_of(const std::string &path);

// What lies under each label's sub-folder, in byte order. Both tell of what they skip.
std::vector<Candidate> find_labelled(const std::string &folder);

// What lies at any depth in a folder, without labels.
std::vector<Candidate> find_all(const std::string &folder);

} // namespace video

#endif
