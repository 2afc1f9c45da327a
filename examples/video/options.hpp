// The command line.
#ifndef VIDEO_OPTIONS_HPP
#define VIDEO_OPTIONS_HPP

#include "methods.hpp"

namespace video
{

extern const char *const usage;

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Options {
    std::string command; // a command's name, "help" or "version"
    std::vector<std::string> operands;
    Settings settings;
    std::optional<std::string> group, report, output;
    bool reject = false;
};

// Throws UsageError, also for an option that would have no effect.
Options parse_options(int count, char **arguments);

} // namespace video

#endif
