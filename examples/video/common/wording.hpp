// Numbers and lists in sentences, the same in every locale.
#ifndef VIDEO_WORDING_HPP
#define VIDEO_WORDING_HPP

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace video
{

std::string decimal(double value, int places);

// The fewest digits that read back as the same number.
std::string shortest(double value);

// Nothing unless the whole text is a finite number.
std::optional<double> parse_number(const std::string &text);

// "a, b, c"
std::string joined(const std::vector<std::string> &names);

// "a, b or c"
std::string alternatives(const std::vector<std::string> &names);

// "a.mp4 from 2 s to 3.5 s". The start is left out if it is 0, and the end if it is infinite.
std::string name_of_part(const std::string &path, double start, double end);

// "1 clip", "2 clips"
std::string counted(std::size_t count, const std::string &noun);

} // namespace video

#endif
