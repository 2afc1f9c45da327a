// A folder that keeps the features of clips from run to run.
#ifndef VIDEO_CACHE_HPP
#define VIDEO_CACHE_HPP

#include "cache/cache_key.hpp"

#include <atomic>

namespace video
{

// Threads may share a cache, and processes its folder.
class Cache
{
  public:
    // Makes the folder if it is missing, or throws.
    explicit Cache(std::string folder);

    // Loads the features, or computes and stores them. A failure to store them loses nothing.
    Features fetch(const Video &source, const Format &format, const Wanted &wanted,
                   const std::function<Features()> &compute);

    // Says how many clips were reused and computed, and what went wrong.
    void tell_of_use();

  private:
    std::string path_of(const std::string &key) const;
    std::optional<Features> load(const std::string &key, const Wanted &wanted);
    void store(const std::string &key, const Features &features);

    std::string folder_;
    CacheKeys keys_;
    std::atomic<std::size_t> reused_{0}, computed_{0}, damaged_{0}, unstored_{0};
    std::string first_failure_; // to store
};

} // namespace video

#endif
