// What `train` does with --unlabelled or --normal.
#ifndef VIDEO_UNLABELLED_HPP
#define VIDEO_UNLABELLED_HPP

#include "commands/recordings.hpp"

namespace video
{

Flags purpose_flags();

// Throws UsageError for a flag that does not suit the purpose.
nlds_purpose purpose_of(const Arguments &arguments);

Trained train_without_labels(const Arguments &arguments, nlds_purpose purpose);

} // namespace video

#endif
