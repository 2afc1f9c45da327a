// FFmpeg's log, which is one for the whole process.
#ifndef VIDEO_LOG_HPP
#define VIDEO_LOG_HPP

#include <cstdint>
#include <deque>

struct AVFormatContext;

namespace video::reader
{

// The byte positions at which a demuxer logged errors. Some tell of damage nowhere else.
using Complaints = std::deque<std::int64_t>;

// Says whose this thread's messages are, until it ends. Scopes may nest.
class LogScope
{
  public:
    enum Owner : unsigned char {
        library, // they are dropped
        host,    // they are passed on, as outside any scope
    };

    explicit LogScope(Owner owner);

    // The library's, with the errors of that demuxer noted.
    LogScope(const AVFormatContext *format, Complaints *complaints);

    LogScope(const LogScope &) = delete;
    LogScope &operator=(const LogScope &) = delete;
    ~LogScope();

    // False if the message is the host's.
    bool take(const void *speaker, int level) const noexcept;

  private:
    const LogScope *outer_;
    Owner owner_;
    const AVFormatContext *format_ = nullptr;
    Complaints *complaints_ = nullptr;
};

} // namespace video::reader

#endif
