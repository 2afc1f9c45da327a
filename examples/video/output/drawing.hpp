// The video again, with what a scanner makes of each frame drawn on it.
#ifndef VIDEO_DRAWING_HPP
#define VIDEO_DRAWING_HPP

#include "footage/playback.hpp"
#include "output/encoder.hpp"

#include <nlds/scanner.h>

namespace video
{

class Drawing
{
  public:
    // For the video's listener, since only then is a pipe's size known.
    Drawing(const std::string &path, nlds_video *video, double working_rate, bool boxes_scene);

    // The scanner has just taken the step.
    void add(const Step &step, const nlds_scanner *scanner);
    void finish() { encoder_.finish(); }

  private:
    nlds_video *video_;
    bool boxes_scene_; // while it has a label, as under a model of normal footage
    cv::Size source_size_, size_;
    Encoder encoder_;
};

} // namespace video

#endif
