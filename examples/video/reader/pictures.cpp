#include "reader/pictures.hpp"

#include "common/files.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <tuple>
#include <utility>

namespace video
{
namespace
{

namespace fs = std::filesystem;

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
        throw file_error(folder, "cannot be listed: " + failure.message());
    }
    Series all, longer;
    std::size_t count = 0;
    for (const fs::path &path : listing) {
        if (has_extension(path, extensions)) {
            if (++count > most_numbered_files) {
                throw file_error(folder,
                                 "holds more than " + counted(most_numbered_files, "frame"));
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

class PictureFolder : public Decoder
{
  public:
    PictureFolder(const std::string &folder, double frame_rate)
        : files_(picture_files(folder)), rate_(frame_rate)
    {
        if (files_.size() < 2) {
            throw file_error(folder, "is a folder, and holds no series of numbered pictures");
        }
        // Every fifth frame may have been saved, or the numbers may be milliseconds.
        std::vector<double> steps;
        for (std::size_t i = 1; i < files_.size(); i++) {
            steps.push_back(static_cast<double>(files_[i].number - files_[i - 1].number));
        }
        std::vector<double> sorted = steps;
        std::sort(sorted.begin(), sorted.end());
        for (double step : steps) {
            double frames = std::round(step / sorted[(sorted.size() - 1) / 2]);
            places_.push_back(places_.back() + std::max(frames, 1.0));
        }
    }

    std::optional<Picture> next() override
    {
        for (; next_ < files_.size(); next_++) {
            if (std::optional<Picture> picture = decode(files_[next_].path)) {
                picture->seconds = places_[next_] / rate_;
                reach(places_[next_++]);
                return picture;
            }
        }
        reach(places_.back() + 1);
        return std::nullopt;
    }

    void skip_towards(double seconds) override
    {
        for (; next_ + 1 < files_.size() && places_[next_ + 1] < seconds * rate_; next_++) {
            expected_ = places_[next_ + 1];
        }
    }

    std::vector<Damage> take_damage() override { return std::exchange(damage_, {}); }
    double stated_rate() const override { return rate_; }
    double stated_seconds() const override { return (places_.back() + 1) / rate_; }

  private:
    static std::optional<Picture> decode(const std::string &path)
    try {
        std::optional<Picture> picture = is_stream(path) ? std::nullopt : read_picture_file(path);
        return picture && !picture->patched ? picture : std::nullopt;
    } catch (const std::runtime_error &) {
        return std::nullopt;
    }

    void reach(double place)
    {
        if (place > expected_) {
            damage_.push_back({expected_ / rate_, place / rate_, place - expected_});
        }
        expected_ = place + 1;
    }

    std::vector<Numbered> files_;
    std::vector<double> places_ = {0}; // in frames from the first
    double rate_, expected_ = 0;
    std::size_t next_ = 0;
    std::vector<Damage> damage_;
};

} // namespace

std::vector<Numbered> numbered_files(const std::string &folder, const std::string &extensions)
{
    Series all = find_series(folder, extensions);
    if (all.size() > 1) {
        throw file_error(folder, "holds more than one series of numbered files, " +
                                     printable(all.begin()->first) + " and " +
                                     printable(all.rbegin()->first) + "; give each its own folder");
    }
    std::vector<Numbered> files = all.empty() ? std::vector<Numbered>() : all.begin()->second;
    std::sort(files.begin(), files.end(), [](const Numbered &a, const Numbered &b) {
        return std::tie(a.number, a.path) < std::tie(b.number, b.path);
    });
    for (std::size_t i = 1; i < files.size(); i++) {
        if (files[i].number == files[i - 1].number) {
            throw file_error(files[i].path,
                             "has the same number as " + printable(files[i - 1].path));
        }
    }
    return files;
}

std::vector<Numbered> picture_files(const std::string &folder)
{
    return numbered_files(folder, picture_extensions);
}

bool holds_numbered_pictures(const std::string &folder)
{
    Series all = find_series(folder, picture_extensions);
    return !all.empty() && all.begin()->second.size() > 1;
}

std::unique_ptr<Decoder> open_pictures(const std::string &folder, double frame_rate)
{
    return std::make_unique<PictureFolder>(folder, frame_rate);
}

} // namespace video
