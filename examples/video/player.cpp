#include "player.hpp"

#include "files.hpp"
#include "text.hpp"

#include <nlds/nlds.hpp>

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>
#include <opencv2/videoio.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace video
{
namespace
{

// Rates that differ by less than this share count as equal, so 24 and 25 need no resampling.
constexpr double rate_tolerance = 0.05;

bool similar_rates(double a, double b)
{
    return std::abs(a - b) <= rate_tolerance * b;
}

// The frames of a file, upright, with their times.
class Decoder
{
  public:
    // "file:" keeps FFmpeg from reading a protocol into the name, and naming the back end keeps
    // OpenCV from reading a pipeline or a numbered pattern into it.
    explicit Decoder(const std::string &path)
        : path_(path), capture_("file:" + path, cv::CAP_FFMPEG)
    {
        if (!capture_.isOpened()) {
            throw file_error(path, "cannot be decoded: it is damaged, or not a video");
        }
        capture_.set(cv::CAP_PROP_ORIENTATION_AUTO, 1);
        double rate = capture_.get(cv::CAP_PROP_FPS);
        stated_rate_ = rate >= 0.001 && rate <= 100000 ? rate : 25;
    }

    // A frame that fails to decode looks like the end, so see whether more follow.
    bool advance()
    {
        constexpr int patience = 1000;
        int failures = 0;
        while (!capture_.grab()) {
            if (++failures == patience) {
                return false;
            }
        }
        if (failures > 0 && count_ > 0) {
            throw damaged();
        }
        keep_time(capture_.get(cv::CAP_PROP_POS_MSEC) / 1000);
        count_++;
        return true;
    }

    cv::Mat grey()
    {
        if (!capture_.retrieve(colour_)) {
            throw damaged();
        }
        cv::Mat pixels;
        cv::cvtColor(colour_, pixels, cv::COLOR_BGR2GRAY);
#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR == 6
        // This release turns portrait video the wrong way: github.com/opencv/opencv/issues/22088.
        if (is_turned()) {
            cv::flip(pixels, pixels, -1);
        }
#endif
        return pixels;
    }

    // The size that shows a frame in its true proportions, without enlarging it. DV, DVD and HDV
    // have oblong pixels.
    cv::Size undistorted(cv::Size stored) const
    {
        double aspect = capture_.get(cv::CAP_PROP_SAR_NUM) / capture_.get(cv::CAP_PROP_SAR_DEN);
        if (!(aspect > 0 && std::isfinite(aspect))) {
            return stored;
        }
        aspect = is_turned() ? 1 / aspect : aspect;
        return {cvCeil(stored.width * std::min(aspect, 1.0)),
                cvCeil(stored.height / std::max(aspect, 1.0))};
    }

    double seconds() const
    {
        return seconds_;
    }
    double stated_rate() const
    {
        return stated_rate_;
    }
    double stated_seconds() const
    {
        return capture_.get(cv::CAP_PROP_FRAME_COUNT) / stated_rate_;
    }

  private:
    bool is_turned() const
    {
        return std::lround(capture_.get(cv::CAP_PROP_ORIENTATION_META)) % 180 != 0;
    }

    std::runtime_error damaged() const
    {
        return file_error(path_,
                          "cannot be decoded: it is damaged after " + counted(count_, "frame"));
    }

    // Stamps follow a variable frame rate. Raw streams and the last frames of some codecs have
    // none, and a broadcast's clock may jump: the previous interval then stands in.
    void keep_time(double stamp)
    {
        constexpr double longest_pause = 600;
        double interval = stamp - stamp_;
        if (count_ == 0) {
            interval_ = 1 / stated_rate_;
        } else {
            interval_ = interval > 0 && interval <= longest_pause ? interval : interval_;
            seconds_ += interval_;
        }
        stamp_ = count_ > 0 && stamp == 0 ? stamp_ + interval_ : stamp;
    }

    std::string path_;
    cv::VideoCapture capture_;
    cv::Mat colour_;
    std::size_t count_ = 0;
    double stated_rate_ = 0, stamp_ = 0, interval_ = 0, seconds_ = 0;
};

// The window covers as much of a small frame as it would at the working size.
cv::Mat farneback(const cv::Mat &previous, const cv::Mat &grey, const Format &working)
{
    int radius = std::max(cvRound(4.0 * grey.rows / static_cast<double>(working.height)), 1);
    cv::Mat flow;
    cv::calcOpticalFlowFarneback(previous, grey, flow, 0.5, 3, 2 * radius + 1, 3, 5, 1.1, 0);
    return flow;
}

cv::Mat carried(const cv::Mat &grey, const cv::Mat &flow, double share)
{
    cv::Mat_<cv::Vec2f> sources = flow * -share;
    for (int y = 0; y < sources.rows; y++) {
        for (int x = 0; x < sources.cols; x++) {
            sources(y, x) += cv::Vec2f(static_cast<float>(x), static_cast<float>(y));
        }
    }
    cv::Mat moved;
    cv::remap(grey, moved, sources, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return moved;
}

cv::Mat local_mismatch(const cv::Mat &a, const cv::Mat &b)
{
    cv::Mat difference, energy;
    cv::subtract(a, b, difference, cv::noArray(), CV_32F);
    cv::blur(difference.mul(difference), energy, {15, 15});
    return energy;
}

// The flow where it explains most of the change, and none elsewhere. Noise that was carried along
// its own chance flow would pass for motion.
cv::Mat trusted(cv::Mat flow, const cv::Mat &earlier, const cv::Mat &later)
{
    constexpr double most_unexplained = 0.5;
    cv::Mat unexplained = local_mismatch(earlier, carried(later, flow, -1));
    return flow.setTo(0, unexplained > most_unexplained * local_mismatch(earlier, later));
}

// The frame that lies a share of the way from one to another. Repeating or dropping frames instead
// would make steady motion jerk.
cv::Mat between(const cv::Mat &earlier, const cv::Mat &later, const cv::Mat &flow, double share)
{
    cv::Mat blend;
    cv::addWeighted(carried(earlier, flow, share), 1 - share, carried(later, flow, share - 1),
                    share, 0, blend);
    return blend;
}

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

cv::Mat copy_of(const nlds_image &packed)
{
    cv::Mat pixels(static_cast<int>(packed.height), static_cast<int>(packed.width), CV_8UC1);
    std::copy_n(static_cast<const unsigned char *>(packed.data), pixels.total(), pixels.data);
    return pixels;
}

std::string data_url(const cv::Mat &pixels, const std::string &type)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::vector<unsigned char> bytes;
    cv::imencode("." + type, pixels, bytes, {cv::IMWRITE_JPEG_QUALITY, 85});
    std::string url = "data:image/" + type + ";base64,";
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        unsigned bits = 0;
        for (std::size_t j = i; j < i + 3; j++) {
            bits = bits << 8 | (j < bytes.size() ? bytes[j] : 0U);
        }
        for (std::size_t j = 0; j < 4; j++) {
            url += i + j <= bytes.size() ? digits[bits >> (18 - 6 * j) & 63] : '=';
        }
    }
    return url;
}

} // namespace

