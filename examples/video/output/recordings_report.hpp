// The outcome of an evaluation on whole recordings, for a terminal, a program and a browser.
#ifndef VIDEO_RECORDINGS_REPORT_HPP
#define VIDEO_RECORDINGS_REPORT_HPP

#include "methods/segmenting.hpp"

namespace video
{

struct RecordingsOutcome {
    Recordings recordings;
    Folds folds;
    std::vector<Timeline> timelines; // of those that were tested
    double overlap = 0;              // the least intersection over union that finds an event
};

struct EventCounts {
    std::size_t found = 0, false_spans = 0, missed = 0;
};

struct Score {
    double seconds = 0, frame_accuracy = 0, event_f1 = 0;
    std::map<std::string, EventCounts> classes;
    EventCounts total;
};

// Of all timelines, or of only one.
Score score_of(const RecordingsOutcome &outcome, const Timeline *only = nullptr);

// The protocol, each class's events and, last, the frames right and the event F1.
std::string text_report(const RecordingsOutcome &outcome);

// One object on one line, with every interval.
std::string json_report(const RecordingsOutcome &outcome);

// One self-contained page. It reads the frames that it shows again.
std::string html_report(const RecordingsOutcome &outcome);

} // namespace video

#endif
