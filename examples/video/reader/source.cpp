#include "reader/source.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "reader/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace video
{
namespace
{

bool is_pictures(const Video &video)
{
    std::error_code absent;
    return video.path != "-" && std::filesystem::is_directory(video.path, absent);
}

} // namespace

bool similar_rates(double a, double b)
{
    return std::abs(a - b) <= 0.05 * b;
}

std::string damage_text(const std::vector<Damage> &damage)
{
    constexpr std::size_t most_named = 5;
    std::string text = "is damaged";
    for (std::size_t i = 0; i < std::min(damage.size(), most_named); i++) {
        text += (i == 0 ? " from " : ", from ") + decimal(damage[i].start, 2) + " to " +
                decimal(damage[i].end, 2) + " s";
    }
    if (damage.size() > most_named) {
        text += " and in " + counted(damage.size() - most_named, "more place");
    }
    return text;
}

std::unique_ptr<Decoder> open_source(const Video &video, double picture_rate)
{
    return is_pictures(video) ? open_pictures(video.path, picture_rate) : open_video(video.path);
}

std::string name_of(const Video &video)
{
    return video.path + (video.start > 0 ? " from " + shortest(video.start) + " s" : "") +
           (std::isfinite(video.end) ? " to " + shortest(video.end) + " s" : "");
}

Video probe(Video video)
{
    const std::string &path = video.path;
    constexpr std::size_t sampled_intervals = 9;
    if (video.height > 0 || is_stream(path)) {
        return video;
    }
    // A photograph with its preview would play as a short video.
    if (has_extension(path, ".jpg .jpeg ")) {
        throw file_error(path, "is not a video, by its extension");
    }
    std::unique_ptr<Decoder> decoder = open_source(video, 25);
    std::optional<Picture> first = decoder->next();
    std::vector<double> intervals;
    for (std::optional<Picture> last = first, next;
         last && intervals.size() < sampled_intervals && (next = decoder->next()); last = next) {
        intervals.push_back(next->seconds - last->seconds);
    }
    if (!first || intervals.empty()) {
        std::vector<Damage> damage = decoder->take_damage();
        throw file_error(path, !damage.empty() ? damage_text(damage)
                               : first         ? "has only one frame, and motion needs two"
                                               : "cannot be decoded: it has no frames");
    }
    // Stamps are rounded, so the stated rate is the more exact, unless it is only a time base.
    std::sort(intervals.begin(), intervals.end());
    double measured = 1 / intervals[intervals.size() / 2], stated = decoder->stated_rate();
    video.height = static_cast<std::size_t>(first->height);
    video.frame_rate = is_pictures(video) ? 0 : similar_rates(measured, stated) ? stated : measured;
    video.seconds = decoder->stated_seconds();
    return video;
}

} // namespace video
