// The outcome of an evaluation, for a terminal, a program and a browser.
#ifndef VIDEO_REPORT_HPP
#define VIDEO_REPORT_HPP

#include "methods/methods.hpp"

namespace video
{

struct Outcome {
    Experiment experiment; // of the tested clips
    std::string method;
    Verdicts verdicts;
};

// Rows are true classes. If some clips got no answer, a last column counts them.
std::vector<Indices> confusion(const Dataset &dataset, const Indices &predicted);

// The protocol, precision and recall, the confusion matrix and, last, the accuracy.
std::string text_report(const Outcome &outcome);

// The line of `train --json`.
std::string training_json(const nlds_recognizer *model, const Dataset &dataset,
                          const std::string &path);

// The line of `predict --json`.
std::string verdict_json(const std::string &path, const Verdict &verdict);

// The same from a model of normal footage.
std::string novelty_json(const std::string &path, const char *label, double score);

// One object on one line, with the verdict on each clip.
std::string json_report(const Outcome &outcome);

// One self-contained page. It reads the clips that it shows again.
std::string html_report(const Outcome &outcome);

} // namespace video

#endif
