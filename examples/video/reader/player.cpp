#include "reader/player.hpp"

#include "common/text.hpp"

#include <nlds/nlds.hpp>

#include <opencv2/core.hpp>

namespace video
{
namespace
{

constexpr double rounding = 1e-4; // seconds

// Enlarging costs time and blurs noise until it passes for motion.
cv::Size working_size(cv::Size source, const Format &format)
{
    nlds::recognizer sizer = nlds::make<nlds_recognizer_create>();
    std::size_t width = 0, height = 0;
    nlds::check(nlds_recognizer_set_working_height(sizer, format.height));
    nlds::check(nlds_recognizer_fit_size(sizer, source.width, source.height, &width, &height));
    cv::Size fitted(static_cast<int>(width), static_cast<int>(height));
    return fitted.height <= source.height || format.may_enlarge ? fitted : source;
}

} // namespace

Player::Player(const Video &source, Format working, std::size_t longest_hold,
               std::size_t wide_height)
    : decoder_(open_source(source, working.frame_rate)), start_(source.start), end_(source.end),
      format_(std::move(working)), longest_hold_(longest_hold), wide_height_(wide_height),
      estimate_flow_(format_.flow, format_.height)
{
    double own_rate = source.frame_rate > 0 ? source.frame_rate : decoder_->stated_rate();
    if (similar_rates(own_rate, format_.frame_rate)) {
        format_.frame_rate = own_rate;
    } else if (format_.flow.is_from_files()) {
        throw std::invalid_argument("has " + decimal(own_rate, 2) +
                                    " frames a second, and flow "
                                    "from files cannot be brought to " +
                                    decimal(format_.frame_rate, 2));
    }
    if (!format_.flow.is_from_files()) { // files are matched to pictures by counting them all
        decoder_->skip_towards(start_);
    }
}

std::vector<Damage> Player::take_damage()
{
    std::vector<Damage> within;
    for (const Damage &damage : decoder_->take_damage()) {
        double start = std::max(damage.start, start_), end = std::min(damage.end, end_);
        if (start < end - rounding) {
            double share = (end - start) / (damage.end - damage.start);
            within.push_back({start, end, std::max(std::round(damage.frames * share), 1.0)});
        }
    }
    return within;
}

bool Player::read_picture()
{
    std::optional<Picture> picture;
    do {
        picture = decoder_->next();
        pictures_read_ += picture ? 1 : 0;
    } while (picture && picture->seconds < start_ - rounding);
    if (!picture || picture->seconds >= end_ - rounding) {
        return false;
    }
    if (size_.empty()) {
        Format format = format_;
        if (static_cast<std::size_t>(picture->height) >= wide_height_) {
            format.height = NLDS_RECOGNIZER_MAX_HEIGHT;
        }
        size_ = working_size({picture->width, picture->height}, format);
    }
    sound_pictures_ += picture->patched ? 0 : 1;
    earlier_ = std::exchange(later_, {std::move(*picture), {}});
    source_flow_.release();
    held_ = 0;
    return true;
}

const cv::Mat &Player::grey_of(Shot &shot)
{
    if (shot.grey.empty()) {
        // Farneback follows even the noise of rounding, so its stored models and published figures
        // hold only with the same pixels.
        shot.grey = format_.flow.method() == "farneback"
                        ? scaler_.grey_from_colour(shot.picture, size_)
                        : scaler_.grey(shot.picture, size_);
    }
    return shot.grey;
}

bool Player::show(Shot &shot)
{
    nearest_ = &shot;
    grey_ = grey_of(shot);
    return true;
}

// The steady clock starts again at the later picture, so that those after it fall on its ticks.
bool Player::resume()
{
    seconds_ = resumed_at_ = later_.picture.seconds;
    since_resuming_ = 1;
    earlier_ = later_;
    return show(later_);
}

bool Player::next()
{
    if (since_resuming_ == 0) {
        return read_picture() && resume();
    }
    if (format_.flow.is_from_files()) {
        bool more = read_picture();
        seconds_ = later_.picture.seconds;
        since_resuming_++;
        return more && show(later_);
    }
    double interval = 1 / format_.frame_rate, slack = interval / 8;
    double longest_step = std::max(1.01, 2.5 * interval); // more is a pause, not slow motion
    seconds_ = resumed_at_ + static_cast<double>(since_resuming_++) * interval;
    auto step = [&] { return later_.picture.seconds - earlier_.picture.seconds; };
    while (step() <= longest_step && later_.picture.seconds < seconds_ - slack) {
        if (!read_picture()) {
            return false;
        }
    }
    if (step() > longest_step) {
        bool over = later_.picture.seconds < seconds_ + interval / 2 || held_++ == longest_hold_;
        return over ? resume() : show(earlier_);
    }
    if (later_.picture.seconds <= seconds_ + slack) {
        return show(later_);
    }
    const cv::Mat &earlier = grey_of(earlier_), &later = grey_of(later_);
    if (source_flow_.empty()) {
        source_flow_ = estimate_flow_(earlier, later);
        for (const cv::Rect &region : estimate_flow_.regions()) {
            trusted(source_flow_(region), earlier(region), later(region))
                .copyTo(source_flow_(region));
        }
    }
    double share = (seconds_ - earlier_.picture.seconds) / step();
    nearest_ = share < 0.5 ? &earlier_ : &later_;
    grey_ = cv::Mat(earlier * (1 - share) + later * share);
    for (const cv::Rect &region : estimate_flow_.regions()) {
        between(earlier(region), later(region), source_flow_(region), share).copyTo(grey_(region));
    }
    return true;
}

} // namespace video
