// The packets of the stream that a player would show.
#ifndef VIDEO_DEMUXER_HPP
#define VIDEO_DEMUXER_HPP

#include "common/files.hpp"
#include "reader/ffmpeg.hpp"

#include <cstdarg>
#include <deque>

namespace video
{

class Demuxer
{
  public:
    // Reads the one file, or standard input for "-", and knows its kind by content alone.
    // A lone picture is not sampled first, which would decode it twice.
    Demuxer(const std::string &path, bool is_picture);
    Demuxer(const Demuxer &) = delete;
    Demuxer &operator=(const Demuxer &) = delete;

    // False at the end.
    bool read(AVPacket &packet);

    // Whether the container was broken just before the last packet, or before the end.
    bool passed_damage() const { return passed_damage_; }

    // Moves to a keyframe before that second, if the container can do so exactly.
    void seek(double seconds);

    AVFormatContext &format() const { return *format_; }
    AVStream &stream() const { return *stream_; }

    // As in a broadcast, or in recordings that were joined end to end.
    bool clock_may_jump() const { return (format_->iformat->flags & AVFMT_TS_DISCONT) != 0; }

    // A stamp of the stream as a player shows it: from the start of the file.
    double seconds(std::int64_t stamp) const;

    // Where the header says that the stream ends; 0 if it does not.
    double stated_end() const;

    // FFmpeg's log. Some demuxers tell of damage nowhere else.
    static void listen(void *speaker, int level, const char *, va_list);

  private:
    void open(const std::string &path);
    void choose_stream(const std::string &path);
    void follow_index(AVPacket &packet);

    File file_;
    Owned<AVIOContext> input_;
    Owned<AVFormatContext> format_;
    AVStream *stream_ = nullptr;
    std::deque<std::int64_t> complaints_; // byte positions, which may lie ahead of the packets read
    std::int64_t unindexed_frames_ = 0, last_stamp_ = -1;
    std::int64_t skipped_frames_ = 0;
    bool passed_damage_ = false;
};

} // namespace video

#endif
