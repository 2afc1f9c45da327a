#include "output/data_url.hpp"

#include "common/ffmpeg.hpp"

#include <opencv2/imgproc.hpp>

namespace video
{
namespace
{

cv::Mat copy_of(const nlds_image &packed)
{
    cv::Mat pixels(static_cast<int>(packed.height), static_cast<int>(packed.width), CV_8UC1);
    std::copy_n(static_cast<const unsigned char *>(packed.data), pixels.total(), pixels.data);
    return pixels;
}

std::string data_url(const std::vector<cv::Mat> &planes, AVPixelFormat layout, AVCodecID id,
                     const std::string &type)
{
    constexpr int quantiser = 4;
    Owned<AVCodecContext> codec = own(avcodec_alloc_context3(avcodec_find_encoder(id)));
    Owned<AVFrame> frame = own(av_frame_alloc());
    Owned<AVPacket> packet = own(av_packet_alloc());
    frame->width = codec->width = planes[0].cols;
    frame->height = codec->height = planes[0].rows;
    frame->format = codec->pix_fmt = layout;
    frame->color_range = codec->color_range = AVCOL_RANGE_JPEG;
    frame->quality = quantiser * FF_QP2LAMBDA;
    codec->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
    codec->time_base = {1, 1};
    for (std::size_t i = 0; i < planes.size(); i++) {
        frame->data[i] = planes[i].data;
        frame->linesize[i] = static_cast<int>(planes[i].step);
    }
    if (avcodec_open2(codec.get(), nullptr, nullptr) < 0 ||
        avcodec_send_frame(codec.get(), frame.get()) < 0 ||
        avcodec_receive_packet(codec.get(), packet.get()) < 0) {
        throw std::runtime_error("FFmpeg cannot write a picture as " + type);
    }
    std::vector<char> digits(AV_BASE64_SIZE(static_cast<std::size_t>(packet->size)));
    av_base64_encode(digits.data(), static_cast<int>(digits.size()), packet->data, packet->size);
    return "data:image/" + type + ";base64," + digits.data();
}

} // namespace

std::string photograph_url(const nlds_image &packed)
{
    cv::Mat grey = copy_of(packed), colourless(grey.size(), CV_8UC1, cv::Scalar(128));
    return data_url({grey, colourless, colourless}, AV_PIX_FMT_YUVJ420P, AV_CODEC_ID_MJPEG, "jpeg");
}

std::string heat_map_url(const nlds_image &packed)
{
    cv::Mat colours;
    cv::applyColorMap(copy_of(packed), colours, cv::COLORMAP_VIRIDIS);
    cv::cvtColor(colours, colours, cv::COLOR_BGR2RGB);
    return data_url({colours}, AV_PIX_FMT_RGB24, AV_CODEC_ID_PNG, "png");
}

} // namespace video
