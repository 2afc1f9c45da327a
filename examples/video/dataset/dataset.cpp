#include "dataset/dataset.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/clip_list.hpp"
#include "dataset/labels.hpp"
#include "dataset/rows.hpp"
#include "dataset/work.hpp"

#include <nlds/nlds.hpp>

#include <algorithm>
#include <cmath>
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

} // namespace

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

namespace
{

std::vector<Candidate> find_candidates(const std::string &path)
{
    std::error_code absent;
    if (!std::filesystem::is_directory(path, absent)) {
        return has_extension(path, ".csv .tsv .txt .list .lst ")
                   ? read_clip_list(path, Listed::any_clips)
                   : std::vector<Candidate>{{{path}, "", ""}};
    }
    std::vector<Candidate> found = find_all(path);
    probe_all(found); // a clip that fails here is named when it is read
    if (found.empty()) {
        throw file_error(path, "holds no videos, and no numbered pictures");
    }
    return found;
}

// Fills a dataset that has its classes. `failures` are those of probe_all().
void take_candidates(Dataset &dataset, const std::vector<Candidate> &candidates,
                     const std::vector<std::string> &failures)
{
    for (const Candidate &each : candidates) {
        dataset.videos.push_back(each.video);
        dataset.labels.push_back(class_named(dataset, tidy_label(each.label)));
        dataset.groups.push_back(tidy_label(each.group));
        dataset.sources.push_back(identity_of(each.video.path));
    }
    merge_similar_groups(dataset);
    deal_with_bad(dataset, failures);
    dataset.format = common_format(dataset.videos);
}

} // namespace

std::vector<Video> find_clips(const std::string &path)
{
    std::vector<Video> clips;
    for (const Candidate &each : find_candidates(path)) {
        clips.push_back(each.video);
    }
    return clips;
}

std::vector<Video> find_clips(const std::vector<std::string> &paths,
                              std::vector<std::string> &failures)
{
    std::vector<Video> clips;
    for (const std::string &path : paths) {
        try {
            std::vector<Video> more = find_clips(path);
            clips.insert(clips.end(), more.begin(), more.end());
        } catch (const std::runtime_error &failure) {
            failures.push_back(message_of(failure) + "\n");
        }
    }
    return clips;
}

std::vector<std::string> probe_all(std::vector<Candidate> &candidates)
{
    std::vector<std::string> failures =
        try_in_parallel("checking files", candidates.size(), [&](std::size_t i) {
            Video &video = candidates[i].video;
            if (is_stream(video.path)) {
                throw file_error(video.path, "is not a regular file");
            }
            video = probe_part(video);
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
                                            ? read_clip_list(origin, Listed::labelled_clips)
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
    take_candidates(dataset, candidates, failures);
    return dataset;
}

Dataset read_unlabelled(const std::vector<std::string> &paths, bool skips_bad)
{
    std::vector<Candidate> candidates;
    for (const std::string &path : paths) {
        for (Candidate &each : find_candidates(path)) {
            each.label = "";
            candidates.push_back(std::move(each));
        }
    }
    std::vector<std::string> failures = probe_all(candidates);
    Dataset dataset;
    dataset.origin = paths[0];
    dataset.skips_bad = skips_bad;
    dataset.class_names = {""};
    take_candidates(dataset, candidates, failures);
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
    dataset.sources = picked(std::move(dataset.sources), kept);
}

void append(Dataset &dataset, const Dataset &more)
{
    add_classes(dataset, more.class_names);
    for (std::size_t label : more.labels) {
        dataset.labels.push_back(class_named(dataset, more.class_names[label]));
    }
    dataset.videos.insert(dataset.videos.end(), more.videos.begin(), more.videos.end());
    dataset.groups.insert(dataset.groups.end(), more.groups.begin(), more.groups.end());
    dataset.sources.insert(dataset.sources.end(), more.sources.begin(), more.sources.end());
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

void adopt_labels_of_folders(Dataset &dataset,
                             const std::multimap<std::string, std::string> &labels_of_paths)
{
    std::set<std::string> known;
    std::map<std::string, std::set<std::string>> labels_of_folders;
    for (const auto &[path, label] : labels_of_paths) {
        known.insert(label);
        labels_of_folders[tidy_label(std::filesystem::path(path).parent_path().filename())].insert(
            label);
    }
    std::vector<std::string> &names = dataset.class_names;
    if (std::all_of(names.begin(), names.end(), [&](const std::string &name) {
            return known.count(name) == 0 && labels_of_folders[name].size() == 1;
        })) {
        for (std::string &name : names) {
            name = *labels_of_folders[name].begin();
        }
        add_classes(dataset, {});
        tell(printable(dataset.origin) +
             ": its clips get the labels that their folders have in training");
    }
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

void tell_of_similar_classes(const std::vector<std::string> &names)
{
    std::map<std::string, std::string> first_spelling;
    for (const std::string &name : names) {
        auto [first, is_new] = first_spelling.emplace(plain_name(name), name);
        if (!is_new) {
            tell("the labels " + printable(first->second) + " and " + printable(name) +
                 " differ only by case or punctuation, and are two classes");
        }
    }
}

void merge_similar_groups(Dataset &dataset)
{
    std::map<std::string, std::string> first_spelling;
    for (const std::string &group : std::set(dataset.groups.begin(), dataset.groups.end())) {
        auto [first, is_new] = first_spelling.emplace(caseless(group), group);
        if (!is_new) {
            tell("the groups " + printable(first->second) + " and " + printable(group) +
                 " differ only by case, and count as one");
        }
    }
    for (std::string &group : dataset.groups) {
        group = first_spelling[caseless(group)];
    }
}

std::string format_text(const Format &format)
{
    return std::to_string(format.height) + " pixels high, " + decimal(format.frame_rate, 2) +
           " a second";
}

std::string bad_clips_text(const Dataset &dataset)
{
    return dataset.skips_bad ? "; " + counted(dataset.bad_count, "bad clip") + " left out" : "";
}

} // namespace video
