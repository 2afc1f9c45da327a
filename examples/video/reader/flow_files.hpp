// Ready-made flow in Middlebury's .flo files.
#ifndef VIDEO_FLOW_FILES_HPP
#define VIDEO_FLOW_FILES_HPP

#include "common/numbered_files.hpp"
#include "reader/decoder.hpp"

#include <opencv2/core/mat.hpp>

#include <cstdio>

namespace video::reader
{

constexpr int most_flo_pixels = 1 << 26;

// CV_32FC2, with zeros where the file marks the flow as unknown. Failures name the path.
cv::Mat read_flo(std::FILE *file, const std::string &path);

// A clip's files, of which the nth leads from its nth picture to the next.
class FlowFiles
{
  public:
    // The folder is empty for the usual place.
    FlowFiles(const std::string &video, const std::string &folder);

    // The flow that ends at a picture, counted from 0.
    cv::Mat leading_to(std::size_t index, const Picture &picture) const;

    // Throws if files are left over: they were then made from other frames.
    void require_all_used(std::size_t picture_count) const;

  private:
    std::string folder_;
    std::vector<Numbered> files_;
};

} // namespace video::reader

#endif
