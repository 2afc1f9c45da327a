#include "cache/shelf.hpp"

#include "cache/features.hpp"

#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace video
{
namespace
{

// One call of pread() or pwrite() may move only some of the bytes.
template <class Transfer>
bool transfer_all(Transfer transfer, std::FILE *file, std::string &bytes, std::size_t offset)
{
    for (std::size_t done = 0; done < bytes.size();) {
        ssize_t count = transfer(fileno(file), &bytes[done], bytes.size() - done,
                                 static_cast<off_t>(offset + done));
        if (count <= 0) {
            return false;
        }
        done += static_cast<std::size_t>(count);
    }
    return true;
}

} // namespace

Shelf::Shelf() : folder_(std::filesystem::temp_directory_path())
{
    std::string path = folder_ + "/nlds-video-XXXXXX";
    int descriptor = mkstemp(path.data());
    if (descriptor < 0) {
        throw failure();
    }
    unlink(path.c_str());
    file_.reset(fdopen(descriptor, "r+b"));
    if (!file_) {
        throw failure();
    }
}

std::runtime_error Shelf::failure() const
{
    return file_error(
        folder_, "cannot hold the recordings' features: " + std::generic_category().message(errno) +
                     "; TMPDIR names another folder");
}

Shelf::Place Shelf::put(const nlds_clip *clip)
{
    std::string bytes = clip_bytes(clip);
    Place place = {size_.fetch_add(bytes.size()), bytes.size()};
    if (!transfer_all(pwrite, file_.get(), bytes, place.offset)) {
        throw failure();
    }
    return place;
}

nlds::clip Shelf::get(const Place &place) const
{
    std::string bytes(place.size, '\0');
    if (!transfer_all(pread, file_.get(), bytes, place.offset)) {
        throw failure();
    }
    return nlds::make<nlds_clip_load>(bytes.data(), bytes.size());
}

} // namespace video
