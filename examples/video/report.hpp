// The outcome of an evaluation, for a terminal and for a browser.
#ifndef VIDEO_REPORT_HPP
#define VIDEO_REPORT_HPP

#include "methods.hpp"

namespace video
{

// The protocol, the confusion matrix and, last, the accuracy.
std::string text_report(const Experiment &experiment, const Settings &settings,
                        const Indices &predicted);

// One self-contained page. The features must hold histograms.
std::string html_report(const Experiment &experiment, const Settings &settings,
                        const Indices &predicted);

} // namespace video

#endif
