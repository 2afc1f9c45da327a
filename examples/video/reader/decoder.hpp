// Decoded pictures with their true times, and the damage between them.
#ifndef VIDEO_DECODER_HPP
#define VIDEO_DECODER_HPP

#include <memory>
#include <optional>
#include <string>
#include <vector>

struct AVFrame;

namespace video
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

    // The header may be wrong about both. The length is 0 if it is unknown.
    virtual double stated_rate() const = 0;
    virtual double stated_seconds() const = 0;
};

// A file, a named pipe, or "-" for standard input. It uses the calling thread alone.
std::unique_ptr<Decoder> open_video(const std::string &path);

std::optional<Picture> read_picture_file(const std::string &path);

// Call it before any thread starts. FFmpeg then prints nothing.
void set_up_decoding();

} // namespace video

#endif
