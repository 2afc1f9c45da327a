#include "reader/pipeline.hpp"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <set>

namespace video::reader
{
namespace
{

std::mutex contexts_mutex;
std::multiset<const nlds_context *> contexts_in_use; // one for each reading

// Runs a stage's step without the lock, and gives what it threw.
template <class Step>
std::exception_ptr attempt(std::unique_lock<std::mutex> &lock, const Step &step)
{
    std::exception_ptr failure;
    lock.unlock();
    try {
        step();
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    return failure;
}

void rethrow_any(const std::exception_ptr &failure)
{
    if (failure) {
        std::rethrow_exception(failure);
    }
}

// Enough to even out keyframes and a scanner's windows: about 50 MB of ordinary video at most.
std::size_t pictures_in_flight(const Picture &picture)
{
    constexpr std::size_t most_pixels = 32 << 20, least = 3, most = 32;
    return std::clamp(most_pixels / picture.width / picture.height, least, most);
}

} // namespace

Pipeline::Pipeline(const nlds_context *context) : context_(context)
{
    constexpr std::size_t most_workers = 2; // one for each stage but the caller's
    std::lock_guard<std::mutex> guard(contexts_mutex);
    contexts_in_use.insert(context);
    std::size_t share = nlds_context_get_threads(context) / contexts_in_use.count(context);
    worker_count_ = std::clamp<std::size_t>(share, 1, most_workers + 1) - 1;
}

Pipeline::~Pipeline()
{
    std::lock_guard<std::mutex> guard(contexts_mutex);
    contexts_in_use.erase(contexts_in_use.find(context_));
}

// Workers inherit this thread's floating-point environment, and take no signal but of their faults.
void Pipeline::start_workers()
{
    sigset_t blocked, callers;
    sigfillset(&blocked);
    for (int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT}) {
        sigdelset(&blocked, fault);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &callers);
    try {
        while (workers_.size() < worker_count_) {
            workers_.emplace_back(&Pipeline::work, this);
        }
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the others do its share
    }
    pthread_sigmask(SIG_SETMASK, &callers, nullptr);
}

void Pipeline::stop_workers()
{
    Lock lock(mutex_);
    is_over_ = true;
    lock.unlock();
    changed_.notify_all();
    for (std::thread &worker : workers_) {
        worker.join();
    }
}

void Pipeline::decode(Lock &lock)
{
    Item next;
    is_decoding_ = true;
    next.failure = attempt(lock, [&] { next.decoded = stages_->decode(); });
    is_decoding_ = false;
    has_decoded_all_ = !next.decoded.picture;
    item(decoded_++) = std::move(next);
}

void Pipeline::feed(Lock &lock)
{
    Item &next = item(fed_);
    std::size_t delivered = delivered_;
    bool is_taken = true;
    if (next.decoded.picture) {
        is_feeding_ = true;
        next.failure = attempt(lock, [&] { is_taken = stages_->offer(next.decoded); });
        is_feeding_ = false;
    }
    next.queued_count = stages_->queued_count();
    has_fed_all_ = !next.decoded.picture || next.failure;
    fed_ += is_taken ? 1 : 0;
    full_at_ = is_taken ? std::nullopt : std::optional(delivered);
}

// Takes one step of the first two stages, if one can be taken.
bool Pipeline::help(Lock &lock, Stage &stage, bool may_decode)
{
    bool can_decode = may_decode && !is_decoding_ && !has_decoded_all_ && !has_fed_all_ &&
                      decoded_ - released_ < items_.size();
    bool can_feed = !is_feeding_ && !has_fed_all_ && fed_ < decoded_ && full_at_ != delivered_;
    if (can_feed && !(can_decode && stage == Stage::decoding)) {
        stage = Stage::feeding;
        feed(lock);
    } else if (can_decode) {
        stage = Stage::decoding;
        decode(lock);
    } else {
        return false;
    }
    changed_.notify_all();
    return true;
}

void Pipeline::work() noexcept
{
    Stage stage = Stage::decoding;
    for (Lock lock(mutex_); !is_over_;) {
        if (!help(lock, stage, true)) {
            changed_.wait(lock);
        }
    }
}

void Pipeline::serve(bool is_pipe)
{
    constexpr std::chrono::milliseconds patience(100);
    Stage stage = Stage::feeding;
    for (Lock lock(mutex_);;) {
        Item &oldest = item(released_);
        bool is_fed = released_ < fed_;
        if (!oldest.is_received && released_ < decoded_) {
            oldest.is_received = true;
            rethrow_any(attempt(lock, [&] {
                stages_->receive(oldest.decoded);
                stages_->report();
            }));
        } else if (delivered_ < oldest.queued_count) {
            rethrow_any(attempt(lock, [&] { stages_->deliver(); }));
            delivered_++;
            changed_.notify_all();
        } else if (is_fed && (oldest.failure || !oldest.decoded.picture)) {
            rethrow_any(oldest.failure);
            return;
        } else if (is_fed) {
            oldest = {};
            released_++;
            changed_.notify_all();
        } else if (!help(lock, stage, !is_pipe || workers_.empty()) &&
                   changed_.wait_for(lock, patience) == std::cv_status::timeout) {
            rethrow_any(attempt(lock, [&] { stages_->report(); }));
        }
    }
}

void Pipeline::run(Stages &stages, Decoded first, bool is_pipe)
{
    stages_ = &stages;
    items_.resize(first.picture ? pictures_in_flight(*first.picture) : 1);
    has_decoded_all_ = !first.picture;
    item(decoded_++).decoded = std::move(first);
    start_workers();
    try {
        serve(is_pipe);
    } catch (...) {
        stop_workers();
        throw;
    }
    stop_workers();
}

} // namespace video::reader
