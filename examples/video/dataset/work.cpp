#include "dataset/work.hpp"

#include "common/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace video
{
namespace
{

thread_local std::size_t threads_for_task = 0; // all

} // namespace

Progress::Progress(const char *stage, std::size_t total, std::size_t done)
    : stage_(stage), total_(total), on_terminal_(isatty(STDERR_FILENO) == 1)
{
    show(done);
}

void Progress::show(std::size_t done)
{
    if (!on_terminal_) {
        return;
    }
    constexpr std::size_t width = 30;
    std::size_t total = std::max({total_, done, std::size_t{1}}); // a video's length is a guess
    std::string bar(width * done / total, '#');
    bar.resize(width, '.');
    std::fprintf(stderr, "\r%s [%s] %zu/%zu\033[K", stage_, bar.c_str(), done, total);
    drawn_ = true;
}

void Progress::wipe()
{
    if (drawn_) {
        std::fputs("\r\033[K", stderr);
        drawn_ = false;
    }
}

StageBars::StageBars()
{
    auto show = [](void *bar, const char *stage, std::size_t done, std::size_t total) noexcept {
        static_cast<std::optional<Progress> *>(bar)->emplace(stage, total, done);
        return 0;
    };
    nlds::check(nlds_context_set_progress(context_, show, &bar_));
}

nlds::context context_for_task()
{
    nlds::context context = nlds::make<nlds_context_create>();
    if (threads_for_task > 0) {
        nlds::check(nlds_context_set_threads(context, threads_for_task));
    }
    return context;
}

std::vector<std::string> try_in_parallel(const char *stage, std::size_t count,
                                         const std::function<void(std::size_t)> &task)
{
    Progress progress(stage, count);
    std::vector<std::string> failures(count);
    std::atomic<std::size_t> next{0};
    std::mutex progress_lock;
    std::size_t done = 0;
    std::size_t cores = nlds_context_get_threads(context_for_task().get());
    auto work = [&] {
        std::size_t outer =
            std::exchange(threads_for_task, cores / std::clamp<std::size_t>(count, 1, cores));
        for (std::size_t i = next++; i < count; i = next++) {
            try {
                task(i);
            } catch (const std::exception &failure) {
                failures[i] = message_of(failure) + "\n";
            }
            std::lock_guard<std::mutex> guard(progress_lock);
            progress.show(++done);
        }
        threads_for_task = outer;
    };

    std::vector<std::thread> helpers;
    try {
        while (helpers.size() + 1 < std::min(cores, count)) {
            helpers.emplace_back(work);
        }
    } catch (const std::system_error &) {
        // The threads that did start share the work.
    }
    work();
    for (std::thread &helper : helpers) {
        helper.join();
    }
    return failures;
}

void throw_any(const std::vector<std::string> &failures)
{
    std::string messages;
    for (const std::string &failure : failures) {
        messages += failure;
    }
    if (!messages.empty()) {
        throw std::runtime_error(messages);
    }
}

void run_in_parallel(const char *stage, std::size_t count,
                     const std::function<void(std::size_t)> &task)
{
    throw_any(try_in_parallel(stage, count, task));
}

} // namespace video
