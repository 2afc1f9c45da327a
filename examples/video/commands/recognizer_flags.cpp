#include "commands/recognizer_flags.hpp"

#include "common/text.hpp"
#include "methods/fused_method.hpp"

#include <algorithm>
#include <sstream>

namespace video
{
namespace
{

using nlds::check;

// Commas or spaces part them.
std::vector<std::string> items_of(const Arguments &arguments, const std::string &flag)
{
    std::string list = arguments.text(flag).value_or("");
    std::replace(list.begin(), list.end(), ',', ' ');
    std::istringstream words(list);
    std::vector<std::string> items;
    for (std::string item; words >> item;) {
        items.push_back(item);
    }
    if (items.empty() && arguments.has(flag)) {
        throw UsageError("--" + flag + " needs a value");
    }
    return items;
}

template <class Value>
Value named(const Names<Value> &table, const std::string &flag, const std::string &wanted)
{
    std::vector<std::string> names;
    for (const auto &[name, value] : table) {
        if (name == wanted) {
            return value;
        }
        names.push_back(name);
    }
    throw UsageError("--" + flag + " takes " + alternatives(names) + ", not " + printable(wanted));
}

// "a,b" turns all others off, and "no-a,no-b" leaves all others as they are.
template <class Value>
std::map<Value, bool> switches_of(const Arguments &arguments, const std::string &flag,
                                  const Names<Value> &table)
{
    const std::string negation = "no-";
    auto is_negated = [&](const std::string &item) { return item.rfind(negation, 0) == 0; };
    std::vector<std::string> items = items_of(arguments, flag);
    std::map<Value, bool> switches;
    if (!std::all_of(items.begin(), items.end(), is_negated)) {
        if (std::any_of(items.begin(), items.end(), is_negated)) {
            throw UsageError("--" + flag + " takes those to use or those to leave out, not both");
        }
        for (const auto &row : table) {
            switches[row.second] = false;
        }
    }
    for (const std::string &item : items) {
        if (is_negated(item)) {
            switches[named(table, flag, item.substr(negation.size()))] = false;
        } else if (item != "none") {
            switches[named(table, flag, item)] = true;
        }
    }
    return switches;
}

std::size_t option_named(const std::string &name)
{
    std::size_t option = 0;
    check(nlds_option_find(name.c_str(), &option));
    return option;
}

bool is_whole(std::size_t option)
{
    return nlds_option_get_type(option) == NLDS_OPTION_WHOLE;
}

void set_weights(const Arguments &arguments, nlds_recognizer *recognizer)
{
    for (const std::string &item : items_of(arguments, "weights")) {
        std::string name = item.substr(0, item.find('='));
        nlds_cue cue = named(video_cues, "weights", name);
        std::optional<double> weight =
            parse_number(item.substr(std::min(name.size() + 1, item.size())));
        if (!weight || nlds_recognizer_set_weight(recognizer, cue, *weight) != NLDS_OK) {
            throw UsageError("--weights takes CUE=NUMBER with a number from 0 to " +
                             decimal(nlds_option_get_most(option_named(name + "/weight")), 0) +
                             ", not " + printable(item));
        }
        if (!nlds_recognizer_get_cue(recognizer, cue)) {
            throw UsageError("--weights names the cue " + name + ", which is off");
        }
    }
}

void set_by_flag(const Arguments &arguments, const OptionFlag &flag, nlds_recognizer *recognizer)
{
    std::size_t option = option_named(flag.option);
    double least = nlds_option_get_least(option), most = nlds_option_get_most(option);
    double value =
        is_whole(option)
            ? static_cast<double>(*arguments.number(flag.name, static_cast<std::uint64_t>(least),
                                                    static_cast<std::uint64_t>(most)))
            : *arguments.real(flag.name, least, most);
    check(nlds_recognizer_set_option(recognizer, flag.option, value));
    for (const auto &[name, cue] : video_cues) {
        if (std::string(flag.option).rfind(name + "/", 0) == 0 &&
            !nlds_recognizer_get_cue(recognizer, cue)) {
            throw UsageError(std::string("--") + flag.name + " does not apply without the cue " +
                             name);
        }
    }
}

void set_by_name(const Arguments &arguments, nlds_recognizer *recognizer, Settings &settings)
{
    for (const auto &[name, value] : arguments.assignments("set")) {
        if (nlds_recognizer_set_option(recognizer, name.c_str(), value) != NLDS_OK) {
            throw UsageError("--set: " + printable(nlds_last_error()) +
                             "; nlds-video info --options lists them");
        }
        if (option_named(name) == option_named(height_option)) {
            settings.height = static_cast<std::size_t>(value);
        } else if (option_named(name) == option_named(rate_option)) {
            settings.frame_rate = value;
        }
    }
}

// Training would find this fault only after all flow is computed.
void require_a_weight(const nlds_recognizer *recognizer)
{
    if (std::none_of(video_cues.begin(), video_cues.end(), [&](const auto &cue) {
            return nlds_recognizer_get_cue(recognizer, cue.second) &&
                   nlds_recognizer_get_weight(recognizer, cue.second) > 0;
        })) {
        throw UsageError("--cues and --weights must leave a cue with a weight above 0");
    }
}

// In lines that fit the help.
template <class Value>
std::string listed(const Names<Value> &table)
{
    constexpr std::size_t names_in_line = 5;
    std::string text;
    for (std::size_t i = 0; i < table.size(); i++) {
        text += (i == 0 ? "\n" : i % names_in_line == 0 ? ",\n" : ", ") + table[i].first;
    }
    return text;
}

} // namespace

Flag window_flag()
{
    return {"window", "N", "frames in the sliding window (default: the model's)"};
}

std::optional<std::size_t> window_of(const Arguments &arguments)
{
    return arguments.number("window", 8, NLDS_SCANNER_MAX_WINDOW);
}

Flags recognizer_flags()
{
    Flags flags = {
        {"cues", "LIST",
         "fused: the cues to use, as in dense,mean, or to leave out, as in\nno-cuboids. They are:" +
             listed(video_cues)},
        {"weights", "LIST", "fused: fixed weights of cues, as in mean=4,dense=1"},
        {"remedies", "LIST",
         "fused: those to use, or none, or those to leave out, as in\nno-mirror,no-pan. They are:" +
             listed(remedies)},
        {"set", "NAME=X", "fused: any option that info --options lists; may be repeated"},
    };
    for (const OptionFlag &flag : option_flags) {
        std::size_t option = option_named(flag.option);
        flags.push_back(
            {flag.name, is_whole(option) ? "N" : "X",
             flag.help + (" (default " + shortest(nlds_option_get_default(option)) + ")")});
    }
    return flags;
}

void read_recognizer_flags(const Arguments &arguments, Settings &settings)
{
    nlds::recognizer recognizer = nlds::make<nlds_recognizer_create>();
    check(nlds_recognizer_set_purpose(recognizer, settings.purpose));
    for (auto [cue, is_on] : switches_of(arguments, "cues", video_cues)) {
        check(nlds_recognizer_set_cue(recognizer, cue, is_on));
    }
    for (auto [remedy, is_on] : switches_of(arguments, "remedies", remedies)) {
        check(nlds_recognizer_set_remedy(recognizer, remedy, is_on));
    }
    set_weights(arguments, recognizer);
    for (const OptionFlag &flag : option_flags) {
        if (arguments.has(flag.name)) {
            set_by_flag(arguments, flag, recognizer);
        }
    }
    set_by_name(arguments, recognizer, settings);
    if (settings.purpose != NLDS_PURPOSE_FIND_UNUSUAL) {
        require_a_weight(recognizer);
    }
    settings.options = changed_options(recognizer);
}

} // namespace video
