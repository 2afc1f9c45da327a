#include "reader/flow_settings.hpp"

#include "common/wording.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace video::reader
{
namespace
{

struct Setting {
    const char *name;
    double usual, least, most;
    bool whole;
};

const std::map<std::string, std::vector<Setting>> methods = {
    {"dis",
     {
         {"finest", 1, 0, 4, true},
         {"patch", 8, 4, 16, true}, // OpenCV pads its frames by 16
         {"stride", 6, 1, 16, true},
         {"descents", 8, 2, 200, true}, // shared between two passes
         {"refinements", 0, 0, 100, true},
         {"alpha", 20, 0.01, 1000, false},
         {"delta", 5, 0, 1000, false},
         {"gamma", 10, 0, 1000, false},
         {"normalise", 1, 0, 1, true},
         {"propagate", 1, 0, 1, true},
         {"rows", 48, 0, 1080, true},
         {"deflicker", 1, 0, 1, true},
     }},
    // Models of format 1 record no flow, and mean these values.
    {"farneback",
     {
         {"scale", 0.5, 0.1, 0.9, false},
         {"levels", 3, 1, 10, true},
         {"radius", 4, 1, 50, true},
         {"iterations", 3, 1, 100, true},
         {"polynomial", 5, 3, 15, true},
         {"sigma", 1.1, 0.5, 10, false},
         {"deflicker", 0, 0, 1, true},
     }},
};

// What the Python package of 1.1 recorded, and what that means.
const char *const python_name = "python-dis";
const char *const python_settings = "dis stride=4 descents=16 refinements=5";

} // namespace

FlowSettings::FlowSettings(const std::string &text) : is_pythons_(text == python_name)
{
    std::istringstream words(is_pythons_ ? python_settings : text);
    words >> method_;
    if (methods.count(method_) == 0) {
        throw std::invalid_argument("the flow must be dis, farneback or files, not " + method_);
    }
    for (const Setting &setting : methods.at(method_)) {
        values_[setting.name] = setting.usual;
    }
    for (std::string assignment; words >> assignment;) {
        set(assignment);
    }
    if (method_ == "dis" && number("stride") > number("patch")) {
        throw std::invalid_argument("the flow's stride must not exceed its patch");
    }
}

void FlowSettings::set(const std::string &assignment)
{
    const std::vector<Setting> &settings = methods.at(method_);
    std::string name = assignment.substr(0, assignment.find('='));
    auto setting = std::find_if(settings.begin(), settings.end(),
                                [&](const Setting &each) { return each.name == name; });
    if (setting == settings.end()) {
        throw std::invalid_argument("the flow has no setting " + name + "; its defaults are " +
                                    FlowSettings(method_).text());
    }
    std::optional<double> value =
        parse_number(assignment.substr(std::min(name.size() + 1, assignment.size())));
    if (!value || *value < setting->least || *value > setting->most ||
        (setting->whole && *value != std::floor(*value))) {
        throw std::invalid_argument("the flow's " + name + " must be a " +
                                    (setting->whole ? "whole " : "") + "number from " +
                                    shortest(setting->least) + " to " + shortest(setting->most) +
                                    ", which " + assignment + " is not");
    }
    values_[name] = *value;
}

std::string FlowSettings::text() const
{
    if (is_pythons_) {
        return python_name;
    }
    std::string line = method_;
    for (const Setting &setting : methods.at(method_)) {
        line.append(" ").append(setting.name).append("=").append(shortest(number(setting.name)));
    }
    return line;
}

} // namespace video::reader
