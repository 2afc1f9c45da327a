#include "output/encoder.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <opencv2/imgproc.hpp>

namespace video
{
namespace
{

constexpr const char *mark = "drawn by nlds-video";

void close_output(AVFormatContext *format)
{
    avio_closep(&format->pb);
    avformat_free_context(format);
}

} // namespace

void require_drawing_path(const std::string &path)
{
    require_output(path, "an earlier drawing",
                   [](std::string_view start) { return start.find(mark) != start.npos; });
}

void Encoder::check(int status) const
{
    if (status < 0) {
        char cause[AV_ERROR_MAX_STRING_SIZE];
        throw file_error(path_, std::string("cannot be written: ") +
                                    av_make_error_string(cause, sizeof cause, status));
    }
}

Encoder::Encoder(std::string path, cv::Size size, double frame_rate)
    : path_(std::move(path)), replacement_(path_)
{
    constexpr int largest_time_base = 65535; // of MPEG-4, where FFmpeg has no H.264
    AVFormatContext *format = nullptr;
    check(avformat_alloc_output_context2(&format, nullptr, "mp4", nullptr));
    format_.reset(format, close_output);
    const AVCodec *codec = avcodec_find_encoder(format->oformat->video_codec);
    check(codec ? 0 : AVERROR_ENCODER_NOT_FOUND);
    codec_ = own(avcodec_alloc_context3(codec));
    codec_->width = size.width;
    codec_->height = size.height;
    codec_->pix_fmt = AV_PIX_FMT_YUV420P;
    codec_->colorspace = AVCOL_SPC_SMPTE170M; // what OpenCV converts to
    codec_->framerate = av_d2q(frame_rate, largest_time_base);
    codec_->time_base = av_inv_q(codec_->framerate);
    codec_->max_b_frames = 0; // in fragments they would delay the first frame
    codec_->thread_count = 1;
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av_opt_set(codec_.get(), "preset", "veryfast", AV_OPT_SEARCH_CHILDREN); // if it has presets
    check(avcodec_open2(codec_.get(), codec, nullptr));

    AVStream *stream = avformat_new_stream(format, nullptr);
    check(stream ? 0 : AVERROR(ENOMEM));
    stream->time_base = codec_->time_base;
    check(avcodec_parameters_from_context(stream->codecpar, codec_.get()));
    check(av_dict_set(&format->metadata, "comment", mark, 0));
    check(av_opt_set(format->priv_data, "movflags", "frag_keyframe+empty_moov", 0));
    check(avio_open(&format->pb, ("file:" + replacement_.path()).c_str(), AVIO_FLAG_WRITE));
    check(avformat_write_header(format, nullptr));
}

void Encoder::encode(const AVFrame *frame)
{
    check(avcodec_send_frame(codec_.get(), frame));
    Owned<AVPacket> packet = own(av_packet_alloc());
    int status = 0;
    while ((status = avcodec_receive_packet(codec_.get(), packet.get())) == 0) {
        packet->duration = 1;
        av_packet_rescale_ts(packet.get(), codec_->time_base, format_->streams[0]->time_base);
        check(av_interleaved_write_frame(format_.get(), packet.get()));
    }
    check(status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status);
}

void Encoder::add(const cv::Mat &bgr, double seconds)
{
    cv::Mat planes;
    cv::cvtColor(bgr, planes, cv::COLOR_BGR2YUV_I420);
    Owned<AVFrame> frame = own(av_frame_alloc());
    frame->width = bgr.cols;
    frame->height = bgr.rows;
    frame->format = AV_PIX_FMT_YUV420P;
    frame->pts =
        std::max<std::int64_t>(next_stamp_, std::llround(seconds / av_q2d(codec_->time_base)));
    next_stamp_ = frame->pts + 1;
    check(av_image_fill_arrays(frame->data, frame->linesize, planes.data, AV_PIX_FMT_YUV420P,
                               bgr.cols, bgr.rows, 1));
    encode(frame.get());
}

void Encoder::finish()
{
    encode(nullptr);
    check(av_write_trailer(format_.get()));
    check(avio_closep(&format_->pb));
    replacement_.commit();
}

} // namespace video
