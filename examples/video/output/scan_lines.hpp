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

class ScanLines
{
  public:
    explicit ScanLines(bool as_json) : as_json_(as_json) {}

    // An nlds_span_listener, whose user data is this.
    static void note_span(void *self, const nlds_span *span) noexcept;

    // Adds a line for each subject whose current label is not what it was at the last call.
    void note_changes(const nlds_scanner *scanner, double seconds);

    // The lines since the last call.
    std::string take();

  private:
    struct Verdict {
        std::size_t actor;
        const char *label; // null for none
        double probability;
        std::array<double, NLDS_BOX_SIZE> box;
    };
    using Times = std::vector<std::pair<const char *, double>>;

    static Verdict verdict_of(const nlds_span *span, std::size_t frame);
    void add_line(const Times &times, const Verdict &verdict);

    bool as_json_;
    std::map<std::size_t, Verdict> current_; // by actor, of those that have a label
    std::string lines_;
    std::exception_ptr failure_; // in the listener, which may not throw
};

} // namespace video

#endif
