#include "commands/commands.hpp"

#include "commands/model.hpp"
#include "commands/recordings.hpp"
#include "commands/settings_flags.hpp"
#include "commands/unlabelled.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "methods/fused_method.hpp"
#include "output/report.hpp"

namespace video
{
namespace
{

Trained train_on_clips(const Arguments &arguments)
{
    Settings settings = settings_of(arguments, false);
    std::shared_ptr<Cache> cache = cache_of(arguments);
    Experiment experiment{read_dataset(arguments.operands[0], arguments.has("skip-bad")), {}, {}};
    Dataset &dataset = experiment.dataset;
    dataset.cache = cache;
    if (std::optional<std::string> pattern = arguments.text("group")) {
        match_groups(dataset, *pattern);
    }
    tell_of_similar_classes(dataset.class_names);
    require_two_classes(dataset, dataset.videos.size());
    dataset.format = format_for(settings, dataset.format);
    nlds::recognizer recognizer;
    experiment.features =
        extract_all(dataset, fused_method.wanted(settings, dataset.format, recognizer));
    require_two_classes(dataset, dataset.videos.size());

    recognizer = train(experiment, settings, StageBars().context(), std::nullopt);
    return {std::move(recognizer), std::move(dataset)};
}

std::string what_was_learnt(const nlds_recognizer *model, std::size_t count)
{
    if (nlds_purpose purpose = nlds_recognizer_get_purpose(model);
        purpose != NLDS_PURPOSE_CLASSIFY) {
        return counted(count, purpose == NLDS_PURPOSE_EMBED ? "unlabelled clip" : "normal clip");
    }
    std::size_t classes = nlds_recognizer_get_class_count(model);
    return counted(count, nlds_recognizer_get_recording_count(model) > 0 ? "recording" : "clip") +
           " in " + std::to_string(classes) + (classes == 1 ? " class" : " classes");
}

int run(const Arguments &arguments)
{
    nlds_purpose purpose = purpose_of(arguments);
    bool has_labels = purpose == NLDS_PURPOSE_CLASSIFY;
    bool on_recordings = has_labels && asks_for_recordings(arguments);
    std::optional<std::string> output = arguments.text("output");
    if (!output) {
        throw UsageError("train takes DIR -o MODEL");
    }
    require_model_path(*output);
    auto [recognizer, dataset] = !has_labels     ? train_without_labels(arguments, purpose)
                                 : on_recordings ? train_on_recordings(arguments)
                                                 : train_on_clips(arguments);
    for (const std::string &note : training_notes(recognizer)) {
        tell(note);
    }
    save_model(recognizer, *output);
    print(arguments.has("json")
              ? training_json(recognizer, dataset, *output)
              : "trained on " + what_was_learnt(recognizer, dataset.videos.size()) +
                    bad_clips_text(dataset) + "; wrote " + printable(*output) + "\n");
    return 0;
}

} // namespace

Command train_command()
{
    Flags flags = {
        {"output", "MODEL", "the file to write", 'o'},
        recordings_flag(),
        false_alarms_flag(),
        json_flag(),
        flow_flag(),
        mask_flag(),
        source_rate_flag(),
        cache_flag(),
        group_flag(),
        skip_bad_flag(),
    };
    return {"train", "DIR -o MODEL", "learn from all of DIR",
            1,       SIZE_MAX,       flags + purpose_flags() + format_flags() + learning_flags(),
            run};
}

} // namespace video
