#include "reader/pictures.hpp"

#include "common/numbered_files.hpp"
#include "common/paths.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <utility>

namespace video::reader
{
namespace
{

class PictureFolder : public Decoder
{
  public:
    PictureFolder(const std::string &folder, double frame_rate)
        : files_(picture_files(folder)), rate_(frame_rate)
    {
        if (files_.size() < 2) {
            throw path_error(folder, "is a folder, and holds no series of numbered pictures",
                             NLDS_ERROR_FORMAT);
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
                has_decoded_ = true;
                return picture;
            }
        }
        if (!has_decoded_ && first_failure_) { // their format is the likelier cause
            std::rethrow_exception(first_failure_);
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
    Timing timing() const override
    {
        return {Clock::of_pictures, rate_, (places_.back() + 1) / rate_};
    }

  private:
    std::optional<Picture> decode(const std::string &path)
    try {
        std::optional<Picture> picture = is_stream(path) ? std::nullopt : read_picture_file(path);
        return picture && !picture->patched ? picture : std::nullopt;
    } catch (const nlds::error &) {
        first_failure_ = first_failure_ ? first_failure_ : std::current_exception();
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
    bool has_decoded_ = false;
    std::exception_ptr first_failure_;
};

} // namespace

std::unique_ptr<Decoder> open_pictures(const std::string &folder, double frame_rate)
{
    return std::make_unique<PictureFolder>(folder, frame_rate);
}

} // namespace video::reader
