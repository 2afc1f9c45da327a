// The outcome of an evaluation, for a terminal and for a browser.
#ifndef VIDEO_REPORT_HPP
#define VIDEO_REPORT_HPP

#include "methods.hpp"

namespace video
{

struct Outcome {
    Experiment experiment; // of the tested clips
    std::string method;
    Indices predicted; // a class or no_answer for each
};

// The protocol, precision and recall, the confusion matrix and, last, the accuracy.
std::string text_report(const Outcome &outcome);

// One self-contained page. The features must hold histograms.
std::string html_report(const Outcome &outcome);

} // namespace video

#endif
