#include "dataset.hpp"

#include "files.hpp"
#include "text.hpp"
#include "work.hpp"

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

namespace fs = std::filesystem;

// Such a file must decode. One with another name counts only if it does.
bool is_named_as_video(const fs::path &path)
{
    return has_extension(path, ".3g2 .3gp .asf .avi .divx .dv .f4v .flv .h264 .h265 .hevc .m2ts "
                               ".m2v .m4v .mjpeg .mkv .mov .mp4 .mpeg .mpg .mts .mxf .nut .ogv .qt "
                               ".ts .vob .webm .wmv .y4m ");
}

// What file managers and archivers leave behind.
bool is_litter(const std::string &name)
{
    return name.rfind("._", 0) == 0 || name == ".DS_Store" || name == "__MACOSX" ||
           name == "Thumbs.db" || name == "desktop.ini" || name == "@eaDir";
}

bool is_folder(const fs::path &path)
{
    std::error_code failure;
    fs::file_status status = fs::status(path, failure);
    if (failure) {
        throw file_error(path,
                         (fs::is_symlink(path, failure) ? "is a broken symbolic link"
                                                        : "cannot be read: " + failure.message()));
    }
    return fs::is_directory(status);
}

std::vector<fs::path> visible_entries(const fs::path &folder)
{
    std::error_code failure;
    fs::directory_iterator listing(folder, failure);
    if (failure) {
        throw file_error(folder, "cannot be listed: " + failure.message());
    }
    std::vector<fs::path> entries;
    for (const fs::path &entry : std::set<fs::path>(listing, {})) {
        std::string name = entry.filename().string();
        if (is_litter(name)) {
            continue;
        }
        if (name[0] != '.') {
            entries.push_back(entry);
        } else if (is_named_as_video(entry) || fs::is_directory(entry, failure)) {
            tell("skipped " + printable(entry) + ": it is hidden");
        }
    }
    return entries;
}

struct Candidate {
    fs::path path;
    std::string label;
};

bool leads_upwards(const fs::path &folder)
{
    for (fs::path above = fs::absolute(folder);
         above.has_relative_path() && above.filename() != "..";) {
        above = above.parent_path();
        if (fs::equivalent(folder, above)) {
            tell("skipped " + printable(folder) + ": it links to a folder above itself");
            return true;
        }
    }
    return false;
}

void collect(const fs::path &folder, const std::string &label, std::vector<Candidate> &found)
{
    if (leads_upwards(folder)) {
        return;
    }
    for (const fs::path &entry : visible_entries(folder)) {
        if (is_folder(entry)) {
            collect(entry, label, found);
        } else {
            found.push_back({entry, label});
        }
    }
}

// A file that is no video gets an empty path.
std::vector<Video> probe_all(const std::vector<Candidate> &candidates)
{
    std::vector<Video> videos(candidates.size());
    run_in_parallel("checking files", candidates.size(), [&](std::size_t i) {
        const fs::path &path = candidates[i].path;
        try {
            videos[i] = probe(path);
        } catch (const std::runtime_error &) {
            if (is_named_as_video(path)) {
                throw;
            }
        }
    });
    return videos;
}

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
        heights.push_back(static_cast<double>(each.format.height));
        rates.push_back(each.format.frame_rate);
    }
    nlds::recognizer defaults = nlds::make<nlds_recognizer_create>();
    return {std::clamp(static_cast<std::size_t>(median(heights)), least_height,
                       nlds_recognizer_get_working_height(defaults)),
            median(rates)};
}

void tell_of_lone_classes(const Dataset &dataset, const Folds &folds)
{
    std::vector<std::set<std::size_t>> seen_in(dataset.class_names.size());
    for (std::size_t i = 0; i < dataset.labels.size(); i++) {
        seen_in[dataset.labels[i]].insert(folds.of_video[i]);
    }
    for (std::size_t label = 0; label < seen_in.size(); label++) {
        if (seen_in[label].size() == 1) {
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

} // namespace

Dataset read_dataset(const std::string &folder)
{
    std::vector<Candidate> candidates;
    std::vector<fs::path> label_folders;
    for (const fs::path &entry : visible_entries(folder)) {
        if (is_folder(entry)) {
            label_folders.push_back(entry);
            collect(entry, entry.filename(), candidates);
        } else if (is_named_as_video(entry)) {
            tell("skipped " + printable(entry) + ": it is in no label's sub-folder");
        }
    }

    Dataset dataset;
    dataset.folder = folder;
    std::vector<std::string> &names = dataset.class_names;
    std::vector<std::string> strays;
    std::vector<Video> videos = probe_all(candidates);
    for (std::size_t i = 0; i < videos.size(); i++) {
        if (videos[i].path.empty()) {
            strays.push_back(candidates[i].path);
            continue;
        }
        if (names.empty() || names.back() != candidates[i].label) {
            names.push_back(candidates[i].label);
        }
        dataset.videos.push_back(videos[i]);
        dataset.labels.push_back(names.size() - 1);
    }
    tell_of_strays(strays);
    for (const fs::path &each : label_folders) {
        if (!std::binary_search(names.begin(), names.end(), each.filename().string())) {
            tell("skipped " + printable(each) + ": it holds no videos");
        }
    }
    if (names.size() < 2) {
        throw file_error(folder,
                         "needs a sub-folder of videos for each of two or more labels, but has " +
                             (names.empty() ? "none" : "only one class, " + printable(names[0])));
    }
    dataset.format = common_format(dataset.videos);
    return dataset;
}

void require_no_video_at(const Dataset &dataset, const std::string &path)
{
    std::error_code absent;
    for (const Video &each : dataset.videos) {
        if (fs::equivalent(each.path, path, absent)) {
            throw file_error(path, "is one of the videos, and will not be overwritten");
        }
    }
}

Folds group_folds(const Dataset &dataset, const std::string &pattern)
{
    std::regex expression = compile(pattern);
    std::map<std::string, Indices> members;
    std::string unmatched;
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        const std::string &path = dataset.videos[i].path;
        std::string name = fs::path(path).filename();
        std::smatch match;
        if (std::regex_search(name, match, expression, std::regex_constants::match_not_null)) {
            members[match.str()].push_back(i);
        } else {
            unmatched += printable(path) + ": its name has no match for --group\n";
        }
    }
    if (!unmatched.empty()) {
        throw std::runtime_error(unmatched);
    }
    if (members.size() == 1) {
        throw std::runtime_error("--group puts every video in one group, " +
                                 printable(members.begin()->first) +
                                 ", which leaves nothing to learn from");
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

} // namespace video
