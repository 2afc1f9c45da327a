// A video's pictures within a part, on the player's clock.
#ifndef VIDEO_READER_SOURCE_HPP
#define VIDEO_READER_SOURCE_HPP

#include "reader/decoder.hpp"

#include <limits>

namespace video::reader
{

// What the first pictures show of a video.
struct Facts {
    int width = 0, height = 0;
    Timing timing;
};

// What a caller says of a video.
struct Selection {
    std::string path;
    double start = 0, end = std::numeric_limits<double>::infinity();
    double source_rate = 0; // 0 if it is not stated
};

// Decodes the first frames of what is no pipe, and throws unless there are two.
Facts probe(const std::string &path);

// The path and, for a part of the file, its seconds.
std::string name_of(const Selection &selection);

// So near that no resampling is needed, as 24 is to 25.
bool similar_rates(double a, double b);

// The timing on the player's clock. That of pictures is 0 unless a source rate is stated.
Timing as_played(Timing timing, double source_rate);

// The player's seconds for each true one.
double slow_motion_of(const Timing &timing, double source_rate);

// "is damaged from 1.92 to 2.00 s, from ..."
std::string damage_text(const std::vector<Damage> &damage);

class Source
{
  public:
    // A folder plays at `picture_rate` unless a source rate is stated. With `counts_all`, the
    // pictures before the part are not skipped, so that decoded_count() is true.
    Source(const Selection &selection, double picture_rate, bool counts_all,
           StopRequest wants_stop);

    // Nothing at the end of the part, or once a stop is wanted.
    std::optional<Picture> next();

    // What was found within the part since the last call.
    std::vector<Damage> take_damage();

    Timing timing() const { return decoder_->timing(); }

    // Where the video ends, once next() has met that; otherwise 0.
    double length() const { return length_; }

    std::size_t decoded_count() const { return decoded_count_; }
    std::size_t sound_count() const { return sound_count_; }

  private:
    double stretch() const;

    Selection selection_;
    StopRequest wants_stop_;
    std::unique_ptr<Decoder> decoder_;
    double reached_ = 0, length_ = 0;
    std::size_t decoded_count_ = 0, sound_count_ = 0;
};

} // namespace video::reader

#endif
