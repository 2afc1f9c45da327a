#include "reader/scaler.hpp"

#include <nlds/nlds.hpp>

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <opencv2/imgproc.hpp>

#include <cstring>

namespace video::reader
{
namespace
{

const AVPixFmtDescriptor &layout_of(int format)
{
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format));
}

bool is_deep(int format)
{
    return layout_of(format).comp[0].depth > 8;
}

nlds::error inconvertible(const AVFrame &frame)
{
    std::string name = layout_of(frame.format).name;
    return {NLDS_ERROR_FORMAT, ("FFmpeg cannot convert its pixels, which are " + name).c_str()};
}

std::shared_ptr<SwsContext> prepare(const AVFrame &frame, cv::Size size, AVPixelFormat format)
{
    std::shared_ptr<SwsContext> context(sws_alloc_context(), sws_freeContext);
    if (!context) {
        throw std::bad_alloc();
    }
    bool enlarges = size.area() > frame.width * frame.height;
    bool is_colour = format == AV_PIX_FMT_RGB24 || format == AV_PIX_FMT_BGR24;
    int method = enlarges ? SWS_BICUBIC : SWS_AREA;
    const std::pair<const char *, int> options[] = {
        {"srcw", frame.width},        {"srch", frame.height},
        {"src_format", frame.format}, {"src_range", frame.color_range == AVCOL_RANGE_JPEG},
        {"dstw", size.width},         {"dsth", size.height},
        {"dst_format", format},       {"sws_flags", is_colour ? method : method | SWS_ACCURATE_RND},
    };
    for (const auto &[name, value] : options) {
        av_opt_set_int(context.get(), name, value, 0);
    }
    if (sws_init_context(context.get(), nullptr, nullptr) < 0) {
        throw inconvertible(frame);
    }
    if (is_colour) {
        const int *table = sws_getCoefficients(frame.colorspace);
        sws_setColorspaceDetails(context.get(), table, frame.color_range == AVCOL_RANGE_JPEG, table,
                                 1, 0, 1 << 16, 1 << 16);
    }
    return context;
}

// The size that is shown as `size` once the picture is upright.
cv::Size stored(const Picture &picture, cv::Size size)
{
    return picture.transposed ? cv::Size(size.height, size.width) : size;
}

cv::Size square_size(const Picture &picture)
{
    return stored(picture, {picture.width, picture.height});
}

// Sizes are rounded, so nearly equal proportions fill the canvas.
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
    return size;
}

cv::Mat upright(const Picture &picture, const cv::Mat &pixels)
{
    cv::Mat turned = picture.transposed ? cv::Mat(pixels.t()) : pixels;
    if (picture.mirrored) {
        cv::flip(turned, turned, 1);
    }
    if (picture.upside_down) {
        cv::flip(turned, turned, 0);
    }
    return turned;
}

nlds_image upright(const Picture &picture, nlds_image view)
{
    if (picture.transposed) {
        std::swap(view.width, view.height);
        std::swap(view.pixel_stride, view.row_stride);
    }
    auto reverse = [&](std::size_t count, std::ptrdiff_t &stride) {
        view.data =
            static_cast<const char *>(view.data) + static_cast<std::ptrdiff_t>(count - 1) * stride;
        stride = -stride;
    };
    if (picture.mirrored) {
        reverse(view.width, view.pixel_stride);
    }
    if (picture.upside_down) {
        reverse(view.height, view.row_stride);
    }
    return view;
}

nlds_image view_of(const cv::Mat &grey)
{
    return {grey.data,
            static_cast<std::size_t>(grey.cols),
            static_cast<std::size_t>(grey.rows),
            static_cast<std::ptrdiff_t>(grey.elemSize()),
            static_cast<std::ptrdiff_t>(grey.step),
            grey.depth() == CV_8U ? NLDS_PIXEL_U8 : NLDS_PIXEL_U16};
}

// Whether luma lies in a plane of its own, a byte or a native word to each pixel.
bool has_plain_luma(int format)
{
    const AVPixFmtDescriptor &layout = layout_of(format);
    const AVComponentDescriptor &luma = layout.comp[0];
    std::uint64_t native = luma.depth > 8 && AV_HAVE_BIGENDIAN ? AV_PIX_FMT_FLAG_BE : 0;
    bool is_apart = layout.nb_components == 1 || (layout.flags & AV_PIX_FMT_FLAG_PLANAR) != 0;
    return is_apart && (layout.flags & ~std::uint64_t{AV_PIX_FMT_FLAG_PLANAR}) == native &&
           luma.depth >= 8 && luma.depth <= 16;
}

