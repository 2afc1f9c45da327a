#include "commands/interruption.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace video
{
namespace
{

std::atomic<int> noted{0};
std::atomic<nlds_video *> watched{nullptr};

void stop_video(int signal)
{
    noted = signal;
    nlds_video_stop(watched);
}

} // namespace

Interruption::Interruption(nlds_video *video)
{
    watched = video;
    struct sigaction action = {};
    action.sa_handler = stop_video;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    for (int signal : {SIGINT, SIGTERM}) {
        sigaction(signal, &action, nullptr);
    }
}

Interruption::~Interruption()
{
    watched = nullptr;
}

bool is_interrupted()
{
    return noted != 0;
}

void pass_on_interruption()
{
    if (noted != 0) {
        std::raise(noted);
    }
}

} // namespace video
