#include "methods/methods.hpp"

#include "common/text.hpp"
#include "dataset/labels.hpp"
#include "dataset/work.hpp"

namespace video
{

Format format_for(const Settings &settings, Format format)
{
    format.flow = settings.flow.value_or(FlowSettings(settings.method->flow));
    format.height = settings.height.value_or(format.height);
    format.source_rate = settings.source_rate;
    if (format.source_rate > 0) { // a faster rate would only add frames between those that exist
        format.frame_rate = std::min(format.frame_rate, format.source_rate);
    }
    format.frame_rate = settings.frame_rate.value_or(format.frame_rate);
    format.mask = settings.mask;
    // A cuboid is a fixed number of pixels wide, so clips compare only at one scale.
    format.may_enlarge = settings.method == &cuboid_method;
    return format;
}

Verdicts fold_by_fold(const Folds &folds, const std::function<Verdicts(const Split &)> &test)
{
    Verdicts verdicts(folds.of_video.size());
    Progress progress("testing folds", folds.names.size());
    for (std::size_t fold = 0; fold < folds.names.size(); fold++) {
        Split split = split_at(folds, fold);
        try {
            Verdicts answers = test(split);
            for (std::size_t i = 0; i < answers.size(); i++) {
                verdicts[split.test[i]] = std::move(answers[i]);
            }
        } catch (const nlds::error &failure) {
            throw std::runtime_error("without " + folds.names[fold] + ": " +
                                     printable(failure.what()));
        }
        progress.show(fold + 1);
    }
    return verdicts;
}

Neighbour neighbour_at(const Experiment &experiment, std::size_t index)
{
    const Dataset &dataset = experiment.dataset;
    return {clip_name(dataset, index), dataset.class_names[dataset.labels[index]],
            dataset.videos[index], experiment.features[index].frame_count};
}

Verdict neighbours_verdict(const Experiment &experiment, std::size_t label, std::size_t nearest)
{
    Verdict verdict;
    verdict.label = experiment.dataset.class_names[label];
    verdict.nearest = neighbour_at(experiment, nearest);
    return verdict;
}

// A model may lack a class, so its numbers are not the dataset's.
Indices classes_of(const Dataset &dataset, const Verdicts &verdicts)
{
    Indices classes;
    classes.reserve(verdicts.size());
    for (const Verdict &verdict : verdicts) {
        classes.push_back(verdict.label ? class_named(dataset, tidy_label(*verdict.label))
                                        : no_answer);
    }
    return classes;
}

std::size_t count_correct(const Dataset &dataset, const Indices &predicted)
{
    std::size_t correct = 0;
    for (std::size_t i = 0; i < predicted.size(); i++) {
        correct += predicted[i] == dataset.labels[i] ? 1 : 0;
    }
    return correct;
}

} // namespace video
