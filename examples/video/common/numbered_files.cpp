#include "common/numbered_files.hpp"

#include "common/paths.hpp"
#include "common/wording.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <tuple>

namespace video
{
namespace
{

namespace fs = std::filesystem;

constexpr std::size_t most_numbered_files = 1000000;

const char *const picture_extensions = ".bmp .jpeg .jpg .pgm .png .pnm .ppm .tif .tiff .webp ";

// Keyed by the name with # for its number.
using Series = std::map<std::string, std::vector<Numbered>>;

void add_to_series(const fs::path &path, Series &all)
{
    const char *const digits = "0123456789";
    std::string stem = path.stem();
    std::size_t last = stem.find_last_of(digits);
    // TSN and mmaction2 keep pictures of the flow beside the frames.
    if (last == std::string::npos || stem[0] == '.' || stem.rfind("flow_x", 0) == 0 ||
        stem.rfind("flow_y", 0) == 0) {
        return;
    }
    std::size_t first = stem.find_last_not_of(digits, last) + 1;
    std::uint64_t number = 0;
    if (std::from_chars(&stem[first], &stem[last] + 1, number).ec == std::errc()) {
        all[stem.replace(first, last + 1 - first, "#")].push_back({number, path});
    }
}

// A lone file, such as a cover, is a series only where there is no longer one.
Series find_series(const std::string &folder, const std::string &extensions)
{
    std::error_code failure;
    fs::directory_iterator listing(folder, failure);
    if (failure) {
        throw path_error(folder, "cannot be listed: " + failure.message());
    }
    Series all, longer;
    std::size_t count = 0;
    for (const fs::path &path : listing) {
        if (has_extension(path, extensions)) {
            if (++count > most_numbered_files) {
                throw path_error(folder, "holds more than " + counted(most_numbered_files, "frame"),
                                 NLDS_ERROR_LIMIT);
            }
            add_to_series(path, all);
        }
    }
    for (auto &[name, files] : all) {
        if (files.size() > 1 || all.size() == 1) {
            longer[name] = std::move(files);
        }
    }
    return longer;
}

// Throws if there are two series, or two files of one number.
std::vector<Numbered> numbered_files(const std::string &folder, const std::string &extensions)
{
    Series all = find_series(folder, extensions);
    if (all.size() > 1) {
        throw path_error(folder, "holds more than one series of numbered files, " +
                                     all.begin()->first + " and " + all.rbegin()->first +
                                     "; give each its own folder");
    }
    std::vector<Numbered> files = all.empty() ? std::vector<Numbered>() : all.begin()->second;
    std::sort(files.begin(), files.end(), [](const Numbered &a, const Numbered &b) {
        return std::tie(a.number, a.path) < std::tie(b.number, b.path);
    });
    for (std::size_t i = 1; i < files.size(); i++) {
        if (files[i].number == files[i - 1].number) {
            throw path_error(files[i].path, "has the same number as " + files[i - 1].path);
        }
    }
    return files;
}

} // namespace

std::vector<Numbered> picture_files(const std::string &folder)
{
    return numbered_files(folder, picture_extensions);
}

bool holds_numbered_pictures(const std::string &folder)
{
    Series all = find_series(folder, picture_extensions);
    return !all.empty() && all.begin()->second.size() > 1;
}

std::string flow_folder_of(const std::string &video, const std::string &named)
{
    if (!named.empty()) {
        return named;
    }
    fs::path path = video;
    return is_directory(video) ? path : path.replace_extension();
}

std::vector<Numbered> flow_files(const std::string &folder)
{
    return is_directory(folder) ? numbered_files(folder, ".flo ") : std::vector<Numbered>();
}

} // namespace video
