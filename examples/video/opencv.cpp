// Passes OpenCV's frames, flow, crops and masks to libnlds without a copy.
#include "figures.h"

#include <nlds/nlds.hpp>

#include <opencv2/video/tracking.hpp>

#include <cstdio>
#include <vector>

namespace
{

nlds_image image_view(const cv::Mat &grey)
{
    CV_Assert(grey.type() == CV_8UC1);
    return nlds_image_u8(grey.data, grey.cols, grey.rows, static_cast<ptrdiff_t>(grey.step));
}

nlds_flow flow_view(const cv::Mat &flow)
{
    CV_Assert(flow.type() == CV_32FC2);
    return nlds_flow_interleaved(flow.ptr<float>(), flow.cols, flow.rows,
                                 static_cast<ptrdiff_t>(flow.step));
}

// Synthetic frames stand in for cv::VideoCapture.
std::vector<cv::Mat> film_a_wave()
{
    std::unique_ptr<figure, decltype(&figure_destroy)> actor(
        figure_create(FIGURE_WAVE, 0, 96, 72, false), figure_destroy);
    CV_Assert(actor);
    std::vector<cv::Mat> frames;
    for (size_t t = 0; t < 20; t++) {
        const auto *pixels = static_cast<const uchar *>(figure_frame(actor.get(), t)->data);
        frames.push_back(
            cv::Mat(std::vector<uchar>(pixels, pixels + 96UL * 72), true).reshape(1, 72));
    }
    return frames;
}

bool shows_motion(const std::vector<cv::Mat> &frames, const nlds_recognizer *recognizer)
{
    nlds::clip clip = nlds::make<nlds_clip_create>(recognizer);
    cv::Mat previous, flow;
    for (const cv::Mat &grey : frames) {
        nlds_image frame = image_view(grey);
        if (previous.empty()) {
            nlds::check(nlds_clip_add_frame(clip, nullptr, &frame, nullptr));
        } else {
            cv::calcOpticalFlowFarneback(previous, grey, flow, 0.5, 3, 9, 3, 5, 1.1, 0);
            nlds_flow motion = flow_view(flow);
            nlds::check(nlds_clip_add_frame(clip, nullptr, &frame, &motion));
        }
        grey.copyTo(previous);
    }
    nlds::check(nlds_clip_finish(clip, nullptr));
    return nlds_clip_has_motion(clip);
}

double bright_motion_in(const cv::Rect &box, const cv::Mat &grey, const cv::Mat &flow)
{
    cv::Mat bright = grey > 128;
    nlds_flow part = flow_view(flow(box));
    nlds_image mask = image_view(bright(box));
    nlds::hoof hoof = nlds::make<nlds_hoof_create>(32);
    double histogram[32], length = 0;
    nlds::check(nlds_hoof_compute(hoof, nullptr, &part, &mask, histogram, 32, &length));
    return length;
}

} // namespace

int main()
try {
    std::vector<cv::Mat> frames = film_a_wave();
    cv::Mat flow;
    cv::calcOpticalFlowFarneback(frames[0], frames[1], flow, 0.5, 3, 9, 3, 5, 1.1, 0);
    double arms = bright_motion_in({16, 0, 64, 48}, frames[0], flow);
    double feet = bright_motion_in({16, 56, 64, 16}, frames[0], flow);
    std::printf("summed flow: %.1f pixels around the arms, %.1f around the feet\n", arms, feet);
    nlds::recognizer recognizer = nlds::make<nlds_recognizer_create>();
    return arms > 10 * feet && shows_motion(frames, recognizer) ? 0 : 1;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
