// From videos to features.
#ifndef VIDEO_EXTRACTION_HPP
#define VIDEO_EXTRACTION_HPP

#include "dataset.hpp"

#include <nlds/nlds.hpp>

#include <functional>
#include <map>

namespace video
{

struct Features {
    std::size_t frame_count = 0;
    std::map<std::size_t, std::vector<double>> histograms; // by bin count; frame_count - 1 rows
    std::vector<double> points, descriptors;               // of the cuboids
    nlds::clip clip;
    std::string note; // a line on slight damage, or empty
};

// What to compute in the one pass over a video.
struct Wanted {
    Indices bin_counts;
    bool cuboids = false;
    const nlds_recognizer *recognizer = nullptr;
    // Throws if the method cannot learn from the clip, so that extract_all() counts it as bad.
    std::function<void(const Video &, const Features &)> vet{};
};

// Throws for a clip that has lost a tenth of its frames or more.
Features extract(const Video &source, const Format &format, const Wanted &wanted);

std::runtime_error motionless(const Video &source, const Features &features);

// One for each clip that is left: see deal_with_bad(). `kept` receives their old indices.
std::vector<Features> extract_all(Dataset &dataset, const Wanted &wanted, Indices *kept = nullptr);

} // namespace video

#endif
