// What a clip is read from, and what it is brought to.
#ifndef VIDEO_SOURCE_HPP
#define VIDEO_SOURCE_HPP

#include <nlds/video.hpp>

#include <cstddef>
#include <limits>
#include <string>

namespace video
{

// A flow as the one line of text that a model records.
class FlowSettings
{
  public:
    // Reads "METHOD NAME=VALUE..." or "files". Throws std::invalid_argument with the cause.
    explicit FlowSettings(const std::string &text = "dis");

    // Names every setting, so that a change of defaults cannot alter what it means.
    const std::string &text() const { return text_; }
    bool is_from_files() const { return text_ == "files"; }

  private:
    std::string text_;
};

// Null if everything counts.
using Mask = std::shared_ptr<const nlds_video_mask>;

struct Format {
    std::size_t height = 0;
    double frame_rate = 0;
    FlowSettings flow{};
    bool may_enlarge = false; // otherwise a video below the height keeps its own
    Mask mask{};
    double source_rate = 0; // at which the videos were filmed; 0 for what each states
};

struct Video {
    std::string path; // of a file, a pipe or a folder of numbered pictures
    double start = 0, end = std::numeric_limits<double>::infinity(); // the seconds to use
    std::string flow_folder{}; // of its .flo files, unless they are in the usual place
    // As probe() finds them; 0 where that cannot be known.
    std::size_t height = 0;
    double frame_rate = 0;
    double seconds = 0; // as the header says, which may be wrong
};

// Decodes the first frames, and throws, naming the file, unless there are two. A pipe can be read
// only once, so it is left alone.
Video probe(Video video);

// Likewise, and throws if the part lies past the video's end.
Video probe_part(Video part);

// Throws if the part lies past the end of a video of that length, which is 0 if it is unknown.
void require_within(const Video &part, double length);

// The seconds of a probed video or part; 0 if they are not known.
double length_of(const Video &video);

// The path and, for a part of the file, its seconds.
std::string name_of(const Video &video);

// An untrained recognizer with the format's height, rate and flow.
nlds::recognizer recognizer_for(const Format &format);

// Call it before any thread starts. FFmpeg then prints nothing, and OpenCV starts no threads.
void set_up_libraries();

} // namespace video

#endif
