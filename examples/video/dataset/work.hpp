// Long work: its progress bar, and its sharing among threads.
#ifndef VIDEO_WORK_HPP
#define VIDEO_WORK_HPP

#include <nlds/nlds.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace video
{

// A bar on standard error, if that is a terminal. It is wiped when the work ends.
class Progress
{
  public:
    Progress(const char *stage, std::size_t total, std::size_t done = 0);
    Progress(const Progress &) = delete;
    Progress &operator=(const Progress &) = delete;
    ~Progress() { wipe(); }

    void show(std::size_t done);

    // Makes room for a line of output. The next show() draws the bar again.
    void wipe();

  private:
    const char *stage_;
    std::size_t total_;
    bool on_terminal_;
    bool drawn_ = false;
};

// A context in which each of the library's stages gets a bar.
class StageBars
{
  public:
    StageBars();

    nlds_context *context() const { return context_; }

  private:
    std::optional<Progress> bar_;
    nlds::context context_ = nlds::make<nlds_context_create>();
};

// A context with all cores, or within a parallel task, with that task's share of them.
nlds::context context_for_task();

// Runs the task for each index on all cores. Gives, for each, the line that it threw, if any.
std::vector<std::string> try_in_parallel(const char *stage, std::size_t count,
                                         const std::function<void(std::size_t)> &task);

// Throws one exception with all those lines, if there are any.
void throw_any(const std::vector<std::string> &failures);

// Both in turn.
void run_in_parallel(const char *stage, std::size_t count,
                     const std::function<void(std::size_t)> &task);

} // namespace video

#endif
