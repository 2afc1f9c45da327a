// Decoding and optical flow. OpenCV is named only behind this header.
#ifndef VIDEO_PLAYER_HPP
#define VIDEO_PLAYER_HPP

#include <nlds/view.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace video
{

struct Format {
    std::size_t height = 0;
    double frame_rate = 0;
    bool may_enlarge = false; // otherwise a video below the height keeps its own
};

struct Video {
    std::string path;
    Format format;
    double seconds = 0; // as the header says, which may be wrong
};

// Call it before any thread starts. Clips run in parallel, and failures are worded here, so OpenCV
// is to use one thread and print nothing.
void set_up_opencv();

// Decodes the first frames. Throws, naming the file, unless there are at least two.
Video probe(const std::string &path);

// Gives a video's frames in grey, in the working format, in constant memory.
class Player
{
  public:
    Player(const Video &source, Format working);
    ~Player();

    // Moves to the next frame; false at the end. Throws if the video is damaged.
    bool next();

    // Both last until next(). The flow leads from the previous frame; the first has none.
    const nlds_image *frame() const;
    const nlds_flow *flow();

    // Frame n is at n / frame_rate() seconds. A source near the working rate keeps its own.
    double frame_rate() const;

  private:
    struct State;
    std::unique_ptr<State> state_;
};

// Pictures for a page, as data URLs.
std::string photograph_url(const nlds_image &packed);
std::string heat_map_url(const nlds_image &packed);

} // namespace video

#endif
