// An entry is a file named after its key. It holds a digest of the key and the features' bytes, and
// then those bytes.
#include "cache/cache.hpp"

#include "cache/digest.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

#include <filesystem>
#include <random>

namespace video
{
namespace
{

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_entry = std::uintmax_t{1} << 31;

std::string seal(const std::string &key, std::string_view bytes)
{
    return Digest().add(key).add(bytes).finish();
}

} // namespace

Cache::Cache(std::string folder) : folder_(std::move(folder))
{
    std::error_code failure, absent;
    fs::create_directories(folder_, failure);
    if (!fs::is_directory(folder_, absent)) {
        throw file_error(folder_,
                         "cannot be a cache: " + (fs::exists(folder_, absent) ? "it is not a folder"
                                                                              : failure.message()));
    }
}

std::string Cache::path_of(const std::string &key) const
{
    return fs::path(folder_) / (key + cache_extension);
}

std::optional<Features> Cache::load(const std::string &key, const Wanted &wanted)
{
    std::string path = path_of(key);
    std::error_code absent;
    if (!fs::exists(path, absent)) {
        return std::nullopt;
    }
    try {
        std::uintmax_t size = fs::file_size(path); // throws unless it is a regular file
        std::string entry(size <= largest_entry ? size : 0, '\0');
        entry.resize(std::fread(entry.data(), 1, entry.size(), open_to_read(path).get()));
        std::string_view bytes = entry;
        bytes.remove_prefix(std::min(Digest::digits, bytes.size()));
        if (entry.compare(0, Digest::digits, seal(key, bytes)) == 0) {
            return features_from_bytes(bytes, wanted);
        }
    } catch (const std::runtime_error &) { // NOLINT(bugprone-empty-catch): counted below
    }
    damaged_++;
    return std::nullopt;
}

// Renaming is atomic, so another run sees all of an entry or none.
void Cache::store(const std::string &key, const Features &features)
{
    std::string path = path_of(key), bytes = features_to_bytes(features);
    std::string draft = path_of(key + ".draft" + std::to_string(std::random_device()()));
    try {
        if (Digest::digits + bytes.size() > largest_entry) {
            throw file_error(path, "would be larger than the limit of 2 GiB");
        }
        write_file(draft, seal(key, bytes) + bytes);
        fs::rename(draft, path);
    } catch (const std::runtime_error &failure) {
        std::remove(draft.c_str());
        if (unstored_++ == 0) {
            first_failure_ = failure.what();
        }
    }
}

Features Cache::fetch(const Video &source, const Format &format, const Wanted &wanted,
                      const std::function<Features()> &compute)
{
    std::optional<std::string> key = keys_.key_of(source, format, wanted);
    if (std::optional<Features> stored = key ? load(*key, wanted) : std::nullopt) {
        reused_++;
        return std::move(*stored);
    }
    Features features = compute();
    computed_++;
    if (key && key == keys_.key_of(source, format, wanted)) { // it may be still being recorded
        store(*key, features);
    }
    return features;
}

void Cache::tell_of_use()
{
    std::string line = "cache: " + counted(reused_, "clip") + " reused, " +
                       std::to_string(computed_) + " computed";
    if (damaged_ > 0) {
        line += ", " + std::to_string(damaged_) + " of them in place of a damaged entry";
    }
    if (unstored_ > 0) {
        line += "; " + std::to_string(unstored_) + " could not be stored: " + first_failure_;
    }
    tell(line);
}

} // namespace video
