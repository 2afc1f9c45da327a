// How a stored frame is to be shown.
#ifndef VIDEO_GEOMETRY_HPP
#define VIDEO_GEOMETRY_HPP

#include "common/ffmpeg.hpp"
#include "reader/decoder.hpp"

namespace video::reader
{

// Crops the frame as its container says, and sets the picture's size and orientation. Exif's
// orientation, if it is not 0, counts where FFmpeg gives none.
void set_geometry(Picture &picture, AVFrame &frame, AVStream &stream, unsigned exif_orientation);

} // namespace video::reader

#endif
