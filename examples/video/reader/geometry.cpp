#include "reader/geometry.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace video::reader
{
namespace
{

// FFmpeg tells of it from version 7.1.
void crop([[maybe_unused]] AVFrame &frame, [[maybe_unused]] const AVStream &stream)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
    const AVCodecParameters &codec = *stream.codecpar;
    const AVPacketSideData *margins = av_packet_side_data_get(
        codec.coded_side_data, codec.nb_coded_side_data, AV_PKT_DATA_FRAME_CROPPING);
    if (margins && margins->size >= 16) {
        frame.crop_top = AV_RL32(margins->data);
        frame.crop_bottom = AV_RL32(margins->data + 4);
        frame.crop_left = AV_RL32(margins->data + 8);
        frame.crop_right = AV_RL32(margins->data + 12);
        av_frame_apply_cropping(&frame, AV_FRAME_CROP_UNALIGNED); // margins too wide do nothing
    }
#endif
}

const std::int32_t *display_matrix(const AVFrame &frame, [[maybe_unused]] const AVStream &stream)
{
    const AVFrameSideData *own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const void *matrix = own ? own->data : nullptr;
#if LIBAVFORMAT_VERSION_MAJOR < 61 // later decoders copy the stream's matrix to each frame
    matrix = own ? matrix : av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
    return static_cast<const std::int32_t *>(matrix);
}

// The matrix takes a stored point (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y).
void orient_by_matrix(Picture &picture, const std::int32_t *m)
{
    picture.transposed = std::llabs(m[1]) > std::llabs(m[0]);
    picture.mirrored = m[picture.transposed ? 3 : 0] < 0;
    picture.upside_down = m[picture.transposed ? 1 : 4] < 0;
}

// Exif counts from 1: as stored, mirrored, both, upside down; and then the same after transposing.
void orient_by_exif(Picture &picture, unsigned long orientation)
{
    if (orientation >= 1 && orientation <= 8) {
        unsigned long flips = (orientation - 1) % 4;
        picture.transposed = orientation > 4;
        picture.mirrored = flips == 1 || flips == 2;
        picture.upside_down = flips >= 2;
    }
}

} // namespace

void set_geometry(Picture &picture, AVFrame &frame, AVStream &stream, unsigned exif_orientation)
{
    crop(frame, stream);
    double aspect = av_q2d(av_guess_sample_aspect_ratio(nullptr, &stream, &frame));
    aspect = aspect > 0 && std::isfinite(aspect) ? aspect : 1;
    picture.width = static_cast<int>(std::ceil(frame.width * std::min(aspect, 1.0)));
    picture.height = static_cast<int>(std::ceil(frame.height / std::max(aspect, 1.0)));
    if (const std::int32_t *matrix = display_matrix(frame, stream)) {
        orient_by_matrix(picture, matrix);
    } else {
        const AVDictionaryEntry *tag = av_dict_get(frame.metadata, "Orientation", nullptr, 0);
        orient_by_exif(picture, tag ? std::strtoul(tag->value, nullptr, 10) : exif_orientation);
    }
    if (picture.transposed) {
        std::swap(picture.width, picture.height);
    }
}

} // namespace video::reader
