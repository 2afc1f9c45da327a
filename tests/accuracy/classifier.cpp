// The recognizer on clips as they are: what each cue adds, calibration, landmarks, rare classes and
// unknown ones.
#include "accuracy.hpp"

#include "common/text.hpp"
#include "dataset/work.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>

namespace accuracy
{
namespace
{

using nlds::check;
using std::to_string;
using Change = std::function<void(nlds_recognizer *)>;

struct Answer {
    bool is_given = false, is_correct = false;
    double probability = 0, familiarity = 0;
};

// `learns` is asked once about each clip outside the fold, in order.
std::vector<Answer> test_fold(const Study &study, std::size_t fold, const Change &change,
                              const std::function<bool(std::size_t)> &learns)
{
    const video::Experiment &experiment = study.experiment;
    const video::Dataset &dataset = experiment.dataset;
    const video::Split split = video::split_at(experiment.folds, fold);
    nlds::recognizer model = video::make_recognizer({}, dataset.format);
    change(model);
    for (std::size_t i : split.training) {
        if (learns(i)) {
            check(nlds_recognizer_add_clip_in_group(model, experiment.features[i].clip,
                                                    dataset.class_names[dataset.labels[i]].c_str(),
                                                    experiment.folds.of_video[i]));
        }
    }
    check(nlds_recognizer_train(model, nullptr));
    std::vector<Answer> answers(dataset.videos.size());
    for (std::size_t i : split.test) {
        nlds::prediction prediction =
            video::predict_clip(model, nullptr, experiment.features[i].clip);
        answers[i] = {true,
                      prediction && dataset.class_names[dataset.labels[i]] ==
                                        nlds_prediction_get_label(prediction),
                      nlds_prediction_get_probability(prediction),
                      nlds_prediction_get_familiarity(prediction)};
    }
    return answers;
}

// One answer for each clip. Each fold gets a fresh copy of `learns`.
std::vector<Answer> cross_validate(
    const Study &study, const Change &change,
    const std::function<bool(std::size_t)> &learns = [](std::size_t) { return true; })
{
    std::vector<Answer> answers(study.experiment.features.size());
    video::run_in_parallel(
        "testing folds", study.experiment.folds.names.size(), [&](std::size_t fold) {
            std::vector<Answer> of_fold = test_fold(study, fold, change, std::function(learns));
            for (std::size_t i = 0; i < answers.size(); i++) {
                if (of_fold[i].is_given) {
                    answers[i] = of_fold[i];
                }
            }
        });
    return answers;
}

std::string count_correct(const std::vector<Answer> &answers)
{
    return to_string(std::count_if(answers.begin(), answers.end(),
                                   [](const Answer &answer) { return answer.is_correct; }));
}

// The mean gap between the best class's probability and the share correct, over ten bins.
double expected_calibration_error(const std::vector<Answer> &answers)
{
    std::array<double, 10> gaps{};
    for (const Answer &answer : answers) {
        gaps[std::min<std::size_t>(static_cast<std::size_t>(10 * answer.probability), 9)] +=
            answer.probability - (answer.is_correct ? 1 : 0);
    }
    double sum = 0;
    for (double gap : gaps) {
        sum += std::abs(gap);
    }
    return sum / static_cast<double>(answers.size());
}

void keep_defaults(nlds_recognizer *) {}

// Windows have a classifier of their own, so leaving them out saves time and changes little.
void leave_out_windows(nlds_recognizer *model)
{
    check(nlds_recognizer_set_remedy(model, NLDS_REMEDY_SHORT_CLIPS, false));
}

void measure_folds(const Study &study)
{
    const video::Folds &folds = study.experiment.folds;
    std::vector<Answer> answers = cross_validate(study, keep_defaults);
    std::cout << "\n| fold | correct | clips |\n|---|--:|--:|\n";
    for (std::size_t fold = 0; fold < folds.names.size(); fold++) {
        std::vector<Answer> tested = video::picked(answers, video::split_at(folds, fold).test);
        std::cout << "| " << video::printable(folds.names[fold]) << " | " << count_correct(tested)
                  << " | " << tested.size() << " |\n";
    }
    std::cout << "| all | " << count_correct(answers) << " | " << answers.size()
              << " |\n\nExpected calibration error: "
              << video::decimal(expected_calibration_error(answers), 3) << "\n";
}

void measure_cues(const Study &study)
{
    const std::pair<nlds_cue, const char *> cues[] = {{NLDS_CUE_DENSE, "dense"},
                                                      {NLDS_CUE_EDGES, "edges"},
                                                      {NLDS_CUE_MEAN, "mean"},
                                                      {NLDS_CUE_CUBOIDS, "cuboids"},
                                                      {NLDS_CUE_DYNAMICS, "dynamics"}};
    std::cout << "\n| cue | alone | left out |\n|---|--:|--:|\n";
    for (const auto &cue : cues) {
        std::cout << "| " << cue.second;
        for (bool is_alone : {true, false}) {
            std::cout << " | " << count_correct(cross_validate(study, [&](nlds_recognizer *model) {
                leave_out_windows(model);
                check(nlds_recognizer_set_cue(model, NLDS_CUE_SIDE, false));
                check(nlds_recognizer_set_cue(model, NLDS_CUE_PLACE, false));
                check(nlds_recognizer_set_weight(
                    model, NLDS_CUE_EDGES, nlds_recognizer_get_weight(model, NLDS_CUE_EDGES)));
                for (const auto &other : cues) {
                    if ((other.first == cue.first) != is_alone) {
                        check(nlds_recognizer_set_weight(model, other.first, 0));
                    }
                }
            }));
        }
        std::cout << " |\n";
    }
}

void measure_landmarks(const Study &study)
{
    std::cout << "\n| landmarks | correct | calibration error |\n|--:|--:|--:|\n";
    for (std::size_t count : {32, 64, 128, 256}) {
        std::vector<Answer> answers = cross_validate(study, [&](nlds_recognizer *model) {
            leave_out_windows(model);
            check(nlds_recognizer_set_landmark_count(model, count));
        });
        std::cout << "| " << count << " | " << count_correct(answers) << " | "
                  << video::decimal(expected_calibration_error(answers), 3) << " |\n";
    }
}

// Cuts each class in turn down to its first `kept` training clips, and counts the clips of that
// class, and of the others, that pass.
void measure_scarce_class(const Study &study, std::size_t kept, const char *what,
                          bool (*passes)(const Answer &))
{
    const video::Indices &labels = study.experiment.dataset.labels;
    std::array<std::size_t, 2> passed{}, tested{};
    for (std::size_t scarce = 0; scarce < study.experiment.dataset.class_names.size(); scarce++) {
        std::vector<Answer> answers = cross_validate(
            study, leave_out_windows, [&, seen = std::size_t{0}](std::size_t i) mutable {
                return labels[i] != scarce || seen++ < kept;
            });
        for (std::size_t i = 0; i < answers.size(); i++) {
            passed[labels[i] == scarce ? 0 : 1] += passes(answers[i]) ? 1 : 0;
            tested[labels[i] == scarce ? 0 : 1]++;
        }
    }
    std::cout << "\nWith " << kept << " training clips of one class, " << passed[0] << " of its "
              << tested[0] << " clips are " << what << ", and " << passed[1] << " of the other "
              << tested[1] << ".\n";
}

} // namespace

const std::map<std::string, void (*)(const Study &)> classifier_parts = {
    {"folds", measure_folds},
    {"cues", measure_cues},
    {"landmarks", measure_landmarks},
    {"rare",
     [](const Study &study) {
         measure_scarce_class(study, 2, "correct",
                              [](const Answer &answer) { return answer.is_correct; });
     }},
    {"unknown",
     [](const Study &study) {
         measure_scarce_class(study, 0, "familiar", [](const Answer &answer) {
             return answer.familiarity >= NLDS_UNFAMILIAR;
         });
     }},
};

} // namespace accuracy
