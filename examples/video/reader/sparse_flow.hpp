// Flow in a large frame, computed only where the picture changes.
#ifndef VIDEO_SPARSE_FLOW_HPP
#define VIDEO_SPARSE_FLOW_HPP

#include "reader/flow.hpp"

#include <vector>

namespace video
{

class SparseFlow
{
  public:
    SparseFlow(FlowSettings settings, std::size_t working_height);

    // As a FlowEstimator gives it, but it lasts only until the next call. A frame that is not far
    // above the working height gets flow all over.
    cv::Mat operator()(const cv::Mat &earlier, const cv::Mat &later);

    // The last flow is zero outside these.
    const std::vector<cv::Rect> &regions() const { return regions_; }

    // Whether, in most of the first frames that changed, something did that is large in the frame.
    bool shows_close_up() const;

  private:
    FlowEstimator estimate_;
    int working_height_;
    cv::Mat flow_;
    std::vector<cv::Rect> regions_;
    std::size_t judged_frames_ = 0, close_frames_ = 0;
};

} // namespace video

#endif
