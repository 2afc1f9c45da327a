// Passes OpenCV's frames, flow, crops and masks to libnlds without a copy.
#include "figures.h"

#include <nlds/video.hpp>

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

nlds::clip clip_of(const std::vector<cv::Mat> &frames, const nlds_recognizer *recognizer)
{
    nlds::video_flow flow = nlds::make<nlds_video_flow_create>(recognizer, nullptr);
    nlds::clip clip = nlds::make<nlds_clip_create>(recognizer);
    nlds::feed feed = nlds::make<nlds_feed_create_for_clip>(clip, nlds_video_flow_compute, flow);
    nlds::check(nlds_video_flow_prepare_feed(flow, feed));
    nlds::check(nlds_clip_set_flow_description(clip, nlds_video_flow_get_description(flow)));
    double seconds = 0;
    for (const cv::Mat &grey : frames) {
        nlds_image frame = image_view(grey);
        nlds::check(nlds_feed_add_frame(feed, nullptr, &frame, seconds));
        seconds += 1.0 / 25;
    }
    nlds::check(nlds_feed_finish(feed, nullptr));
    return clip;
}

cv::Mat matrix_view(const nlds_image &grey)
{
    return {static_cast<int>(grey.height), static_cast<int>(grey.width), CV_8UC1,
            const_cast<void *>(grey.data), static_cast<size_t>(grey.row_stride)};
}

nlds_status farneback(void *, const nlds_image *earlier, const nlds_image *later, float *pairs)
try {
    cv::Mat from = matrix_view(*earlier), to = matrix_view(*later);
    cv::Mat flow(to.size(), CV_32FC2, pairs);
    cv::calcOpticalFlowFarneback(from, to, flow, 0.5, 3, 9, 3, 5, 1.1, 0);
    return NLDS_OK;
} catch (const std::exception &failure) {
    nlds_set_last_error(failure.what());
    return NLDS_ERROR_DATA;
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
    cv::Mat flow(frames[0].size(), CV_32FC2);
    nlds_image first = image_view(frames[0]), second = image_view(frames[1]);
    nlds::check(farneback(nullptr, &first, &second, flow.ptr<float>()));
    double arms = bright_motion_in({16, 0, 64, 48}, frames[0], flow);
    double feet = bright_motion_in({16, 56, 64, 16}, frames[0], flow);
    std::printf("summed flow: %.1f pixels around the arms, %.1f around the feet\n", arms, feet);
    nlds::recognizer recognizer = nlds::make<nlds_recognizer_create>();
    return arms > 10 * feet && nlds_clip_has_motion(clip_of(frames, recognizer).get()) ? 0 : 1;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
