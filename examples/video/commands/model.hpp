// A stored model, with the format of video that it expects.
#ifndef VIDEO_MODEL_HPP
#define VIDEO_MODEL_HPP

#include "commands/command_line.hpp"
#include "footage/source.hpp"

#include <nlds/nlds.hpp>

namespace video
{

struct Model {
    nlds::recognizer recognizer;
    Format format;
    std::optional<double> least_familiarity; // what is less familiar is "unknown"
};

Flags reject_flags();

// Heeds --flow, --mask, --reject and --threshold.
Model load_model(const std::string &path, const Arguments &arguments);

void save_model(const nlds_recognizer *recognizer, const std::string &path);

std::vector<std::string> tidy_class_names(const nlds_recognizer *recognizer);

} // namespace video

#endif
