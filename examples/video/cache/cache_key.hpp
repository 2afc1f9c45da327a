// A digest of everything on which a clip's features depend.
#ifndef VIDEO_CACHE_KEY_HPP
#define VIDEO_CACHE_KEY_HPP

#include "cache/features.hpp"
#include "footage/source.hpp"

#include <mutex>
#include <optional>

namespace video
{

// Threads may share it.
class CacheKeys
{
  public:
    // Nothing if the clip is a stream, or if one of its files cannot be read. A file that has
    // changed since the last call gives another key.
    std::optional<std::string> key_of(const Video &source, const Format &format,
                                      const Wanted &wanted);

  private:
    // A list may have thousands of clips in one long video, which is to be read once.
    std::string remembered_content(const std::string &path);

    struct Content {
        std::mutex lock;
        std::string digest; // empty until it is read
    };

    std::mutex lock_;
    std::map<std::string, Content> contents_; // by the file's identity, size and times
};

} // namespace video

#endif
