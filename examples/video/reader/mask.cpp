// nlds_video_mask.
#include "common/paths.hpp"
#include "reader/calls.hpp"
#include "reader/log.hpp"
#include "reader/scaler.hpp"

#include <nlds/video.h>

#include <opencv2/core.hpp>

using namespace video;
using namespace video::reader;

struct nlds_video_mask {
    cv::Mat pixels;
    nlds_image view;
};

nlds_status nlds_video_mask_load_file(const char *path, nlds_video_mask **out)
{
    return guarded_into(out, [&] {
        require_pointer(path, "path");
        LogScope quiet(LogScope::library);
        std::optional<Picture> picture = read_picture_file(path);
        if (!picture || picture->patched) {
            throw path_error(path, "cannot be decoded as a picture", NLDS_ERROR_FORMAT);
        }
        cv::Mat light = Scaler().light(*picture);
        // Masks are saved with 1, 255 or 4095 for what counts, and JPEG blurs both levels.
        double lightest = 0;
        cv::minMaxLoc(light, nullptr, &lightest);
        if (lightest == 0) {
            throw path_error(path, "is black all over, or transparent, so it would mask everything",
                             NLDS_ERROR_DATA);
        }
        auto mask = std::make_unique<nlds_video_mask>();
        mask->pixels = light > lightest / 2;
        mask->view = nlds_image_u8(mask->pixels.data, light.cols, light.rows, 0);
        return mask;
    });
}

void nlds_video_mask_destroy(nlds_video_mask *mask)
{
    delete mask;
}

const nlds_image *nlds_video_mask_get_image(const nlds_video_mask *mask)
{
    return mask ? &mask->view : nullptr;
}