void set_up_opencv()
{
    cv::setNumThreads(0);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);
}

Video probe(const std::string &path)
{
    constexpr std::size_t sampled_intervals = 9;
    require_whole_file(path);
    // FFmpeg would play text as a scrolling terminal, a playlist as the files it lists, and a
    // photograph with its preview as a short video.
    if (has_extension(path, ".txt .nfo .asc .ans .art .diz .ice .vt .bin .m3u .m3u8 .ffconcat "
                            ".jpg .jpeg ")) {
        throw file_error(path, "is not a video, by its extension");
    }
    Decoder decoder(path);
    if (!decoder.advance()) {
        throw file_error(path, "cannot be decoded: it has no frames");
    }
    auto height = static_cast<std::size_t>(decoder.undistorted(decoder.grey().size()).height);
    std::vector<double> intervals;
    for (double last = 0; intervals.size() < sampled_intervals && decoder.advance();
         last = decoder.seconds()) {
        intervals.push_back(decoder.seconds() - last);
    }
    if (intervals.empty()) {
        throw file_error(path, "has only one frame, and motion needs two");
    }
    // Stamps are rounded, so the stated rate is the more exact, unless it is only a time base.
    std::sort(intervals.begin(), intervals.end());
    double measured = 1 / intervals[intervals.size() / 2];
    double rate = similar_rates(measured, decoder.stated_rate()) ? decoder.stated_rate() : measured;
    return {path, {height, rate}, std::max(decoder.stated_seconds(), 0.0)};
}

