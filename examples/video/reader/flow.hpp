// Optical flow by OpenCV.
#ifndef VIDEO_FLOW_HPP
#define VIDEO_FLOW_HPP

#include "reader/flow_settings.hpp"

#include <nlds/video.h>

#include <opencv2/core/mat.hpp>

namespace cv
{
class DISOpticalFlow;
}

struct nlds_video_flow {
  public:
    nlds_video_flow(video::reader::FlowSettings settings, std::size_t working_height);

    const video::reader::FlowSettings &settings() const { return settings_; }
    const std::string &description() const { return description_; }

    // Into CV_32FC2 of the frames' size. Equal frames cost nothing, and give zeros.
    void compute(const cv::Mat &earlier, const cv::Mat &later, cv::Mat &flow);

  private:
    void dis(const cv::Mat &earlier, const cv::Mat &later, cv::Mat &flow);
    void farneback(const cv::Mat &earlier, const cv::Mat &later, cv::Mat &flow) const;

    video::reader::FlowSettings settings_;
    std::string description_;
    std::size_t working_height_;
    std::shared_ptr<cv::DISOpticalFlow> dis_; // keeps its buffers from frame to frame
};

#endif
