// What `train` and `evaluate` do with --recordings.
#ifndef VIDEO_RECORDING_COMMANDS_HPP
#define VIDEO_RECORDING_COMMANDS_HPP

#include "commands/command_line.hpp"
#include "dataset/dataset.hpp"

namespace video
{

Flag recordings_flag();

// Throws UsageError for several operands without it.
bool asks_for_recordings(const Arguments &arguments);

// Those of `evaluate` that need --recordings.
Flags scoring_flags();

struct Trained {
    nlds::recognizer recognizer;
    Dataset dataset;
};

Trained train_on_recordings(const Arguments &arguments);
void evaluate_recordings(const Arguments &arguments);

} // namespace video

#endif
