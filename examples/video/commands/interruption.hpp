// Ctrl-C as the end of the input, so that what is known can still be printed.
#ifndef VIDEO_INTERRUPTION_HPP
#define VIDEO_INTERRUPTION_HPP

#include <nlds/video.h>

namespace video
{

// While it lives, the first SIGINT or SIGTERM only stops the video. There is one at a time.
class Interruption
{
  public:
    explicit Interruption(nlds_video *video);
    Interruption(const Interruption &) = delete;
    Interruption &operator=(const Interruption &) = delete;
    ~Interruption();
};

bool is_interrupted();

// Ends the program by the signal that stopped a video, if any, as a shell expects.
void pass_on_interruption();

} // namespace video

#endif
