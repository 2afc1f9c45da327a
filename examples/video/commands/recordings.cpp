#include "commands/recordings.hpp"

#include "commands/model.hpp"
#include "commands/settings_flags.hpp"
#include "common/text.hpp"
#include "dataset/leaks.hpp"
#include "dataset/work.hpp"
#include "methods/fused_method.hpp"
#include "output/recordings_report.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace video
{
namespace
{

constexpr double usual_overlap = 0.5;

Recordings read(const Arguments &arguments, const std::vector<std::string> &lists)
{
    std::shared_ptr<Cache> cache = cache_of(arguments);
    Recordings recordings = read_recordings(lists, arguments.has("skip-bad"));
    recordings.dataset.cache = cache;
    return recordings;
}

Settings recording_settings(const Arguments &arguments)
{
    // Recordings have only the dense cue, and training chooses their windows.
    Flags unused = method_flags();
    for (const char *name : {"cues", "weights", "bins", "bands", "order", "words", "window"}) {
        unused.push_back({name, "", ""});
    }
    arguments.refuse_beside("recordings", unused);
    return settings_of(arguments, true);
}

// These faults are found before any flow is computed.
Recordings read_for_training(const Arguments &arguments, const Settings &settings)
{
    Recordings recordings = read(arguments, arguments.operands);
    Dataset &dataset = recordings.dataset;
    if (std::optional<std::string> pattern = arguments.text("group")) {
        match_groups(dataset, *pattern);
    }
    std::set<std::string> labels;
    for (const nlds::intervals &marked : recordings.marked) {
        for (std::size_t i = 0; i < nlds_intervals_get_count(marked); i++) {
            labels.insert(nlds_intervals_get_label(marked, i));
        }
    }
    if (labels.empty()) {
        throw file_error(dataset.origin, "marks no interval, so there is nothing to learn");
    }
    require_known_classes({labels.begin(), labels.end()}, sensitivities_of(arguments));
    dataset.format = format_for(settings, dataset.format);
    return recordings;
}

RecordingsOutcome test_folds(ShelvedRecordings &shelved, const Folds &folds,
                             const Settings &settings, const Arguments &arguments)
{
    nlds::context context = nlds::make<nlds_context_create>();
    std::vector<Timeline> timelines;
    Progress progress("testing folds", folds.names.size());
    for (std::size_t fold = 0; fold < folds.names.size(); fold++) {
        Split split = split_at(folds, fold);
        try {
            Model model{
                shelved.train(split.training, settings, context), {}, threshold_of(arguments)};
            auto make_scanner = [&](nlds_span_listener *listener, void *user_data) {
                return scanner_for(model, sensitivities_of(arguments), listener, user_data);
            };
            for (std::size_t video : split.test) {
                timelines.push_back(shelved.scan(video, make_scanner, context));
            }
        } catch (const nlds::error &failure) {
            throw std::runtime_error("without " + folds.names[fold] + ": " + message_of(failure));
        }
        progress.show(fold + 1);
    }
    std::sort(timelines.begin(), timelines.end(),
              [](const Timeline &a, const Timeline &b) { return a.video < b.video; });
    return {std::move(shelved.recordings), folds, std::move(timelines)};
}

RecordingsOutcome cross_validate(const Arguments &arguments)
{
    Settings settings = recording_settings(arguments);
    Recordings recordings = read_for_training(arguments, settings);
    find_copies(recordings.dataset);
    Folds folds = recording_folds(recordings.dataset, settings.seed);
    nlds::recognizer recognizer = make_recognizer(settings, recordings.dataset.format);
    ShelvedRecordings shelved(std::move(recordings), recognizer);
    if (shelved.kept.size() < folds.of_video.size()) {
        folds = recording_folds(shelved.recordings.dataset, settings.seed);
    }
    return test_folds(shelved, folds, settings, arguments);
}

RecordingsOutcome train_and_test(const Arguments &arguments, const std::string &test_list)
{
    Settings settings = recording_settings(arguments);
    Recordings recordings = read_for_training(arguments, settings);
    std::size_t training_count = recordings.marked.size();
    append(recordings, read(arguments, {test_list}));
    find_copies(recordings.dataset);
    nlds::recognizer recognizer = make_recognizer(settings, recordings.dataset.format);
    ShelvedRecordings shelved(std::move(recordings), recognizer);
    const Indices &kept = shelved.kept;
    training_count = static_cast<std::size_t>(
        std::lower_bound(kept.begin(), kept.end(), training_count) - kept.begin());
    if (training_count == kept.size()) {
        throw file_error(test_list, "has no recording that can be used");
    }
    Dataset &dataset = shelved.recordings.dataset;
    Folds folds = fixed_split(dataset, training_count, test_list);
    folds.protocol =
        "trained on " + counted(training_count, "recording") + " from " + printable(dataset.origin);
    dataset.origin = test_list;
    return test_folds(shelved, folds, settings, arguments);
}

RecordingsOutcome test_model(const Arguments &arguments, const std::string &path)
{
    Model model = load_model(path, arguments);
    require_labels(path, model);
    require_known_classes(tidy_class_names(model.recognizer), sensitivities_of(arguments));
    auto make_scanner = [&](nlds_span_listener *listener, void *user_data) {
        return scanner_for(model, sensitivities_of(arguments), listener, user_data);
    };
    RecordingsOutcome outcome{read(arguments, arguments.operands), {}, {}};
    Dataset &dataset = outcome.recordings.dataset;
    dataset.format = model.format;
    std::optional<ShelvedRecordings> shelved;
    if (nlds_recognizer_get_recording_count(model.recognizer) > 0) {
        shelved.emplace(std::move(outcome.recordings), model.recognizer);
        outcome.recordings = std::move(shelved->recordings);
    }
    outcome.folds = {
        {printable(path)}, Indices(dataset.videos.size()), "the model " + printable(path)};
    outcome.timelines.resize(dataset.videos.size());
    run_in_parallel("scanning", dataset.videos.size(), [&](std::size_t i) {
        outcome.timelines[i] = shelved ? shelved->scan(i, make_scanner, nullptr)
                                       : scan_frames(dataset, i, model.recognizer, make_scanner);
    });
    return outcome;
}

} // namespace

Flag recordings_flag()
{
    return {"recordings", "",
            "DIR is one or more lists of all that happens in whole videos, whose\n"
            "other time is background"};
}

bool asks_for_recordings(const Arguments &arguments)
{
    if (arguments.has("recordings")) {
        return true;
    }
    if (arguments.operands.size() > 1) {
        throw UsageError("only --recordings, --unlabelled and --normal take more than one DIR");
    }
    for (const Flag &flag : scoring_flags()) {
        if (arguments.has(flag.name)) {
            throw UsageError("--" + flag.name + " does not apply without --recordings");
        }
    }
    return false;
}

Flags scoring_flags()
{
    return {{"overlap", "X",
             "recordings: the share of their union by which a span must overlap\nan event to find "
             "it (default " +
                 shortest(usual_overlap) + ")"},
            sensitivity_flag(),
            {"threshold", "X", "recordings: the familiarity below which a span does not count"}};
}

Trained train_on_recordings(const Arguments &arguments)
{
    Settings settings = recording_settings(arguments);
    Recordings recordings = read_for_training(arguments, settings);
    nlds::recognizer recognizer = make_recognizer(settings, recordings.dataset.format);
    ShelvedRecordings shelved(std::move(recordings), recognizer);
    Indices all(shelved.kept.size());
    std::iota(all.begin(), all.end(), 0);
    recognizer = shelved.train(all, settings, StageBars().context());
    return {std::move(recognizer), std::move(shelved.recordings.dataset)};
}

void evaluate_recordings(const Arguments &arguments)
{
    std::optional<std::string> report = arguments.text("report"), test = arguments.text("test"),
                               model = arguments.text("model");
    double overlap = arguments.real("overlap", 0.01, 1).value_or(usual_overlap);
    threshold_of(arguments);
    RecordingsOutcome outcome = model  ? test_model(arguments, *model)
                                : test ? train_and_test(arguments, *test)
                                       : cross_validate(arguments);
    outcome.overlap = overlap;
    print(arguments.has("json") ? json_report(outcome) : text_report(outcome));
    if (report) {
        write_file(*report, html_report(outcome));
    }
}

} // namespace video
