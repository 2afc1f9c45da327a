// Pictures for a page that needs no other file. Each takes packed 8-bit pixels.
#ifndef VIDEO_DATA_URL_HPP
#define VIDEO_DATA_URL_HPP

#include <nlds/view.h>

#include <string>

namespace video
{

std::string photograph_url(const nlds_image &packed);
std::string heat_map_url(const nlds_image &packed);

} // namespace video

#endif
