// Whole videos, each with all that happens in it.
#ifndef VIDEO_RECORDINGS_HPP
#define VIDEO_RECORDINGS_HPP

#include "dataset/folds.hpp"

#include <nlds/nlds.hpp>

namespace video
{

struct Recordings {
    Dataset dataset; // of the whole videos, which all have one label without a name
    std::vector<nlds::intervals> marked;
};

// Reads and probes the videos of one or more lists. A row without times marks its whole video.
Recordings read_recordings(const std::vector<std::string> &lists, bool skips_bad);

// As its namesake for a dataset.
Indices deal_with_bad(Recordings &recordings, const std::vector<std::string> &failures);

void append(Recordings &recordings, Recordings more);

// By group or, without groups, by recording.
Folds recording_folds(const Dataset &dataset, std::uint64_t seed);

struct Bout {
    double start, end;
    std::string label;
};

// Cut to the time from `start` to `end`.
std::vector<Bout> bouts_of(const nlds_intervals *intervals, double start, double end);

} // namespace video

#endif
