// Ctrl-C as the end of the input, so that what is known can still be printed.
#ifndef VIDEO_INTERRUPTION_HPP
#define VIDEO_INTERRUPTION_HPP

namespace video
{

// From now on the first SIGINT or SIGTERM is only noted, and wakes a read that waits.
void catch_interruption();

bool is_interrupted();

// Ends the program by the signal that was noted, if any, as a shell expects.
void pass_on_interruption();

} // namespace video

#endif
