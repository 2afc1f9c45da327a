#include "reader/mask.hpp"

#include "common/files.hpp"
#include "reader/scaler.hpp"

#include <opencv2/imgproc.hpp>

namespace video
{

Mask::Mask(const std::string &path)
{
    std::optional<Picture> picture = read_picture_file(path);
    if (!picture || picture->patched) {
        throw file_error(path, "cannot be decoded as a picture");
    }
    cv::Mat grey = Scaler().grey(*picture, {picture->width, picture->height});
    // Masks are saved with 1 or 255 for what counts, and JPEG blurs both levels.
    double lightest = 0;
    cv::minMaxLoc(grey, nullptr, &lightest);
    if (lightest == 0) {
        throw file_error(path, "is black all over, so it would mask everything");
    }
    cv::Mat counts = grey > lightest / 2;
    pixels_.assign(counts.datastart, counts.dataend);
    width_ = static_cast<std::size_t>(counts.cols);
}

Mask Mask::fitted_to(const nlds_image &frame) const
{
    Mask fitted;
    if (!pixels_.empty()) {
        cv::Mat shares;
        cv::resize(cv::Mat(pixels_).reshape(1, static_cast<int>(pixels_.size() / width_)), shares,
                   cv::Size(static_cast<int>(frame.width), static_cast<int>(frame.height)), 0, 0,
                   cv::INTER_AREA);
        cv::Mat counts = shares == 255;
        fitted.pixels_.assign(counts.datastart, counts.dataend);
        fitted.width_ = frame.width;
    }
    return fitted;
}

const nlds_image *Mask::view()
{
    if (pixels_.empty()) {
        return nullptr;
    }
    view_ = nlds_image_u8(pixels_.data(), width_, pixels_.size() / width_, 0);
    return &view_;
}

} // namespace video
