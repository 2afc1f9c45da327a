// The three stages of a reading on several threads, with the results of one.
#ifndef VIDEO_PIPELINE_HPP
#define VIDEO_PIPELINE_HPP

#include "reader/decoder.hpp"

#include <nlds/context.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace video::reader
{

// The next picture, with what the source knew when it came.
struct Decoded {
    std::optional<Picture> picture; // nothing at the end
    std::vector<Damage> damage;     // found since the picture before
    std::size_t decoded_count = 0, sound_count = 0;
    double length = 0;
};

// The work of a reading. Each stage goes through the pictures in order, on one thread at a time.
class Stages
{
  public:
    virtual ~Stages() = default;

    // The first stage, on any thread.
    virtual Decoded decode() = 0;

    // The second, on any thread. False if the feed's queue is full, and the picture must come
    // again.
    virtual bool offer(const Decoded &decoded) = 0;
    virtual std::size_t queued_count() const = 0; // of working frames, since the start

    // The third, on the calling thread: each picture, and then the working frames that it led to.
    virtual void receive(const Decoded &decoded) = 0;
    virtual void deliver() = 0;
    virtual void report() = 0; // after each picture, and now and then while none comes
};

// Decoding and feeding go to whichever thread is free, since their shares of the time differ widely
// from one video to another. A thread keeps to its stage while it can, which spares its cache.
class Pipeline
{
  public:
    // Readings that share the context at one time share its threads too.
    explicit Pipeline(const nlds_context *context);
    Pipeline(const Pipeline &) = delete;
    Pipeline &operator=(const Pipeline &) = delete;
    ~Pipeline();

    // If not, there is nothing to gain from run().
    bool has_workers() const { return worker_count_ > 0; }

    // Once, from the first picture to the end. A failure is thrown when all before it is delivered.
    // The calling thread leaves a pipe to the workers, so that no frame waits for a later one.
    void run(Stages &stages, Decoded first, bool is_pipe);

    // Whether decode() should give up, because nobody wants its picture.
    bool is_over() const { return is_over_; }

  private:
    using Lock = std::unique_lock<std::mutex>;
    enum class Stage : unsigned char {
        decoding,
        feeding,
    };

    struct Item {
        Decoded decoded;
        std::exception_ptr failure;
        std::size_t queued_count = 0; // once it was last offered
        bool is_received = false;
    };

    void start_workers();
    void stop_workers();
    void work() noexcept;
    void serve(bool is_pipe);
    bool help(Lock &lock, Stage &stage, bool may_decode);
    void decode(Lock &lock);
    void feed(Lock &lock);
    Item &item(std::size_t index) { return items_[index % items_.size()]; }

    const nlds_context *context_;
    std::size_t worker_count_;
    std::vector<std::thread> workers_;
    Stages *stages_ = nullptr;
    std::atomic<bool> is_over_{false};

    std::mutex mutex_; // for all that follows
    std::condition_variable changed_;
    std::vector<Item> items_;                          // a ring
    std::size_t decoded_ = 0, fed_ = 0, released_ = 0; // the items that each stage is done with
    std::size_t delivered_ = 0;                        // working frames
    std::optional<std::size_t> full_at_; // `delivered_` when the feed's queue was last found full
    bool is_decoding_ = false, is_feeding_ = false;
    bool has_decoded_all_ = false, has_fed_all_ = false;
};

} // namespace video::reader

#endif
