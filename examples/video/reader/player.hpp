// A video's frames in grey, at the working size and at a steady rate, in constant memory.
#ifndef VIDEO_PLAYER_HPP
#define VIDEO_PLAYER_HPP

#include "reader/scaler.hpp"
#include "reader/source.hpp"
#include "reader/sparse_flow.hpp"

namespace video
{

class Player
{
  public:
    // A pause in the picture is played for `longest_hold` frames at most, and its rest is skipped.
    // A source of `wide_height` rows or more is not brought down to the working height.
    Player(const Video &source, Format working, std::size_t longest_hold, std::size_t wide_height);

    // With flow from files, each picture is one frame.
    // Moves to the next frame; false at the end.
    bool next();

    // Never written to again, so it may be kept.
    const cv::Mat &grey() const { return grey_; }

    // The source's picture that is nearest in time.
    const Picture &picture() const { return nearest_->picture; }

    double seconds() const { return seconds_; }

    // True for the first frame and the first after a pause, which follow from no other.
    bool resumes() const { return since_resuming_ == 1; }

    // A source near the working rate keeps its own.
    double frame_rate() const { return format_.frame_rate; }

    std::vector<Damage> take_damage();
    std::size_t pictures_read() const { return pictures_read_; }
    std::size_t sound_pictures() const { return sound_pictures_; }

  private:
    struct Shot {
        Picture picture;
        cv::Mat grey; // empty until it is needed
    };

    bool read_picture();
    const cv::Mat &grey_of(Shot &shot);
    bool show(Shot &shot);
    bool resume();

    std::unique_ptr<Decoder> decoder_;
    double start_, end_;
    Format format_;
    std::size_t longest_hold_, wide_height_;
    Scaler scaler_;
    SparseFlow estimate_flow_;
    cv::Size size_;
    Shot earlier_, later_; // around the present
    const Shot *nearest_ = &later_;
    cv::Mat source_flow_, grey_;
    double resumed_at_ = 0, seconds_ = 0;
    std::size_t since_resuming_ = 0, held_ = 0, pictures_read_ = 0, sound_pictures_ = 0;
};

} // namespace video

#endif
