#include "reader/demuxer.hpp"

#include "common/wording.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <string_view>
#include <tuple>

namespace video::reader
{
namespace
{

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

bool is_named(const AVFormatContext &format, const char *name)
{
    return std::strcmp(format.iformat->name, name) == 0;
}

// FFmpeg knows PNM only if a new line follows its first word, but the format allows any space.
const AVInputFormat *unprobed_format(AVIOContext &input)
{
    unsigned char start[3] = {};
    avio_read(&input, start, sizeof start);
    avio_seek(&input, 0, SEEK_SET);
    bool is_pnm = start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
                  (start[2] == ' ' || start[2] == '\t');
    return is_pnm ? av_find_input_format("pgm_pipe") : nullptr;
}

// FFmpeg takes an Ogg file to be as long as what is left of it. A whole one ends with a page that
// is marked as the last.
bool has_last_ogg_page(AVIOContext &input)
{
    constexpr std::int64_t longest_page = 65307;
    constexpr std::size_t flags_at = 5, segment_count_at = 26;
    constexpr unsigned last_page = 4;
    std::int64_t size = avio_size(&input), length = std::clamp<std::int64_t>(size, 0, longest_page);
    std::vector<unsigned char> tail(static_cast<std::size_t>(length));
    if (avio_seek(&input, size - length, SEEK_SET) < 0 ||
        avio_read(&input, tail.data(), static_cast<int>(length)) != length) {
        return true;
    }
    const std::string_view mark("OggS\0", 5);
    auto page = std::find_end(tail.begin(), tail.end(), mark.begin(), mark.end());
    auto left = static_cast<std::size_t>(tail.end() - page), header = segment_count_at + 1;
    if (left < header || left < header + page[segment_count_at]) {
        return false;
    }
    const unsigned char *sizes = &*page + header, *body = sizes + page[segment_count_at];
    return (page[flags_at] & last_page) != 0 &&
           std::accumulate(sizes, body, header + page[segment_count_at]) <= left;
}

// An AVI file that is cut short loses its index, and nothing but its count of frames tells of it.
std::int64_t frames_without_index(const AVFormatContext &format)
{
    constexpr std::int64_t unknown_count = 1 << 30; // as written to a pipe
    if (!is_named(format, "avi") || !format.pb->seekable) {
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

Demuxer::Demuxer(const std::string &path, bool is_picture, StopRequest wants_stop)
    : file_(path == "-" ? open_standard_input() : open_to_read(path)), is_stream_(is_stream(path)),
      wants_stop_(std::move(wants_stop))
{
    open(path);
    unindexed_frames_ = frames_without_index(*format_);
    LogScope listening(format_.get(), &complaints_);
    if (!is_picture) {
        avformat_find_stream_info(format_.get(), nullptr); // decoding shows what stays unknown
    }
    choose_stream(path);
}

// Unlike fread(), this gives what a pipe holds without waiting for more.
int Demuxer::read_some(void *self, std::uint8_t *bytes, int count)
{
    constexpr int patience = 100; // milliseconds
    const Demuxer &demuxer = *static_cast<Demuxer *>(self);
    pollfd input = {fileno(demuxer.file_.get()), POLLIN, 0};
    for (;;) {
        int ready = demuxer.is_stream_ ? poll(&input, 1, patience) : 1;
        ssize_t got = ready > 0 ? ::read(input.fd, bytes, static_cast<std::size_t>(count)) : -1;
        if (got >= 0) {
            return got > 0 ? static_cast<int>(got) : AVERROR_EOF;
        }
        if (ready != 0 && errno != EINTR && errno != EAGAIN) {
            return AVERROR(errno);
        }
        if (demuxer.wants_stop_ && demuxer.wants_stop_()) {
            return AVERROR_EOF;
        }
    }
}

std::int64_t Demuxer::seek_in(void *self, std::int64_t offset, int whence)
{
    int descriptor = fileno(static_cast<Demuxer *>(self)->file_.get());
    struct stat status = {};
    if ((whence & AVSEEK_SIZE) != 0) {
        return fstat(descriptor, &status) == 0 ? status.st_size : AVERROR(errno);
    }
    off_t position = lseek(descriptor, offset, whence & ~AVSEEK_FORCE);
    return position >= 0 ? position : AVERROR(errno);
}

void Demuxer::open(const std::string &path)
{
    constexpr int buffer_size = 1 << 16;
    auto *buffer = static_cast<unsigned char *>(av_malloc(buffer_size));
    if (!buffer) {
        throw std::bad_alloc();
    }
    input_ = own(avio_alloc_context(buffer, buffer_size, 0, this, read_some, nullptr,
                                    is_stream_ ? nullptr : seek_in));
    format_ = own(avformat_alloc_context());
    format_->pb = input_.get();
    // Playlists and references name other files and addresses. Demuxers reach them in two ways.
    format_->io_open = refuse_to_open;
    if (av_opt_set(format_.get(), "protocol_whitelist", "none", 0) < 0) {
        throw std::bad_alloc();
    }
    if (is_stream_) {
        format_->fps_probe_size = 0;
        format_->max_analyze_duration = AV_TIME_BASE / 4;
    }
    AVFormatContext *opened = format_.release();
    if (avformat_open_input(&opened, "", unprobed_format(*input_), nullptr) < 0) {
        throw path_error(path, "cannot be decoded: it is damaged, or not a video",
                         NLDS_ERROR_FORMAT);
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
        throw path_error(path, "cannot be decoded: it holds no video", NLDS_ERROR_FORMAT);
    }
    stream_->discard = AVDISCARD_DEFAULT;
}

// The next packet of the chosen stream.
int Demuxer::read_own(AVPacket &packet)
{
    int status = 0;
    do {
        av_packet_unref(&packet);
        status = av_read_frame(format_.get(), &packet);
    } while (status == AVERROR(EAGAIN) ||
             (status >= 0 && (packet.stream_index != stream_->index || packet.size == 0)));
    return status;
}

bool Demuxer::ends_early(int status)
{
    if (is_named(*format_, "ogg") && !is_stream_ && !has_last_ogg_page(*input_)) {
        return true;
    }
    // Multipart JPEG ends with a boundary, after which FFmpeg misses a picture.
    bool is_at_end =
        status == AVERROR_EOF || (is_named(*format_, "mpjpeg") && avio_feof(input_.get()));
    return !is_at_end || last_stamp_ + 1 < unindexed_frames_;
}

bool Demuxer::read(AVPacket &packet)
{
    if (Owned<AVPacket> sought = std::move(sought_)) {
        av_packet_unref(&packet);
        av_packet_move_ref(&packet, sought.get());
        return true;
    }
    LogScope listening(format_.get(), &complaints_);
    int status = read_own(packet);
    bool ended = status < 0;
    passed_damage_ = ended && ends_early(status);
    while (!complaints_.empty() && (ended || packet.pos >= complaints_.front())) {
        complaints_.pop_front();
        passed_damage_ = true;
    }
    if (!ended && is_named(*format_, "avi")) {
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

// Reads the first keyframe with a stamp after that byte, and gives its second.
std::optional<double> Demuxer::keyframe_after(std::int64_t position, AVPacket &packet)
{
    // The first packet may be the torn end of a frame.
    bool reads =
        av_seek_frame(format_.get(), -1, position, AVSEEK_FLAG_BYTE) >= 0 && read_own(packet) >= 0;
    while (reads && read_own(packet) >= 0) {
        if ((packet.flags & AV_PKT_FLAG_KEY) != 0 && packet.pts != AV_NOPTS_VALUE) {
            return seconds(packet.pts);
        }
    }
    return std::nullopt;
}

// An MPEG stream has no index, and its stamps tell the time only until its clock first jumps. So
// the search gallops from the start, in steps too short to pass over a join unnoticed, and a stamp
// that is out of order counts as too late.
bool Demuxer::seek_by_bytes(double seconds)
{
    constexpr std::int64_t shortest_step = 1 << 12;
    Owned<AVPacket> keyframe = own(av_packet_alloc());
    std::int64_t early = 0, late = avio_size(input_.get());
    double reached = 0;
    while (late - early > shortest_step) {
        std::int64_t position =
            early + std::min(std::max(early / 8, shortest_step), (late - early) / 2);
        std::optional<double> found = keyframe_after(position, *keyframe);
        if (found && *found >= reached &&
            *found <= std::min(seconds, reached + longest_broadcast_pause)) {
            early = position;
            reached = *found;
        } else {
            late = position;
        }
    }
    complaints_.clear();
    if (early > 0 && keyframe_after(early, *keyframe)) {
        sought_ = std::move(keyframe);
        return true;
    }
    av_seek_frame(format_.get(), -1, 0, AVSEEK_FLAG_BYTE);
    return false;
}

bool Demuxer::seek(double seconds)
{
    constexpr double margin = 1; // an index may go by decoding order
    if (seconds <= margin || is_stream_ || is_bare()) {
        return false;
    }
    if (clock_may_jump()) {
        return (is_named(*format_, "mpegts") || is_named(*format_, "mpeg")) &&
               seek_by_bytes(seconds - margin);
    }
    double stamp = (seconds - margin - this->seconds(0)) / av_q2d(stream_->time_base);
    constexpr double latest_stamp = 1e18;
    return av_seek_frame(format_.get(), stream_->index, std::llround(std::min(stamp, latest_stamp)),
                         AVSEEK_FLAG_BACKWARD) >= 0;
}

// Such a demuxer has an option by which to be told the rate.
bool Demuxer::is_bare() const
{
    return (format_->iformat->flags & AVFMT_NOTIMESTAMPS) != 0 ||
           av_opt_find(format_.get(), "framerate", nullptr, 0, AV_OPT_SEARCH_CHILDREN);
}

double Demuxer::capture_rate() const
{
    const AVDictionaryEntry *tag =
        av_dict_get(format_->metadata, "com.android.capture.fps", nullptr, 0);
    // FFmpeg writes the number in the host's locale.
    std::string text = tag ? tag->value : "";
    std::replace(text.begin(), text.end(), ',', '.');
    return parse_number(text).value_or(0);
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

} // namespace video::reader
