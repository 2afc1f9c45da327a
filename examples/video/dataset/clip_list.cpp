#include "dataset/clip_list.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/annotations.hpp"
#include "dataset/columns.hpp"
#include "dataset/labels.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

namespace video
{
namespace
{

namespace fs = std::filesystem;

enum class Form {
    with_header,
    without_header,
    spaced, // "path label", or the path alone
    boris,
    elan
};

struct Layout {
    Form form;
    char separator;
    std::size_t title_rows = 0;
};

std::vector<Fields> first_rows(std::string_view content, char separator, const std::string &path)
{
    constexpr std::size_t most_rows = 100;
    std::vector<Fields> rows;
    try {
        for (RowReader reader(content, separator, path);
             rows.size() < most_rows && reader.next();) {
            rows.push_back(reader.fields);
        }
    } catch (const std::runtime_error &) { // its quotation marks may suit another separator
    }
    return rows;
}

// Where the path ends in "path label". Either may hold spaces, so the file decides.
std::size_t path_length(const std::string &list, const std::string &line)
{
    constexpr std::size_t longest_path = 4096;
    std::size_t length = line.size() <= longest_path ? line.size() : line.rfind(' ', longest_path);
    while (length != std::string::npos && length > 0 &&
           !is_there(beside(list, line.substr(0, length)))) {
        length = line.rfind(' ', length - 1);
    }
    return length > 0 ? length : std::string::npos;
}

// A header may follow some rows of titles. A list without one starts with a file that exists.
Layout layout_of(std::string_view content, const std::string &path)
{
    auto names_a_file = [&](const Fields &row) {
        return !row[0].empty() && is_there(beside(path, row[0]));
    };
    std::vector<std::pair<char, std::vector<Fields>>> readings;
    for (char separator : {',', ';', '\t', '|'}) {
        readings.emplace_back(separator, first_rows(content, separator, path));
    }
    for (const auto &[separator, rows] : readings) {
        bool is_one_column = std::all_of(rows.begin(), rows.end(),
                                         [](const Fields &row) { return row.size() == 1; });
        for (std::size_t i = 0; i < rows.size(); i++) {
            if (is_boris_header(rows[i])) {
                return {Form::boris, separator, i};
            }
            if (is_elan_header(rows[i])) {
                return {Form::elan, separator, i};
            }
            if (is_header(rows[i]) && (rows[i].size() > 1 || (i == 0 && is_one_column))) {
                return {Form::with_header, separator, i};
            }
            if (names_a_file(rows[i]) || is_elan_row(rows[i])) {
                break;
            }
        }
    }
    for (const auto &[separator, rows] : readings) {
        auto has_columns = [&](const Fields &row) { return row.size() > 1 && names_a_file(row); };
        if (!rows.empty() && names_a_file(rows[0]) &&
            std::any_of(rows.begin(), rows.end(), has_columns)) {
            return {Form::without_header, separator};
        }
    }
    for (const auto &[separator, rows] : readings) {
        auto is_annotation = [](const Fields &row) {
            return is_elan_header(row) || (row.size() > 2 && is_elan_row(row));
        };
        if (!rows.empty() && !is_named_as_video(rows[0][0]) && is_elan_row(rows[0]) &&
            std::any_of(rows.begin(), rows.end(), is_annotation)) {
            return {Form::elan, separator};
        }
    }
    std::vector<Fields> lines = first_rows(content, no_separator, path);
    if (!lines.empty() && path_length(path, lines[0][0]) != std::string::npos) {
        return {Form::spaced, no_separator};
    }
    constexpr std::size_t most_quoted = 100;
    throw file_error(path, "is not a list of clips: its first line must name the columns path and "
                           "label, or start with a clip that exists" +
                               (lines.empty()
                                    ? ""
                                    : ", from the list's own folder; it is \"" +
                                          printable(lines[0][0].substr(0, most_quoted)) + "\""));
}

std::string folder_of(const Video &video)
{
    return fs::absolute(video.path).lexically_normal().parent_path().filename();
}

void read_spaced(RowReader &row, Listed listed, const CandidateSink &sink)
{
    std::optional<bool> has_labels;
    do {
        const std::string &line = row.fields[0];
        std::size_t length = path_length(row.path(), line);
        if (length == std::string::npos) { // the file is missing, and is named when it is opened
            length = has_labels.value_or(false) ? line.rfind(' ') : length;
        }
        Candidate candidate{{beside(row.path(), tidy_label(line.substr(0, length)))},
                            length < line.size() ? tidy_label(line.substr(length)) : "",
                            ""};
        std::size_t space = candidate.label.rfind(' ');
        if (space != std::string::npos && parse_number(candidate.label.substr(space + 1))) {
            throw row.error("it has more than a path and a label; use commas, and name the columns "
                            "in a first line");
        }
        has_labels = has_labels.value_or(!candidate.label.empty());
        if (!*has_labels && candidate.label.empty() && listed == Listed::labelled_clips) {
            candidate.label = folder_of(candidate.video);
        }
        sink(std::move(candidate));
    } while (row.next());
}

Candidate candidate_of(const RowReader &row, const Columns &columns)
{
    auto seconds = [&](const Column &column, const char *name) {
        return row.seconds(column.index, name, column.unit);
    };
    if (row.fields.size() > columns.count) {
        throw row.error("it has " + counted(row.fields.size(), "field") + " for " +
                        counted(columns.count, "column"));
    }
    if (tidy_label(row.field(columns.path.index)).empty()) {
        throw row.error("it has no path");
    }
    Video video{beside(row.path(), row.field(columns.path.index))};
    video.start = seconds(columns.start, "start").value_or(0);
    video.end =
        seconds(columns.end, "end")
            .value_or(video.start + seconds(columns.duration, "duration").value_or(HUGE_VAL));
    std::string flow = row.field(columns.flow.index);
    video.flow_folder = flow.empty() ? "" : beside(row.path(), flow);
    return {video, tidy_label(row.field(columns.label.index)),
            tidy_label(row.field(columns.group.index))};
}

void read_with_header(RowReader &row, Listed listed, const CandidateSink &sink)
{
    const Columns columns = columns_of_header(row);
    if (!columns.label && listed != Listed::any_clips &&
        (columns.count > 1 || listed == Listed::recordings)) {
        throw row.error("it must name the columns path and label");
    }
    for (const Fields header = row.fields; row.next();) {
        if (row.fields != header) { // as in lists that were joined
            Candidate candidate = candidate_of(row, columns);
            candidate.label = columns.label ? candidate.label : folder_of(candidate.video);
            sink(std::move(candidate));
        }
    }
}

bool is_whole(const Video &video)
{
    return video.start == 0 && std::isinf(video.end);
}

void check_row(const RowReader &row, const Candidate &candidate, Listed listed)
{
    if (candidate.video.end <= candidate.video.start) {
        throw row.error("its end is not after its start");
    }
    if (candidate.label.empty() && listed == Listed::labelled_clips) {
        throw row.error(is_whole(candidate.video)
                            ? "it has no label, which only --recordings allows"
                            : "it has no label");
    }
    if (candidate.label.empty() && listed == Listed::recordings && !is_whole(candidate.video)) {
        throw row.error("it has times, but no label");
    }
}

// Two labels for nearly the same seconds cannot both be learnt.
void tell_of_rivals(const std::vector<const Candidate *> &in_order, const std::string &path)
{
    constexpr double least_overlap = 0.8;
    constexpr std::size_t most_compared = 8;
    for (std::size_t i = 0; i < in_order.size(); i++) {
        for (std::size_t j = i + 1; j < std::min(in_order.size(), i + most_compared); j++) {
            const Candidate &a = *in_order[i], &b = *in_order[j];
            double shared = std::min(a.video.end, b.video.end) - b.video.start,
                   all = std::max(a.video.end, b.video.end) - a.video.start;
            if (a.label != b.label && shared / all >= least_overlap) {
                tell(printable(path) + ": lines " + std::to_string(a.line) + " and " +
                     std::to_string(b.line) + " call nearly the same seconds " +
                     printable(a.label) + " and " + printable(b.label));
            }
        }
    }
}

void check_clips(const std::vector<Candidate> &clips, const std::string &path)
{
    std::map<std::string, std::map<std::pair<double, double>, const Candidate *>> parts_of_files;
    for (const Candidate &clip : clips) {
        auto [first, is_new] = parts_of_files[identity_of(clip.video.path)].emplace(
            std::pair(clip.video.start, clip.video.end), &clip);
        if (!is_new) {
            throw file_error(path, "line " + std::to_string(clip.line) +
                                       ": it repeats the clip of line " +
                                       std::to_string(first->second->line) + ", " +
                                       printable(name_of(first->second->video)));
        }
    }
    for (const auto &file : parts_of_files) {
        std::vector<const Candidate *> in_order;
        for (const auto &part : file.second) {
            in_order.push_back(part.second);
        }
        tell_of_rivals(in_order, path);
    }
}

} // namespace

std::vector<Candidate> parse_clip_list(std::string_view content, const std::string &path,
                                       Listed listed)
{
    if (content.find('\0') != std::string_view::npos) {
        throw file_error(path, "is not a folder or a list in UTF-8 text; save a list as CSV UTF-8");
    }
    content.remove_prefix(content.substr(0, 3) == "\xef\xbb\xbf" ? 3 : 0);
    const Layout layout = layout_of(content, path);
    const bool is_export = layout.form == Form::boris || layout.form == Form::elan;
    RowReader row(content, layout.separator, path);
    for (std::size_t i = 0; i <= layout.title_rows; i++) {
        row.next();
    }
    std::vector<Candidate> found;
    CandidateSink add = [&](Candidate candidate) {
        if (is_export && candidate.label.empty() && listed != Listed::recordings) {
            return;
        }
        if (found.size() == most_list_rows) {
            throw file_error(path, "lists more than " + counted(most_list_rows, "clip"));
        }
        check_row(row, candidate, listed);
        if (listed == Listed::labelled_clips && !found.empty() &&
            candidate.group.empty() != found[0].group.empty()) {
            throw row.error("either every clip has a group, or none");
        }
        candidate.line = row.line;
        found.push_back(std::move(candidate));
    };
    switch (layout.form) {
    case Form::with_header:
        read_with_header(row, listed, add);
        break;
    case Form::without_header: {
        RowReader all_rows(content, layout.separator, path);
        const Columns columns = columns_of_rows(all_rows);
        do {
            add(candidate_of(row, columns));
        } while (row.next());
        break;
    }
    case Form::spaced:
        read_spaced(row, listed, add);
        break;
    case Form::boris:
        read_boris(row, add);
        break;
    case Form::elan:
        read_elan(row, add);
        break;
    }
    if (found.empty()) {
        throw file_error(path, "lists no clips");
    }
    if (listed == Listed::labelled_clips) {
        check_clips(found, path);
    }
    return found;
}

std::vector<Candidate> read_clip_list(const std::string &path, Listed listed)
{
    File file = open_to_read(path);
    if (is_stream(path) || fs::file_size(path) > most_list_bytes) {
        throw file_error(path, "is not a folder, or a list in a file of at most " +
                                   std::to_string(most_list_bytes >> 20) + " MiB");
    }
    std::string content(fs::file_size(path), '\0');
    if (std::fread(content.data(), 1, content.size(), file.get()) != content.size()) {
        throw file_error(path, "cannot be read to its end");
    }
    return parse_clip_list(content, path, listed);
}

} // namespace video
