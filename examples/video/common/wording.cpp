#include "common/wording.hpp"

#include <charconv>
#include <cmath>

namespace video
{

std::string decimal(double value, int places)
{
    char text[400]; // the largest double has 309 digits
    return {text,
            std::to_chars(text, text + sizeof text, value, std::chars_format::fixed, places).ptr};
}

std::string shortest(double value)
{
    char text[32];
    return {text, std::to_chars(text, text + sizeof text, value).ptr};
}

std::optional<double> parse_number(const std::string &text)
{
    double value = 0;
    const char *end = text.c_str() + text.size();
    std::from_chars_result result = std::from_chars(text.c_str(), end, value);
    if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::string joined(const std::vector<std::string> &names)
{
    std::string listed;
    for (std::size_t i = 0; i < names.size(); i++) {
        listed.append(i == 0 ? "" : ", ").append(names[i]);
    }
    return listed;
}

std::string alternatives(const std::vector<std::string> &names)
{
    std::string listed;
    for (std::size_t i = 0; i < names.size(); i++) {
        listed += (i == 0 ? "" : i + 1 < names.size() ? ", " : " or ") + names[i];
    }
    return listed;
}

std::string name_of_part(const std::string &path, double start, double end)
{
    return path + (start > 0 ? " from " + shortest(start) + " s" : "") +
           (std::isfinite(end) ? " to " + shortest(end) + " s" : "");
}

std::string counted(std::size_t count, const std::string &noun)
{
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

} // namespace video