// As swscale reads them: grey has the full range, and YUV the limited one unless it says otherwise.
Grey luma_of(const AVFrame &frame)
{
    const AVPixFmtDescriptor &layout = layout_of(frame.format);
    const AVComponentDescriptor &luma = layout.comp[0];
    bool is_wide = luma.depth > 8;
    Grey grey = {{frame.data[0], static_cast<std::size_t>(frame.width),
                  static_cast<std::size_t>(frame.height), luma.step, frame.linesize[0],
                  is_wide ? NLDS_PIXEL_U16 : NLDS_PIXEL_U8}};
    double unit = (1 << luma.shift) / (is_wide ? 65535.0 : 255.0);
    bool is_limited = layout.nb_components > 1 && frame.color_range != AVCOL_RANGE_JPEG &&
                      std::strncmp(layout.name, "yuvj", 4) != 0;
    grey.black = unit * (is_limited ? 16 << (luma.depth - 8) : 0);
    grey.white =
        std::min(unit * (is_limited ? 235 << (luma.depth - 8) : (1 << luma.depth) - 1), 1.0);
    return grey;
}

double white_of(const cv::Mat &pixels)
{
    return pixels.depth() == CV_8U ? 255 : 65535;
}

} // namespace

cv::Mat Converter::operator()(const AVFrame &frame, cv::Size size, AVPixelFormat format)
{
    std::array<int, 8> job = {frame.width,      frame.height, frame.format, frame.color_range,
                              frame.colorspace, size.width,   size.height,  format};
    if (job != prepared_for_) {
        context_ = prepare(frame, size, format);
        prepared_for_ = job;
    }
    // The vector code writes whole, aligned blocks.
    padded_.create(size.height + 1, FFALIGN(size.width, 64),
                   CV_MAKETYPE(is_deep(format) ? CV_16U : CV_8U, layout_of(format).nb_components));
    std::uint8_t *planes[4] = {padded_.data};
    int strides[4] = {static_cast<int>(padded_.step)};
    if (sws_scale(context_.get(), frame.data, frame.linesize, 0, frame.height, planes, strides) <
        0) {
        throw inconvertible(frame);
    }
    return padded_(cv::Rect({}, size));
}

// The backdrop is whichever of black and white sets off the first thing that shows. Until something
// does, alpha is ignored: some recorders leave it at 0 throughout.
cv::Mat Scaler::flattened(const AVFrame &frame, cv::Size size, AVPixelFormat format)
{
    cv::Mat pixels = to_pixels_(frame, size, format);
    if ((layout_of(frame.format).flags & AV_PIX_FMT_FLAG_ALPHA) == 0) {
        return pixels;
    }
    cv::Mat alpha;
    cv::extractChannel(to_alpha_(frame, size, AV_PIX_FMT_RGBA), alpha, 3);
    double least = 0, most = 0;
    cv::minMaxLoc(alpha, &least, &most);
    if (!backdrop_ && most > 0) {
        backdrop_ = cv::mean(pixels, alpha)[0] < white_of(pixels) / 2 ? 1 : 0;
    }
    if (backdrop_ && least < 255) {
        cv::Scalar backdrop = cv::Scalar::all(*backdrop_ * white_of(pixels));
        cv::Mat opacity, difference;
        cv::merge(std::vector<cv::Mat>(static_cast<std::size_t>(pixels.channels()), alpha),
                  opacity);
        cv::subtract(pixels, backdrop, difference, cv::noArray(), CV_32F);
        cv::multiply(difference, opacity, difference, 1.0 / 255, CV_32F);
        cv::add(difference, backdrop, pixels, cv::noArray(), pixels.depth());
    }
    return pixels;
}

Grey Scaler::grey(const Picture &picture)
{
    const AVFrame &frame = *picture.frame;
    cv::Size size = square_size(picture);
    AVPixelFormat format = is_deep(frame.format) ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
    Grey grey = has_plain_luma(frame.format) && size == cv::Size(frame.width, frame.height)
                    ? luma_of(frame)
                    : Grey{view_of(flattened(frame, size, format))};
    grey.view = upright(picture, grey.view);
    return grey;
}

Grey Scaler::grey_from_colour(const Picture &picture)
{
    if (is_deep(picture.frame->format)) {
        return grey(picture);
    }
    cv::cvtColor(flattened(*picture.frame, square_size(picture), AV_PIX_FMT_BGR24), grey_,
                 cv::COLOR_BGR2GRAY);
    return {upright(picture, view_of(grey_))};
}

cv::Mat Scaler::light(const Picture &picture)
{
    backdrop_ = 0;
    return upright(picture, flattened(*picture.frame, square_size(picture), AV_PIX_FMT_GRAY16));
}

void Scaler::paint_rgb(const Picture &picture, cv::Mat &canvas)
{
    cv::Size size = fitted(picture, canvas.size());
    if (size != canvas.size()) {
        canvas.setTo(0);
    }
    upright(picture, flattened(*picture.frame, stored(picture, size), AV_PIX_FMT_RGB24))
        .copyTo(canvas(cv::Rect(cv::Point(canvas.size() - size) / 2, size)));
}

} // namespace video::reader
