// What one pass over a video yields, and its bytes in a cache.
#ifndef VIDEO_FEATURES_HPP
#define VIDEO_FEATURES_HPP

#include <nlds/nlds.hpp>

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace video
{

struct Video;

struct Features {
    std::size_t frame_count = 0;                           // at least 2; 0 if damage ruined it
    std::map<std::size_t, std::vector<double>> histograms; // by bin count; frame_count - 1 rows
    std::vector<double> points, descriptors;               // of the cuboids
    nlds::clip clip;
    std::string damage;             // "is damaged from ...", or empty
    std::vector<std::string> notes; // what else a user should know of the video
};

// What to compute in the one pass over a video: the papers' features, or the recognizer's clip.
struct Wanted {
    std::vector<std::size_t> bin_counts;
    bool cuboids = false;
    const nlds_recognizer *recognizer = nullptr;
    // Throws if the method cannot learn from the clip, so that extract_all() counts it as bad.
    std::function<void(const Video &, const Features &)> vet{};
    bool is_recording = false; // of the recognizer's clip
};

inline Wanted recording_for(const nlds_recognizer *recognizer)
{
    return {{}, false, recognizer, {}, true};
}

std::string clip_bytes(const nlds_clip *clip);

// In this machine's byte order.
std::string features_to_bytes(const Features &features);

// Throws std::runtime_error unless the bytes hold what is wanted, in sizes that agree.
Features features_from_bytes(std::string_view bytes, const Wanted &wanted);

} // namespace video

#endif
