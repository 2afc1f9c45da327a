#include "output/json.hpp"
#include "output/recordings_report.hpp"
#include "output/report.hpp"

#include <algorithm>

namespace video
{
namespace
{

constexpr int places = 4;

Json share(std::size_t part, std::size_t whole)
{
    return whole > 0 ? Json(static_cast<double>(part) / static_cast<double>(whole)) : Json();
}

// What is missing is null.
Json with_verdict(Json clip, const Verdict &verdict)
{
    bool is_best = !verdict.best.empty() && verdict.label == verdict.best[0].label;
    clip["label"] = verdict.label ? Json(valid_utf8(*verdict.label)) : Json();
    clip["probability"] = is_best ? rounded(verdict.best[0].probability, places) : Json();
    clip["score"] = rounded(verdict.score, places);
    clip["best"] = Json::array();
    for (const Guess &guess : verdict.best) {
        clip["best"].push_back({{"label", valid_utf8(guess.label)},
                                {"probability", rounded(guess.probability, places)}});
    }
    clip["familiarity"] = rounded(verdict.familiarity, places);
    clip["nearest"] = nullptr;
    if (const std::optional<Neighbour> &nearest = verdict.nearest) {
        clip["nearest"] = {
            {"name", nearest->name.empty() ? Json() : Json(valid_utf8(nearest->name))},
            {"label", valid_utf8(nearest->label)}};
    }
    return clip;
}

Json classes_json(const Dataset &dataset, const Indices &predicted)
{
    std::vector<Indices> counts = confusion(dataset, predicted);
    Json classes = Json::array();
    for (std::size_t label = 0; label < counts.size(); label++) {
        auto count_in = [&](const Indices &all) {
            return static_cast<std::size_t>(std::count(all.begin(), all.end(), label));
        };
        Indices &row = counts[label];
        row.resize(counts.size());
        std::size_t size = count_in(dataset.labels);
        classes.push_back({{"label", valid_utf8(dataset.class_names[label])},
                           {"count", size},
                           {"precision", share(row[label], count_in(predicted))},
                           {"recall", share(row[label], size)},
                           {"confusion", row}});
    }
    return classes;
}

Json clips_json(const Outcome &outcome)
{
    const Dataset &dataset = outcome.experiment.dataset;
    const Folds &folds = outcome.experiment.folds;
    Json clips = Json::array();
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        clips.push_back(
            with_verdict({{"path", valid_utf8(dataset.videos[i].path)},
                          {"name", valid_utf8(clip_name(dataset, i))},
                          {"fold", folds.names[folds.of_video[i]]},
                          {"truth", valid_utf8(dataset.class_names[dataset.labels[i]])}},
                         outcome.verdicts[i]));
    }
    return clips;
}

Json bouts_json(const nlds_intervals *intervals, const Timeline &timeline)
{
    constexpr int second_places = 3;
    Json bouts = Json::array();
    for (const Bout &bout : bouts_of(intervals, timeline.start, timeline.end)) {
        bouts.push_back({{"start", rounded(bout.start, second_places)},
                         {"end", rounded(bout.end, second_places)},
                         {"label", valid_utf8(bout.label)}});
    }
    return bouts;
}

Json with_events(Json object, const EventCounts &counts)
{
    object.update({{"events", counts.found + counts.missed},
                   {"found", counts.found},
                   {"missed", counts.missed},
                   {"false", counts.false_spans}});
    return object;
}

Json with_score(Json object, const Score &score)
{
    object.update({{"seconds", rounded(score.seconds, places)},
                   {"frame_accuracy", score.frame_accuracy},
                   {"event_f1", score.event_f1}});
    return with_events(std::move(object), score.total);
}

} // namespace

std::string training_json(const nlds_recognizer *model, const Dataset &dataset,
                          const std::string &path)
{
    Json classes = Json::array();
    for (std::size_t i = 0; i < nlds_recognizer_get_class_count(model); i++) {
        classes.push_back(valid_utf8(nlds_recognizer_get_label(model, i)));
    }
    return json_line({{"model", valid_utf8(path)},
                      {nlds_recognizer_get_recording_count(model) > 0 ? "recordings" : "clips",
                       dataset.videos.size()},
                      {"left_out", dataset.bad_count},
                      {"classes", classes}});
}

std::string novelty_json(const std::string &path, const char *label, double score)
{
    return json_line({{"path", valid_utf8(path)}, {"label", label}, {"score", rounded(score, 3)}});
}

std::string verdict_json(const std::string &path, const Verdict &verdict)
{
    return json_line(with_verdict({{"path", valid_utf8(path)}}, verdict));
}

std::string json_report(const Outcome &outcome)
{
    const Dataset &dataset = outcome.experiment.dataset;
    Indices predicted = classes_of(dataset, outcome.verdicts);
    std::size_t correct = count_correct(dataset, predicted);
    return json_line({{"correct", correct},
                      {"total", predicted.size()},
                      {"accuracy", share(correct, predicted.size())},
                      {"left_out", dataset.bad_count},
                      {"height", dataset.format.height},
                      {"rate", dataset.format.frame_rate},
                      {"flow", dataset.format.flow.text()},
                      {"method", outcome.method},
                      {"protocol", outcome.experiment.folds.protocol},
                      {"scored", "trimmed clips"},
                      {"classes", classes_json(dataset, predicted)},
                      {"clips", clips_json(outcome)}});
}

std::string json_report(const RecordingsOutcome &outcome)
{
    const Dataset &dataset = outcome.recordings.dataset;
    const Folds &folds = outcome.folds;
    const Score score = score_of(outcome);
    Json report = with_score(Json::object(), score);
    report.update({{"overlap", outcome.overlap},
                   {"left_out", dataset.bad_count},
                   {"height", dataset.format.height},
                   {"rate", dataset.format.frame_rate},
                   {"flow", dataset.format.flow.text()},
                   {"protocol", folds.protocol},
                   {"scored", "recordings"},
                   {"classes", Json::array()}});
    for (const auto &[label, counts] : score.classes) {
        report["classes"].push_back(with_events({{"label", valid_utf8(label)}}, counts));
    }
    for (const Timeline &timeline : outcome.timelines) {
        const std::size_t i = timeline.video;
        Json recording = with_score({{"path", valid_utf8(dataset.videos[i].path)},
                                     {"name", valid_utf8(clip_name(dataset, i))},
                                     {"fold", folds.names[folds.of_video[i]]}},
                                    score_of(outcome, &timeline));
        recording["truth"] = bouts_json(outcome.recordings.marked[i], timeline);
        recording["spans"] = bouts_json(timeline.found, timeline);
        report["recordings"].push_back(std::move(recording));
    }
    return json_line(report);
}

} // namespace video
