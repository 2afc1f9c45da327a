// What a TIFF or PNG file says of itself that FFmpeg does not pass on in all its versions.
#ifndef VIDEO_PICTURE_TAGS_HPP
#define VIDEO_PICTURE_TAGS_HPP

#include "common/ffmpeg.hpp"

namespace video::reader
{

struct PictureTags {
    unsigned orientation = 0; // 1 to 8, as Exif counts them; 0 if there is none
    bool is_jpeg_in_tiff = false;
};

// Nothing is set for other codecs, or if the tags are malformed.
PictureTags read_tags(AVCodecID codec, const AVPacket &packet);

} // namespace video::reader

#endif
