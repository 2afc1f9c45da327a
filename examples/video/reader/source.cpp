#include "reader/source.hpp"

#include "common/paths.hpp"
#include "common/wording.hpp"
#include "reader/pictures.hpp"

#include <algorithm>
#include <cmath>

namespace video::reader
{
namespace
{

constexpr double rounding = 1e-4; // seconds

std::unique_ptr<Decoder> open(const std::string &path, double picture_rate, StopRequest wants_stop)
{
    return is_directory(path) ? open_pictures(path, picture_rate)
                              : open_video(path, std::move(wants_stop));
}

} // namespace

Facts probe(const std::string &path)
{
    constexpr std::size_t sampled_intervals = 9;
    // A photograph with its preview would play as a short video.
    if (has_extension(path, ".jpg .jpeg ")) {
        throw path_error(path, "is not a video, by its extension", NLDS_ERROR_FORMAT);
    }
    std::unique_ptr<Decoder> decoder = open(path, 25, {});
    std::optional<Picture> first = decoder->next();
    std::vector<double> intervals;
    for (std::optional<Picture> last = first, next;
         last && intervals.size() < sampled_intervals && (next = decoder->next()); last = next) {
        intervals.push_back(next->seconds - last->seconds);
    }
    if (!first || intervals.empty()) {
        std::vector<Damage> damage = decoder->take_damage();
        throw path_error(path,
                         !damage.empty() ? damage_text(damage)
                         : first         ? "has only one frame, and motion needs two"
                                         : "cannot be decoded: it has no frames",
                         NLDS_ERROR_FORMAT);
    }
    // Stamps are rounded, so the stated rate is the more exact, unless it is only a time base.
    std::sort(intervals.begin(), intervals.end());
    double measured = 1 / intervals[intervals.size() / 2];
    Timing timing = decoder->timing();
    if (timing.clock != Clock::of_pictures && !similar_rates(measured, timing.rate)) {
        timing.rate = measured;
    }
    return {first->width, first->height, timing};
}

std::string name_of(const Selection &selection)
{
    return name_of_part(selection.path, selection.start, selection.end);
}

bool similar_rates(double a, double b)
{
    return std::abs(a - b) <= 0.05 * b;
}

Timing as_played(Timing timing, double source_rate)
{
    if (timing.clock != Clock::of_container && source_rate > 0) {
        timing.seconds *= timing.rate / source_rate;
        timing.rate = source_rate;
    } else if (timing.clock == Clock::of_pictures) {
        timing.seconds = timing.rate = 0;
    }
    return timing;
}

// Some phones tag every video with the rate that was asked for, and film slower in poor light. Slow
// motion is filmed faster than any ordinary video, and both it and a time lapse far from its rate.
double slow_motion_of(const Timing &timing, double source_rate)
{
    constexpr double least_factor = 1.5, fastest_ordinary_rate = 40;
    if (timing.clock != Clock::of_container) {
        return 1;
    }
    if (source_rate > 0) {
        return source_rate / timing.rate;
    }
    double factor = timing.capture_rate / timing.rate;
    bool is_slow = factor > least_factor && timing.capture_rate > fastest_ordinary_rate;
    return is_slow || (factor > 0 && factor < 1 / least_factor) ? factor : 1;
}

std::string damage_text(const std::vector<Damage> &damage)
{
    constexpr std::size_t most_named = 5;
    std::string text = "is damaged";
    for (std::size_t i = 0; i < std::min(damage.size(), most_named); i++) {
        text += (i == 0 ? " from " : ", from ") + decimal(damage[i].start, 2) + " to " +
                decimal(damage[i].end, 2) + " s";
    }
    if (damage.size() > most_named) {
        text += " and in " + counted(damage.size() - most_named, "more place");
    }
    return text;
}

Source::Source(const Selection &selection, double picture_rate, bool counts_all,
               StopRequest wants_stop)
    : selection_(selection), wants_stop_(std::move(wants_stop)),
      decoder_(open(selection.path,
                    selection.source_rate > 0 ? selection.source_rate : picture_rate, wants_stop_))
{
    if (!counts_all) {
        decoder_->skip_towards(selection.start);
    }
}

// The player's seconds for each of the decoder's.
double Source::stretch() const
{
    if (selection_.source_rate == 0) {
        return 1;
    }
    Timing own = decoder_->timing();
    return own.rate / as_played(own, selection_.source_rate).rate;
}

std::optional<Picture> Source::next()
{
    while (!wants_stop_()) {
        std::optional<Picture> picture = decoder_->next();
        if (!picture) {
            length_ = decoded_count_ > 0 ? reached_ + stretch() / timing().rate : 0;
            break;
        }
        decoded_count_++;
        picture->seconds *= stretch();
        reached_ = picture->seconds;
        if (picture->seconds >= selection_.end - rounding) {
            break;
        }
        if (picture->seconds >= selection_.start - rounding) {
            sound_count_ += picture->patched ? 0 : 1;
            return picture;
        }
    }
    return std::nullopt;
}

std::vector<Damage> Source::take_damage()
{
    std::vector<Damage> within;
    for (const Damage &damage : decoder_->take_damage()) {
        double start = std::max(damage.start * stretch(), selection_.start);
        double end = std::min(damage.end * stretch(), selection_.end);
        if (start < end - rounding) {
            double share = (end - start) / (damage.end - damage.start) / stretch();
            within.push_back({start, end, std::max(std::round(damage.frames * share), 1.0)});
        }
    }
    return within;
}

} // namespace video::reader
