#include "reader/decoder.hpp"

#include "reader/demuxer.hpp"
#include "reader/geometry.hpp"
#include "reader/picture_tags.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <utility>

namespace video::reader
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

// FFmpeg's own decoders of VP8 and VP9 leave out the alpha plane.
const AVCodec *decoder_for(const AVStream &stream)
{
    AVCodecID id = stream.codecpar->codec_id;
    const AVCodec *kind = nullptr;
    if (av_dict_get(stream.metadata, "alpha_mode", nullptr, 0) &&
        (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9)) {
        kind = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    }
    return kind ? kind : avcodec_find_decoder(id);
}

// Many decoders leave a damaged part of a frame as they found it. A reused buffer holds whichever
// picture was released last, which depends on the threads, so it is filled with the frame before.
int allocate_as_latest(AVCodecContext *codec, AVFrame *frame, int flags)
{
    AVFrame *latest = static_cast<AVFrame *>(codec->opaque);
    if (int status = avcodec_default_get_buffer2(codec, frame, flags); status < 0) {
        return status;
    }
    for (int i = 0; i < AV_NUM_DATA_POINTERS && frame->buf[i]; i++) {
        const AVBufferRef &fresh = *frame->buf[i];
        if (latest->buf[i] && latest->buf[i]->size == fresh.size) {
            std::memcpy(fresh.data, latest->buf[i]->data, fresh.size);
        } else {
            std::memset(fresh.data, 0, fresh.size);
        }
        if (int status = av_buffer_replace(&latest->buf[i], &fresh); status < 0) {
            av_frame_unref(frame);
            return status;
        }
    }
    return 0;
}

double sane_rate(AVRational fraction, double otherwise)
{
    double rate = av_q2d(fraction);
    return rate >= 0.001 && rate <= 100000 ? rate : otherwise;
}

