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
    : video_(video), context_(context), working_rate_(nlds_recognizer_get_frame_rate(recognizer)),
      pipeline_(context)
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
    LogScope quiet(LogScope::library);
    source_.reset();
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
    if (std::this_thread::get_id() == caller_) {
        report_progress();
    }
    return is_cancelled_ || video_.wants_stop || pipeline_.is_over();
}

void Reading::report_progress()
{
    LogScope passing_on(LogScope::host);
    const Selection &selection = video_.selection;
    double length = as_played(video_.facts.timing, selection.source_rate).seconds;
    double end = length > 0 ? std::min(length, selection.end) : 0;
    is_cancelled_ = is_cancelled_ ||
                    nlds_context_report_progress(context_, "reading video",
                                                 whole_seconds(seconds_ - selection.start),
                                                 whole_seconds(end - selection.start)) != NLDS_OK;
}

void Reading::report()
{
    report_progress();
    require_uncancelled();
}

void Reading::require_uncancelled() const
{
    if (is_cancelled_) {
        throw path_error(name_of(video_.selection), "the progress callback cancelled its reading",
                         NLDS_ERROR_CANCELLED);
    }
}

void Reading::check(nlds_status status) const
{
    if (status != NLDS_OK) {
        throw path_error(name_of(video_.selection), nlds_last_error(), status);
    }
}

// How far the feed is ahead depends on the threads, so a listener's stop takes effect at its frame.
nlds_status Reading::hear(void *self, const nlds_image *frame, const nlds_flow *flow,
                          const nlds_image *mask, double seconds)
{
    Reading &reading = *static_cast<Reading *>(self);
    nlds_video &video = reading.video_;
    video.findings.frame_count++;
    nlds_status status = guarded([&] { reading.gather_notes(); });
    if (status == NLDS_OK && video.listener) {
        status = reading.tell_listener(frame, flow, mask, seconds);
    }
    reading.is_cut_ = status == NLDS_OK && video.wants_stop && !reading.was_stopped_;
    return reading.is_cut_ ? NLDS_ERROR_CANCELLED : status;
}