struct Player::State {
    State(const Video &source, Format working) : decoder(source.path), format(working)
    {
        if (similar_rates(source.format.frame_rate, working.frame_rate)) {
            format.frame_rate = source.format.frame_rate;
        }
    }

    bool read_source_frame()
    {
        if (!decoder.advance()) {
            return false;
        }
        cv::Mat pixels = decoder.grey();
        cv::Size size =
            later.empty() ? working_size(decoder.undistorted(pixels.size()), format) : later.size();
        earlier = std::move(later);
        cv::resize(pixels, later, size, 0, 0,
                   size.area() < pixels.size().area() ? cv::INTER_AREA : cv::INTER_CUBIC);
        earlier_time = later_time;
        later_time = decoder.seconds();
        source_flow.release();
        return true;
    }

    // Empty past the end.
    cv::Mat frame_at(double time)
    {
        double slack = 0.125 / format.frame_rate;
        while (later.empty() || later_time < time - slack) {
            if (!read_source_frame()) {
                return {};
            }
        }
        if (later_time <= time + slack) {
            return later;
        }
        constexpr double longest_step = 1.01; // seconds; a longer gap is a pause, not slow motion
        if (later_time - earlier_time > longest_step) {
            return earlier;
        }
        if (source_flow.empty()) {
            source_flow = trusted(farneback(earlier, later, format), earlier, later);
        }
        return between(earlier, later, source_flow,
                       (time - earlier_time) / (later_time - earlier_time));
    }

    Decoder decoder;
    Format format;
    cv::Mat earlier, later, source_flow; // the source frames around the present
    double earlier_time = 0, later_time = 0;
    cv::Mat previous, grey, flow;
    std::size_t count = 0;
    nlds_image frame_view = {};
    nlds_flow flow_view = {};
};

Player::Player(const Video &source, Format working)
    : state_(std::make_unique<State>(source, working))
{
}

Player::~Player() = default;

bool Player::next()
{
    State &state = *state_;
    state.previous = state.grey;
    state.grey = state.frame_at(static_cast<double>(state.count++) / state.format.frame_rate);
    const cv::Mat &grey = state.grey;
    state.frame_view =
        nlds_image_u8(grey.data, grey.cols, grey.rows, static_cast<ptrdiff_t>(grey.step));
    return !grey.empty();
}

const nlds_image *Player::frame() const
{
    return &state_->frame_view;
}

const nlds_flow *Player::flow()
{
    if (state_->previous.empty()) {
        return nullptr;
    }
    const cv::Mat &flow = state_->flow = farneback(state_->previous, state_->grey, state_->format);
    state_->flow_view = nlds_flow_interleaved(flow.ptr<float>(), flow.cols, flow.rows,
                                              static_cast<ptrdiff_t>(flow.step));
    return &state_->flow_view;
}

double Player::frame_rate() const
{
    return state_->format.frame_rate;
}

std::string photograph_url(const nlds_image &packed)
{
    return data_url(copy_of(packed), "jpeg");
}

std::string heat_map_url(const nlds_image &packed)
{
    cv::Mat colours;
    cv::applyColorMap(copy_of(packed), colours, cv::COLORMAP_VIRIDIS);
    return data_url(colours, "png");
}

} // namespace video
