// Labels as people type them.
#ifndef VIDEO_LABELS_HPP
#define VIDEO_LABELS_HPP

#include <string>

namespace video
{

// Without spaces at its ends, with plain spaces for no-break ones, and in Unicode's composed form.
std::string tidy_label(const std::string &label);

// Equal for labels that differ only by case.
std::string caseless(const std::string &label);

} // namespace video

#endif
