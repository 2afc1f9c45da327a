#include "cache/features.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <set>

namespace video
{
namespace
{

using Numbers = std::vector<double>;

// A field is its length in bytes, and then those.
void append_field(std::string &bytes, std::string_view field)
{
    std::uint64_t size = field.size();
    bytes.append(reinterpret_cast<const char *>(&size), sizeof size).append(field);
}

void append_numbers(std::string &bytes, const Numbers &numbers)
{
    append_field(bytes,
                 {reinterpret_cast<const char *>(numbers.data()), numbers.size() * sizeof(double)});
}

void require(bool holds)
{
    if (!holds) {
        throw std::runtime_error("the stored features are malformed");
    }
}

std::string_view take_field(std::string_view &bytes)
{
    std::uint64_t size = 0;
    require(bytes.size() >= sizeof size);
    std::memcpy(&size, bytes.data(), sizeof size);
    require(size <= bytes.size() - sizeof size);
    std::string_view field = bytes.substr(sizeof size, size);
    bytes.remove_prefix(sizeof size + size);
    return field;
}

Numbers take_numbers(std::string_view &bytes)
{
    std::string_view field = take_field(bytes);
    require(field.size() % sizeof(double) == 0);
    Numbers numbers(field.size() / sizeof(double));
    std::copy(field.begin(), field.end(), reinterpret_cast<char *>(numbers.data()));
    require(std::all_of(numbers.begin(), numbers.end(), [](double x) { return std::isfinite(x); }));
    return numbers;
}

} // namespace

std::string clip_bytes(const nlds_clip *clip)
{
    std::string bytes(nlds_clip_get_saved_size(clip), '\0');
    nlds::check(nlds_clip_save(clip, bytes.data(), bytes.size()));
    return bytes;
}

std::string features_to_bytes(const Features &features)
{
    std::string bytes;
    append_numbers(bytes, {static_cast<double>(features.frame_count),
                           static_cast<double>(features.notes.size())});
    append_field(bytes, features.damage);
    for (const std::string &note : features.notes) {
        append_field(bytes, note);
    }
    if (features.frame_count == 0) {
        return bytes;
    }
    for (const auto &by_bins : features.histograms) {
        append_numbers(bytes, by_bins.second);
    }
    append_numbers(bytes, features.points);
    append_numbers(bytes, features.descriptors);
    append_field(bytes, features.clip ? clip_bytes(features.clip) : "");
    return bytes;
}

Features features_from_bytes(std::string_view bytes, const Wanted &wanted)
{
    Features features;
    Numbers head = take_numbers(bytes);
    require(head.size() == 2 && (head[0] == 0 || head[0] >= 2) && head[0] <= UINT32_MAX);
    features.frame_count = static_cast<std::size_t>(head[0]);
    features.damage = take_field(bytes);
    while (static_cast<double>(features.notes.size()) < head[1]) {
        features.notes.emplace_back(take_field(bytes));
    }
    if (features.frame_count == 0) {
        return features;
    }
    for (std::size_t bins : std::set(wanted.bin_counts.begin(), wanted.bin_counts.end())) {
        features.histograms[bins] = take_numbers(bytes);
        require(features.histograms[bins].size() == (features.frame_count - 1) * bins);
    }
    features.points = take_numbers(bytes);
    features.descriptors = take_numbers(bytes);
    std::size_t cuboids = wanted.cuboids ? features.points.size() / NLDS_POINT_SIZE : 0;
    require(features.points.size() == cuboids * NLDS_POINT_SIZE &&
            features.descriptors.size() == cuboids * NLDS_CUBOID_DESCRIPTOR_SIZE);
    std::string_view clip = take_field(bytes);
    require(bytes.empty());
    if (wanted.recognizer) {
        features.clip = nlds::make<nlds_clip_load>(clip.data(), clip.size());
    }
    return features;
}

} // namespace video
