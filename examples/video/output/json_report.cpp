#include "output/report.hpp"

#include <algorithm>

namespace video
{
namespace
{

using std::to_string;

std::string share_json(std::size_t part, std::size_t whole)
{
    return whole > 0 ? shortest(static_cast<double>(part) / static_cast<double>(whole)) : "null";
}

std::string classes_json(const Dataset &dataset, const Indices &predicted)
{
    std::vector<Indices> counts = confusion(dataset, predicted);
    std::vector<std::string> classes;
    for (std::size_t label = 0; label < counts.size(); label++) {
        auto count_in = [&](const Indices &all) {
            return static_cast<std::size_t>(std::count(all.begin(), all.end(), label));
        };
        std::vector<std::string> row;
        for (std::size_t column = 0; column < counts.size(); column++) {
            row.push_back(to_string(counts[label][column]));
        }
        std::size_t right = counts[label][label], size = count_in(dataset.labels);
        classes.push_back(json_object({{"label", json_string(dataset.class_names[label])},
                                       {"count", to_string(size)},
                                       {"precision", share_json(right, count_in(predicted))},
                                       {"recall", share_json(right, size)},
                                       {"confusion", json_array(row)}}));
    }
    return json_array(classes);
}

std::string clips_json(const Outcome &outcome)
{
    const Dataset &dataset = outcome.experiment.dataset;
    const Folds &folds = outcome.experiment.folds;
    std::vector<std::string> clips;
    clips.reserve(dataset.videos.size());
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        clips.push_back(
            verdict_json({{"path", json_string(dataset.videos[i].path)},
                          {"name", json_string(clip_name(dataset, i))},
                          {"fold", json_string(folds.names[folds.of_video[i]])},
                          {"truth", json_string(dataset.class_names[dataset.labels[i]])}},
                         outcome.verdicts[i]));
    }
    return json_array(clips);
}

} // namespace

std::string json_report(const Outcome &outcome)
{
    const Dataset &dataset = outcome.experiment.dataset;
    Indices predicted = classes_of(dataset, outcome.verdicts);
    std::size_t correct = count_correct(dataset, predicted);
    return json_object({{"correct", to_string(correct)},
                        {"total", to_string(predicted.size())},
                        {"accuracy", share_json(correct, predicted.size())},
                        {"left_out", to_string(dataset.bad_count)},
                        {"height", to_string(dataset.format.height)},
                        {"rate", shortest(dataset.format.frame_rate)},
                        {"flow", json_string(dataset.format.flow.text())},
                        {"method", json_string(outcome.method)},
                        {"protocol", json_string(outcome.experiment.folds.protocol)},
                        {"classes", classes_json(dataset, predicted)},
                        {"clips", clips_json(outcome)}}) +
           "\n";
}

} // namespace video
