// A stored model, with the format of video that it expects.
#ifndef VIDEO_MODEL_HPP
#define VIDEO_MODEL_HPP

#include "commands/command_line.hpp"
#include "footage/source.hpp"

#include <nlds/nlds.hpp>

namespace video
{

struct Model {
    nlds::recognizer recognizer;
    Format format;
    std::optional<double> least_familiarity; // what is less familiar is "unknown"
    nlds::recognizer twin{};                 // only with a cache
};

// A model's own clips skip the cues that it left out, so a cache could not share them with
// training.
inline const nlds_recognizer *clip_maker(const Model &model)
{
    return model.twin ? model.twin.get() : model.recognizer.get();
}

// Factors by label.
using Sensitivities = std::vector<std::pair<std::string, double>>;

Flags reject_flags();
Flag sensitivity_flag();
Flag false_alarms_flag();

std::optional<double> threshold_of(const Arguments &arguments);
Sensitivities sensitivities_of(const Arguments &arguments);

// Heeds --flow, --mask, --reject, --threshold and --false-alarms.
Model load_model(const std::string &path, const Arguments &arguments);

// Heeds --false-alarms.
void set_false_alarms(const Arguments &arguments, nlds_recognizer *recognizer);

bool finds_unusual(const Model &model);

// Throws for a model that only gives vectors.
void require_labels(const std::string &path, const Model &model);

void require_model_of_clips(const std::string &path, const Model &model);

// Throws UsageError for a sensitivity of a class that is not among the labels.
void require_known_classes(const std::vector<std::string> &labels,
                           const Sensitivities &sensitivities);

// Unless the model has a least familiarity, what is far from all that it has learnt is "unknown".
nlds::scanner scanner_for(const Model &model, const Sensitivities &sensitivities,
                          nlds_span_listener *listener, void *user_data);

void save_model(const nlds_recognizer *recognizer, const std::string &path);

std::vector<std::string> tidy_class_names(const nlds_recognizer *recognizer);

} // namespace video

#endif
