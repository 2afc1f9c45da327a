// What the program's reports are made of.
#ifndef VIDEO_PAGE_HPP
#define VIDEO_PAGE_HPP

#include "common/text.hpp"

#include <nlds/view.h>

namespace video
{

// Each is a name and printable text.
using Facts = std::vector<std::pair<std::string, std::string>>;

// A line for each.
std::string facts_text(const Facts &facts);

// All up to the first section. Its title is "origin: nlds-video kind". The headline is markup.
std::string page_head(const std::string &origin, const std::string &kind,
                      const std::string &headline, const Facts &facts);

// The first row and the first column are headings.
std::string html_table(const Table &rows);

// A name in bold, and a space.
std::string bold(const std::string &name);

// A frame for a film strip. The title and what is drawn over it are markup.
std::string picture_of(const nlds_image &frame, const std::string &title,
                       const std::string &overlay);

} // namespace video

#endif
