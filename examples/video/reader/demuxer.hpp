// The packets of the stream that a player would show.
#ifndef VIDEO_DEMUXER_HPP
#define VIDEO_DEMUXER_HPP

#include "common/ffmpeg.hpp"
#include "common/paths.hpp"
#include "reader/decoder.hpp"
#include "reader/log.hpp"

namespace video::reader
{

// In seconds. A broadcast's clock that leaps further ahead was set anew.
constexpr double longest_broadcast_pause = 3600;

class Demuxer
{
  public:
    // Reads the one file, or standard input for "-", and knows its kind by content alone.
    // A lone picture is not sampled first, which would decode it twice.
    Demuxer(const std::string &path, bool is_picture, StopRequest wants_stop);
    Demuxer(const Demuxer &) = delete;
    Demuxer &operator=(const Demuxer &) = delete;

    // False at the end.
    bool read(AVPacket &packet);

    // Whether the container was broken just before the last packet, or before the end.
    bool passed_damage() const { return passed_damage_; }

    // Moves to a keyframe before that second, if the container can do so exactly. False if it
    // stays at the start.
    bool seek(double seconds);

    AVFormatContext &format() const { return *format_; }
    AVStream &stream() const { return *stream_; }

    // As in a broadcast, or in recordings that were joined end to end.
    bool clock_may_jump() const { return (format_->iformat->flags & AVFMT_TS_DISCONT) != 0; }

    // A codec's own stream, or pictures end to end: there is no container to tell their times.
    bool is_bare() const;

    // The frames a second that a phone says it filmed at; 0 if it does not.
    double capture_rate() const;

    // A stamp of the stream as a player shows it: from the start of the file.
    double seconds(std::int64_t stamp) const;

    // Where the header says that the stream ends; 0 if it does not.
    double stated_end() const;

  private:
    static int read_some(void *self, std::uint8_t *bytes, int count);
    static std::int64_t seek_in(void *self, std::int64_t offset, int whence);

    void open(const std::string &path);
    void choose_stream(const std::string &path);
    int read_own(AVPacket &packet);
    void follow_index(AVPacket &packet);
    bool ends_early(int status);
    std::optional<double> keyframe_after(std::int64_t position, AVPacket &packet);
    bool seek_by_bytes(double seconds);

    File file_;
    bool is_stream_;
    StopRequest wants_stop_;
    Owned<AVIOContext> input_;
    Owned<AVFormatContext> format_;
    AVStream *stream_ = nullptr;
    Owned<AVPacket> sought_; // the keyframe that a seek has already read
    Complaints complaints_;  // they may lie ahead of the packets read
    std::int64_t unindexed_frames_ = 0, last_stamp_ = -1;
    std::int64_t skipped_frames_ = 0;
    bool passed_damage_ = false;
};

} // namespace video::reader

#endif
