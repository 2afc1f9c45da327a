#include "reader/calls.hpp"

#include <opencv2/core.hpp>

#include <system_error>

namespace video::reader
{
namespace
{

nlds_status with_sentence(nlds_status status, const char *sentence)
{
    nlds_set_last_error(sentence);
    return status;
}

} // namespace

void fail(nlds_status status, const std::string &sentence)
{
    throw nlds::error(status, sentence.c_str());
}

void require_pointer(const void *pointer, const char *name)
{
    if (!pointer) {
        fail(NLDS_ERROR_ARGUMENT, std::string(name) + " is NULL");
    }
}

nlds_status status_of_exception() noexcept
try {
    throw;
} catch (const nlds::error &failure) {
    return with_sentence(failure.status(), failure.what());
} catch (const std::bad_alloc &) {
    return with_sentence(NLDS_ERROR_MEMORY, "out of memory");
} catch (const cv::Exception &failure) {
    bool lacks_memory = failure.code == cv::Error::StsNoMem;
    return with_sentence(lacks_memory ? NLDS_ERROR_MEMORY : NLDS_ERROR_DATA, failure.err.c_str());
} catch (const std::system_error &failure) {
    return with_sentence(NLDS_ERROR_FILE, failure.what());
} catch (const std::exception &failure) {
    return with_sentence(NLDS_ERROR_ARGUMENT, failure.what());
} catch (...) {
    return with_sentence(NLDS_ERROR_STATE, "a callback threw an exception");
}

} // namespace video::reader
