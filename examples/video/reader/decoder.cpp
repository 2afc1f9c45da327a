#include "reader/decoder.hpp"

#include "reader/demuxer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace video
{
namespace
{

// Turns signs of trouble at single times into stretches between sound pictures.
class DamageLog
{
  public:
    // A sign that is not certain counts only where frames are missing too.
    void mark(double seconds, bool certain)
    {
        constexpr std::size_t most_kept = 256;
        signs_[seconds] |= certain;
        if (signs_.size() > most_kept) {
            signs_.erase(std::prev(signs_.end()));
        }
    }

    bool has_signs() const { return !signs_.empty(); }

    void reach_sound_picture(double seconds, double interval)
    {
        settle(signs_.upper_bound(seconds + interval / 4), seconds, interval);
        sound_until_ = seconds + interval;
    }

    void reach_end(double seconds, double interval) { settle(signs_.end(), seconds, interval); }

    std::vector<Damage> take() { return std::exchange(found_, {}); }

  private:
    void settle(std::map<double, bool>::iterator later, double end, double interval)
    {
        constexpr double longest_reordering = 1; // a longer gap before the first sign is a pause
        bool certain = std::any_of(signs_.begin(), later, [](auto sign) { return sign.second; });
        if (later != signs_.begin() && (certain || end > sound_until_ + interval / 2)) {
            double first = signs_.begin()->first;
            double start = first > sound_until_ + longest_reordering ? first : sound_until_;
            end = std::max(end, start + interval);
            found_.push_back({start, end, std::round((end - start) / interval)});
        }
        signs_.erase(signs_.begin(), later);
    }

    std::map<double, bool> signs_;
    std::vector<Damage> found_;
    double sound_until_ = 0;
};

const std::int32_t *display_matrix(const AVFrame &frame, [[maybe_unused]] const AVStream &stream)
{
    const AVFrameSideData *own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const void *matrix = own ? own->data : nullptr;
#if LIBAVFORMAT_VERSION_MAJOR < 61 // later decoders copy the stream's matrix to each frame
    matrix = own ? matrix : av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
    return static_cast<const std::int32_t *>(matrix);
}

// The matrix takes a stored point (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y).
void orient(Picture &picture, const std::int32_t *m)
{
    picture.transposed = std::llabs(m[1]) > std::llabs(m[0]);
    picture.mirrored = m[picture.transposed ? 3 : 0] < 0;
    picture.upside_down = m[picture.transposed ? 1 : 4] < 0;
    if (picture.transposed) {
        std::swap(picture.width, picture.height);
    }
}

class FileDecoder : public Decoder
{
  public:
    FileDecoder(const std::string &path, bool is_picture) : demuxer_(path, is_picture)
    {
        constexpr std::int64_t most_pixels = 1 << 27;
        AVStream &stream = demuxer_.stream();
        AVCodecID id = stream.codecpar->codec_id;
        const AVCodec *kind = avcodec_find_decoder(id);
        codec_ = own(avcodec_alloc_context3(kind));
        codec_->thread_count = 1;
        codec_->pkt_timebase = stream.time_base;
        codec_->max_pixels = most_pixels;
        // These two would pass over damage without flagging the frame.
        codec_->err_recognition |=
            id == AV_CODEC_ID_MJPEG || id == AV_CODEC_ID_HEVC ? AV_EF_EXPLODE : 0;
        if (!kind || avcodec_parameters_to_context(codec_.get(), stream.codecpar) < 0 ||
            avcodec_open2(codec_.get(), kind, nullptr) < 0) {
            throw file_error(path,
                             std::string("cannot be decoded: FFmpeg cannot open its codec, ") +
                                 avcodec_get_name(id));
        }
        double rate = av_q2d(av_guess_frame_rate(&demuxer_.format(), &stream, nullptr));
        rate_ = rate >= 0.001 && rate <= 100000 ? rate : 25;
        interval_ = 1 / rate_;
    }

    std::optional<Picture> next() override
    {
        Owned<AVFrame> frame = own(av_frame_alloc());
        for (;;) {
            int status = avcodec_receive_frame(codec_.get(), frame.get());
            if (status >= 0) {
                return present(std::move(frame));
            }
            if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) {
                note_failure(status);
            }
            if (drained_) {
                log_.reach_end(std::max(stated_seconds(), read_until_ + interval_), interval_);
                return std::nullopt;
            }
            feed();
        }
    }

    void skip_towards(double seconds) override { demuxer_.seek(seconds); }
    std::vector<Damage> take_damage() override { return log_.take(); }
    double stated_rate() const override { return rate_; }
    double stated_seconds() const override { return demuxer_.stated_end(); }

  private:
    void note_failure(int status)
    {
        if (status == AVERROR(ENOMEM)) {
            throw std::bad_alloc();
        }
        log_.mark(packet_seconds_, true);
    }

    void feed()
    {
        drained_ = !demuxer_.read(*packet_);
        if (demuxer_.passed_damage()) {
            log_.mark(read_until_ + interval_ / 2, true);
        }
        if (!drained_) {
            std::int64_t stamp = packet_->pts != AV_NOPTS_VALUE ? packet_->pts : packet_->dts;
            packet_seconds_ = stamp != AV_NOPTS_VALUE ? demuxer_.seconds(stamp) + shift_
                                                      : seconds_.value_or(0) + interval_;
            read_until_ = std::max(read_until_, packet_seconds_);
            if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) {
                log_.mark(packet_seconds_, !demuxer_.clock_may_jump()); // a join is flagged too
            }
        }
        int status = avcodec_send_packet(codec_.get(), drained_ ? nullptr : packet_.get());
        if (status < 0) {
            note_failure(status);
        }
    }

    // Raw streams and the last frames of some codecs have no stamps, and a clock may be set back or
    // far ahead. The previous interval then stands in.
    double keep_time(std::int64_t stamp)
    {
        constexpr double most_disorder = 0.5, longest_broadcast_pause = 3600;
        double expected = seconds_ ? *seconds_ + interval_ : 0;
        double stated = stamp != AV_NOPTS_VALUE ? demuxer_.seconds(stamp) + shift_ : expected;
        if (!seconds_) {
            return std::max(stated, 0.0);
        }
        double step = stated - *seconds_;
        if (step < -most_disorder ||
            (step > longest_broadcast_pause && demuxer_.clock_may_jump())) {
            shift_ += expected - stated;
            read_until_ = expected;
            return expected;
        }
        constexpr double shortest_step = 1e-6;
        if (step < shortest_step) {
            return expected;
        }
        interval_ = step <= std::max(1.0, 1 / rate_) && !log_.has_signs() ? step : interval_;
        return stated;
    }

    Picture present(Owned<AVFrame> frame)
    {
        Picture picture;
        seconds_ = picture.seconds = keep_time(frame->best_effort_timestamp);
        picture.patched = frame->decode_error_flags != 0 || frame->flags & AV_FRAME_FLAG_CORRUPT;
        if (picture.patched) {
            log_.mark(picture.seconds, true);
        } else {
            log_.reach_sound_picture(picture.seconds, interval_);
        }

        AVStream &stream = demuxer_.stream();
        double aspect = av_q2d(av_guess_sample_aspect_ratio(nullptr, &stream, frame.get()));
        aspect = aspect > 0 && std::isfinite(aspect) ? aspect : 1;
        picture.width = static_cast<int>(std::ceil(frame->width * std::min(aspect, 1.0)));
        picture.height = static_cast<int>(std::ceil(frame->height / std::max(aspect, 1.0)));
        if (const std::int32_t *matrix = display_matrix(*frame, stream)) {
            orient(picture, matrix);
        }
        picture.frame = std::move(frame);
        return picture;
    }

    Demuxer demuxer_;
    Owned<AVCodecContext> codec_;
    Owned<AVPacket> packet_ = own(av_packet_alloc());
    DamageLog log_;
    bool drained_ = false;
    std::optional<double> seconds_; // of the last picture
    double rate_ = 0, interval_ = 0;
    double shift_ = 0; // makes up for jumps of the clock
    double packet_seconds_ = 0, read_until_ = 0;
};

} // namespace

std::unique_ptr<Decoder> open_video(const std::string &path)
{
    return std::make_unique<FileDecoder>(path, false);
}

std::optional<Picture> read_picture_file(const std::string &path)
{
    return FileDecoder(path, true).next();
}

void set_up_decoding()
{
    av_log_set_callback(Demuxer::listen);
}

} // namespace video
