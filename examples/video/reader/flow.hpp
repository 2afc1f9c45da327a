// Optical flow, and frames made along it.
#ifndef VIDEO_FLOW_HPP
#define VIDEO_FLOW_HPP

#include "reader/flow_settings.hpp"

#include <opencv2/core/mat.hpp>

namespace cv
{
class DISOpticalFlow;
}

namespace video
{

class FlowEstimator
{
  public:
    FlowEstimator(FlowSettings settings, std::size_t working_height);

    // CV_32FC2, on the earlier frame's pixels. Equal frames cost nothing, and give zeros.
    cv::Mat operator()(const cv::Mat &earlier, const cv::Mat &later);

  private:
    cv::Mat dis(const cv::Mat &earlier, const cv::Mat &later);
    cv::Mat farneback(const cv::Mat &earlier, const cv::Mat &later) const;

    FlowSettings settings_;
    std::size_t working_height_;
    std::shared_ptr<cv::DISOpticalFlow> dis_; // keeps its buffers from frame to frame
};

// The flow where it explains most of the change, and none elsewhere. Noise that was carried along
// its own chance flow would pass for motion.
cv::Mat trusted(cv::Mat flow, const cv::Mat &earlier, const cv::Mat &later);

// The frame that lies a share of the way from one to another. Repeating or dropping frames instead
// would make steady motion jerk.
cv::Mat between(const cv::Mat &earlier, const cv::Mat &later, const cv::Mat &flow, double share);

// Call it before any thread starts. Clips run in parallel, so OpenCV is to use one thread.
void set_up_flow();

} // namespace video

#endif
