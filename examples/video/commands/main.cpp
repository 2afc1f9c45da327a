// nlds-video: evaluates, trains and applies libnlds on video files.
#include "commands/commands.hpp"
#include "common/text.hpp"
#include "footage/source.hpp"

#include <nlds/nlds.hpp>

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <sys/resource.h>

namespace
{

int run(int count, char **arguments)
{
    try {
        video::set_up_libraries();
        const std::vector<video::Command> commands = {
            video::evaluate_command(), video::train_command(), video::predict_command(),
            video::scan_command(),     video::embed_command(), video::similar_command(),
            video::info_command(),
        };
        return video::run_command_line(commands, count, arguments);
    } catch (const video::UsageError &mistake) {
        video::tell(std::string(mistake.what()) + "; see nlds-video --help");
        return 2;
    } catch (const nlds::error &failure) {
        video::tell(video::printable(failure.what()));
    } catch (const std::bad_alloc &) {
        video::tell("out of memory");
    } catch (const std::exception &failure) {
        video::tell(failure.what());
    }
    return 1;
}

bool is_limited(int resource)
{
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// OpenBLAS's threads spin for a tenth of a second once it is loaded, which is a quarter of a short
// scan. This is its own call for ending them before a fork; it starts them again on need.
void end_idle_blas_threads()
{
    if (void *call = dlsym(RTLD_DEFAULT, "blas_thread_shutdown_")) {
        reinterpret_cast<int (*)()>(call)();
    }
}

} // namespace

int main(int count, char **arguments)
{
    // A thread of OpenBLAS that got no buffer retries for ever, so nothing may wait for it.
    const bool blas_may_be_stuck = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
    if (!blas_may_be_stuck) {
        end_idle_blas_threads();
    }
    const int status = run(count, arguments);
    if (blas_may_be_stuck) {
        std::fflush(nullptr);
        std::_Exit(status);
    }
    return status;
}
