#include "reader/flow.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

namespace video
{
namespace
{

cv::Mat carried(const cv::Mat &grey, const cv::Mat &flow, double share)
{
    cv::Mat_<cv::Vec2f> sources = flow * -share;
    for (int y = 0; y < sources.rows; y++) {
        for (int x = 0; x < sources.cols; x++) {
            sources(y, x) += cv::Vec2f(static_cast<float>(x), static_cast<float>(y));
        }
    }
    cv::Mat moved;
    cv::remap(grey, moved, sources, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return moved;
}

cv::Mat local_mismatch(const cv::Mat &a, const cv::Mat &b)
{
    cv::Mat difference, energy;
    cv::subtract(a, b, difference, cv::noArray(), CV_32F);
    cv::blur(difference.mul(difference), energy, {15, 15});
    return energy;
}

cv::Mat padded(const cv::Mat &grey, cv::Size least)
{
    cv::Mat larger;
    cv::copyMakeBorder(grey, larger, 0, std::max(least.height - grey.rows, 0), 0,
                       std::max(least.width - grey.cols, 0),
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    return larger;
}

} // namespace

FlowEstimator::FlowEstimator(FlowSettings settings, std::size_t working_height)
    : settings_(std::move(settings)), working_height_(working_height)
{
    if (settings_.method() == "dis") {
        dis_ = cv::DISOpticalFlow::create();
        dis_->setPatchSize(settings_.whole("patch"));
        dis_->setPatchStride(settings_.whole("stride"));
        dis_->setGradientDescentIterations(settings_.whole("descents"));
        dis_->setVariationalRefinementIterations(settings_.whole("refinements"));
        dis_->setVariationalRefinementAlpha(static_cast<float>(settings_.number("alpha")));
        dis_->setVariationalRefinementDelta(static_cast<float>(settings_.number("delta")));
        dis_->setVariationalRefinementGamma(static_cast<float>(settings_.number("gamma")));
        dis_->setUseMeanNormalization(settings_.whole("normalise") == 1);
        dis_->setUseSpatialPropagation(settings_.whole("propagate") == 1);
    }
}

cv::Mat FlowEstimator::operator()(const cv::Mat &earlier, const cv::Mat &later)
{
    if (earlier.data == later.data || cv::norm(earlier, later, cv::NORM_L1) == 0) {
        return cv::Mat::zeros(later.size(), CV_32FC2);
    }
    return dis_ ? dis(earlier, later) : farneback(earlier, later);
}

cv::Mat FlowEstimator::dis(const cv::Mat &earlier, const cv::Mat &later)
{
    int finest = settings_.whole("finest");
    while (finest > 0 && later.rows >> finest < settings_.whole("rows")) {
        finest--;
    }
    dis_->setFinestScale(finest);
    // On a smaller frame DIS replaces its settings with its own, or reads out of bounds.
    int patch = settings_.whole("patch") << finest;
    cv::Size least(3 * patch, 2 * patch);
    cv::Mat flow; // empty, or DIS would start from it
    dis_->calc(padded(earlier, least), padded(later, least), flow);
    return flow(cv::Rect({}, later.size()));
}

// The window covers as much of a small frame as it would at the working size.
cv::Mat FlowEstimator::farneback(const cv::Mat &earlier, const cv::Mat &later) const
{
    double reach = settings_.number("radius") * later.rows / static_cast<double>(working_height_);
    cv::Mat flow;
    cv::calcOpticalFlowFarneback(earlier, later, flow, settings_.number("scale"),
                                 settings_.whole("levels"), 2 * std::max(cvRound(reach), 1) + 1,
                                 settings_.whole("iterations"), settings_.whole("polynomial"),
                                 settings_.number("sigma"), 0);
    return flow;
}

cv::Mat trusted(cv::Mat flow, const cv::Mat &earlier, const cv::Mat &later)
{
    constexpr double most_unexplained = 0.5;
    cv::Mat unexplained = local_mismatch(earlier, carried(later, flow, -1));
    return flow.setTo(0, unexplained > most_unexplained * local_mismatch(earlier, later));
}

cv::Mat between(const cv::Mat &earlier, const cv::Mat &later, const cv::Mat &flow, double share)
{
    cv::Mat blend;
    cv::addWeighted(carried(earlier, flow, share), 1 - share, carried(later, flow, share - 1),
                    share, 0, blend);
    return blend;
}

void set_up_flow()
{
    cv::setNumThreads(0);
}

} // namespace video
