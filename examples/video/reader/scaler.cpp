#include "reader/scaler.hpp"

#include "reader/ffmpeg.hpp"

#include <opencv2/imgproc.hpp>

namespace video
{
namespace
{

// The size for the stored frame. The working size is rounded, so nearly equal proportions fill it.
cv::Size fitted(const Picture &picture, cv::Size size)
{
    constexpr double tolerance = 0.05;
    double widening =
        static_cast<double>(size.width) * picture.height / size.height / picture.width;
    if (widening > 1 + tolerance) {
        size.width = cvCeil(size.width / widening);
    } else if (widening < 1 - tolerance) {
        size.height = cvCeil(size.height * widening);
    }
    return picture.transposed ? cv::Size(size.height, size.width) : size;
}

std::shared_ptr<SwsContext> prepare(const AVFrame &frame, cv::Size size, int channels)
{
    std::shared_ptr<SwsContext> context(sws_alloc_context(), sws_freeContext);
    if (!context) {
        throw std::bad_alloc();
    }
    bool enlarges = size.area() > frame.width * frame.height;
    const std::pair<const char *, int> options[] = {
        {"srcw", frame.width},
        {"srch", frame.height},
        {"src_format", frame.format},
        {"src_range", frame.color_range == AVCOL_RANGE_JPEG},
        {"dstw", size.width},
        {"dsth", size.height},
        {"dst_format", channels == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGR24},
        {"sws_flags", (enlarges ? SWS_BICUBIC : SWS_AREA) | (channels == 1 ? SWS_ACCURATE_RND : 0)},
    };
    for (const auto &[name, value] : options) {
        av_opt_set_int(context.get(), name, value, 0);
    }
    if (sws_init_context(context.get(), nullptr, nullptr) < 0) {
        throw std::invalid_argument("FFmpeg cannot convert its pixels");
    }
    if (channels == 3) {
        const int *table = sws_getCoefficients(frame.colorspace);
        sws_setColorspaceDetails(context.get(), table, frame.color_range == AVCOL_RANGE_JPEG, table,
                                 1, 0, 1 << 16, 1 << 16);
    }
    return context;
}

cv::Mat shown(const Picture &picture, cv::Mat pixels, cv::Size size)
{
    if (picture.transposed) {
        pixels = pixels.t();
    }
    if (picture.mirrored) {
        cv::flip(pixels, pixels, 1);
    }
    if (picture.upside_down) {
        cv::flip(pixels, pixels, 0);
    }
    cv::Mat canvas = cv::Mat::zeros(size, pixels.type());
    pixels.copyTo(canvas(cv::Rect(cv::Point(size - pixels.size()) / 2, pixels.size())));
    return canvas;
}

} // namespace

cv::Mat Scaler::scale(const AVFrame &frame, cv::Size size, int channels)
{
    std::array<int, 8> job = {frame.width,      frame.height, frame.format, frame.color_range,
                              frame.colorspace, size.width,   size.height,  channels};
    if (job != prepared_for_) {
        context_ = prepare(frame, size, channels);
        prepared_for_ = job;
    }
    // The vector code writes whole, aligned blocks.
    cv::Mat padded(size.height + 1, FFALIGN(size.width, 64), CV_8UC(channels));
    std::uint8_t *planes[4] = {padded.data};
    int strides[4] = {static_cast<int>(padded.step)};
    if (sws_scale(context_.get(), frame.data, frame.linesize, 0, frame.height, planes, strides) <
        0) {
        throw std::invalid_argument("FFmpeg cannot convert its pixels");
    }
    return padded(cv::Rect({}, size));
}

cv::Mat Scaler::grey(const Picture &picture, cv::Size size)
{
    return shown(picture, scale(*picture.frame, fitted(picture, size), 1), size);
}

cv::Mat Scaler::bgr(const Picture &picture, cv::Size size)
{
    return shown(picture, scale(*picture.frame, fitted(picture, size), 3), size);
}

cv::Mat Scaler::grey_from_colour(const Picture &picture, cv::Size size)
{
    cv::Size stored(picture.frame->width, picture.frame->height), wanted = fitted(picture, size);
    cv::Mat pixels;
    cv::cvtColor(scale(*picture.frame, stored, 3), pixels, cv::COLOR_BGR2GRAY);
    cv::resize(pixels, pixels, wanted, 0, 0,
               wanted.area() < stored.area() ? cv::INTER_AREA : cv::INTER_CUBIC);
    return shown(picture, pixels, size);
}

} // namespace video
