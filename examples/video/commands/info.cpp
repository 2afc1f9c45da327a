#include "commands/commands.hpp"

#include "commands/recognizer_flags.hpp"
#include "common/text.hpp"
#include "methods/fused_method.hpp"

#include <algorithm>

namespace video
{
namespace
{

using std::to_string;

std::string line(const std::string &name, const std::string &value)
{
    return name + ": " + value + "\n";
}

std::string classes(const nlds_recognizer *model)
{
    if (nlds_recognizer_get_purpose(model) == NLDS_PURPOSE_EMBED) {
        return line("classes", "none; it gives vectors");
    }
    Indices sizes(nlds_recognizer_get_class_count(model));
    for (std::size_t clip = 0; clip < nlds_recognizer_get_clip_count(model); clip++) {
        sizes[nlds_recognizer_get_clip_class(model, clip)]++;
    }
    std::string text = line("classes", to_string(sizes.size()));
    for (std::size_t i = 0; i < sizes.size(); i++) {
        std::string label = printable(nlds_recognizer_get_label(model, i));
        text += "  " + (nlds_recognizer_get_recording_count(model) > 0
                            ? label + "\n"
                            : line(label, counted(sizes[i], "clip")));
    }
    return text;
}

std::string cues(const nlds_recognizer *model)
{
    auto weight = [&](nlds_cue cue) {
        double share = nlds_recognizer_get_trained_weight(model, cue);
        return "weight " + decimal(share, 3) + (share > 0 ? "" : ", left out");
    };
    std::string text = "cues:\n";
    for (const auto &[name, cue] : video_cues) {
        text += "  " + line(name, nlds_recognizer_get_cue(model, cue) ? weight(cue) : "off");
    }
    if (std::size_t channels = nlds_recognizer_get_channel_count(model); channels > 0) {
        text += "  " +
                line("features", weight(NLDS_CUE_FEATURES) + ", " + counted(channels, "channel"));
    }
    return text;
}

std::string remedies_with(const nlds_recognizer *model, bool state)
{
    std::vector<std::string> names;
    for (const auto &[name, remedy] : remedies) {
        if (nlds_recognizer_get_remedy(model, remedy) == state) {
            names.push_back(name);
        }
    }
    return names.empty() ? "none" : joined(names);
}

std::string remedy_lines(const nlds_recognizer *model)
{
    return line("remedies", remedies_with(model, true)) +
           line("remedies off", remedies_with(model, false));
}

std::string chosen_penalty(const nlds_recognizer *model)
{
    double penalty = nlds_recognizer_get_trained_penalty(model);
    return (penalty > 0 ? shortest(penalty) + ", " : "") + "chosen by training";
}

std::string notes(const nlds_recognizer *model)
{
    std::string text;
    for (const std::string &note : training_notes(model)) {
        text += line("note", note);
    }
    return text;
}

std::string format_lines(const nlds_recognizer *model)
{
    std::string flow = nlds_recognizer_get_flow_description(model);
    return line("flow", flow.empty() ? "not recorded" : printable(flow)) +
           line("rate", shortest(nlds_recognizer_get_frame_rate(model))) +
           line("height", to_string(nlds_recognizer_get_working_height(model)));
}

// Each is named as its flag is.
std::string settings(const nlds_recognizer *model)
{
    std::string text = format_lines(model);
    for (const OptionFlag &flag : option_flags) {
        double value = option_of(model, flag.option); // 0 leaves these two to training
        if (value > 0 || nlds_recognizer_get_purpose(model) == NLDS_PURPOSE_CLASSIFY) {
            text += line(flag.name, value > 0 ? shortest(value)
                                    : std::string(flag.name) == "penalty"
                                        ? chosen_penalty(model)
                                        : to_string(nlds_recognizer_get_landmark_count(model)));
        }
    }
    return text + line("seed", to_string(nlds_recognizer_get_seed(model)));
}

std::string option_table(const nlds_recognizer *model)
{
    const char *const effects[] = {"nothing", "model", "features"};
    Table rows = {{"option", "value", "default", "least", "most", "type", "shapes"}};
    for (std::size_t i = 0; i < nlds_option_get_count(); i++) {
        std::string name = nlds_option_get_name(i);
        double value = option_of(model, name.c_str());
        std::replace(name.begin(), name.end(), ' ', '-');
        rows.push_back({name, shortest(value), shortest(nlds_option_get_default(i)),
                        shortest(nlds_option_get_least(i)), shortest(nlds_option_get_most(i)),
                        nlds_option_get_type(i) == NLDS_OPTION_WHOLE ? "whole" : "real",
                        effects[nlds_option_get_effect(i)]});
    }
    return aligned(rows);
}

int run(const Arguments &arguments)
{
    if (arguments.operands.empty() && !arguments.has("options")) {
        throw UsageError("info takes MODEL, --options or both");
    }
    nlds::recognizer model =
        arguments.operands.empty()
            ? nlds::make<nlds_recognizer_create>()
            : nlds::make<nlds_recognizer_load_file>(arguments.operands[0].c_str());
    if (arguments.has("options")) {
        print(option_table(model));
        return 0;
    }
    if (nlds_recognizer_get_purpose(model) == NLDS_PURPOSE_FIND_UNUSUAL) {
        print(line("normal clips", to_string(nlds_recognizer_get_clip_count(model))) +
              line("false alarms", shortest(nlds_recognizer_get_false_alarm_rate(model))) +
              remedy_lines(model) + format_lines(model));
        return 0;
    }
    std::size_t recordings = nlds_recognizer_get_recording_count(model);
    print((recordings > 0 ? line("recordings", to_string(recordings))
                          : line("clips", to_string(nlds_recognizer_get_clip_count(model)))) +
          classes(model) + cues(model) + remedy_lines(model) + settings(model) + notes(model));
    return 0;
}

} // namespace

Command info_command()
{
    return {"info",
            "MODEL",
            "describe a model: its classes, cues and settings",
            0,
            1,
            {{"options", "", "list all that --set takes, with ranges; needs no model"}},
            run};
}

} // namespace video
