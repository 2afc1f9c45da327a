// Decoded pictures with their true times, and the damage between them.
#ifndef VIDEO_DECODER_HPP
#define VIDEO_DECODER_HPP

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct AVFrame;

namespace video::reader
{

// A frame as it was stored. A Scaler gives its pixels, at any size, in grey or in colour.
struct Picture {
    std::shared_ptr<const AVFrame> frame;
    double seconds = 0;
    int width = 0, height = 0; // as shown: upright, in square pixels, and never enlarged
    bool transposed = false, mirrored = false, upside_down = false; // to be applied in this order
    bool patched = false;                                           // the decoder hid damage in it
};

// Seconds whose frames are missing or patched.
struct Damage {
    double start = 0, end = 0;
    double frames = 0;
};

// Where the pictures' times come from.
enum class Clock : unsigned char {
    of_container,
    of_codec,    // a bare stream that states its rate
    assumed,     // one that does not
    of_pictures, // the rate that a folder was opened with
};

// As the header says, which may be wrong.
struct Timing {
    Clock clock = Clock::of_container;
    double rate = 0;
    double seconds = 0;      // 0 if unknown
    double capture_rate = 0; // of slow motion or a time lapse; 0 if none is stated
};

class Decoder
{
  public:
    virtual ~Decoder() = default;

    // Nothing at the end. Times only rise.
    virtual std::optional<Picture> next() = 0;

    // Before the first picture: those before this second may be left out.
    virtual void skip_towards(double seconds) = 0;

    // What was found since the last call. Damage is known once the picture after it has come.
    virtual std::vector<Damage> take_damage() { return {}; }

    // Known once the first picture has come.
    virtual Timing timing() const = 0;
};

// Asked while a pipe is silent. True ends the input.
using StopRequest = std::function<bool()>;

// A file, a named pipe, or "-" for standard input. It starts no threads.
std::unique_ptr<Decoder> open_video(const std::string &path, StopRequest wants_stop = {});

std::optional<Picture> read_picture_file(const std::string &path);

} // namespace video::reader

#endif
