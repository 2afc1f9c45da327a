#include "dataset/recordings.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/clip_list.hpp"
#include "dataset/labels.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace video
{
namespace
{

struct Row {
    const std::string &list;
    Candidate candidate;
    std::size_t recording;

    std::runtime_error error(const std::string &cause) const
    {
        return file_error(list, "line " + std::to_string(candidate.line) + ": " + cause);
    }
};

// Adds each video once, and gives the rows.
std::vector<Row> gather(const std::vector<std::string> &lists, std::vector<Candidate> &videos)
{
    std::vector<Row> rows;
    std::map<std::string, std::size_t> numbers; // by identity
    for (const std::string &list : lists) {
        if (std::error_code absent; std::filesystem::is_directory(list, absent)) {
            throw file_error(list, "is a folder, but --recordings takes a list of intervals");
        }
        for (Candidate &each : read_clip_list(list, Listed::recordings)) {
            auto [number, is_new] = numbers.emplace(identity_of(each.video.path), videos.size());
            if (is_new) {
                videos.push_back({{each.video.path}, "", ""});
                videos.back().video.flow_folder = each.video.flow_folder;
            }
            const Row &row = rows.emplace_back(Row{list, std::move(each), number->second});
            const std::string &own = row.candidate.group;
            std::string &group = videos[row.recording].group;
            if (!group.empty() && !own.empty() && caseless(own) != caseless(group)) {
                throw row.error("its video is in the group " + printable(group) +
                                " already, and a recording has only one");
            }
            group = group.empty() ? own : group;
        }
    }
    return rows;
}

void mark(const Row &row, const Video &video, nlds_intervals *intervals)
{
    constexpr double latest_second = 2e9;
    Video part = video;
    part.start = row.candidate.video.start;
    part.end = row.candidate.video.end;
    try {
        probe_part(part);
        nlds::check(nlds_intervals_add(intervals, part.start, std::min(part.end, latest_second),
                                       row.candidate.label.c_str()));
    } catch (const std::runtime_error &failure) {
        throw row.error(message_of(failure));
    }
}

} // namespace

Recordings read_recordings(const std::vector<std::string> &lists, bool skips_bad)
{
    std::vector<Candidate> videos;
    const std::vector<Row> rows = gather(lists, videos);
    const std::vector<std::string> failures = probe_all(videos);
    bool has_any_group = std::any_of(videos.begin(), videos.end(),
                                     [](const Candidate &each) { return !each.group.empty(); });

    Recordings recordings;
    Dataset &dataset = recordings.dataset;
    dataset.origin = lists[0];
    dataset.skips_bad = skips_bad;
    dataset.class_names = {""};
    dataset.labels.resize(videos.size());
    for (const Candidate &each : videos) {
        dataset.videos.push_back(each.video);
        dataset.sources.push_back(identity_of(each.video.path));
        // A row with only a path names no group, so its video is one.
        dataset.groups.push_back(has_any_group && each.group.empty()
                                     ? clip_name(dataset, dataset.groups.size())
                                     : each.group);
        recordings.marked.push_back(nlds::make<nlds_intervals_create>());
    }
    merge_similar_groups(dataset);
    std::set<std::string> labels;
    for (const Row &row : rows) {
        if (!row.candidate.label.empty() && failures[row.recording].empty()) {
            mark(row, dataset.videos[row.recording], recordings.marked[row.recording]);
            labels.insert(row.candidate.label);
        }
    }
    tell_of_similar_classes({labels.begin(), labels.end()});
    deal_with_bad(recordings, failures);
    dataset.format = common_format(dataset.videos);
    return recordings;
}

Indices deal_with_bad(Recordings &recordings, const std::vector<std::string> &failures)
{
    Indices kept = deal_with_bad(recordings.dataset, failures);
    recordings.marked = picked(std::move(recordings.marked), kept);
    return kept;
}

void append(Recordings &recordings, Recordings more)
{
    append(recordings.dataset, more.dataset);
    std::move(more.marked.begin(), more.marked.end(), std::back_inserter(recordings.marked));
}

Folds recording_folds(const Dataset &dataset, std::uint64_t seed)
{
    if (has_groups(dataset)) {
        return group_folds(dataset);
    }
    std::size_t count = std::set(dataset.sources.begin(), dataset.sources.end()).size();
    if (count < 2) {
        throw file_error(
            dataset.origin,
            "has one recording, which leaves none to learn from; add another, or use --test");
    }
    Folds folds = stratified_folds(dataset, seed);
    folds.protocol = count == folds.names.size()
                         ? "leave one recording out"
                         : counted(folds.names.size(), "fold") + " of whole recordings, seed " +
                               std::to_string(seed);
    return folds;
}

std::vector<Bout> bouts_of(const nlds_intervals *intervals, double start, double end)
{
    std::vector<Bout> bouts;
    for (std::size_t i = 0; i < nlds_intervals_get_count(intervals); i++) {
        Bout bout = {std::max(nlds_intervals_get_start(intervals, i), start),
                     std::min(nlds_intervals_get_end(intervals, i), end),
                     nlds_intervals_get_label(intervals, i)};
        if (bout.start < bout.end) {
            bouts.push_back(std::move(bout));
        }
    }
    return bouts;
}

} // namespace video