nlds_status Reading::tell_listener(const nlds_image *frame, const nlds_flow *flow,
                                   const nlds_image *mask, double seconds)
{
    // Within a pause the picture before it stays.
    constexpr double farthest_ahead = 0.5;
    while (shown_.size() > 1 &&
           shown_[1].seconds - seconds <= std::min(seconds - shown_[0].seconds, farthest_ahead)) {
        shown_.pop_front();
    }
    is_listening_ = true;
    nlds_status status = video_.listener(video_.listener_data, frame, flow, mask, seconds);
    is_listening_ = false;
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

void Reading::start(const Picture &first)
{
    const Selection &selection = video_.selection;
    Timing timing = video_.is_pipe ? source_->timing() : video_.facts.timing;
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
    check(nlds_feed_set_slow_motion(feed_, slow_motion));
}

Decoded Reading::decode()
{
    LogScope quiet(LogScope::library);
    std::optional<Picture> picture = source_->next();
    if (is_cancelled_ || video_.wants_stop) { // which cuts a stream anywhere, and is no damage
        return {std::nullopt, {}, source_->decoded_count(), source_->sound_count(), 0};
    }
    if (!picture && flow_files_ && std::isinf(video_.selection.end)) {
        flow_files_->require_all_used(source_->decoded_count());
    }
    return {std::move(picture), source_->take_damage(), source_->decoded_count(),
            source_->sound_count(), source_->length()};
}

Reading::Input Reading::prepare(const Decoded &decoded)
{
    LogScope quiet(LogScope::library);
    const Picture &picture = decoded.picture.value();
    // Farneback follows even the noise of rounding, so its stored models and published figures hold
    // only with the pixels that OpenCV's users get.
    bool needs_colour = flow_ && flow_->settings().method() == "farneback";
    Input input = {};
    check(guarded([&] {
        input.grey = needs_colour ? scaler_.grey_from_colour(picture) : scaler_.grey(picture);
    }));
    if (std::exchange(has_prepared_, true) && flow_files_) {
        input.flow = flow_files_->leading_to(decoded.decoded_count - 1, picture);
    }
    return input;
}

bool Reading::offer(const Decoded &decoded)
{
    Input input = unaccepted_ ? *std::exchange(unaccepted_, std::nullopt) : prepare(decoded);
    const nlds_image *frame = &input.grey.view;
    const cv::Mat &pairs = input.flow;
    nlds_flow flow =
        nlds_flow_interleaved(reinterpret_cast<float *>(pairs.data), pairs.cols, pairs.rows, 0);
    double seconds = decoded.picture.value().seconds;
    check(nlds_feed_set_range(feed_, input.grey.black, input.grey.white));
    nlds_status status = flow_files_
                             ? nlds_feed_add_frame_with_flow(feed_, context_, frame, &flow, seconds)
                             : nlds_feed_add_frame(feed_, context_, frame, seconds);
    if (status == NLDS_ERROR_CAPACITY && pipeline_.has_workers()) {
        unaccepted_ = input;
        return false;
    }
    check(status);
    return true;
}

void Reading::receive(const Decoded &decoded)
{
    Findings &findings = video_.findings;
    findings.damage.insert(findings.damage.end(), decoded.damage.begin(), decoded.damage.end());
    findings.length = decoded.length;
    sound_count_ = decoded.sound_count;
    if (decoded.picture) {
        seconds_ = decoded.picture->seconds;
        if (video_.listener) {
            shown_.push_back(*decoded.picture);
        }
    }
}

void Reading::deliver()
{
    check(nlds_feed_deliver(feed_, context_));
}

void Reading::gather_notes()
{
    std::vector<std::string> &notes = video_.findings.notes;
    notes.assign(rate_note_.empty() ? 0 : 1, rate_note_);
    for (std::size_t i = 0; nlds_feed_get_note(feed_, i); i++) {
        notes.emplace_back(nlds_feed_get_note(feed_, i));
    }
}

void Reading::note_damage()
{
    Findings &findings = video_.findings;
    double lost = 0;
    for (const Damage &damage : findings.damage) {
        lost += damage.frames;
    }
    if (lost > 0) {
        double total = lost + static_cast<double>(sound_count_);
        findings.lost_share = lost / total;
        findings.damage_note = damage_text(findings.damage) + ", which costs " + decimal(lost, 0) +
                               " of its " + decimal(total, 0) + " frames";
    }
}

void Reading::open_source()
{
    LogScope quiet(LogScope::library);
    video_.was_read = true;
    // Files of flow are matched to pictures by counting them all.
    source_.emplace(video_.selection, working_rate_, flow_files_.has_value(),
                    [this] { return is_stopping(); });
}

void Reading::pump()
{
    Decoded decoded = decode();
    if (decoded.picture) {
        start(*decoded.picture);
    }
    if (pipeline_.has_workers()) {
        pipeline_.run(*this, std::move(decoded), video_.is_pipe);
        return;
    }
    for (receive(decoded); decoded.picture; receive(decoded)) {
        offer(decoded);
        decoded = decode();
    }
}

void Reading::run(nlds_feed *feed, const std::function<nlds_status()> &finish_target)
{
    feed_ = feed;
    if (flow_) {
        check(nlds_video_flow_prepare_feed(flow_, feed));
    }
    if (!video_.mask.empty()) {
        nlds_image mask = nlds_image_u8(video_.mask.data, video_.mask.cols, video_.mask.rows, 0);
        check(nlds_feed_set_mask(feed, &mask));
    }
    check(nlds_feed_set_listener(feed, hear, this));
    check(nlds_feed_set_queueing(feed, pipeline_.has_workers()));
    try {
        open_source();
        pump();
        require_uncancelled();
        was_stopped_ = video_.wants_stop;
        check(nlds_feed_finish(feed, context_));
    } catch (const nlds::error &) {
        require_uncancelled(); // a stream that was cut off is not at fault
        if (!is_cut_) {
            throw;
        }
        check(finish_target());
    }
    note_damage();
    gather_notes();
}

} // namespace video::reader
