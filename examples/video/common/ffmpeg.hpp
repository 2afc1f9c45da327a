// FFmpeg's headers, and owners for its objects.
#ifndef VIDEO_FFMPEG_HPP
#define VIDEO_FFMPEG_HPP

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/base64.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <new>

namespace video
{

struct Release {
    void operator()(AVCodecContext *codec) const { avcodec_free_context(&codec); }
    void operator()(AVFormatContext *format) const { avformat_close_input(&format); }
    void operator()(AVFrame *frame) const { av_frame_free(&frame); }
    void operator()(AVPacket *packet) const { av_packet_free(&packet); }
    void operator()(AVIOContext *input) const
    {
        av_freep(&input->buffer);
        avio_context_free(&input);
    }
};

template <class Object>
using Owned = std::unique_ptr<Object, Release>;

// Takes what one of FFmpeg's allocators returned.
template <class Object>
Owned<Object> own(Object *object)
{
    if (!object) {
        throw std::bad_alloc();
    }
    return Owned<Object>(object);
}

} // namespace video

#endif
