#include "methods/fused_method.hpp"

#include "common/text.hpp"

#include <algorithm>
#include <set>

namespace video
{
namespace
{

using nlds::check;
using nlds::make;

Verdicts cross_validate(const Experiment &experiment, const Settings &settings,
                        nlds_context *context)
{
    std::set<std::string> notes; // most folds leave the same
    Verdicts all = fold_by_fold(experiment.folds, [&](const Split &split) {
        nlds::recognizer model = train(experiment, settings, context, split.fold);
        for (const std::string &note : training_notes(model)) {
            notes.insert(note);
        }
        Verdicts verdicts;
        for (std::size_t i : split.test) {
            nlds::prediction prediction = predict_clip(model, context, experiment.features[i].clip);
            verdicts.push_back(verdict_of(model, prediction));
            if (prediction) {
                verdicts.back().nearest = neighbour_at(
                    experiment, split.training[nlds_prediction_get_nearest_clip(prediction)]);
            }
        }
        return verdicts;
    });
    std::for_each(notes.begin(), notes.end(), tell);
    return all;
}

Wanted clips(const Settings &settings, const Format &format, nlds::recognizer &owner)
{
    owner = make_recognizer(settings, format);
    // Only the library knows how short a still clip may be.
    auto vet = [=](const Video &source, const Features &features) {
        if (!nlds_clip_has_motion(features.clip) &&
            nlds_recognizer_add_clip(make_recognizer(settings, format).get(), features.clip,
                                     "trial") != NLDS_OK) {
            throw motionless(source, features);
        }
    };
    return {{}, false, owner, vet};
}

std::string describe(const Settings &settings)
{
    return describe_recognizer(make_recognizer(settings, {NLDS_RECOGNIZER_MAX_HEIGHT, 1}).get());
}

std::string remedy_advice(std::size_t remedy)
{
    auto named = std::find_if(remedies.begin(), remedies.end(), [&](const auto &each) {
        return static_cast<std::size_t>(each.second) == remedy;
    });
    return named == remedies.end()
               ? "a remedy"
               : "the remedy " + named->first + " (try --remedies no-" + named->first + ")";
}

} // namespace

const Method fused_method = {
    "fused",
    "the recognizer (default)",
    " bins bands order words seed cues weights remedies penalty landmarks window set ",
    "dis",
    describe,
    clips,
    cross_validate,
};

double option_of(const nlds_recognizer *recognizer, const char *name)
{
    double value = 0;
    check(nlds_recognizer_get_option(recognizer, name, &value));
    return value;
}

Options changed_options(const nlds_recognizer *recognizer)
{
    Options changed;
    nlds::recognizer usual = make<nlds_recognizer_create>();
    check(nlds_recognizer_set_purpose(usual, nlds_recognizer_get_purpose(recognizer)));
    for (std::size_t i = 0; i < nlds_option_get_count(); i++) {
        const char *name = nlds_option_get_name(i);
        if (double value = option_of(recognizer, name); value != option_of(usual, name)) {
            changed[name] = value;
            // Setting one option can move a later one.
            check(nlds_recognizer_set_option(usual, name, value));
        }
    }
    return changed;
}

nlds::recognizer untrained_twin(const nlds_recognizer *model)
{
    nlds::recognizer twin = make<nlds_recognizer_create>();
    check(nlds_recognizer_set_purpose(twin, nlds_recognizer_get_purpose(model)));
    check(nlds_recognizer_set_flow_description(twin, nlds_recognizer_get_flow_description(model)));
    for (const auto &[name, value] : changed_options(model)) {
        check(nlds_recognizer_set_option(twin, name.c_str(), value));
    }
    return twin;
}

nlds::recognizer make_recognizer(const Settings &settings, const Format &format)
{
    nlds::recognizer recognizer = recognizer_for(format);
    check(nlds_recognizer_set_purpose(recognizer, settings.purpose));
    check(nlds_recognizer_set_seed(recognizer, settings.seed));
    for (const auto &[name, value] : settings.options) {
        check(nlds_recognizer_set_option(recognizer, name.c_str(), value));
    }
    return recognizer;
}

nlds::recognizer train(const Experiment &experiment, const Settings &settings,
                       nlds_context *context, std::optional<std::size_t> left_out)
{
    const Dataset &dataset = experiment.dataset;
    nlds::recognizer recognizer = make_recognizer(settings, dataset.format);
    Indices training;
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        if (!left_out || experiment.folds.of_video[i] != *left_out) {
            training.push_back(i);
        }
    }
    std::vector<std::string> groups = tuning_groups(dataset, training);
    std::map<std::string, std::size_t> group_numbers;
    for (std::size_t added = 0; added < training.size(); added++) {
        std::size_t i = training[added];
        const nlds_clip *clip = experiment.features[i].clip;
        const char *label = dataset.class_names[dataset.labels[i]].c_str();
        if (!groups[added].empty()) {
            auto group = group_numbers.emplace(groups[added], group_numbers.size()).first;
            check(nlds_recognizer_add_clip_in_group(recognizer, clip, label, group->second));
        } else {
            check(nlds_recognizer_add_clip(recognizer, clip, label));
        }
        check(nlds_recognizer_set_clip_name(recognizer, added, clip_name(dataset, i).c_str()));
    }
    check(nlds_recognizer_train(recognizer, context));
    return recognizer;
}

nlds::prediction predict_clip(const nlds_recognizer *model, nlds_context *context,
                              const nlds_clip *clip)
{
    nlds_prediction *prediction = nullptr;
    nlds_status status = nlds_recognizer_predict(model, context, clip, &prediction);
    if (status != NLDS_ERROR_DATA || nlds_clip_has_motion(clip)) {
        check(status);
    }
    return nlds::prediction(prediction);
}

std::vector<std::string> training_notes(const nlds_recognizer *model)
{
    std::vector<std::string> notes;
    for (std::size_t i = 0; i < nlds_recognizer_get_note_count(model); i++) {
        std::size_t subject = nlds_recognizer_get_note_subject(model, i);
        std::string name;
        if (nlds_recognizer_get_note_kind(model, i) == NLDS_NOTE_REMEDY) {
            name = remedy_advice(subject);
        } else if (const char *clip = nlds_recognizer_get_clip_name(model, subject)) {
            name = *clip ? printable(clip) : "clip " + std::to_string(subject);
        }
        notes.push_back(name + ": " + nlds_recognizer_get_note_text(model, i));
    }
    return notes;
}

std::string describe_recognizer(const nlds_recognizer *recognizer)
{
    std::vector<std::string> cues, changes;
    for (const auto &[name, cue] : video_cues) {
        if (nlds_recognizer_get_cue(recognizer, cue)) {
            cues.push_back(name);
        }
    }
    for (const auto &[name, remedy] : remedies) {
        if (!nlds_recognizer_get_remedy(recognizer, remedy)) {
            changes.push_back("no-" + name);
        }
    }
    return counted(nlds_recognizer_get_bins(recognizer), "bin") + " x " +
           counted(nlds_recognizer_get_bands(recognizer), "band") + ", order " +
           std::to_string(nlds_recognizer_get_order(recognizer)) + ", " +
           counted(nlds_recognizer_get_word_count(recognizer), "word") + ", seed " +
           std::to_string(nlds_recognizer_get_seed(recognizer)) + ", kernel ridge; cues " +
           joined(cues) + (changes.empty() ? "" : "; remedies " + joined(changes));
}

} // namespace video
