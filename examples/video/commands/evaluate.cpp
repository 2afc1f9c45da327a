#include "commands/commands.hpp"

#include "commands/model.hpp"
#include "commands/recordings.hpp"
#include "commands/settings_flags.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/leaks.hpp"
#include "methods/fused_method.hpp"
#include "output/report.hpp"

#include <algorithm>

namespace video
{
namespace
{

Dataset read(const Arguments &arguments, const std::string &origin)
{
    std::shared_ptr<Cache> cache = cache_of(arguments);
    Dataset dataset = read_dataset(origin, arguments.has("skip-bad"));
    dataset.cache = cache;
    return dataset;
}

// Extracts what the method needs, and gives the old indices of the clips that are left.
Indices prepare(Experiment &experiment, const Settings &settings)
{
    Dataset &dataset = experiment.dataset;
    tell_of_similar_classes(dataset.class_names);
    dataset.format = format_for(settings, dataset.format);
    nlds::recognizer recognizer;
    Wanted wanted = settings.method->wanted(settings, dataset.format, recognizer);
    Indices kept;
    experiment.features = extract_all(dataset, wanted, &kept);
    find_copies(dataset);
    return kept;
}

Outcome test_folds(Experiment experiment, const Settings &settings)
{
    const Method &method = *settings.method;
    nlds::context context = nlds::make<nlds_context_create>();
    Verdicts verdicts = method.cross_validate(experiment, settings, context);
    return {std::move(experiment), method.name + (" (" + method.describe(settings) + ")"),
            std::move(verdicts)};
}

Outcome cross_validate(const Arguments &arguments)
{
    std::optional<std::string> pattern = arguments.text("group");
    Settings settings = settings_of(arguments, !pattern);
    Experiment experiment{read(arguments, arguments.operands[0]), {}, {}};
    Dataset &dataset = experiment.dataset;
    require_two_classes(dataset, dataset.videos.size());
    if (pattern) {
        match_groups(dataset, *pattern);
    }
    if (has_groups(dataset)) {
        settings = settings_of(arguments, false); // a list's groups leave no folds to deal either
        require_two_groups(dataset);
    }
    prepare(experiment, settings);
    require_two_classes(dataset, dataset.videos.size());
    experiment.folds =
        has_groups(dataset) ? group_folds(dataset) : stratified_folds(dataset, settings.seed);
    return test_folds(std::move(experiment), settings);
}

Outcome train_and_test(const Arguments &arguments, const std::string &test_origin)
{
    Settings settings = settings_of(arguments, false);
    std::optional<std::string> pattern = arguments.text("group");
    if (pattern && settings.method != &fused_method) {
        throw UsageError("--group does not apply with --test, except to --method fused");
    }
    Experiment experiment{read(arguments, arguments.operands[0]), {}, {}};
    Dataset &dataset = experiment.dataset;
    if (pattern) {
        match_groups(dataset, *pattern);
    }
    std::size_t training_count = dataset.videos.size();
    require_two_classes(dataset, training_count);
    Dataset test = read(arguments, test_origin);
    std::multimap<std::string, std::string> labels_of_paths;
    for (std::size_t i = 0; i < training_count; i++) {
        labels_of_paths.emplace(dataset.videos[i].path, dataset.class_names[dataset.labels[i]]);
    }
    adopt_labels_of_folders(test, labels_of_paths);
    append(dataset, test);

    Indices kept = prepare(experiment, settings);
    training_count = static_cast<std::size_t>(
        std::lower_bound(kept.begin(), kept.end(), training_count) - kept.begin());
    require_two_classes(dataset, training_count);
    if (training_count == kept.size()) {
        throw file_error(test_origin, "has no clip that can be used");
    }
    experiment.folds = fixed_split(dataset, training_count, test_origin);
    Indices tested = split_at(experiment.folds, 0).test;

    Outcome outcome = test_folds(std::move(experiment), settings);
    outcome.verdicts = picked(std::move(outcome.verdicts), tested);
    outcome.experiment.features = picked(std::move(outcome.experiment.features), tested);
    outcome.experiment.folds.of_video.assign(tested.size(), 0);
    outcome.experiment.dataset.origin = test_origin;
    keep_only(outcome.experiment.dataset, tested);
    return outcome;
}

// Whatever it is called now. Two different clips are about 1 apart, but may seem far nearer
// in the rough index of a model with more clips than landmarks.
bool is_of_training_clip(const nlds_recognizer *model, const nlds_prediction *prediction)
{
    bool is_rough =
        nlds_recognizer_get_clip_count(model) > nlds_recognizer_get_landmark_count(model);
    std::size_t nearest = 0;
    double distance = 0;
    nlds::check(nlds_prediction_get_nearest_clips(prediction, 1, &nearest, &distance, 1));
    return distance < (is_rough ? 1e-7 : 0.02);
}

Outcome test_model(const Arguments &arguments, const std::string &path)
{
    Model model = load_model(path, arguments);
    require_model_of_clips(path, model);
    Experiment experiment{read(arguments, arguments.operands[0]), {}, {}};
    Dataset &dataset = experiment.dataset;
    std::vector<std::string> known = tidy_class_names(model.recognizer);
    std::multimap<std::string, std::string> labels_of_paths;
    for (std::size_t i = 0; i < nlds_recognizer_get_clip_count(model.recognizer); i++) {
        labels_of_paths.emplace(nlds_recognizer_get_clip_name(model.recognizer, i),
                                known[nlds_recognizer_get_clip_class(model.recognizer, i)]);
    }
    adopt_labels_of_folders(dataset, labels_of_paths);
    for (const std::string &name : dataset.class_names) {
        if (std::count(known.begin(), known.end(), name) == 0) {
            tell("the model has no class " + printable(name) + ", so its clips count as missed");
        }
    }
    add_classes(dataset, known);
    tell_of_similar_classes(dataset.class_names);
    dataset.format = model.format;
    experiment.features = extract_all(dataset, {{}, false, clip_maker(model)});
    experiment.folds = {
        {printable(path)}, Indices(dataset.videos.size()), "the model " + printable(path)};

    nlds::context context = nlds::make<nlds_context_create>();
    Verdicts verdicts;
    std::vector<std::string> learnt;
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        const nlds_clip *clip = experiment.features[i].clip;
        nlds::prediction prediction = predict_clip(model.recognizer, context, clip);
        verdicts.push_back(verdict_of(model.recognizer, prediction));
        if (nlds_clip_has_motion(clip) && is_of_training_clip(model.recognizer, prediction)) {
            learnt.push_back(name_of(dataset.videos[i]));
        }
    }
    tell_of_learnt_clips(learnt);
    return {std::move(experiment), "fused (" + describe_recognizer(model.recognizer) + ")",
            std::move(verdicts)};
}

const Flag test_flag = {"test", "DIR2", "learn from all of DIR, and test on DIR2"};

int run(const Arguments &arguments)
{
    arguments.refuse_beside("model", Flags{group_flag(), test_flag} + method_flags() +
                                         format_flags() + learning_flags());
    std::optional<std::string> report = arguments.text("report"), test = arguments.text("test"),
                               model = arguments.text("model");
    if (report) {
        require_page_path(*report);
    }
    if (asks_for_recordings(arguments)) {
        evaluate_recordings(arguments);
        return 0;
    }
    Outcome outcome = model  ? test_model(arguments, *model)
                      : test ? train_and_test(arguments, *test)
                             : cross_validate(arguments);
    print(arguments.has("json") ? json_report(outcome) : text_report(outcome));
    if (report) {
        write_file(*report, html_report(outcome));
    }
    return 0;
}

} // namespace

Command evaluate_command()
{
    Flags flags = {
        recordings_flag(),
        group_flag(),
        test_flag,
        {"model", "MODEL", "test this model on DIR, and learn nothing"},
        {"report", "FILE", "also write a self-contained HTML page"},
        json_flag(),
        flow_flag(),
        mask_flag(),
        source_rate_flag(),
        cache_flag(),
        skip_bad_flag(),
    };
    return {"evaluate",
            "DIR",
            "cross-validate or test, and print the confusion matrix",
            1,
            SIZE_MAX,
            method_flags() + flags + scoring_flags() + format_flags() + learning_flags(),
            run};
}

} // namespace video
