#include "reader/flow.hpp"

#include "reader/calls.hpp"

#include <opencv2/core/utility.hpp>
#include <opencv2/video/tracking.hpp>

using namespace video::reader;

namespace
{

// A copy without gaps between its rows, which DIS needs.
cv::Mat padded(const cv::Mat &grey, cv::Size least)
{
    cv::Mat larger;
    cv::copyMakeBorder(grey, larger, 0, std::max(least.height - grey.rows, 0), 0,
                       std::max(least.width - grey.cols, 0),
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    return larger;
}

cv::Mat matrix_of(const nlds_image *image, const char *name)
{
    require_pointer(image, name);
    auto fits = [](std::size_t side) { return side >= 1 && side <= NLDS_MAX_FRAME_SIDE; };
    if (!image->data || !fits(image->width) || !fits(image->height) ||
        image->type != NLDS_PIXEL_U8 || image->pixel_stride != 1 ||
        image->row_stride < static_cast<std::ptrdiff_t>(image->width)) {
        fail(NLDS_ERROR_ARGUMENT, std::string(name) +
                                      " must have 8-bit pixels, in rows without gaps that run "
                                      "from the top, and 1 to " +
                                      std::to_string(NLDS_MAX_FRAME_SIDE) + " of them a side");
    }
    return {static_cast<int>(image->height), static_cast<int>(image->width), CV_8U,
            const_cast<void *>(image->data), static_cast<std::size_t>(image->row_stride)};
}

FlowSettings recorded_flow(const nlds_recognizer *recognizer)
{
    std::string recorded = nlds_recognizer_get_flow_description(recognizer);
    if (recorded.empty()) {
        return FlowSettings(nlds_recognizer_is_trained(recognizer) ? "farneback" : "dis");
    }
    try {
        return FlowSettings(recorded);
    } catch (const std::invalid_argument &) {
        fail(NLDS_ERROR_MISMATCH, "the recognizer records the flow \"" + recorded +
                                      "\", which libnlds-video cannot compute");
    }
}

} // namespace

nlds_video_flow::nlds_video_flow(FlowSettings settings, std::size_t working_height)
    : settings_(std::move(settings)), description_(settings_.text()),
      working_height_(working_height)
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

void nlds_video_flow::compute(const cv::Mat &earlier, const cv::Mat &later, cv::Mat &flow)
{
    if (cv::norm(earlier, later, cv::NORM_L1) == 0) {
        flow.setTo(0);
        return;
    }
    // OpenCV runs a nested loop on the calling thread. Frames this small gain nothing from its
    // pool, and its number of threads is the host's to set.
    cv::parallel_for_({0, 1}, [&](const cv::Range &) {
        dis_ ? dis(earlier, later, flow) : farneback(earlier, later, flow);
    });
}

void nlds_video_flow::dis(const cv::Mat &earlier, const cv::Mat &later, cv::Mat &flow)
{
    int finest = settings_.whole("finest");
    while (finest > 0 && later.rows >> finest < settings_.whole("rows")) {
        finest--;
    }
    dis_->setFinestScale(finest);
    // On a smaller frame DIS replaces its settings with its own, or reads out of bounds.
    int patch = settings_.whole("patch") << finest;
    cv::Size least = settings_.is_pythons() ? cv::Size(48, 48) : cv::Size(3 * patch, 2 * patch);
    cv::Mat larger; // empty, or DIS would start from it
    dis_->calc(padded(earlier, least), padded(later, least), larger);
    larger(cv::Rect({}, later.size())).copyTo(flow);
}

// The window covers as much of a small frame as it would at the working size.
void nlds_video_flow::farneback(const cv::Mat &earlier, const cv::Mat &later, cv::Mat &flow) const
{
    double reach = settings_.number("radius") * later.rows / static_cast<double>(working_height_);
    cv::calcOpticalFlowFarneback(earlier, later, flow, settings_.number("scale"),
                                 settings_.whole("levels"), 2 * std::max(cvRound(reach), 1) + 1,
                                 settings_.whole("iterations"), settings_.whole("polynomial"),
                                 settings_.number("sigma"), 0);
}

nlds_status nlds_video_flow_create(const nlds_recognizer *recognizer, const char *description,
                                   nlds_video_flow **out)
{
    return guarded_into(out, [&] {
        require_pointer(recognizer, "recognizer");
        return std::make_unique<nlds_video_flow>(description ? FlowSettings(description)
                                                             : recorded_flow(recognizer),
                                                 nlds_recognizer_get_working_height(recognizer));
    });
}

void nlds_video_flow_destroy(nlds_video_flow *flow)
{
    delete flow;
}

const char *nlds_video_flow_get_description(const nlds_video_flow *flow)
{
    return flow ? flow->description().c_str() : "";
}

nlds_status nlds_video_flow_prepare_feed(const nlds_video_flow *flow, nlds_feed *feed)
{
    return guarded([&] {
        require_pointer(flow, "flow");
        require_pointer(feed, "feed");
        if (flow->settings().whole("deflicker") == 0) {
            nlds::check(nlds_feed_set_deflickering(feed, false));
        }
    });
}

nlds_status nlds_video_flow_compute(void *flow, const nlds_image *earlier, const nlds_image *later,
                                    float *pairs)
{
    return guarded([&] {
        require_pointer(flow, "flow");
        require_pointer(pairs, "pairs");
        cv::Mat from = matrix_of(earlier, "earlier"), to = matrix_of(later, "later");
        if (from.size() != to.size()) {
            fail(NLDS_ERROR_MISMATCH, "the earlier and the later frame differ in size");
        }
        cv::Mat field(to.size(), CV_32FC2, pairs);
        static_cast<nlds_video_flow *>(flow)->compute(from, to, field);
    });
}
