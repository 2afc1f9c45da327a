#include "reader/demuxer.hpp"

#include "reader/interruption.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

namespace video
{
namespace
{

thread_local Demuxer *listener = nullptr;

struct Listening {
    explicit Listening(Demuxer *demuxer) { listener = demuxer; }
    Listening(const Listening &) = delete;
    Listening &operator=(const Listening &) = delete;
    ~Listening() { listener = nullptr; }
};

// Unlike fread(), this gives what a pipe holds without waiting for more.
int read_some(void *file, std::uint8_t *bytes, int count)
{
    if (is_interrupted()) {
        return AVERROR_EOF;
    }
    ssize_t got =
        ::read(fileno(static_cast<std::FILE *>(file)), bytes, static_cast<std::size_t>(count));
    return got > 0 ? static_cast<int>(got) : got == 0 ? AVERROR_EOF : AVERROR(errno);
}

std::int64_t seek_in(void *file, std::int64_t offset, int whence)
{
    int descriptor = fileno(static_cast<std::FILE *>(file));
    struct stat status = {};
    if ((whence & AVSEEK_SIZE) != 0) {
        return fstat(descriptor, &status) == 0 ? status.st_size : AVERROR(errno);
    }
    off_t position = lseek(descriptor, offset, whence & ~AVSEEK_FORCE);
    return position >= 0 ? position : AVERROR(errno);
}

int refuse_to_open(AVFormatContext *, AVIOContext **, const char *, int, AVDictionary **)
{
    return AVERROR(EPERM);
}

auto prominence(const AVStream &stream)
{
    const AVCodecParameters &codec = *stream.codecpar;
    return std::make_tuple((stream.disposition & AV_DISPOSITION_DEFAULT) != 0,
                           std::int64_t{codec.width} * codec.height);
}

bool is_avi(const AVFormatContext &format)
{
    return std::strcmp(format.iformat->name, "avi") == 0;
}

// An AVI file that is cut short loses its index, and nothing but its count of frames tells of it.
std::int64_t frames_without_index(const AVFormatContext &format)
{
    constexpr std::int64_t unknown_count = 1 << 30; // as written to a pipe
    if (!is_avi(format) || !format.pb->seekable) {
        return 0;
    }
    for (unsigned i = 0; i < format.nb_streams; i++) {
        const AVStream &stream = *format.streams[i];
        if (stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO) {
            bool indexed = avformat_index_get_entries_count(&stream) > 0;
            return indexed || stream.nb_frames >= unknown_count ? 0 : stream.nb_frames;
        }
    }
    return 0;
}

} // namespace

Demuxer::Demuxer(const std::string &path, bool is_picture)
    : file_(path == "-" ? open_standard_input() : open_to_read(path))
{
    open(path);
    unindexed_frames_ = frames_without_index(*format_);
    Listening listening(this);
    if (!is_picture) {
        avformat_find_stream_info(format_.get(), nullptr); // decoding shows what stays unknown
    }
    choose_stream(path);
}

void Demuxer::open(const std::string &path)
{
    constexpr int buffer_size = 1 << 16;
    bool live = is_stream(path);
    auto *buffer = static_cast<unsigned char *>(av_malloc(buffer_size));
    if (!buffer) {
        throw std::bad_alloc();
    }
    input_ = own(avio_alloc_context(buffer, buffer_size, 0, file_.get(), read_some, nullptr,
                                    live ? nullptr : seek_in));
    format_ = own(avformat_alloc_context());
    format_->pb = input_.get();
    // Playlists and references name other files and addresses. Demuxers reach them in two ways.
    format_->io_open = refuse_to_open;
    if (av_opt_set(format_.get(), "protocol_whitelist", "none", 0) < 0) {
        throw std::bad_alloc();
    }
    if (live) {
        format_->fps_probe_size = 0;
        format_->max_analyze_duration = AV_TIME_BASE / 4;
    }
    AVFormatContext *opened = format_.release();
    if (avformat_open_input(&opened, "", nullptr, nullptr) < 0) {
        throw file_error(path, "cannot be decoded: it is damaged, or not a video");
    }
    format_.reset(opened);
}

void Demuxer::choose_stream(const std::string &path)
{
    for (unsigned i = 0; i < format_->nb_streams; i++) {
        AVStream *stream = format_->streams[i];
        stream->discard = AVDISCARD_ALL;
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 &&
            (!stream_ || prominence(*stream) > prominence(*stream_))) {
            stream_ = stream;
        }
    }
    if (!stream_) {
        throw file_error(path, "cannot be decoded: it holds no video");
    }
    stream_->discard = AVDISCARD_DEFAULT;
}

