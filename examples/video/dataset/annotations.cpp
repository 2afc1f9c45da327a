#include "dataset/annotations.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/labels.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>

namespace video
{
namespace
{

namespace fs = std::filesystem;

bool starts_with(const std::string &text, const std::string &start)
{
    return text.rfind(start, 0) == 0;
}

Fields split(const std::string &text, char separator)
{
    Fields parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

// An export has the paths of the computer on which it was made. Takes the longest end of one that
// leads anywhere from the list's folder.
std::string locate(const std::string &list, std::string path)
{
    std::replace(path.begin(), path.end(), '\\', '/');
    while (!is_there(beside(list, path)) && path.find('/') != std::string::npos) {
        path.erase(0, path.find('/') + 1);
    }
    return beside(list, path);
}

Candidate interval(const std::string &path, double start, double end, const std::string &label)
{
    Candidate candidate{{path}, label, ""};
    candidate.video.start = start;
    candidate.video.end = end;
    return candidate;
}

// A video of a BORIS observation, and when it plays on the observation's clock.
struct Medium {
    std::string path;
    double start, end;
};

// Those of the first player. From version 8, "Source" holds "player #1:a.mp4;b.mp4|player
// #2:c.mp4".
std::vector<Medium> media_of(const RowReader &row, const Fields &names)
{
    auto field = [&](const char *name) { return row.field(column_named(names, name)); };
    auto first_player = [](const std::string &text) {
        return split(text.substr(0, text.find('|')), ';');
    };
    const std::string player = "player #1:", source = field("source");
    Fields paths =
        starts_with(source, player)
            ? first_player(source.substr(player.size()))
            : Fields{field(column_named(names, "media file") == no_column ? "media file name"
                                                                          : "media file")};
    if (paths.empty() || paths[0].empty() || paths[0] == "NA") {
        throw row.error("its observation has no video");
    }
    Fields lengths = first_player(field("media duration s"));
    lengths.resize(paths.size());
    std::string offset = field("time offset s");
    std::replace(offset.begin(), offset.end(), ',', '.');
    double start = parse_number(offset).value_or(0);
    std::vector<Medium> media;
    for (std::size_t i = 0; i < paths.size(); i++) {
        std::optional<double> length = i + 1 < paths.size() ? parse_time(lengths[i]) : HUGE_VAL;
        if (!length) {
            throw row.error("its observation has several videos, but not their durations");
        }
        media.push_back({locate(row.path(), tidy_label(paths[i])), start, start + *length});
        start += *length;
    }
    return media;
}

// Where ELAN's rows have their parts.
struct ElanLayout {
    std::size_t begin = no_column, end = no_column, tier = no_column, file = no_column;
    double unit = 1;
    std::vector<std::size_t> values;
};

enum class Notation {
    none,
    clock,
    seconds,
    milliseconds,
    time_code
};

Notation notation_of(const std::string &field)
{
    if (field.empty() || field.find_first_not_of("0123456789:.,") != std::string::npos) {
        return Notation::none;
    }
    if (!parse_time(field)) {
        return std::count(field.begin(), field.end(), ':') == 3 ? Notation::time_code
                                                                : Notation::none;
    }
    return field.find(':') != std::string::npos             ? Notation::clock
           : field.find_first_of(".,") != std::string::npos ? Notation::seconds
                                                            : Notation::milliseconds;
}

// A row without a header has a tier and a participant, either of which may be left out; the begin,
// the end and perhaps the duration, each in the same one to four notations; the annotation; and,
// from an export of many files, the name and the path of its own.
std::optional<ElanLayout> layout_of_row(const Fields &row)
{
    constexpr std::size_t most_names = 2, most_notations = 4;
    constexpr double rounding = 0.0025;
    auto notation = [&](std::size_t i) {
        return i < row.size() ? notation_of(row[i]) : Notation::none;
    };
    auto repeats = [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; i++) {
            if (notation(i) == Notation::none || notation(i) != notation(i + count)) {
                return false;
            }
        }
        return notation(first) != Notation::time_code;
    };
    for (std::size_t begin = 0; begin <= most_names; begin++) {
        for (std::size_t count = 1; count <= most_notations; count++) {
            if (!repeats(begin, count)) {
                continue;
            }
            double unit = notation(begin) == Notation::milliseconds ? 1e-3 : 1;
            auto time = [&](std::size_t i) {
                return unit * parse_time(row[begin + i * count]).value_or(0);
            };
            bool has_duration =
                repeats(begin + count, count) && std::abs(time(1) - time(0) - time(2)) < rounding;
            std::size_t value = begin + (has_duration ? 3 : 2) * count;
            std::size_t file = row.size() > value + 1 && has_extension(row.back(), ".eaf ")
                                   ? row.size() - 1
                                   : no_column;
            return ElanLayout{begin, begin + count, begin > 0 ? 0 : no_column, file, unit, {value}};
        }
    }
    return std::nullopt;
}

// An export with a column for each tier has a header.
ElanLayout layout_of_header(const Fields &names)
{
    ElanLayout layout;
    for (std::size_t i = 0; i < names.size(); i++) {
        const std::string &name = names[i];
        if (starts_with(name, "begin time") && layout.begin == no_column) {
            layout.begin = i;
            layout.unit = name == "begin time msec" ? 1e-3 : 1;
        } else if (starts_with(name, "end time")) {
            layout.end = std::min(layout.end, i);
        } else if (name == "file" || name == "path" || name == "file path") {
            layout.file = i;
        } else if (name == "tier") {
            layout.tier = i;
        } else if (!starts_with(name, "begin time") && !starts_with(name, "duration") &&
                   name != "participant") {
            layout.values.push_back(i);
        }
    }
    return layout;
}

// "#file:///videos/a.mp4 -- offset: 0, duration: ..."
const std::string media_mark = "#file:", offset_mark = " -- offset: ";

std::string percent_decoded(const std::string &text)
{
    std::string plain;
    for (std::size_t i = 0; i < text.size(); i++) {
        unsigned char byte = 0;
        bool is_code = text[i] == '%' && i + 2 < text.size() &&
                       std::from_chars(&text[i + 1], &text[i + 3], byte, 16).ptr == &text[i + 3];
        plain += is_code ? static_cast<char>(byte) : text[i];
        i += is_code ? 2 : 0;
    }
    return plain;
}

// Empty for a line that names sound.
std::string video_of_media_line(const RowReader &row)
{
    const std::string &line = row.fields[0];
    std::size_t end = line.find(offset_mark);
    std::string path = line.substr(media_mark.size(), end - media_mark.size());
    if (has_extension(path, ".wav .mp3 .m4a .flac ")) {
        return "";
    }
    if (end != std::string::npos && std::atof(&line[end + offset_mark.size()]) != 0) {
        throw row.error(
            "its video has an offset, which the times may or may not include; export them "
            "with the master media's offset added, and put 0 in this line");
    }
    std::string found = locate(row.path(), path);
    return is_there(found) ? found : locate(row.path(), percent_decoded(path));
}

// The one with the name of an annotation file, beside that or beside the export.
std::string namesake_video(const RowReader &row, const std::string &annotations)
{
    fs::path own = annotations.empty() ? row.path() : locate(row.path(), annotations);
    std::vector<std::string> found;
    std::error_code absent;
    for (const fs::path &entry : fs::directory_iterator(own.parent_path() / ".", absent)) {
        if (entry.stem() == own.stem() && is_named_as_video(entry)) {
            found.push_back(own.parent_path() / entry.filename());
        }
    }
    if (found.size() != 1) {
        throw row.error("as an export of ELAN, it needs the header lines that name the media, or "
                        "one video called " +
                        printable(own.stem()) + " beside it");
    }
    return found[0];
}

} // namespace

bool is_boris_header(const Fields &row)
{
    Fields names = plain_names(row);
    return column_named(names, "behavior") != no_column &&
           (column_named(names, "media file") != no_column ||
            column_named(names, "media file name") != no_column ||
            column_named(names, "media file path") != no_column) &&
           (column_named(names, "behavior type") != no_column ||
            column_named(names, "status") != no_column);
}

void read_boris(RowReader &row, const CandidateSink &sink)
{
    const Fields header = row.fields, names = plain_names(header);
    auto field = [&](const char *name) { return tidy_label(row.field(column_named(names, name))); };
    std::size_t start_column = column_named(names, "start s"),
                stop_column = column_named(names, "stop s");
    if (start_column == no_column || stop_column == no_column) {
        throw row.error(
            "it has no columns Start (s) and Stop (s); in BORIS, export aggregated events");
    }
    std::set<std::string> point_events;
    std::map<std::string, std::string> first_videos; // by observation
    while (row.next()) {
        if (row.fields == header) {
            continue;
        }
        std::vector<Medium> media = media_of(row, names);
        if (!field("observation id").empty() &&
            first_videos.emplace(field("observation id"), media[0].path).first->second !=
                media[0].path) {
            throw row.error("its observation has several videos, but not their durations; export "
                            "it with BORIS 8 or later");
        }
        double start = 0, stop = 0;
        if (field("behavior type") == "POINT") {
            point_events.insert(printable(field("behavior")));
        } else {
            start = row.seconds(start_column, "Start (s)").value_or(HUGE_VAL);
            stop = row.seconds(stop_column, "Stop (s)").value_or(0);
            if (stop < start || field("behavior").empty()) {
                throw row.error("it needs a behavior, a start and a later stop");
            }
        }
        for (const Medium &medium : media) {
            double from = std::max(start, medium.start), to = std::min(stop, medium.end);
            Candidate candidate = from < to ? interval(medium.path, from - medium.start,
                                                       to - medium.start, field("behavior"))
                                            : Candidate{{medium.path}, "", ""};
            candidate.group = field("group");
            sink(std::move(candidate));
        }
    }
    if (!point_events.empty()) {
        tell(printable(row.path()) + ": skipped the point events, which have no length: " +
             joined({point_events.begin(), point_events.end()}));
    }
}

bool is_elan_header(const Fields &row)
{
    return row.size() > 1 && std::any_of(row.begin(), row.end(), [](const std::string &name) {
               return starts_with(caseless(tidy_label(name)), "begin time - ");
           });
}

bool is_elan_row(const Fields &row)
{
    return starts_with(row[0], media_mark) || layout_of_row(row);
}

void read_elan(RowReader &row, const CandidateSink &sink)
{
    std::optional<ElanLayout> layout;
    std::string master; // the first of the videos that the latest header lines name
    std::map<std::string, std::string> namesakes;
    bool wants_master = true;
    do {
        if (starts_with(row.fields[0], media_mark)) {
            if (wants_master && !(master = video_of_media_line(row)).empty()) {
                wants_master = false;
                sink({{master}, "", ""});
            }
            continue;
        }
        wants_master = true;
        if (is_elan_header(row.fields)) {
            layout = layout_of_header(plain_names(row.fields));
            continue;
        }
        layout = layout ? layout : layout_of_row(row.fields);
        std::optional<double> begin, end;
        if (!layout || !(begin = row.seconds(layout->begin, "its begin", layout->unit)) ||
            !(end = row.seconds(layout->end, "its end", layout->unit))) {
            throw row.error("it needs a begin and an end time, as hh:mm:ss.ms, ss.msec or msec");
        }
        std::string file = row.field(layout->file), &video = namesakes[file];
        if (file.empty() && !master.empty()) {
            video = master;
        } else if (video.empty()) {
            video = namesake_video(row, file);
        }
        for (std::size_t column : layout->values) {
            std::string value = tidy_label(row.field(column));
            value = value.empty() ? row.field(layout->tier) : value;
            if (!value.empty()) {
                sink(interval(video, *begin, *end, value));
            }
        }
    } while (row.next());
}

} // namespace video
