// A folder of numbered pictures as a video.
#ifndef VIDEO_PICTURES_HPP
#define VIDEO_PICTURES_HPP

#include "reader/decoder.hpp"

namespace video::reader
{

// A picture that is missing from the series, or cannot be decoded, is damage.
std::unique_ptr<Decoder> open_pictures(const std::string &folder, double frame_rate);

} // namespace video::reader

#endif
