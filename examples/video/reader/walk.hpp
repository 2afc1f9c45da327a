// The one pass over a video, which hands each frame and its flow to a sink.
#ifndef VIDEO_WALK_HPP
#define VIDEO_WALK_HPP

#include "reader/source.hpp"

#include <nlds/view.h>

#include <cstdint>
#include <functional>

namespace video
{

// It lasts until the sink returns.
struct Step {
    std::size_t index;
    double seconds; // on the source's clock, which leaps ahead of the index where `resumes` is set
    double frame_rate;
    bool resumes; // at the start and after a pause
    const nlds_image *frame;
    const nlds_flow *flow;  // from the previous frame; null for the first
    const Picture &picture; // the source's, for its own size and colours
};

struct WalkOptions {
    bool with_flow = true;
    std::size_t longest_hold = 50; // the frames of a pause that are played, with zero flow
    // A source of this height or more is a wide view, and keeps its size up to 1080 rows.
    std::size_t wide_height = SIZE_MAX;
    bool stops_at_close_up = false; // once a wide view proves to show something large
    // Hears of damage as it is found. Without it, walk() returns the damage.
    std::function<void(const Damage &)> on_damage;
};

struct Walked {
    std::size_t frame_count = 0;
    std::size_t sound_pictures = 0; // of the source
    bool is_close_up = false;       // and the walk stopped for that
    std::vector<Damage> damage;
};

// It ends early on an interruption. Failures name the video, also those of libnlds in the sink.
Walked walk(const Video &source, const Format &format,
            const std::function<void(const Step &)> &sink, const WalkOptions &options = {});

// Call it before any thread starts.
void set_up_libraries();

} // namespace video

#endif
