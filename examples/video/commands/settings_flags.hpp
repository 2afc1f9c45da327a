// The flags that fill Settings.
#ifndef VIDEO_SETTINGS_FLAGS_HPP
#define VIDEO_SETTINGS_FLAGS_HPP

#include "commands/command_line.hpp"
#include "methods/methods.hpp"

namespace video
{

// Those that choose a method, or that only the papers' methods read.
Flags method_flags();

// Those that shape what is learnt.
Flags learning_flags();

// The working height and frame rate.
Flags format_flags();

Flag flow_flag();
Flag mask_flag();
Flag source_rate_flag();
Flag cache_flag();
Flag json_flag();
Flag group_flag();
Flag skip_bad_flag();

std::optional<FlowSettings> flow_of(const Arguments &arguments);
double source_rate_of(const Arguments &arguments);
Mask mask_of(const Arguments &arguments);

// The part of the video that lies between --start and --end, which may be empty.
Video within_times(Video video, const Arguments &arguments);

// Null without --cache.
std::shared_ptr<Cache> cache_of(const Arguments &arguments);

// Throws UsageError, also for a flag that would have no effect.
// `deals_folds` says that stratified folds are drawn, which makes --seed apply to every method.
Settings settings_of(const Arguments &arguments, bool deals_folds,
                     nlds_purpose purpose = NLDS_PURPOSE_CLASSIFY);

} // namespace video

#endif
