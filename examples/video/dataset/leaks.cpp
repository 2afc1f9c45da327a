#include "dataset/leaks.hpp"

#include "cache/digest.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace video
{
namespace
{

namespace fs = std::filesystem;

// A folder of pictures has many.
std::set<fs::path> files_of(const std::string &path)
{
    std::error_code absent;
    if (!fs::is_directory(path, absent)) {
        return {path};
    }
    std::set<fs::path> files;
    for (const fs::directory_entry &entry : fs::directory_iterator(path, absent)) {
        if (entry.is_regular_file(absent) && entry.file_size(absent) > 0) {
            files.insert(entry);
        }
    }
    return files;
}

} // namespace

void find_copies(Dataset &dataset)
{
    if (dataset.format.flow.is_from_files()) { // which may tell equal videos apart
        return;
    }
    std::map<std::string, std::string> paths; // by source
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        paths.emplace(dataset.sources[i], dataset.videos[i].path);
    }
    std::map<std::uintmax_t, std::vector<std::string>> by_size;
    for (const auto &[source, path] : paths) {
        std::uintmax_t size = 0;
        for (const fs::path &file : files_of(path)) {
            std::error_code absent;
            size += fs::file_size(file, absent);
        }
        by_size[size].push_back(source);
    }
    std::vector<std::string> suspects;
    for (const auto &[size, sources] : by_size) {
        if (sources.size() > 1) {
            suspects.insert(suspects.end(), sources.begin(), sources.end());
        }
    }
    // A file that cannot be read keeps its source.
    try_in_parallel("comparing files", suspects.size(), [&](std::size_t i) {
        std::string &path = paths.at(suspects[i]);
        Digest digest;
        for (const fs::path &file : files_of(path)) {
            digest.add_file(file);
        }
        path = digest.finish();
    });
    for (std::string &source : dataset.sources) {
        source = paths[source];
    }
}

void tell_of_leaks(const Dataset &dataset, const Indices &fold_of_video, std::size_t tested_folds)
{
    std::map<std::string, std::multimap<double, std::size_t>> parts_of_sources; // by their starts
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        parts_of_sources[dataset.sources[i]].emplace(dataset.videos[i].start, i);
    }
    std::set<std::size_t> leaked;
    for (const auto &[source, parts] : parts_of_sources) {
        for (auto part = parts.begin(); part != parts.end(); ++part) {
            std::size_t a = part->second;
            for (auto later = std::next(part);
                 later != parts.end() && later->first < dataset.videos[a].end; ++later) {
                if (fold_of_video[a] != fold_of_video[later->second]) {
                    leaked.insert({a, later->second});
                }
            }
        }
    }
    std::vector<std::string> names;
    for (std::size_t i : leaked) {
        if (fold_of_video[i] < tested_folds) {
            names.push_back(name_of(dataset.videos[i]));
        }
    }
    tell_of_learnt_clips(names);
}

void tell_of_learnt_clips(const std::vector<std::string> &names)
{
    constexpr std::size_t most_named = 5;
    std::string named;
    for (std::size_t i = 0; i < std::min(names.size(), most_named); i++) {
        named += (i == 0 ? "" : ", ") + printable(names[i]);
    }
    if (!names.empty()) {
        tell("the training clips show " + counted(names.size(), "test clip") +
             " too, which flatters the result: " + named +
             (names.size() > most_named ? ", ..." : ""));
    }
}

} // namespace video
