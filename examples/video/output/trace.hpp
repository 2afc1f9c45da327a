// Each class's probability over time, as a CSV file with a row for each working frame.
#ifndef VIDEO_TRACE_HPP
#define VIDEO_TRACE_HPP

#include "common/files.hpp"

#include <nlds/scanner.h>

#include <exception>

namespace video
{

// Throws unless the path can be written, and any file that is there is a trace.
void require_trace_path(const std::string &path);

class Trace
{
  public:
    Trace(const std::string &path, const nlds_recognizer *model, bool names_videos);

    // Takes the rows of a scanner that has had no frames yet.
    void follow(nlds_scanner *scanner, const std::string &video);

    // Throws if a row could not be written.
    void check() const;

    void finish();

  private:
    static void note_stretch(void *self, const nlds_span *stretch, const double *probabilities,
                             std::size_t count) noexcept;

    OutputFile file_;
    bool names_videos_;
    std::string heading_; // until it is written
    std::string row_start_;
    std::exception_ptr failure_; // in the listener, which may not throw
};

} // namespace video

#endif
