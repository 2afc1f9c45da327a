// Commands and their flags as tables, from which parsing and the help text follow.
#ifndef VIDEO_COMMAND_LINE_HPP
#define VIDEO_COMMAND_LINE_HPP

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace video
{

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Flag {
    std::string name;
    std::string value; // what the help calls it; empty if the flag takes none
    std::string help;  // lines of at most 70 characters
    char letter = 0;
};

using Flags = std::vector<Flag>;

Flags operator+(Flags some, const Flags &more);

// The getters throw UsageError for a value that does not suit.
struct Arguments {
    std::vector<std::string> operands;
    std::map<std::string, std::vector<std::string>> flags; // of repeated values, the last counts

    bool has(const std::string &name) const { return flags.count(name) > 0; }
    std::optional<std::string> text(const std::string &name) const;
    std::optional<std::uint64_t> number(const std::string &name, std::uint64_t least,
                                        std::uint64_t most) const;
    std::optional<double> real(const std::string &name, double least, double most) const;
    // The first choice is the default.
    std::size_t choice(const std::string &name, const std::vector<std::string> &choices) const;
    // All values of a flag that takes NAME=NUMBER.
    std::vector<std::pair<std::string, double>> assignments(const std::string &name) const;

    // Throws if the flag is given with any of the others.
    void refuse_beside(const std::string &name, const Flags &others) const;
};

struct Command {
    std::string name, synopsis, summary;
    std::size_t least_operands, most_operands;
    Flags flags; // commands that share a name must agree on whether it takes a value
    int (*run)(const Arguments &arguments); // gives the exit status
};

// Runs the command that the words name, or answers --help or --version.
int run_command_line(const std::vector<Command> &commands, int count, char **words);

} // namespace video

#endif
