// A picture that says which part of the view counts.
#ifndef VIDEO_MASK_HPP
#define VIDEO_MASK_HPP

#include <nlds/view.h>

#include <string>
#include <vector>

namespace video
{

class Mask
{
  public:
    // Without a picture, everything counts.
    Mask() = default;

    // Light pixels count, and dark ones do not. Throws, naming the file, if none counts.
    explicit Mask(const std::string &path);

    // Stretched over the frame. A pixel counts only if all that it covers does.
    Mask fitted_to(const nlds_image &frame) const;

    // Null if there is no picture. It lasts until the mask changes or moves.
    const nlds_image *view();

    std::size_t width() const { return width_; }
    const std::vector<unsigned char> &pixels() const { return pixels_; }

  private:
    std::vector<unsigned char> pixels_; // packed rows of 0 or 255
    std::size_t width_ = 0;
    nlds_image view_ = {};
};

} // namespace video

#endif
