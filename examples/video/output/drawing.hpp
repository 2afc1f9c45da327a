// The video again, with what a scanner makes of each frame drawn on it.
#ifndef VIDEO_DRAWING_HPP
#define VIDEO_DRAWING_HPP

#include "output/encoder.hpp"
#include "reader/scaler.hpp"
#include "reader/walk.hpp"

#include <nlds/scanner.h>

namespace video
{

class Drawing
{
  public:
    // The first step sets the size.
    Drawing(const std::string &path, const Step &first);

    // The scanner has just taken the step.
    void add(const Step &step, const nlds_scanner *scanner);
    void finish() { encoder_.finish(); }

  private:
    cv::Size size_;
    Scaler scaler_;
    Encoder encoder_;
};

} // namespace video

#endif
