// A drawing of what was marked in a recording, above what was found.
#ifndef VIDEO_TIMELINE_HPP
#define VIDEO_TIMELINE_HPP

#include "dataset/recordings.hpp"

namespace video
{

// A stretch with one wrong label. That of the background is empty.
struct Mistake {
    double start, end;
    std::string marked, found;

    double seconds() const { return end - start; }
};

struct Chart {
    double start, end;
    std::vector<Bout> marked, found;
    std::vector<Mistake> mistakes; // the longest few, in order of time
};

Chart chart_of(const nlds_intervals *marked, const nlds_intervals *found, double start, double end);

// One line that is also a whole SVG file. A class's place among `classes` gives its colour.
std::string timeline_svg(const Chart &chart, const std::vector<std::string> &classes);

// "1:15.5", "2:01:15"
std::string clock_text(double seconds, int places);

} // namespace video

#endif
