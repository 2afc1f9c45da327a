// What a method says about one clip.
#ifndef VIDEO_VERDICT_HPP
#define VIDEO_VERDICT_HPP

#include "common/text.hpp"
#include "footage/source.hpp"

#include <nlds/prediction.h>

namespace video
{

struct Guess {
    std::string label;
    double probability;
};

struct Neighbour {
    std::string name; // empty if a stored model records none
    std::string label;
    std::optional<Video> video{}; // a stored model has none
    std::size_t frame_count = 0;  // of that video
};

// It is empty for a clip without motion, if the model has seen none. The papers' methods give only
// the label and the nearest clip.
struct Verdict {
    std::optional<std::string> label;
    std::vector<Guess> best; // the likeliest few, in order
    std::optional<double> score, familiarity;
    std::optional<Neighbour> nearest; // among the training clips
};

// The prediction may be null.
Verdict verdict_of(const nlds_recognizer *model, const nlds_prediction *prediction);

} // namespace video

#endif
