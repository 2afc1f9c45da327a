// Lines of JSON. The library is slow to compile, so include this in source files alone, and few.
#ifndef VIDEO_JSON_HPP
#define VIDEO_JSON_HPP

#include "common/text.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace video
{

// Its strings must be UTF-8: see valid_utf8().
using Json = nlohmann::ordered_json;

// Null for no number.
inline Json rounded(std::optional<double> number, int places)
{
    const double scale = std::pow(10, places);
    return number ? Json(std::round(*number * scale) / scale) : Json();
}

// One line, with its end.
inline std::string json_line(const Json &value)
{
    return json_on_one_line(value.dump(0));
}

} // namespace video

#endif