bool Demuxer::read(AVPacket &packet)
{
    Listening listening(this);
    int status = 0;
    do {
        av_packet_unref(&packet);
        status = av_read_frame(format_.get(), &packet);
    } while (status == AVERROR(EAGAIN) ||
             (status >= 0 && (packet.stream_index != stream_->index || packet.size == 0)));

    bool ended = status < 0;
    passed_damage_ = ended && (status != AVERROR_EOF || last_stamp_ + 1 < unindexed_frames_);
    while (!complaints_.empty() && (ended || packet.pos >= complaints_.front())) {
        complaints_.pop_front();
        passed_damage_ = true;
    }
    if (!ended && is_avi(*format_)) {
        follow_index(packet);
    }
    last_stamp_ = std::max(last_stamp_, packet.dts);
    return !ended;
}

// AVI has no stamps. Its demuxer counts the frames that it finds, and passes silently over those
// that are destroyed, so only the index tells a later frame's true number.
void Demuxer::follow_index(AVPacket &packet)
{
    constexpr int chunk_header = 8;
    if (packet.dts == AV_NOPTS_VALUE) {
        return;
    }
    int first = av_index_search_timestamp(stream_, packet.dts + skipped_frames_, AVSEEK_FLAG_ANY);
    int last = avformat_index_get_entries_count(stream_);
    while (first >= 0 && first < last) {
        int middle = first + (last - first) / 2;
        std::int64_t position = avformat_index_get_entry(stream_, middle)->pos + chunk_header;
        if (position == packet.pos) {
            std::int64_t skipped =
                avformat_index_get_entry(stream_, middle)->timestamp - packet.dts;
            passed_damage_ |= skipped > skipped_frames_;
            skipped_frames_ = skipped;
            break;
        }
        if (position < packet.pos) {
            first = middle + 1;
        } else {
            last = middle;
        }
    }
    packet.dts += skipped_frames_;
    packet.pts += packet.pts != AV_NOPTS_VALUE ? skipped_frames_ : 0;
}

void Demuxer::seek(double seconds)
{
    constexpr double margin = 1; // an index may go by decoding order
    if (seconds > margin && !clock_may_jump() &&
        (format_->iformat->flags & AVFMT_NOTIMESTAMPS) == 0) {
        double stamp = (seconds - margin - this->seconds(0)) / av_q2d(stream_->time_base);
        av_seek_frame(format_.get(), stream_->index, std::llround(stamp), AVSEEK_FLAG_BACKWARD);
    }
}

double Demuxer::seconds(std::int64_t stamp) const
{
    std::int64_t origin = format_->start_time == AV_NOPTS_VALUE ? 0 : format_->start_time;
    return static_cast<double>(stamp) * av_q2d(stream_->time_base) -
           static_cast<double>(origin) / AV_TIME_BASE;
}

double Demuxer::stated_end() const
{
    if (unindexed_frames_ > 0) {
        return seconds(unindexed_frames_);
    }
    if (format_->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE) {
        return 0;
    }
    if (stream_->duration > 0 && stream_->start_time != AV_NOPTS_VALUE) {
        return seconds(stream_->start_time) +
               static_cast<double>(stream_->duration) * av_q2d(stream_->time_base);
    }
    return std::max(static_cast<double>(format_->duration) / AV_TIME_BASE, 0.0);
}

void Demuxer::listen(void *speaker, int level, const char *, va_list)
{
    constexpr std::size_t most_kept = 1000;
    if (listener && speaker == listener->format_.get() && level <= AV_LOG_ERROR &&
        listener->complaints_.size() < most_kept) {
        listener->complaints_.push_back(avio_tell(listener->input_.get()));
    }
}

} // namespace video
