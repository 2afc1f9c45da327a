// Labels as people type them.
#ifndef VIDEO_LABELS_HPP
#define VIDEO_LABELS_HPP

#include <string>

namespace video
{

// Without spaces at its ends, and in Unicode's composed form if it is UTF-8.
std::string tidy_label(const std::string &label);

// Equal for labels that differ only by case.
std::string caseless(const std::string &label);

} // namespace video

#endif
