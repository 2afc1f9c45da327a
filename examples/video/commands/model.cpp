#include "commands/model.hpp"

#include "commands/settings_flags.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/labels.hpp"
#include "methods/fused_method.hpp"

#include <algorithm>

namespace video
{
namespace
{

// Files stand in for any flow, and --flow may name one that nlds-video cannot tell from the model.
FlowSettings flow_for(const std::string &path, const std::string &recorded,
                      const std::optional<FlowSettings> &asked)
{
    std::optional<FlowSettings> known;
    try {
        known = FlowSettings(recorded.empty() ? "farneback" : recorded);
    } catch (const std::invalid_argument &) {
        if (!asked) {
            throw file_error(path, "was trained on the flow \"" + printable(recorded) +
                                       "\", which nlds-video cannot compute; use --flow files");
        }
    }
    if (asked && known && !asked->is_from_files() && !known->is_from_files() &&
        asked->text() != known->text()) {
        throw file_error(path,
                         "was trained on the flow \"" + known->text() + "\"; leave --flow out");
    }
    return asked ? *asked : known.value_or(FlowSettings());
}

} // namespace

Flags reject_flags()
{
    return {
        {"reject", "",
         "for video unlike the training clips, predict says \"unknown\" and scan\n"
         "prints no span"},
        {"threshold", "X",
         "reject below this familiarity, from 0 to 1 (--reject takes " + shortest(NLDS_UNFAMILIAR) +
             ");\nat 0, scan calls nothing unknown"},
    };
}

Flag sensitivity_flag()
{
    return {"sensitivity", "CLASS=X",
            "multiply a class's odds by X: 3 finds more of it, and 0.3 less;\nmay be repeated"};
}

Flag false_alarms_flag()
{
    return {"false-alarms", "RATE",
            "with a model of normal footage: the share of normal clips, or of\n"
            "normal motion in a scan, that may be called unusual (default 0.01)"};
}

void set_false_alarms(const Arguments &arguments, nlds_recognizer *recognizer)
{
    std::size_t option = 0;
    nlds::check(nlds_option_find("recognizer/false alarm rate", &option));
    if (std::optional<double> rate = arguments.real("false-alarms", nlds_option_get_least(option),
                                                    nlds_option_get_most(option))) {
        nlds::check(nlds_recognizer_set_false_alarm_rate(recognizer, *rate));
    }
}

bool finds_unusual(const Model &model)
{
    return nlds_recognizer_get_purpose(model.recognizer) == NLDS_PURPOSE_FIND_UNUSUAL;
}

std::optional<double> threshold_of(const Arguments &arguments)
{
    std::optional<double> threshold = arguments.real("threshold", 0, 1);
    return !threshold && arguments.has("reject") ? NLDS_UNFAMILIAR : threshold;
}

Sensitivities sensitivities_of(const Arguments &arguments)
{
    constexpr double largest = 1e6;
    Sensitivities sensitivities = arguments.assignments("sensitivity");
    for (auto &[label, factor] : sensitivities) {
        label = tidy_label(label);
        if (factor < 1 / largest || factor > largest) {
            throw UsageError("--sensitivity takes a factor from " + decimal(1 / largest, 6) +
                             " to " + decimal(largest, 0) + ", not " + shortest(factor));
        }
    }
    return sensitivities;
}

Model load_model(const std::string &path, const Arguments &arguments)
{
    std::optional<FlowSettings> asked = flow_of(arguments);
    std::optional<double> threshold = threshold_of(arguments);
    Model model{nlds::make<nlds_recognizer_load_file>(path.c_str()), {}, threshold};
    const nlds_recognizer *recognizer = model.recognizer;
    model.format = {nlds_recognizer_get_working_height(recognizer),
                    nlds_recognizer_get_frame_rate(recognizer),
                    flow_for(path, nlds_recognizer_get_flow_description(recognizer), asked)};
    model.format.source_rate = source_rate_of(arguments);
    model.format.mask = mask_of(arguments);
    if (arguments.has("cache")) {
        model.twin = untrained_twin(recognizer);
    }
    if (finds_unusual(model) ? threshold.has_value() : arguments.has("false-alarms")) {
        throw UsageError("a model of normal footage takes --false-alarms, and any other --reject "
                         "or --threshold");
    }
    set_false_alarms(arguments, model.recognizer);
    std::vector<std::string> names = tidy_class_names(recognizer);
    if (threshold > 0.0 && std::count(names.begin(), names.end(), "unknown") > 0) {
        throw file_error(path, "has a class called unknown, which --reject's answer could not be "
                               "told from; give the class another name");
    }
    return model;
}

void require_labels(const std::string &path, const Model &model)
{
    if (nlds_recognizer_get_purpose(model.recognizer) == NLDS_PURPOSE_EMBED) {
        throw file_error(path,
                         "was fitted without labels, and has none to give; use embed or similar");
    }
}

void require_model_of_clips(const std::string &path, const Model &model)
{
    require_labels(path, model);
    if (finds_unusual(model)) {
        throw file_error(path, "knows only what is normal, and no classes; use predict or scan");
    }
    if (nlds_recognizer_get_recording_count(model.recognizer) > 0) {
        throw file_error(
            path,
            "has learnt from recordings, and labels no clips; use scan, or evaluate --recordings");
    }
}

void require_known_classes(const std::vector<std::string> &labels,
                           const Sensitivities &sensitivities)
{
    for (const auto &sensitivity : sensitivities) {
        if (std::count(labels.begin(), labels.end(), sensitivity.first) == 0) {
            throw UsageError("--sensitivity takes " + printable(alternatives(labels)) + ", not " +
                             printable(sensitivity.first));
        }
    }
}

nlds::scanner scanner_for(const Model &model, const Sensitivities &sensitivities,
                          nlds_span_listener *listener, void *user_data)
{
    using nlds::check;
    nlds::scanner scanner =
        nlds::make<nlds_scanner_create_with_listener>(model.recognizer, listener, user_data);
    check(nlds_scanner_set_current_labels(scanner, false));
    check(nlds_scanner_set_least_familiarity(
        scanner, model.least_familiarity.value_or(NLDS_SCANNER_UNFAMILIAR)));
    const std::vector<std::string> labels = tidy_class_names(model.recognizer);
    if (!model.least_familiarity) {
        bool is_taken = std::count(labels.begin(), labels.end(), "unknown") > 0;
        check(nlds_scanner_set_unknown_label(scanner, is_taken ? "(unknown)" : "unknown"));
    }
    for (std::size_t i = 0; i < labels.size(); i++) {
        for (const auto &[label, factor] : sensitivities) {
            if (label == labels[i]) {
                check(nlds_scanner_set_sensitivity(
                    scanner, nlds_recognizer_get_label(model.recognizer, i), factor));
            }
        }
    }
    return scanner;
}

void save_model(const nlds_recognizer *recognizer, const std::string &path)
{
    // The library keeps a file's owner and access list, but cannot replace a mount point.
    if (nlds_recognizer_save_file(recognizer, path.c_str()) != NLDS_OK) {
        std::runtime_error failure(printable(nlds_last_error()));
        Replacement replacement(path);
        if (nlds_recognizer_save_file(recognizer, replacement.path().c_str()) != NLDS_OK) {
            throw failure;
        }
        replacement.commit();
    }
}

std::vector<std::string> tidy_class_names(const nlds_recognizer *recognizer)
{
    std::vector<std::string> names;
    for (std::size_t i = 0; i < nlds_recognizer_get_class_count(recognizer); i++) {
        names.push_back(tidy_label(nlds_recognizer_get_label(recognizer, i)));
    }
    return names;
}

} // namespace video
