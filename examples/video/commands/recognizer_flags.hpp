// The flags that only the recognizer reads.
#ifndef VIDEO_RECOGNIZER_FLAGS_HPP
#define VIDEO_RECOGNIZER_FLAGS_HPP

#include "commands/command_line.hpp"
#include "methods/methods.hpp"

namespace video
{

Flags recognizer_flags();

// Also for scan.
Flag window_flag();
std::optional<std::size_t> window_of(const Arguments &arguments);

// Throws UsageError, also for a flag whose cue is off.
void read_recognizer_flags(const Arguments &arguments, Settings &settings);

} // namespace video

#endif
