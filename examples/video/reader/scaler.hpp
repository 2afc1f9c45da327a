// From decoded pictures to pixels.
#ifndef VIDEO_SCALER_HPP
#define VIDEO_SCALER_HPP

#include "reader/decoder.hpp"

#include <opencv2/core/mat.hpp>

#include <array>

struct SwsContext;

namespace video
{

// Converts and resizes in one pass. It keeps its tables between calls, so use one for each size.
class Scaler
{
  public:
    // Both are upright. A picture of other proportions than the size gets black bars.
    cv::Mat grey(const Picture &picture, cv::Size size);
    cv::Mat bgr(const Picture &picture, cv::Size size);

    // Slower, and rounded as OpenCV's users get it: colour at full size, then grey, then the size.
    cv::Mat grey_from_colour(const Picture &picture, cv::Size size);

  private:
    cv::Mat scale(const AVFrame &frame, cv::Size size, int channels);

    std::shared_ptr<SwsContext> context_;
    std::array<int, 8> prepared_for_ = {};
};

} // namespace video

#endif
