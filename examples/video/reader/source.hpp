// What a clip is read from, and what it is brought to.
#ifndef VIDEO_SOURCE_HPP
#define VIDEO_SOURCE_HPP

#include "reader/decoder.hpp"
#include "reader/flow_settings.hpp"
#include "reader/mask.hpp"

#include <cstddef>
#include <limits>

namespace video
{

struct Format {
    std::size_t height = 0;
    double frame_rate = 0;
    FlowSettings flow{};
    bool may_enlarge = false; // otherwise a video below the height keeps its own
    Mask mask{};
    double source_rate = 0; // at which the videos were filmed; 0 for what each states
};

struct Video {
    std::string path; // of a file, a pipe or a folder of numbered pictures
    double start = 0, end = std::numeric_limits<double>::infinity(); // the seconds to use
    std::string flow_folder{}; // of its .flo files, unless they are in the usual place
    // As probe() finds them; 0 where that cannot be known.
    std::size_t height = 0;
    double frame_rate = 0;
    double seconds = 0; // as the header says, which may be wrong
};

// Decodes the first frames, and throws, naming the file, unless there are two. A pipe can be read
// only once, so it is left alone.
Video probe(Video video);

// Pictures have no rate of their own, and get the one given.
std::unique_ptr<Decoder> open_source(const Video &video, double picture_rate);

// The path and, for a part of the file, its seconds.
std::string name_of(const Video &video);

// So near that no resampling is needed, as 24 is to 25.
bool similar_rates(double a, double b);

// "is damaged from 1.92 to 2.00 s, and from ..."
std::string damage_text(const std::vector<Damage> &damage);

} // namespace video

#endif
