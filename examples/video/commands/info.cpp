#include "commands/commands.hpp"

#include "common/text.hpp"
#include "methods/fused_method.hpp"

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
    Indices sizes(nlds_recognizer_get_class_count(model));
    for (std::size_t clip = 0; clip < nlds_recognizer_get_clip_count(model); clip++) {
        sizes[nlds_recognizer_get_clip_class(model, clip)]++;
    }
    std::string text = line("classes", to_string(sizes.size()));
    for (std::size_t i = 0; i < sizes.size(); i++) {
        text +=
            "  " + line(printable(nlds_recognizer_get_label(model, i)), counted(sizes[i], "clip"));
    }
    return text;
}

std::string cues(const nlds_recognizer *model)
{
    auto weight = [&](nlds_cue cue) {
        return "weight " + decimal(nlds_recognizer_get_trained_weight(model, cue), 3);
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

// Each is named as its flag is.
std::string settings(const nlds_recognizer *model)
{
    std::string flow = nlds_recognizer_get_flow_description(model);
    std::string text = line("flow", flow.empty() ? "not recorded" : printable(flow)) +
                       line("rate", shortest(nlds_recognizer_get_frame_rate(model))) +
                       line("height", to_string(nlds_recognizer_get_working_height(model)));
    for (const auto &[name, get] : {std::pair{"window", &nlds_recognizer_get_window},
                                    {"bins", nlds_recognizer_get_bins},
                                    {"bands", nlds_recognizer_get_bands},
                                    {"order", nlds_recognizer_get_order},
                                    {"words", nlds_recognizer_get_word_count},
                                    {"landmarks", nlds_recognizer_get_landmark_count}}) {
        text += line(name, to_string(get(model)));
    }
    double penalty = nlds_recognizer_get_penalty(model);
    return text + line("penalty", penalty > 0 ? shortest(penalty) : "chosen by training") +
           line("seed", to_string(nlds_recognizer_get_seed(model)));
}

int run(const Arguments &arguments)
{
    nlds::recognizer model = nlds::make<nlds_recognizer_load_file>(arguments.operands[0].c_str());
    print(line("clips", to_string(nlds_recognizer_get_clip_count(model))) + classes(model) +
          cues(model) + line("remedies", remedies_with(model, true)) +
          line("remedies off", remedies_with(model, false)) + settings(model));
    return 0;
}

} // namespace

Command info_command()
{
    return {"info", "MODEL", "describe a model: its classes, cues and settings", 1, 1, {}, run};
}

} // namespace video
