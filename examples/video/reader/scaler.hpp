// From decoded pictures to pixels.
#ifndef VIDEO_SCALER_HPP
#define VIDEO_SCALER_HPP

#include "common/ffmpeg.hpp"
#include "reader/decoder.hpp"

#include <nlds/view.h>

#include <opencv2/core/mat.hpp>

#include <array>

namespace video::reader
{

// One conversion by FFmpeg, which keeps its tables and its memory from call to call.
class Converter
{
  public:
    // As the frame is stored, not upright. It lasts until the next call.
    cv::Mat operator()(const AVFrame &frame, cv::Size size, AVPixelFormat format);

  private:
    std::shared_ptr<SwsContext> context_;
    std::array<int, 8> prepared_for_ = {};
    cv::Mat padded_;
};

// A picture's grey values, upright and in square pixels.
struct Grey {
    nlds_image view;
    double black = 0, white = 1; // as shares of the pixel type's range
};

// For the pictures of one video. What it gives lasts until the next call, and no longer than the
// picture.
class Scaler
{
  public:
    // The decoder's own luma where that will do, and 16 bits if the source has more than 8.
    Grey grey(const Picture &picture);

    // Slower, and rounded as OpenCV's users get it: from colour.
    Grey grey_from_colour(const Picture &picture);

    // 16 bits, upright, and black where the picture is transparent.
    cv::Mat light(const Picture &picture);

    // Fills the canvas, upright. A picture of other proportions gets black bars.
    void paint_rgb(const Picture &picture, cv::Mat &canvas);

  private:
    cv::Mat flattened(const AVFrame &frame, cv::Size size, AVPixelFormat format);

    Converter to_pixels_, to_alpha_;
    std::optional<double> backdrop_; // from 0 to 1: what shows where a picture is transparent
    cv::Mat grey_;
};

} // namespace video::reader

#endif
