#include "commands/command_line.hpp"

#include "common/text.hpp"

#include <nlds/version.h>

#include <getopt.h>

#include <algorithm>
#include <charconv>

namespace video
{
namespace
{

const Flags general_flags = {{"help", "", "show this text", 'h'},
                             {"version", "", "show the version"}};

const Flag *find_flag(const Flags &flags, const std::string &name)
{
    auto found = std::find_if(flags.begin(), flags.end(),
                              [&](const Flag &flag) { return flag.name == name; });
    return found == flags.end() ? nullptr : &*found;
}

Flags all_flags(const std::vector<Command> &commands)
{
    Flags all;
    for (const Command &command : commands) {
        for (const Flag &flag : command.flags) {
            if (!find_flag(all, flag.name)) {
                all.push_back(flag);
            }
        }
    }
    return all + general_flags;
}

Arguments parse(const Flags &flags, int count, char **words)
{
    constexpr int first_code = 256; // past the letters
    std::vector<option> options;
    std::map<int, std::string> names;
    std::string letters = "-:";
    for (const Flag &flag : flags) {
        int code = flag.letter ? flag.letter : first_code + static_cast<int>(options.size());
        options.push_back({flag.name.c_str(), flag.value.empty() ? no_argument : required_argument,
                           nullptr, code});
        names[code] = flag.name;
        if (flag.letter) {
            letters += flag.letter + std::string(flag.value.empty() ? "" : ":");
        }
    }
    options.push_back({});

    Arguments arguments;
    for (;;) {
        int position = optind;
        int code = getopt_long(count, words, letters.c_str(), options.data(), nullptr);
        if (code == -1) {
            break;
        }
        if (code == '?' || code == ':') {
            throw UsageError(printable(words[position]) +
                             (code == '?' ? " is not an option" : " needs a value"));
        }
        if (code == 1) {
            arguments.operands.emplace_back(optarg);
        } else {
            arguments.flags[names[code]] = optarg ? optarg : "";
        }
    }
    arguments.operands.insert(arguments.operands.end(), words + optind, words + count);
    return arguments;
}

std::string help_entry(std::string term, const std::string &help, std::size_t column)
{
    term.resize(std::max(column, term.size() + 2), ' ');
    for (char letter : help) {
        term += letter == '\n' ? "\n" + std::string(column, ' ') : std::string(1, letter);
    }
    return term + "\n";
}

// Flags stand under the commands that take them.
std::string usage(const std::vector<Command> &commands)
{
    std::string text = "Usage:\n";
    for (const Command &command : commands) {
        text += help_entry("  nlds-video " + command.name + " " + command.synopsis, command.summary,
                           37);
    }
    text += "\nDIR has one sub-folder of clips for each label, or is a CSV list with the columns "
            "path and\n"
            "label, and optionally group, start, end and flow. A clip is a video, or a folder of "
            "numbered\n"
            "pictures. A VIDEO may also be a named pipe, or - for standard input.\n";
    std::vector<std::string> headings;
    std::map<std::string, std::string> sections;
    for (const Flag &flag : all_flags(commands)) {
        std::string heading;
        for (const Command &command : commands) {
            if (find_flag(command.flags, flag.name)) {
                heading += (heading.empty() ? "Options of " : ", ") + command.name;
            }
        }
        heading = heading.empty() ? "Other options" : heading;
        if (sections.count(heading) == 0) {
            headings.push_back(heading);
        }
        std::string letter = flag.letter ? std::string("-") + flag.letter + ", " : "";
        sections[heading] +=
            help_entry("  " + letter + "--" + flag.name + " " + flag.value, flag.help, 22);
    }
    for (const std::string &heading : headings) {
        text.append("\n").append(heading).append(":\n").append(sections[heading]);
    }
    return text;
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
    if (flags.at(name).empty()) {
        throw UsageError("--" + name + " needs a value");
    }
    return flags.at(name);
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
    Arguments arguments = parse(all_flags(commands), count, words);
    if (arguments.has("help") || arguments.has("version")) {
        print(arguments.has("help") ? usage(commands)
                                    : std::string("nlds-video ") + nlds_version_string() + "\n");
        return 0;
    }
    const Command &command = take_command(commands, arguments.operands);
    for (const auto &given : arguments.flags) {
        if (!find_flag(command.flags, given.first)) {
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