class FileDecoder : public Decoder
{
  public:
    FileDecoder(const std::string &path, bool is_picture, StopRequest wants_stop)
        : path_(path), demuxer_(path, is_picture, std::move(wants_stop))
    {
        constexpr std::int64_t most_pixels = 1 << 27;
        constexpr double usual_rate = 25;
        AVStream &stream = demuxer_.stream();
        AVCodecID id = stream.codecpar->codec_id;
        const AVCodec *kind = decoder_for(stream);
        codec_ = own(avcodec_alloc_context3(kind));
        codec_->thread_count = 1;
        codec_->opaque = latest_buffers_.get();
        codec_->get_buffer2 = allocate_as_latest;
        codec_->pkt_timebase = stream.time_base;
        codec_->max_pixels = most_pixels;
        // These two would pass over damage without flagging the frame.
        codec_->err_recognition |=
            id == AV_CODEC_ID_MJPEG || id == AV_CODEC_ID_HEVC ? AV_EF_EXPLODE : 0;
        // These would paint grey frames where they lack a reference.
        awaits_keyframe_ =
            id == AV_CODEC_ID_HEVC || (id == AV_CODEC_ID_MPEG4 && demuxer_.clock_may_jump());
        bool is_known = kind && avcodec_parameters_to_context(codec_.get(), stream.codecpar) >= 0;
        codec_->framerate = {0, 1}; // so that only the stream itself sets it
        if (!is_known || avcodec_open2(codec_.get(), kind, nullptr) < 0) {
            throw undecodable(std::string("FFmpeg cannot open its codec, ") + avcodec_get_name(id));
        }
        rate_ = sane_rate(av_guess_frame_rate(&demuxer_.format(), &stream, nullptr), usual_rate);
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
                require_known_format();
                log_.reach_end(std::max(demuxer_.stated_end(), read_until_ + interval_), interval_);
                return std::nullopt;
            }
            feed();
        }
    }

    void skip_towards(double seconds) override { has_sought_ = demuxer_.seek(seconds); }
    std::vector<Damage> take_damage() override { return log_.take(); }

    Timing timing() const override
    {
        Clock bare = sane_rate(codec_->framerate, 0) > 0 ? Clock::of_codec : Clock::assumed;
        return {demuxer_.is_bare() ? bare : Clock::of_container, rate_, demuxer_.stated_end(),
                demuxer_.capture_rate()};
    }

  private:
    nlds::error undecodable(const std::string &cause) const
    {
        return path_error(path_, "cannot be decoded: " + cause, NLDS_ERROR_FORMAT);
    }

    // A decoder answers a variant that it lacks as it answers damage, but never gives a frame.
    void require_known_format() const
    {
        if (has_failed_ && !seconds_ && !has_sought_) {
            const AVCodecDescriptor *codec = avcodec_descriptor_get(codec_->codec_id);
            throw undecodable(std::string("FFmpeg gets no frame from this ") +
                              (codec->long_name ? codec->long_name : codec->name) +
                              (codec->id == AV_CODEC_ID_WEBP
                                   ? ", which may be animated"
                                   : ", which is broken or a variant that it lacks"));
        }
    }

    void note_failure(int status)
    {
        if (status == AVERROR(ENOMEM)) {
            throw std::bad_alloc();
        }
        has_failed_ = true;
        log_.mark(packet_seconds_, true);
    }

    // Where two broadcasts were joined, the last packets of the first are flagged as corrupt too.
    // A keyframe then follows at once.
    void follow_corruption()
    {
        constexpr int packets_before_join = 2;
        if (suspect_ && !drained_ && (packet_->flags & AV_PKT_FLAG_KEY) != 0) {
            suspect_.reset();
        } else if (suspect_ && (drained_ || ++packets_since_suspect_ == packets_before_join)) {
            log_.mark(*suspect_, true);
            suspect_.reset();
        }
        if (!drained_ && (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) {
            log_.mark(packet_seconds_, !demuxer_.clock_may_jump());
            if (demuxer_.clock_may_jump() && !suspect_) {
                suspect_ = packet_seconds_;
                packets_since_suspect_ = 0;
            }
        }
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
            if (awaits_keyframe_ && (packet_->flags & AV_PKT_FLAG_KEY) == 0) {
                return;
            }
            tags_ = read_tags(codec_->codec_id, *packet_);
            if (tags_.is_jpeg_in_tiff) { // which FFmpeg would leave black
                throw undecodable("FFmpeg does not read JPEG inside TIFF");
            }
        }
        follow_corruption();
        int status = avcodec_send_packet(codec_.get(), drained_ ? nullptr : packet_.get());
        if (status < 0) {
            note_failure(status);
        } else {
            awaits_keyframe_ = false;
        }
    }

    // Raw streams and the last frames of some codecs have no stamps, and a clock may be set back or
    // far ahead. The previous interval then stands in.
    double keep_time(std::int64_t stamp)
    {
        constexpr double most_disorder = 0.5;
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
        if (!seconds_ && demuxer_.is_bare()) { // a pipe is not sampled long enough for its rate
            rate_ = frame->best_effort_timestamp == AV_NOPTS_VALUE
                        ? sane_rate(codec_->framerate, rate_)
                        : rate_;
            interval_ = 1 / rate_;
        }
        Picture picture;
        seconds_ = picture.seconds = keep_time(frame->best_effort_timestamp);
        picture.patched = frame->decode_error_flags != 0 || frame->flags & AV_FRAME_FLAG_CORRUPT;
        if (picture.patched) {
            log_.mark(picture.seconds, true);
        } else {
            log_.reach_sound_picture(picture.seconds, interval_);
        }

        set_geometry(picture, *frame, demuxer_.stream(), tags_.orientation);
        picture.frame = std::move(frame);
        return picture;
    }

    std::string path_;
    Demuxer demuxer_;
    Owned<AVFrame> latest_buffers_ = own(av_frame_alloc());
    Owned<AVCodecContext> codec_;
    Owned<AVPacket> packet_ = own(av_packet_alloc());
    DamageLog log_;
    PictureTags tags_;
    bool awaits_keyframe_ = false, has_sought_ = false, has_failed_ = false, drained_ = false;
    std::optional<double>
        suspect_; // the time of a packet that is corrupt, or the last before a join
    int packets_since_suspect_ = 0;
    std::optional<double> seconds_; // of the last picture
    double rate_ = 0, interval_ = 0;
    double shift_ = 0; // makes up for jumps of the clock
    double packet_seconds_ = 0, read_until_ = 0;
};

} // namespace

std::unique_ptr<Decoder> open_video(const std::string &path, StopRequest wants_stop)
{
    return std::make_unique<FileDecoder>(path, false, std::move(wants_stop));
}

std::optional<Picture> read_picture_file(const std::string &path)
{
    return FileDecoder(path, true, {}).next();
}

} // namespace video::reader
