// The public calls of nlds_video.
#include "common/paths.hpp"
#include "common/wording.hpp"
#include "reader/calls.hpp"
#include "reader/flow_settings.hpp"
#include "reader/log.hpp"
#include "reader/reading.hpp"

#include <cstring>

using namespace video;
using namespace video::reader;

namespace
{

static_assert(std::atomic<bool>::is_always_lock_free, "a signal handler may stop a video");

template <class Change>
nlds_status change(nlds_video *video, const Change &apply) noexcept
{
    return guarded([&] {
        require_pointer(video, "video");
        if (video->reading) {
            fail(NLDS_ERROR_STATE, "a video's settings cannot change while it is read");
        }
        apply();
    });
}

void require_size(std::size_t width, std::size_t height, const std::string &name)
{
    if (std::min(width, height) == 0 || std::max(width, height) > NLDS_MAX_FRAME_SIDE) {
        fail(std::min(width, height) == 0 ? NLDS_ERROR_ARGUMENT : NLDS_ERROR_LIMIT,
             name + " is " + std::to_string(width) + " x " + std::to_string(height) +
                 ", but must have 1 to " + std::to_string(NLDS_MAX_FRAME_SIDE) + " pixels a side");
    }
}

template <class Pixel>
cv::Mat positive_pixels(const nlds_image &image)
{
    cv::Mat_<unsigned char> counts(static_cast<int>(image.height), static_cast<int>(image.width));
    for (int y = 0; y < counts.rows; y++) {
        const char *row = static_cast<const char *>(image.data) + y * image.row_stride;
        for (int x = 0; x < counts.cols; x++) {
            Pixel value = 0;
            std::memcpy(&value, row + x * image.pixel_stride, sizeof value);
            counts(y, x) = value > 0 ? 255 : 0;
        }
    }
    return std::move(counts);
}

cv::Mat copy_of_mask(const nlds_image &mask)
{
    require_pointer(mask.data, "the mask's data");
    require_size(mask.width, mask.height, "the mask");
    switch (mask.type) {
    case NLDS_PIXEL_U8:
        return positive_pixels<std::uint8_t>(mask);
    case NLDS_PIXEL_U16:
        return positive_pixels<std::uint16_t>(mask);
    case NLDS_PIXEL_F32:
        return positive_pixels<float>(mask);
    default:
        fail(NLDS_ERROR_ARGUMENT, "the mask's type is no nlds_pixel_type");
    }
}

void require_flow(const nlds_video *video)
{
    require_pointer(video, "video");
    if (video->flow == no_flow) {
        fail(NLDS_ERROR_STATE, "the video's flow is \"none\", which serves only nlds_video_play()");
    }
}

// A part may lie past the end, as when frames are given for seconds.
nlds::error too_short(const nlds_video &video, const std::string &cause)
{
    double length = nlds_video_get_seconds(&video);
    bool is_past_end = length > 0 && video.selection.start >= length;
    return path_error(name_of(video.selection),
                      is_past_end ? "lies past the end of the video, which lasts " +
                                        decimal(length, 2) + " s"
                                  : cause,
                      NLDS_ERROR_DATA);
}

void require_clip(const nlds_video &video, const nlds_recognizer *recognizer)
{
    constexpr double least_refused_share = 0.1;
    if (video.findings.lost_share >= least_refused_share) {
        throw path_error(name_of(video.selection), video.findings.damage_note, NLDS_ERROR_FORMAT);
    }
    if (video.findings.frame_count < 2) {
        throw too_short(video, "is shorter than two frames at " +
                                   decimal(nlds_recognizer_get_frame_rate(recognizer), 2) +
                                   " frames a second");
    }
}

template <auto create_clip>
nlds::clip read_into(nlds_video *video, nlds_context *context, const nlds_recognizer *recognizer)
{
    require_flow(video);
    Reading reading(*video, context, recognizer);
    nlds::clip clip = nlds::make<create_clip>(recognizer);
    nlds::check(nlds_clip_set_flow_description(clip, reading.flow_description().c_str()));
    reading.run(
        nlds::make<nlds_feed_create_for_clip>(clip, reading.flow_function(), reading.flow_data())
            .get(),
        [&] { return nlds_clip_finish(clip, context); });
    require_clip(*video, recognizer);
    return clip;
}

} // namespace

nlds_status nlds_video_open(const char *path, nlds_video **out)
{
    return guarded_into(out, [&] {
        require_pointer(path, "path");
        auto video = std::make_unique<nlds_video>();
        video->selection.path = path;
        video->is_pipe = is_stream(path);
        if (!video->is_pipe) {
            LogScope quiet(LogScope::library);
            video->facts = probe(path);
        }
        return video;
    });
}

void nlds_video_destroy(nlds_video *video)
{
    delete video;
}

nlds_status nlds_video_set_part(nlds_video *video, double start, double end)
{
    return change(video, [&] {
        if (!(start >= 0 && end > start)) {
            fail(NLDS_ERROR_ARGUMENT, "a part must start at 0 or later and end after that, not run "
                                      "from " +
                                          shortest(start) + " to " + shortest(end));
        }
        video->selection.start = start;
        video->selection.end = end;
    });
}

nlds_status nlds_video_set_source_rate(nlds_video *video, double rate)
{
    return change(video, [&] {
        if (rate != 0 && !(rate >= 0.001 && rate <= 100000)) {
            fail(NLDS_ERROR_ARGUMENT,
                 "rate is " + shortest(rate) + ", but must be 0, or from 0.001 to 100000");
        }
        video->selection.source_rate = rate;
    });
}

