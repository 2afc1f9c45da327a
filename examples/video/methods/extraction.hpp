// From videos to features.
#ifndef VIDEO_EXTRACTION_HPP
#define VIDEO_EXTRACTION_HPP

#include "cache/features.hpp"
#include "dataset/dataset.hpp"
#include "footage/playback.hpp"

namespace video
{

// Throws for a clip that has lost a tenth of its frames or more.
Features extract(const Video &source, const Format &format, const Wanted &wanted,
                 Cache *cache = nullptr);

// A line on slight damage, and one for each note.
std::string notes_on(const Video &source, const Features &features);
std::string notes_on(const Video &source, const Playback &playback);

std::runtime_error motionless(const Video &source, const Features &features);

// One for each clip that is left: see deal_with_bad(). `kept` receives their old indices.
std::vector<Features> extract_all(Dataset &dataset, const Wanted &wanted, Indices *kept = nullptr);

} // namespace video

#endif
