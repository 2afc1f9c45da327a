// Writing an MP4 file. It is written in fragments, so memory stays flat and a cut file plays.
#ifndef VIDEO_ENCODER_HPP
#define VIDEO_ENCODER_HPP

#include "common/ffmpeg.hpp"
#include "common/files.hpp"

#include <opencv2/core/mat.hpp>

#include <string>

namespace video
{

// Throws unless the path can be written, and any file that is there is an Encoder's.
void require_drawing_path(const std::string &path);

class Encoder
{
  public:
    // Both sides are even.
    Encoder(std::string path, cv::Size size, double frame_rate);

    void add(const cv::Mat &bgr, double seconds);
    void finish();

  private:
    void check(int status) const;
    void encode(const AVFrame *frame);

    std::string path_;
    Replacement replacement_;
    std::shared_ptr<AVFormatContext> format_;
    Owned<AVCodecContext> codec_;
    std::int64_t next_stamp_ = 0;
};

} // namespace video

#endif
