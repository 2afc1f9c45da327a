// What every public call does around its work.
#ifndef VIDEO_CALLS_HPP
#define VIDEO_CALLS_HPP

#include <nlds/nlds.hpp>

#include <cfenv>
#include <string>

namespace video::reader
{

[[noreturn]] void fail(nlds_status status, const std::string &sentence);

void require_pointer(const void *pointer, const char *name);

// In a catch block: leaves the exception's sentence for nlds_last_error().
nlds_status status_of_exception() noexcept;

// Runs the work without floating-point traps, and turns what it throws into a status.
template <class Work>
nlds_status guarded(const Work &work) noexcept
{
    std::fenv_t callers;
    std::fegetenv(&callers);
    std::fesetenv(FE_DFL_ENV);
    nlds_status status = NLDS_OK;
    try {
        work();
    } catch (...) {
        status = status_of_exception();
    }
    std::fesetenv(&callers);
    return status;
}

// For a call whose last parameter receives what the work returns in a smart pointer.
template <class Object, class Work>
nlds_status guarded_into(Object **out, const Work &work) noexcept
{
    return guarded([&] {
        require_pointer(static_cast<const void *>(out), "out");
        *out = nullptr;
        *out = work().release();
    });
}

} // namespace video::reader

#endif
