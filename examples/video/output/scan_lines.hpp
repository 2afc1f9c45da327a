// The lines that `scan` prints, in the source's seconds and pixels.
#ifndef VIDEO_SCAN_LINES_HPP
#define VIDEO_SCAN_LINES_HPP

#include <nlds/scanner.h>

#include <array>
#include <exception>
#include <map>
#include <string>
#include <vector>

namespace video
{

struct ScanStyle {
    enum Syntax {
        tabs,
        json,
        csv
    };

    Syntax syntax = tabs;
    bool is_summary = false;   // a line a class, in place of a line a span
    bool names_videos = false; // as there may be several
};

// The line of column names that comes before those of all videos, if there is one.
std::string scan_heading(const ScanStyle &style);

// Those of one video.
class ScanLines
{
  public:
    ScanLines(const ScanStyle &style, std::string path, const nlds_recognizer *model);

    // An nlds_span_listener, whose user data is this.
    static void note_span(void *self, const nlds_span *span) noexcept;

    // Adds a line for each subject whose current label is not what it was at the last call.
    void note_changes(const nlds_scanner *scanner, double seconds);

    // Adds what is known only after the last span.
    void finish();

    // The lines since the last call.
    std::string take();

  private:
    struct Verdict {
        std::size_t actor;
        const char *label; // null for none
        double probability;
        std::array<double, NLDS_BOX_SIZE> box;
    };
    struct Bouts {
        std::size_t count = 0;
        double total = 0, first_onset = 0;
    };
    using Times = std::vector<std::pair<const char *, double>>;

    Verdict verdict_of(const nlds_span *span, std::size_t frame) const;
    void add_span(const nlds_span *span);
    void add_line(const Times &times, const Verdict &verdict);
    void add_summary(const std::string &label, const Bouts &bouts);
    std::string listed_path() const;

    ScanStyle style_;
    std::string path_;
    bool boxes_scene_;                       // in JSON, as a model of normal footage does
    std::map<std::size_t, Verdict> current_; // by actor, of those that have a label
    std::map<std::string, Bouts> bouts_;     // by label
    bool has_spans_ = false;
    std::string lines_;
    std::exception_ptr failure_; // in the listener, which may not throw
};

} // namespace video

#endif
