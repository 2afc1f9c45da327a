#include "commands/recognizer_flags.hpp"

#include "common/text.hpp"
#include "methods/fused_method.hpp"

#include <algorithm>
#include <sstream>

namespace video
{
namespace
{

constexpr double largest_weight = 1e6, largest_penalty = 1e6;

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

std::map<nlds_cue, double> weights_of(const Arguments &arguments)
{
    std::map<nlds_cue, double> weights;
    for (const std::string &item : items_of(arguments, "weights")) {
        std::string name = item.substr(0, item.find('='));
        nlds_cue cue = named(video_cues, "weights", name);
        std::optional<double> weight =
            parse_number(item.substr(std::min(name.size() + 1, item.size())));
        if (!weight || *weight < 0 || *weight > largest_weight) {
            throw UsageError("--weights takes CUE=NUMBER with a number from 0 to " +
                             decimal(largest_weight, 0) + ", not " + printable(item));
        }
        weights[cue] = *weight;
    }
    return weights;
}

// Training would find these faults only after all flow is computed, or never.
void require_useful_cues(const Arguments &arguments, const Settings &settings)
{
    const std::map<nlds_cue, std::vector<std::string>> flags_of_cues = {
        {NLDS_CUE_DYNAMICS, {"bins", "bands", "order"}}, {NLDS_CUE_CUBOIDS, {"words"}}};
    nlds::recognizer recognizer = make_recognizer(settings, {NLDS_RECOGNIZER_MAX_HEIGHT, 1});
    double total_weight = 0;
    for (const auto &[name, cue] : video_cues) {
        if (nlds_recognizer_get_cue(recognizer, cue)) {
            total_weight += nlds_recognizer_get_weight(recognizer, cue);
            continue;
        }
        if (settings.weights.count(cue) > 0) {
            throw UsageError("--weights names the cue " + name + ", which is off");
        }
        if (auto own = flags_of_cues.find(cue); own != flags_of_cues.end()) {
            for (const std::string &flag : own->second) {
                if (arguments.has(flag)) {
                    throw UsageError(
                        ("--" + flag).append(" does not apply without the cue " + name));
                }
            }
        }
    }
    if (total_weight == 0) {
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
    return {"window", "N",
            "frames in the windows that are learnt and scanned (default 20; for\n"
            "scan, the model's)"};
}

std::optional<std::size_t> window_of(const Arguments &arguments)
{
    return arguments.number("window", 8, NLDS_SCANNER_MAX_WINDOW);
}

Flags recognizer_flags()
{
    return {
        {"cues", "LIST",
         "fused: the cues to use, as in dense,mean, or to leave out, as in\nno-cuboids. They are:" +
             listed(video_cues)},
        {"weights", "LIST", "fused: fixed weights of cues, as in mean=4,dense=1"},
        {"remedies", "LIST",
         "fused: those to use, or none, or those to leave out, as in\nno-mirror,no-pan. They are:" +
             listed(remedies)},
        {"penalty", "X", "fused: the ridge penalty (default: chosen by training)"},
        {"landmarks", "N", "fused: the most training clips that the model compares others with"},
        {"bands", "N", "fused: horizontal bands in a histogram"},
        window_flag(),
    };
}

void read_recognizer_flags(const Arguments &arguments, Settings &settings)
{
    settings.cues = switches_of(arguments, "cues", video_cues);
    settings.weights = weights_of(arguments);
    settings.remedies = switches_of(arguments, "remedies", remedies);
    settings.penalty = arguments.real("penalty", 0, largest_penalty);
    settings.landmarks = arguments.number("landmarks", 2, NLDS_RECOGNIZER_MAX_LANDMARKS);
    settings.bands = arguments.number("bands", 1, NLDS_RECOGNIZER_MAX_BANDS);
    settings.window = window_of(arguments);
    require_useful_cues(arguments, settings);
}

} // namespace video
