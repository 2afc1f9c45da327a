#include "methods.hpp"

#include "text.hpp"
#include "work.hpp"

namespace video
{

Format format_for(const Settings &settings, Format format)
{
    format.flow = settings.flow.value_or(FlowSettings(settings.method->flow));
    // A cuboid is a fixed number of pixels wide, so clips compare only at one scale.
    format.may_enlarge = settings.method == &cuboid_method;
    return format;
}

Indices fold_by_fold(const Folds &folds, const std::function<Indices(const Split &)> &test)
{
    Indices predicted(folds.of_video.size());
    Progress progress("testing folds", folds.names.size());
    for (std::size_t fold = 0; fold < folds.names.size(); fold++) {
        Split split = split_at(folds, fold);
        try {
            Indices answers = test(split);
            for (std::size_t i = 0; i < answers.size(); i++) {
                predicted[split.test[i]] = answers[i];
            }
        } catch (const nlds::error &failure) {
            throw std::runtime_error("without " + folds.names[fold] + ": " +
                                     printable(failure.what()));
        }
        progress.show(fold + 1);
    }
    return predicted;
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
