#include "reader/reading.hpp"

#include "common/paths.hpp"
#include "common/wording.hpp"
#include "reader/calls.hpp"
#include "reader/flow.hpp"
#include "reader/log.hpp"

#include <algorithm>
#include <cmath>

namespace video::reader
{
namespace
{

nlds_status zero_flow(void *, const nlds_image *, const nlds_image *later, float *pairs)
{
    std::fill_n(pairs, 2 * later->width * later->height, 0.0F);
    return NLDS_OK;
}

std::size_t whole_seconds(double seconds)
{
    return static_cast<std::size_t>(std::clamp(seconds, 0.0, 1e9));
}

} // namespace

Reading::Reading(nlds_video &video, nlds_context *context, const nlds_recognizer *recognizer)
    : video_(video), context_(context), working_rate_(nlds_recognizer_get_frame_rate(recognizer))
{
    require_pointer(recognizer, "recognizer");
    if (video.reading) {
        fail(NLDS_ERROR_STATE, "the video is being read already");
    }
    if (video.is_pipe && video.was_read) {
        throw path_error(video.selection.path, "is a pipe, and can be read only once",
                         NLDS_ERROR_STATE);
    }
    video.findings = {};
    flow_description_ =
        video.flow.empty() ? nlds_recognizer_get_flow_description(recognizer) : video.flow;
    if (flow_description_ == flow_from_files) {
        flow_files_.emplace(video.selection.path, video.flow_folder);
    } else if (video.flow != no_flow) {
        flow_ = nlds::make<nlds_video_flow_create>(
            recognizer, video.flow.empty() ? nullptr : video.flow.c_str());
        flow_description_ = flow_->description();
    }
    video.reading = this;
}

Reading::~Reading()
{
    video_.reading = nullptr;
    video_.wants_stop = false;
}

nlds_flow_function *Reading::flow_function() const
{
    return flow_files_ ? nullptr : flow_ ? nlds_video_flow_compute : zero_flow;
}

// Also called from within FFmpeg, so it does not throw.
bool Reading::is_stopping()
{
    LogScope passing_on(LogScope::host);
    const Selection &selection = video_.selection;
    double length = as_played(video_.facts.timing, selection.source_rate).seconds;
    double end = length > 0 ? std::min(length, selection.end) : 0;
    is_cancelled_ = is_cancelled_ ||
                    nlds_context_report_progress(context_, "reading video",
                                                 whole_seconds(seconds_ - selection.start),
                                                 whole_seconds(end - selection.start)) != NLDS_OK;
    return is_cancelled_ || video_.wants_stop;
}

void Reading::check(nlds_status status) const
{
    if (status != NLDS_OK) {
        throw path_error(name_of(video_.selection), nlds_last_error(), status);
    }
}

nlds_status Reading::hear(void *self, const nlds_image *frame, const nlds_flow *flow,
                          const nlds_image *mask, double seconds)
{
    Reading &reading = *static_cast<Reading *>(self);
    nlds_video &video = reading.video_;
    video.findings.frame_count++;
    if (!video.listener) {
        return NLDS_OK;
    }
    // Within a pause the picture before it stays.
    constexpr double farthest_ahead = 0.5;
    std::deque<Picture> &shown = reading.shown_;
    while (shown.size() > 1 &&
           shown[1].seconds - seconds <= std::min(seconds - shown[0].seconds, farthest_ahead)) {
        shown.pop_front();
    }
    reading.is_listening_ = true;
    nlds_status status = video.listener(video.listener_data, frame, flow, mask, seconds);
    reading.is_listening_ = false;
    return status;
}

void Reading::paint(cv::Mat &canvas)
{
    if (!is_listening_) {
        fail(NLDS_ERROR_STATE, "only a video's listener can get its picture");
    }
    LogScope quiet(LogScope::library);
    painter_.paint_rgb(shown_.front(), canvas);
}

void Reading::start(const Source &source, const Picture &first, nlds_feed *feed)
{
    const Selection &selection = video_.selection;
    Timing timing = video_.is_pipe ? source.timing() : video_.facts.timing;
    video_.facts = {first.width, first.height, timing};
    if (timing.clock == Clock::assumed && selection.source_rate == 0) {
        rate_note_ = "the video states no frame rate, so " + shortest(timing.rate) +
                     " frames a second are assumed unless its source rate is set";
    }
    double slow_motion = slow_motion_of(timing, selection.source_rate);
    double rate = as_played(timing, selection.source_rate).rate * slow_motion;
    if (flow_files_ && rate > 0 && !similar_rates(rate, working_rate_)) {
        throw path_error(name_of(selection),
                         "has " + decimal(rate, 2) +
                             " frames a second, and flow from files cannot be brought to " +
                             decimal(working_rate_, 2),
                         NLDS_ERROR_MISMATCH);
    }
    check(nlds_feed_set_slow_motion(feed, slow_motion));
}

void Reading::add(const Source &source, const Picture &picture, nlds_feed *feed)
{
    bool is_first = !std::exchange(has_started_, true);
    if (is_first) {
        start(source, picture, feed);
    }
    seconds_ = picture.seconds;
    if (video_.listener) {
        shown_.push_back(picture);
    }
    // Farneback follows even the noise of rounding, so its stored models and published figures hold
    // only with the pixels that OpenCV's users get.
    bool needs_colour = flow_ && flow_->settings().method() == "farneback";
    Grey grey = {};
    check(guarded(
        [&] { grey = needs_colour ? scaler_.grey_from_colour(picture) : scaler_.grey(picture); }));
    check(nlds_feed_set_range(feed, grey.black, grey.white));

    LogScope passing_on(LogScope::host);
    if (!flow_files_) {
        check(nlds_feed_add_frame(feed, context_, &grey.view, picture.seconds));
        return;
    }
    cv::Mat pairs =
        is_first ? cv::Mat() : flow_files_->leading_to(source.decoded_count() - 1, picture);
    nlds_flow flow =
        nlds_flow_interleaved(reinterpret_cast<float *>(pairs.data), pairs.cols, pairs.rows, 0);
    check(nlds_feed_add_frame_with_flow(feed, context_, &grey.view, is_first ? nullptr : &flow,
                                        picture.seconds));
}

void Reading::gather_notes(const nlds_feed *feed)
{
    std::vector<std::string> &notes = video_.findings.notes;
    notes.assign(rate_note_.empty() ? 0 : 1, rate_note_);
    for (std::size_t i = 0; nlds_feed_get_note(feed, i); i++) {
        notes.emplace_back(nlds_feed_get_note(feed, i));
    }
}

void Reading::note_damage(const Source &source)
{
    Findings &findings = video_.findings;
    double lost = 0;
    for (const Damage &damage : findings.damage) {
        lost += damage.frames;
    }
    if (lost > 0) {
        double total = lost + static_cast<double>(source.sound_count());
        findings.lost_share = lost / total;
        findings.damage_note = damage_text(findings.damage) + ", which costs " + decimal(lost, 0) +
                               " of its " + decimal(total, 0) + " frames";
    }
}

void Reading::pump(nlds_feed *feed)
{
    LogScope quiet(LogScope::library);
    video_.was_read = true;
    // Files of flow are matched to pictures by counting them all.
    Source source(video_.selection, working_rate_, flow_files_.has_value(),
                  [this] { return is_stopping(); });
    for (;;) {
        std::optional<Picture> picture = source.next();
        if (is_cancelled_ || video_.wants_stop) { // which cuts a stream anywhere, and is no damage
            break;
        }
        for (const Damage &damage : source.take_damage()) {
            video_.findings.damage.push_back(damage);
        }
        if (!picture) {
            video_.findings.length = source.length();
            if (flow_files_ && std::isinf(video_.selection.end)) {
                flow_files_->require_all_used(source.decoded_count());
            }
            break;
        }
        add(source, *picture, feed);
        gather_notes(feed);
    }
    note_damage(source);
}

void Reading::run(nlds_feed *feed)
{
    if (flow_) {
        check(nlds_video_flow_prepare_feed(flow_, feed));
    }
    if (!video_.mask.empty()) {
        nlds_image mask = nlds_image_u8(video_.mask.data, video_.mask.cols, video_.mask.rows, 0);
        check(nlds_feed_set_mask(feed, &mask));
    }
    check(nlds_feed_set_listener(feed, hear, this));
    try {
        pump(feed);
    } catch (const nlds::error &) {
        if (!is_cancelled_) { // otherwise the stream was cut off, and is not at fault
            throw;
        }
    }
    if (is_cancelled_) {
        throw path_error(name_of(video_.selection), "the progress callback cancelled its reading",
                         NLDS_ERROR_CANCELLED);
    }
    check(nlds_feed_finish(feed, context_));
    gather_notes(feed);
}

} // namespace video::reader
