#include "reader/interruption.hpp"

#include <csignal>
#include <initializer_list>

namespace video
{
namespace
{

volatile std::sig_atomic_t noted = 0;

void note(int signal)
{
    noted = signal;
}

} // namespace

void catch_interruption()
{
    struct sigaction action = {};
    action.sa_handler = note;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    for (int signal : {SIGINT, SIGTERM}) {
        sigaction(signal, &action, nullptr);
    }
}

bool is_interrupted()
{
    return noted != 0;
}

void pass_on_interruption()
{
    if (is_interrupted()) {
        std::raise(noted);
    }
}

} // namespace video
