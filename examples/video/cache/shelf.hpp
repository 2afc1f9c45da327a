// Clips in a temporary file, since the features of many hours do not fit in memory.
#ifndef VIDEO_SHELF_HPP
#define VIDEO_SHELF_HPP

#include "common/files.hpp"

#include <atomic>

namespace video
{

// Threads may share a shelf. Its file has no name, so nothing is left behind.
class Shelf
{
  public:
    struct Place {
        std::size_t offset = 0, size = 0;
    };

    Shelf();

    Place put(const nlds_clip *clip);
    nlds::clip get(const Place &place) const;

  private:
    std::runtime_error failure() const;

    std::string folder_;
    File file_;
    std::atomic<std::size_t> size_{0};
};

} // namespace video

#endif
