#include "output/trace.hpp"

#include "common/text.hpp"

#include <utility>

namespace video
{
namespace
{

constexpr int time_places = 3, probability_places = 4;

// People's own tables start with "time" too, so the first row must end as a trace's does.
bool is_trace(std::string_view start)
{
    std::size_t row = start.find('\n') + 1, end = start.find('\n', row);
    if (end == std::string_view::npos ||
        (start.rfind("time,", 0) != 0 && start.rfind("path,time,", 0) != 0)) {
        return false;
    }
    std::string_view rest = start.substr(row, end - row);
    for (std::size_t count = 0;; count++) {
        std::size_t comma = rest.rfind(',');
        std::string field(rest.substr(comma + 1));
        std::optional<double> number = parse_number(field);
        if (!number || comma == std::string_view::npos || *number > 1 ||
            field != decimal(*number, probability_places)) {
            return number && count > 0 && field == decimal(*number, time_places);
        }
        rest = rest.substr(0, comma);
    }
}

} // namespace

void require_trace_path(const std::string &path)
{
    require_output(path, "an earlier trace", is_trace);
}

Trace::Trace(const std::string &path, const nlds_recognizer *model, bool names_videos)
    : file_(path), names_videos_(names_videos)
{
    heading_ = names_videos ? "path,time" : "time";
    for (std::size_t i = 0; i < nlds_recognizer_get_class_count(model); i++) {
        heading_ += "," + csv_field(nlds_recognizer_get_label(model, i));
    }
    heading_ += "\n";
}

void Trace::follow(nlds_scanner *scanner, const std::string &video)
{
    row_start_ = names_videos_ ? csv_field(video) + "," : "";
    nlds::check(nlds_scanner_set_trace_listener(scanner, note_stretch, this));
}

void Trace::note_stretch(void *self, const nlds_span *stretch, const double *probabilities,
                         std::size_t count) noexcept
{
    Trace &trace = *static_cast<Trace *>(self);
    try {
        std::string row_end;
        for (std::size_t i = 0; i + 1 < count; i++) { // the last is for none of the classes
            row_end += "," + decimal(probabilities[i], probability_places);
        }
        trace.file_.write(std::exchange(trace.heading_, ""));
        std::size_t frames = nlds_span_get_end(stretch) - nlds_span_get_start(stretch);
        double start = nlds_span_get_start_seconds(stretch),
               interval =
                   (nlds_span_get_end_seconds(stretch) - start) / static_cast<double>(frames);
        for (std::size_t i = 0; i < frames; i++) {
            trace.file_.write(trace.row_start_ +
                              decimal(start + interval * static_cast<double>(i), time_places) +
                              row_end + "\n");
        }
    } catch (const std::exception &) {
        trace.failure_ = std::current_exception();
    }
}

void Trace::check() const
{
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void Trace::finish()
{
    check();
    if (heading_.empty()) { // a trace without rows does not replace an earlier one
        file_.finish();
    }
}

} // namespace video