nlds_status nlds_video_set_mask(nlds_video *video, const nlds_image *mask)
{
    return change(video, [&] { video->mask = mask ? copy_of_mask(*mask) : cv::Mat(); });
}

nlds_status nlds_video_set_flow(nlds_video *video, const char *description)
{
    return change(video, [&] {
        std::string text = description ? description : "";
        bool is_method = description && text != flow_from_files && text != no_flow;
        video->flow = is_method ? FlowSettings(text).text() : text;
    });
}

nlds_status nlds_video_set_flow_folder(nlds_video *video, const char *folder)
{
    return change(video, [&] { video->flow_folder = folder ? folder : ""; });
}

nlds_status nlds_video_set_listener(nlds_video *video, nlds_frame_listener *listener,
                                    void *user_data)
{
    return change(video, [&] {
        video->listener = listener;
        video->listener_data = user_data;
    });
}

nlds_status nlds_video_read_clip(nlds_video *video, nlds_context *context,
                                 const nlds_recognizer *recognizer, nlds_clip **out)
{
    return guarded_into(out,
                        [&] { return read_into<nlds_clip_create>(video, context, recognizer); });
}

nlds_status nlds_video_read_recording(nlds_video *video, nlds_context *context,
                                      const nlds_recognizer *recognizer, nlds_clip **out)
{
    return guarded_into(
        out, [&] { return read_into<nlds_clip_create_recording>(video, context, recognizer); });
}

nlds_status nlds_video_scan(nlds_video *video, nlds_context *context,
                            const nlds_recognizer *recognizer, nlds_scanner *scanner)
{
    return guarded([&] {
        require_flow(video);
        Reading reading(*video, context, recognizer);
        reading.run(nlds::make<nlds_feed_create_for_scanner>(scanner, reading.flow_function(),
                                                             reading.flow_data())
                        .get(),
                    [&] { return nlds_scanner_finish(scanner, context); });
        if (video->findings.frame_count == 0 && !video->wants_stop) {
            throw too_short(*video, "cannot be decoded: it has no frames");
        }
    });
}

nlds_status nlds_video_play(nlds_video *video, nlds_context *context,
                            const nlds_recognizer *recognizer)
{
    return guarded([&] {
        require_pointer(video, "video");
        Reading reading(*video, context, recognizer);
        reading.run(
            nlds::make<nlds_feed_create>(recognizer, reading.flow_function(), reading.flow_data())
                .get(),
            [] { return NLDS_OK; });
        require_clip(*video, recognizer);
    });
}

void nlds_video_stop(nlds_video *video)
{
    if (video) {
        video->wants_stop = true;
    }
}

size_t nlds_video_get_width(const nlds_video *video)
{
    return video ? static_cast<size_t>(video->facts.width) : 0;
}

size_t nlds_video_get_height(const nlds_video *video)
{
    return video ? static_cast<size_t>(video->facts.height) : 0;
}

double nlds_video_get_frame_rate(const nlds_video *video)
{
    return video ? as_played(video->facts.timing, video->selection.source_rate).rate : 0;
}

double nlds_video_get_seconds(const nlds_video *video)
{
    if (!video) {
        return 0;
    }
    return video->findings.length > 0
               ? video->findings.length
               : as_played(video->facts.timing, video->selection.source_rate).seconds;
}

nlds_status nlds_video_get_picture(nlds_video *video, size_t width, size_t height,
                                   unsigned char *rgb, size_t capacity)
{
    return guarded([&] {
        require_pointer(video, "video");
        require_pointer(rgb, "rgb");
        require_size(width, height, "the picture");
        if (capacity / 3 / width < height) {
            fail(NLDS_ERROR_CAPACITY, "rgb has room for " + counted(capacity, "byte") +
                                          ", but needs " + std::to_string(3 * width * height));
        }
        if (!video->reading) {
            fail(NLDS_ERROR_STATE, "only a video's listener can get its picture");
        }
        cv::Mat canvas(static_cast<int>(height), static_cast<int>(width), CV_8UC3, rgb);
        video->reading->paint(canvas);
    });
}

size_t nlds_video_get_frame_count(const nlds_video *video)
{
    return video ? video->findings.frame_count : 0;
}

const char *nlds_video_get_note(const nlds_video *video, size_t index)
{
    return video && index < video->findings.notes.size() ? video->findings.notes[index].c_str()
                                                         : nullptr;
}

const char *nlds_video_get_damage_note(const nlds_video *video)
{
    return video && !video->findings.damage_note.empty() ? video->findings.damage_note.c_str()
                                                         : nullptr;
}

size_t nlds_video_get_damage_count(const nlds_video *video)
{
    return video ? video->findings.damage.size() : 0;
}

nlds_status nlds_video_get_damage(const nlds_video *video, size_t index, double *start, double *end)
{
    return guarded([&] {
        require_pointer(video, "video");
        require_pointer(start, "start");
        require_pointer(end, "end");
        const std::vector<Damage> &damage = video->findings.damage;
        if (index >= damage.size()) {
            fail(NLDS_ERROR_ARGUMENT, "index is " + std::to_string(index) +
                                          ", but the video is damaged in " +
                                          counted(damage.size(), "place"));
        }
        *start = damage[index].start;
        *end = damage[index].end;
    });
}
