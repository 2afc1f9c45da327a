/** @file
 *  Owning handles for libnlds-video, as nlds.hpp has them for libnlds. */
#ifndef NLDS_VIDEO_HPP
#define NLDS_VIDEO_HPP

#include <nlds/nlds.hpp>
#include <nlds/video.h>

namespace nlds
{

/** @cond */
template <>
struct detail::destroyer<nlds_video> {
    void operator()(nlds_video *object) const noexcept { nlds_video_destroy(object); }
};

template <>
struct detail::destroyer<nlds_video_flow> {
    void operator()(nlds_video_flow *object) const noexcept { nlds_video_flow_destroy(object); }
};

template <>
struct detail::destroyer<nlds_video_mask> {
    void operator()(nlds_video_mask *object) const noexcept { nlds_video_mask_destroy(object); }
};

using video = handle<nlds_video>;
using video_flow = handle<nlds_video_flow>;
using video_mask = handle<nlds_video_mask>;
/** @endcond */

} // namespace nlds

#endif
