// A video that is open in libnlds-video, with a listener that may throw.
#ifndef VIDEO_PLAYBACK_HPP
#define VIDEO_PLAYBACK_HPP

#include "footage/source.hpp"

#include <exception>
#include <functional>
#include <vector>

namespace video
{

// A working frame. It lasts until the listener returns.
struct Step {
    std::size_t index;
    double seconds; // on the player's clock
    const nlds_image *frame;
    const nlds_flow *flow;  // from the previous frame; null for the first
    const nlds_image *mask; // or null
};

class Playback
{
  public:
    using Listener = std::function<void(const Step &)>;

    // Has the source's part and the format's flow, mask and source rate.
    Playback(const Video &source, const Format &format);
    Playback(const Playback &) = delete;
    Playback &operator=(const Playback &) = delete;

    nlds_video *get() const { return video_; }

    // It hears of each working frame of the readings that follow.
    void listen(Listener listener);

    // As their namesakes in libnlds-video. They throw, also what the listener threw.
    nlds::clip read_clip(nlds_context *context, const nlds_recognizer *recognizer);
    nlds::clip read_recording(nlds_context *context, const nlds_recognizer *recognizer);
    void scan(nlds_context *context, const nlds_recognizer *recognizer, nlds_scanner *scanner);
    void play(nlds_context *context, const nlds_recognizer *recognizer);

    // Those of the latest reading, without its damage.
    std::vector<std::string> notes() const;

  private:
    static nlds_status hear(void *self, const nlds_image *frame, const nlds_flow *flow,
                            const nlds_image *mask, double seconds) noexcept;
    void check(nlds_status status);

    nlds::video video_;
    Listener listener_;
    std::exception_ptr failure_;
};

// Shows the listener the working frames, and spends no time on their flow.
void play_frames(const Video &source, const Format &format, const Playback::Listener &listener);

} // namespace video

#endif
