#include "footage/playback.hpp"

#include <utility>

namespace video
{

Playback::Playback(const Video &source, const Format &format)
    : video_(nlds::make<nlds_video_open>(source.path.c_str()))
{
    check(nlds_video_set_part(video_, source.start, source.end));
    check(nlds_video_set_flow_folder(video_, source.flow_folder.c_str()));
    check(nlds_video_set_flow(video_, format.flow.text().c_str()));
    check(nlds_video_set_mask(video_, nlds_video_mask_get_image(format.mask.get())));
    check(nlds_video_set_source_rate(video_, format.source_rate));
}

void Playback::check(nlds_status status)
{
    if (failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
    nlds::check(status);
}

nlds_status Playback::hear(void *self, const nlds_image *frame, const nlds_flow *flow,
                           const nlds_image *mask, double seconds) noexcept
{
    Playback &playback = *static_cast<Playback *>(self);
    std::size_t index = nlds_video_get_frame_count(playback.video_) - 1;
    try {
        playback.listener_({index, seconds, frame, flow, mask});
        return NLDS_OK;
    } catch (const std::exception &) {
        playback.failure_ = std::current_exception();
        return NLDS_ERROR_CANCELLED;
    }
}

void Playback::listen(Listener listener)
{
    listener_ = std::move(listener);
    check(nlds_video_set_listener(video_, hear, this));
}

nlds::clip Playback::read_clip(nlds_context *context, const nlds_recognizer *recognizer)
{
    nlds_clip *clip = nullptr;
    check(nlds_video_read_clip(video_, context, recognizer, &clip));
    return nlds::clip(clip);
}

nlds::clip Playback::read_recording(nlds_context *context, const nlds_recognizer *recognizer)
{
    nlds_clip *recording = nullptr;
    check(nlds_video_read_recording(video_, context, recognizer, &recording));
    return nlds::clip(recording);
}

void Playback::scan(nlds_context *context, const nlds_recognizer *recognizer, nlds_scanner *scanner)
{
    check(nlds_video_scan(video_, context, recognizer, scanner));
}

void Playback::play(nlds_context *context, const nlds_recognizer *recognizer)
{
    check(nlds_video_play(video_, context, recognizer));
}

std::vector<std::string> Playback::notes() const
{
    std::vector<std::string> notes;
    while (const char *note = nlds_video_get_note(video_, notes.size())) {
        notes.emplace_back(note);
    }
    return notes;
}

void play_frames(const Video &source, const Format &format, const Playback::Listener &listener)
{
    Playback playback(source, format);
    nlds::check(nlds_video_set_flow(playback.get(), "none"));
    playback.listen(listener);
    playback.play(nullptr, recognizer_for(format).get());
}

} // namespace video
