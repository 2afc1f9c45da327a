#include "footage/source.hpp"

#include "common/ffmpeg.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

#include <opencv2/core/utility.hpp>

#include <cmath>

namespace video
{

using nlds::check;
using nlds::make;

namespace
{

bool lies_past_end(const Video &part, double length)
{
    double latest = 1.25 * length + 1; // people round up
    return length > 0 && (part.start >= length || (std::isfinite(part.end) && part.end > latest));
}

// A header may be wrong, as that of two recordings that were joined is. Only the end is decoded.
double true_length(const std::string &path)
{
    constexpr double far_past_any_end = 1e9;
    nlds::video video = make<nlds_video_open>(path.c_str());
    check(nlds_video_set_part(video, far_past_any_end, INFINITY));
    nlds_video_play(video, nullptr, make<nlds_recognizer_create>().get()); // it finds no frames
    return nlds_video_get_seconds(video);
}

} // namespace

FlowSettings::FlowSettings(const std::string &text)
try : text_(text) {
    if (!is_from_files()) {
        nlds::recognizer any = make<nlds_recognizer_create>();
        text_ =
            nlds_video_flow_get_description(make<nlds_video_flow_create>(any, text.c_str()).get());
    }
} catch (const nlds::error &mistake) {
    throw std::invalid_argument(message_of(mistake));
}

Video probe(Video video)
{
    if (video.height == 0) {
        nlds::video opened = make<nlds_video_open>(video.path.c_str());
        video.height = nlds_video_get_height(opened);
        video.frame_rate = nlds_video_get_frame_rate(opened);
        video.seconds = nlds_video_get_seconds(opened);
    }
    return video;
}

Video probe_part(Video part)
{
    part = probe(part);
    if (lies_past_end(part, part.seconds)) {
        part.seconds = true_length(part.path);
        require_within(part, part.seconds);
    }
    return part;
}

void require_within(const Video &part, double length)
{
    if (lies_past_end(part, length)) {
        throw file_error(name_of(part), "lies past the end of the video, which lasts " +
                                            decimal(length, 2) +
                                            " s; times are in seconds, not frames");
    }
}

double length_of(const Video &video)
{
    return std::max(std::min(video.end, video.seconds) - video.start, 0.0);
}

std::string name_of(const Video &video)
{
    return name_of_part(video.path, video.start, video.end);
}

nlds::recognizer recognizer_for(const Format &format)
{
    nlds::recognizer recognizer = make<nlds_recognizer_create>();
    check(nlds_recognizer_set_working_height(recognizer, format.height));
    check(nlds_recognizer_set_frame_rate(recognizer, format.frame_rate));
    check(nlds_recognizer_set_flow_description(recognizer, format.flow.text().c_str()));
    check(nlds_recognizer_set_option(recognizer, "feed/enlarges", format.may_enlarge));
    return recognizer;
}

void set_up_libraries()
{
    av_log_set_level(AV_LOG_QUIET);
    cv::setNumThreads(0);
}

} // namespace video
