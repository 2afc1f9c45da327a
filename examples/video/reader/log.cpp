#include "reader/log.hpp"

#include "common/ffmpeg.hpp"

#include <nlds/video.h>

#include <atomic>
#include <mutex>
#include <utility>

namespace video::reader
{
namespace
{

thread_local const LogScope *innermost = nullptr;
std::atomic<nlds_video_ffmpeg_log *> host_log{av_log_default_callback};

void sort_message(void *speaker, int level, const char *format, va_list values)
{
    if (!innermost || !innermost->take(speaker, level)) {
        host_log.load()(speaker, level, format, values);
    }
}

void install_once()
{
    static std::once_flag installed;
    std::call_once(installed, av_log_set_callback, sort_message);
}

} // namespace

LogScope::LogScope(Owner owner) : outer_(std::exchange(innermost, this)), owner_(owner)
{
    install_once();
}

LogScope::LogScope(const AVFormatContext *format, Complaints *complaints) : LogScope(library)
{
    format_ = format;
    complaints_ = complaints;
}

LogScope::~LogScope()
{
    innermost = outer_;
}

bool LogScope::take(const void *speaker, int level) const noexcept
try {
    constexpr std::size_t most_kept = 1000;
    if (format_ && speaker == format_ && level <= AV_LOG_ERROR && complaints_->size() < most_kept) {
        complaints_->push_back(avio_tell(format_->pb));
    }
    return owner_ == library;
} catch (const std::bad_alloc &) {
    return true;
}

} // namespace video::reader

void nlds_video_set_ffmpeg_log(nlds_video_ffmpeg_log *log)
{
    video::reader::host_log = log ? log : av_log_default_callback;
    av_log_set_callback(video::reader::sort_message);
}
