// The only file that includes CLI11, which is slow to compile.
#include "commands/command_line.hpp"

#include "common/text.hpp"

#include <nlds/version.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <charconv>

namespace video
{
namespace
{

const Flags general_flags = {{"help", "", "show this text, or only a command's part of it", 'h'},
                             {"version", "", "show the version"}};

void declare(CLI::App &parser, const Flags &flags)
{
    for (const Flag &flag : flags) {
        if (parser.get_option_no_throw("--" + flag.name)) {
            continue;
        }
        std::string names =
            (flag.letter ? std::string{'-', flag.letter, ','} : "") + "--" + flag.name;
        if (flag.value.empty()) {
            parser.add_flag(names)->description(flag.help)->disable_flag_override();
        } else {
            parser.add_option(names)->description(flag.help)->option_text(flag.value)->take_all();
        }
    }
}

// It takes the flags of all commands, so that one that is out of place can be named as such.
Arguments parse(const std::vector<Command> &commands, int count, char **words)
try {
    CLI::App parser;
    parser.allow_extras()->set_help_flag();
    declare(parser, general_flags);
    for (const Command &command : commands) {
        declare(parser, command.flags);
    }
    parser.parse(count, words);

    Arguments arguments;
    for (const CLI::Option *option : parser.parse_order()) {
        arguments.flags[option->get_lnames()[0]] = option->results();
    }
    // A positional option would take the folder "[a,b]" for a list of two.
    std::vector<std::string> &operands = arguments.operands = parser.remaining();
    auto flags_end = std::find(operands.begin(), operands.end(), "--");
    for (auto word = operands.begin(); word != flags_end; ++word) {
        if (word->size() > 1 && word->front() == '-') {
            throw UsageError(printable(*word) + " is not an option");
        }
    }
    if (flags_end != operands.end()) {
        operands.erase(flags_end);
    }
    return arguments;
} catch (const CLI::ParseError &mistake) {
    throw UsageError(printable(mistake.what()));
}

std::string flags_help(const Flags &flags)
{
    constexpr std::size_t help_column = 24;
    CLI::App parser;
    parser.set_help_flag();
    declare(parser, flags);
    CLI::Formatter formatter;
    formatter.column_width(help_column);
    std::string text;
    for (const CLI::Option *option : parser.get_options()) {
        text += formatter.make_option(option, false);
    }
    return text;
}

// That of the command that is named, or else of all.
std::string help(const std::vector<Command> &commands, const std::vector<std::string> &operands)
{
    std::string all;
    for (const Command &command : commands) {
        std::string own = "nlds-video " + command.name + " " + command.synopsis + "\n  " +
                          command.summary + "\n\n" + flags_help(command.flags) + "\n";
        if (!operands.empty() && operands[0] == command.name) {
            all = own;
            break;
        }
        all += own;
    }
    return all +
           "DIR has one sub-folder of clips for each label, or is a list with the columns path "
           "and\n"
           "label, and optionally group, start, end and flow. A clip is a video, or a folder of\n"
           "numbered pictures. A VIDEO may also be a named pipe, or - for standard input.\n\n" +
           flags_help(general_flags);
}

const Command &take_command(const std::vector<Command> &commands,
                            std::vector<std::string> &operands)
{
    std::vector<std::string> names;
    for (const Command &command : commands) {
        if (!operands.empty() && command.name == operands[0]) {
            operands.erase(operands.begin());
            return command;
        }
        names.push_back(command.name);
    }
    throw UsageError((operands.empty() ? "a command is needed: "
                                       : printable(operands[0]) + " is not a command: use ") +
                     alternatives(names));
}

} // namespace

Flags operator+(Flags some, const Flags &more)
{
    some.insert(some.end(), more.begin(), more.end());
    return some;
}

std::optional<std::string> Arguments::text(const std::string &name) const
{
    if (!has(name)) {
        return std::nullopt;
    }
    if (flags.at(name).back().empty()) {
        throw UsageError("--" + name + " needs a value");
    }
    return flags.at(name).back();
}

std::vector<std::pair<std::string, double>> Arguments::assignments(const std::string &name) const
{
    std::vector<std::pair<std::string, double>> pairs;
    for (const std::string &item : has(name) ? flags.at(name) : std::vector<std::string>()) {
        std::size_t sign = item.rfind('=');
        std::optional<double> number = parse_number(item.substr(sign + 1));
        if (sign == std::string::npos || !number) {
            throw UsageError("--" + name + " takes NAME=NUMBER, not " + printable(item));
        }
        pairs.emplace_back(item.substr(0, sign), *number);
    }
    return pairs;
}

void Arguments::refuse_beside(const std::string &name, const Flags &others) const
{
    for (const Flag &other : others) {
        if (has(name) && has(other.name)) {
            throw UsageError("--" + other.name + " does not apply with --" + name);
        }
    }
}

std::optional<std::uint64_t> Arguments::number(const std::string &name, std::uint64_t least,
                                               std::uint64_t most) const
{
    std::optional<std::string> digits = text(name);
    if (!digits) {
        return std::nullopt;
    }
    std::uint64_t number = 0;
    const char *end = digits->c_str() + digits->size();
    std::from_chars_result result = std::from_chars(digits->c_str(), end, number);
    if (result.ec != std::errc() || result.ptr != end || number < least || number > most) {
        throw UsageError("--" + name + " must be a whole number from " + std::to_string(least) +
                         " to " + std::to_string(most) + ", not " + printable(*digits));
    }
    return number;
}

std::optional<double> Arguments::real(const std::string &name, double least, double most) const
{
    std::optional<std::string> digits = text(name);
    std::optional<double> number = digits ? parse_number(*digits) : std::nullopt;
    if (digits && (!number || *number < least || *number > most)) {
        throw UsageError("--" + name + " must be a number from " + shortest(least) + " to " +
                         decimal(most, 0) + ", not " + printable(*digits));
    }
    return number;
}

std::size_t Arguments::choice(const std::string &name,
                              const std::vector<std::string> &choices) const
{
    std::string chosen = text(name).value_or(choices[0]);
    auto found = std::find(choices.begin(), choices.end(), chosen);
    if (found == choices.end()) {
        throw UsageError("--" + name + " must be " + alternatives(choices) + ", not " +
                         printable(chosen));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

int run_command_line(const std::vector<Command> &commands, int count, char **words)
{
    Arguments arguments = parse(commands, count, words);
    if (arguments.has("help") || arguments.has("version")) {
        print(arguments.has("help") ? help(commands, arguments.operands)
                                    : std::string("nlds-video ") + nlds_version_string() + "\n");
        return 0;
    }
    const Command &command = take_command(commands, arguments.operands);
    for (const auto &given : arguments.flags) {
        if (std::none_of(command.flags.begin(), command.flags.end(),
                         [&](const Flag &flag) { return flag.name == given.first; })) {
            throw UsageError("--" + given.first + " does not apply to " + command.name);
        }
    }
    std::size_t operands = arguments.operands.size();
    if (operands < command.least_operands || operands > command.most_operands) {
        throw UsageError(command.name + " takes " + command.synopsis);
    }
    return command.run(arguments);
}

} // namespace video
