#include "dataset/dataset.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/clip_list.hpp"
#include "dataset/labels.hpp"
#include "dataset/work.hpp"

#include <nlds/nlds.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace video
{
namespace
{

void tell_of_strays(const std::vector<std::string> &strays)
{
    constexpr std::size_t most_named = 5;
    for (std::size_t i = 0; i < std::min(strays.size(), most_named); i++) {
        tell("skipped " + printable(strays[i]) + ": not a video");
    }
    if (strays.size() > most_named) {
        tell("skipped " + counted(strays.size() - most_named, "more file") + ": not video");
    }
}

double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// The usual height and rate among the videos, but no higher than the recognizer's default.
Format common_format(const std::vector<Video> &videos)
{
    constexpr std::size_t least_height = 16;
    std::vector<double> heights, rates;
    for (const Video &each : videos) {
        heights.push_back(static_cast<double>(each.height));
        if (each.frame_rate > 0) {
            rates.push_back(each.frame_rate);
        }
    }
    nlds::recognizer defaults = nlds::make<nlds_recognizer_create>();
    return {std::clamp(static_cast<std::size_t>(median(heights)), least_height,
                       nlds_recognizer_get_working_height(defaults)),
            rates.empty() ? nlds_recognizer_get_frame_rate(defaults) : median(rates)};
}

} // namespace

std::vector<std::string> probe_all(std::vector<Candidate> &candidates)
{
    std::vector<std::string> failures =
        try_in_parallel("checking files", candidates.size(), [&](std::size_t i) {
            Video &video = candidates[i].video;
            if (is_stream(video.path)) {
                throw file_error(video.path, "is not a regular file");
            }
            video = probe(video);
        });
    Indices kept;
    std::vector<std::string> strays;
    for (std::size_t i = 0; i < candidates.size(); i++) {
        if (failures[i].empty() || candidates[i].must_decode) {
            kept.push_back(i);
        } else {
            strays.push_back(candidates[i].video.path);
        }
    }
    tell_of_strays(strays);
    candidates = picked(std::move(candidates), kept);
    return picked(std::move(failures), kept);
}

Dataset read_dataset(const std::string &origin, bool skips_bad)
{
    std::error_code absent;
    bool is_list =
        std::filesystem::is_regular_file(origin, absent) || has_extension(origin, ".csv ");
    std::vector<Candidate> candidates = is_list && !std::filesystem::is_directory(origin, absent)
                                            ? read_clip_list(origin)
                                            : find_labelled(origin);
    std::set<std::string> without_videos;
    for (const Candidate &each : candidates) {
        without_videos.insert(each.label);
    }
    std::vector<std::string> failures = probe_all(candidates), names;
    for (const Candidate &each : candidates) {
        without_videos.erase(each.label);
        names.push_back(tidy_label(each.label));
        if (names.back().empty()) {
            throw file_error(each.video.path, "has a label of spaces alone");
        }
    }
    for (const std::string &label : without_videos) {
        tell("skipped " + printable(std::filesystem::path(origin) / label) +
             ": it holds no videos");
    }

    Dataset dataset;
    dataset.origin = origin;
    dataset.skips_bad = skips_bad;
    add_classes(dataset, names);
    for (std::size_t i = 0; i < candidates.size(); i++) {
        dataset.videos.push_back(candidates[i].video);
        dataset.labels.push_back(class_named(dataset, names[i]));
        dataset.groups.push_back(tidy_label(candidates[i].group));
    }
    deal_with_bad(dataset, failures);
    dataset.format = common_format(dataset.videos);
    return dataset;
}

Indices deal_with_bad(Dataset &dataset, const std::vector<std::string> &failures)
{
    if (!dataset.skips_bad) {
        throw_any(failures);
    }
    Indices kept;
    for (std::size_t i = 0; i < failures.size(); i++) {
        if (failures[i].empty()) {
            kept.push_back(i);
        } else {
            tell("left out " + failures[i]);
            dataset.bad_count++;
        }
    }
    if (kept.empty()) {
        throw file_error(dataset.origin, dataset.bad_count > 0
                                             ? "has no clip that can be used"
                                             : "needs a sub-folder of videos for each label, but "
                                               "has none");
    }
    keep_only(dataset, kept);
    return kept;
}

void keep_only(Dataset &dataset, const Indices &kept)
{
    dataset.videos = picked(std::move(dataset.videos), kept);
    dataset.labels = picked(std::move(dataset.labels), kept);
    dataset.groups = picked(std::move(dataset.groups), kept);
}

void append(Dataset &dataset, const Dataset &more)
{
    add_classes(dataset, more.class_names);
    for (std::size_t label : more.labels) {
        dataset.labels.push_back(class_named(dataset, more.class_names[label]));
    }
    dataset.videos.insert(dataset.videos.end(), more.videos.begin(), more.videos.end());
    dataset.groups.insert(dataset.groups.end(), more.groups.begin(), more.groups.end());
    dataset.bad_count += more.bad_count;
}

void add_classes(Dataset &dataset, std::vector<std::string> names)
{
    std::set<std::string> all(names.begin(), names.end());
    all.insert(dataset.class_names.begin(), dataset.class_names.end());
    names = std::exchange(dataset.class_names, {all.begin(), all.end()});
    for (std::size_t &label : dataset.labels) {
        label = class_named(dataset, names[label]);
    }
}

std::string clip_name(const Dataset &dataset, std::size_t index)
{
    std::error_code absent;
    std::filesystem::path origin = dataset.origin;
    std::string folder =
        (std::filesystem::is_directory(origin, absent) ? origin : origin.parent_path()) / "";
    std::string name = name_of(dataset.videos[index]);
    return name.rfind(folder, 0) == 0 ? name.substr(folder.size()) : name;
}

std::size_t class_named(const Dataset &dataset, const std::string &name)
{
    const std::vector<std::string> &names = dataset.class_names;
    return static_cast<std::size_t>(std::lower_bound(names.begin(), names.end(), name) -
                                    names.begin());
}

void require_two_classes(const Dataset &dataset, std::size_t count)
{
    std::set<std::size_t> seen(dataset.labels.data(), dataset.labels.data() + count);
    if (seen.size() < 2) {
        throw file_error(dataset.origin,
                         "needs clips of two or more labels, but has " +
                             (seen.empty() ? "none"
                                           : "only one class, " +
                                                 printable(dataset.class_names[*seen.begin()])));
    }
}

void tell_of_similar_classes(const Dataset &dataset)
{
    std::map<std::string, std::string> first_spelling;
    for (const std::string &name : dataset.class_names) {
        auto [first, is_new] = first_spelling.emplace(caseless(name), name);
        if (!is_new) {
            tell("the labels " + printable(first->second) + " and " + printable(name) +
                 " differ only by case, and are two classes");
        }
    }
}

std::string bad_clips_text(const Dataset &dataset)
{
    return dataset.skips_bad ? "; " + counted(dataset.bad_count, "bad clip") + " left out" : "";
}

} // namespace video
