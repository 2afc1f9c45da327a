#include "dataset/folds.hpp"

#include "common/text.hpp"
#include "dataset/leaks.hpp"

#include <nlds/nlds.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <regex>
#include <set>

namespace video
{
namespace
{

void tell_of_lone_classes(const Dataset &dataset, const Folds &folds)
{
    std::vector<std::set<std::size_t>> seen_in(dataset.class_names.size());
    for (std::size_t i = 0; i < dataset.labels.size(); i++) {
        seen_in[dataset.labels[i]].insert(folds.of_video[i]);
    }
    for (std::size_t label = 0; label < seen_in.size(); label++) {
        if (seen_in[label].size() == 1 && *seen_in[label].begin() < folds.names.size()) {
            tell("all clips of " + printable(dataset.class_names[label]) + " are in " +
                 folds.names[*seen_in[label].begin()] +
                 ", so none is left to learn from, and they count as missed");
        }
    }
}

std::regex compile(const std::string &pattern)
{
    try {
        return std::regex(pattern);
    } catch (const std::regex_error &failure) {
        throw std::runtime_error("--group '" + printable(pattern) +
                                 "' is not a regular expression: " + failure.what());
    }
}

Folds numbered_folds(std::size_t count, const std::string &kind, const std::string &remark)
{
    Folds folds{{}, {}, counted(count, kind) + remark};
    for (std::size_t fold = 1; fold <= count; fold++) {
        folds.names.push_back("fold " + std::to_string(fold));
    }
    return folds;
}

// Neighbours in time are the most alike, so they stay together.
Folds folds_in_time(const Dataset &dataset)
{
    constexpr std::size_t most_folds = 5;
    std::size_t count = dataset.videos.size(), rank = 0;
    Folds folds = numbered_folds(std::min(count, most_folds), "consecutive fold", " of one video");
    std::multimap<double, std::size_t> in_order;
    for (std::size_t i = 0; i < count; i++) {
        in_order.emplace(dataset.videos[i].start, i);
    }
    folds.of_video.resize(count);
    for (const auto &each : in_order) {
        folds.of_video[each.second] = rank++ * folds.names.size() / count;
    }
    tell("all clips are parts of one video, so the result says little of any other");
    return folds;
}

Folds with_notes(const Dataset &dataset, Folds folds)
{
    tell_of_lone_classes(dataset, folds);
    tell_of_leaks(dataset, folds.of_video, folds.names.size());
    return folds;
}

} // namespace

void match_groups(Dataset &dataset, const std::string &pattern)
{
    std::regex expression = compile(pattern);
    std::string unmatched;
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        const std::string &path = dataset.videos[i].path;
        std::string name = std::filesystem::path(path).filename();
        std::smatch match;
        if (std::regex_search(name, match, expression, std::regex_constants::match_not_null)) {
            dataset.groups[i] = match.str();
        } else {
            unmatched += printable(path) + ": its name has no match for --group\n";
        }
    }
    if (!unmatched.empty()) {
        throw std::runtime_error(unmatched);
    }
    merge_similar_groups(dataset);
}

bool has_groups(const Dataset &dataset)
{
    return !dataset.groups[0].empty();
}

void require_two_groups(const Dataset &dataset)
{
    if (std::set<std::string>(dataset.groups.begin(), dataset.groups.end()).size() == 1) {
        throw std::runtime_error("having every video in one group, " +
                                 printable(dataset.groups[0]) + ", leaves nothing to learn from");
    }
}

Folds group_folds(const Dataset &dataset)
{
    require_two_groups(dataset);
    std::map<std::string, Indices> members;
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        members[dataset.groups[i]].push_back(i);
    }

    constexpr std::size_t most_named = 12;
    Folds folds{{}, Indices(dataset.videos.size()), ""};
    std::string listed;
    for (const auto &[group, videos] : members) {
        for (std::size_t i : videos) {
            folds.of_video[i] = folds.names.size();
        }
        if (folds.names.size() <= most_named) {
            listed += listed.empty() ? "" : ", ";
            listed += folds.names.size() < most_named ? printable(group) : "...";
        }
        folds.names.push_back("group " + printable(group));
    }
    folds.protocol =
        "leave one group out, " + counted(members.size(), "group") + " (" + listed + ")";
    return with_notes(dataset, folds);
}

Folds stratified_folds(const Dataset &dataset, std::uint64_t seed)
{
    constexpr std::size_t most_folds = 10;
    std::map<std::string, std::size_t> numbers; // of the sources
    Indices labels;                             // of each one's first clip
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        if (numbers.emplace(dataset.sources[i], labels.size()).second) {
            labels.push_back(dataset.labels[i]);
        }
    }
    std::size_t count = labels.size();
    if (count == 1) {
        return with_notes(dataset, folds_in_time(dataset));
    }
    Folds folds = numbered_folds(
        std::min(count, most_folds), "stratified fold",
        (count < dataset.videos.size() ? " of " + counted(count, "whole video") : "") + ", seed " +
            std::to_string(seed));
    Indices fold_of_source(count);
    nlds::check(nlds_folds_stratify(labels.data(), count, folds.names.size(), seed,
                                    fold_of_source.data(), count));
    for (const std::string &source : dataset.sources) {
        folds.of_video.push_back(fold_of_source[numbers[source]]);
    }
    return with_notes(dataset, folds);
}

Folds fixed_split(const Dataset &dataset, std::size_t training_count, const std::string &test_name)
{
    Folds folds{{printable(test_name)},
                Indices(training_count, 1),
                "trained on " + counted(training_count, "clip") + " from " +
                    printable(dataset.origin)};
    folds.of_video.resize(dataset.videos.size(), 0);
    return with_notes(dataset, folds);
}

std::vector<std::string> tuning_groups(const Dataset &dataset, const Indices &training)
{
    std::vector<std::string> groups;
    if (has_groups(dataset)) {
        return picked(dataset.groups, training);
    }
    std::map<std::string, std::size_t> part_counts;
    std::map<std::size_t, std::set<std::string>> sources_of_classes;
    for (std::size_t i : training) {
        part_counts[dataset.sources[i]]++;
        sources_of_classes[dataset.labels[i]].insert(dataset.sources[i]);
    }
    for (std::size_t i : training) {
        bool is_grouped =
            part_counts[dataset.sources[i]] > 1 && sources_of_classes[dataset.labels[i]].size() > 1;
        groups.push_back(is_grouped ? dataset.sources[i] : "");
    }
    return groups;
}

Split split_at(const Folds &folds, std::size_t fold)
{
    Split split{fold, {}, {}};
    for (std::size_t i = 0; i < folds.of_video.size(); i++) {
        (folds.of_video[i] == fold ? split.test : split.training).push_back(i);
    }
    return split;
}

} // namespace video
