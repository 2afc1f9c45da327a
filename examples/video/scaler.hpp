// From decoded pictures to pixels.
#ifndef VIDEO_SCALER_HPP
#define VIDEO_SCALER_HPP

#include "decoder.hpp"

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
    cv::Mat grey(const Picture &picture, cv::Size size) { return convert(picture, size, 1); }
    cv::Mat bgr(const Picture &picture, cv::Size size) { return convert(picture, size, 3); }

  private:
    cv::Mat convert(const Picture &picture, cv::Size size, int channels);
    cv::Mat scale(const AVFrame &frame, cv::Size size, int channels);

    std::shared_ptr<SwsContext> context_;
    std::array<int, 8> prepared_for_ = {};
};

} // namespace video

#endif
