#include "dataset/folds.hpp"

#include "common/text.hpp"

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

void tell_of_leaks(const Dataset &dataset, std::size_t training_count)
{
    std::multimap<std::string, const Video *> learnt;
    std::size_t leaks = 0;
    std::string first;
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        const Video &video = dataset.videos[i];
        std::string file = std::filesystem::weakly_canonical(video.path);
        if (i < training_count) {
            learnt.emplace(file, &video);
            continue;
        }
        auto [from, to] = learnt.equal_range(file);
        if (std::any_of(from, to, [&](const auto &other) {
                return other.second->start < video.end && video.start < other.second->end;
            })) {
            first = leaks++ == 0 ? name_of(video) : first;
        }
    }
    if (leaks > 0) {
        tell("the training clips show " + counted(leaks, "test clip") + " too, such as " +
             printable(first) + ", which flatters the result");
    }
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
    tell_of_lone_classes(dataset, folds);
    return folds;
}

Folds stratified_folds(const Dataset &dataset, std::uint64_t seed)
{
    std::size_t count = dataset.videos.size();
    std::size_t fold_count = std::min<std::size_t>(count, 10);
    Folds folds{{},
                Indices(count),
                counted(fold_count, "stratified fold") + ", seed " + std::to_string(seed)};
    nlds::check(nlds_folds_stratify(dataset.labels.data(), count, fold_count, seed,
                                    folds.of_video.data(), count));
    for (std::size_t fold = 1; fold <= fold_count; fold++) {
        folds.names.push_back("fold " + std::to_string(fold));
    }
    tell_of_lone_classes(dataset, folds);
    return folds;
}

Folds fixed_split(const Dataset &dataset, std::size_t training_count, const std::string &test_name)
{
    Folds folds{{printable(test_name)},
                Indices(training_count, 1),
                "trained on " + counted(training_count, "clip") + " from " +
                    printable(dataset.origin)};
    folds.of_video.resize(dataset.videos.size(), 0);
    tell_of_lone_classes(dataset, folds);
    tell_of_leaks(dataset, training_count);
    return folds;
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
