// The flags that set the recognizer's options.
#ifndef VIDEO_RECOGNIZER_FLAGS_HPP
#define VIDEO_RECOGNIZER_FLAGS_HPP

#include "commands/command_line.hpp"
#include "methods/methods.hpp"

namespace video
{

// A flag that sets one of the recognizer's options, whose range and default the library gives.
struct OptionFlag {
    const char *name, *option, *help;
};

inline const OptionFlag option_flags[] = {
    {"window", "recognizer/window", "frames in the windows that are learnt"},
    {"bins", "dynamics/bins", "bins in a histogram; 32 for hoof and mean"},
    {"bands", "dynamics/bands", "horizontal bands in a histogram"},
    {"order", "dynamics/order", "order of the dynamical systems; 3 for hoof"},
    {"words", "cuboids/word count", "words in the codebook"},
    {"landmarks", "recognizer/landmarks",
     "the most clips that the model keeps; at 0, 1024 or 32 a class"},
    {"penalty", "recognizer/penalty", "the ridge penalty; at 0, training chooses it"},
};

// These have flags that serve every method.
constexpr const char *height_option = "motion/working height",
                     *rate_option = "recognizer/frame rate";

Flags recognizer_flags();

// For scan.
Flag window_flag();
std::optional<std::size_t> window_of(const Arguments &arguments);

// Throws UsageError, also for a flag whose cue is off.
void read_recognizer_flags(const Arguments &arguments, Settings &settings);

} // namespace video

#endif
