#include "dataset/columns.hpp"

#include "common/files.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <sstream>

namespace video
{
namespace
{

// Of several in one header, the earliest here counts.
const Fields path_names = {"path",     "file path",  "filepath", "video path", "file", "file name",
                           "filename", "video file", "video",    "video name", "clip", "recording"},
             label_names = {"label",    "behavior", "behaviour",  "class",   "action",
                            "activity", "event",    "annotation", "category"},
             start_names = {"start", "onset", "begin", "from"},
             end_names = {"end", "stop", "offset", "finish", "to"};

// A name such as "start time ms" without the words that only say that it is a time, and how.
struct TimeName {
    std::string name;
    double unit = 1; // 0 for frames
};

TimeName time_name(const std::string &name)
{
    const std::pair<Fields, double> units[] = {
        {{"s", "sec", "secs", "second", "seconds"}, 1},
        {{"ms", "msec", "milliseconds"}, 1e-3},
        {{"min", "minutes"}, 60},
        {{"frame", "frames"}, 0},
    };
    TimeName time;
    std::istringstream words(name);
    for (std::string word; words >> word;) {
        auto unit = std::find_if(std::begin(units), std::end(units), [&](const auto &each) {
            return column_named(each.first, word) != no_column;
        });
        if (unit != std::end(units)) {
            time.unit = unit->second;
        } else if (column_named({"t", "time", "timestamp", "in"}, word) == no_column) {
            time.name += word;
        }
    }
    if (std::size_t end = time.name.rfind("time");
        end != std::string::npos && end + 4 == time.name.size()) {
        time.name.erase(end);
    }
    return time;
}

Column first_of(const Fields &names, const Fields &wanted)
{
    for (const std::string &name : wanted) {
        if (std::size_t index = column_named(names, name); index != no_column) {
            return {index};
        }
    }
    return {};
}

Column time_column(const RowReader &header, const Fields &names, const Fields &wanted)
{
    std::vector<TimeName> times(names.size());
    std::transform(names.begin(), names.end(), times.begin(), time_name);
    std::string in_frames;
    for (const std::string &name : wanted) {
        for (std::size_t i = 0; i < times.size(); i++) {
            if (times[i].name == name && times[i].unit > 0) {
                return {i, times[i].unit};
            }
            in_frames = times[i].name == name ? header.fields[i] : in_frames;
        }
    }
    if (!in_frames.empty()) {
        throw header.error("the column " + printable(in_frames) +
                           " counts frames; give seconds, or remove it");
    }
    return {};
}

} // namespace

bool is_header(const Fields &row)
{
    Fields names = plain_names(row);
    return first_of(names, path_names) && (names.size() == 1 || first_of(names, label_names) ||
                                           column_named(names, "path") != no_column);
}

Columns columns_of_header(const RowReader &header)
{
    const Fields names = plain_names(header.fields);
    Columns columns;
    columns.count = names.size();
    columns.path = first_of(names, path_names);
    columns.label = first_of(names, label_names);
    columns.group = first_of(names, {"group"});
    columns.flow = first_of(names, {"flow"});
    columns.start = time_column(header, names, start_names);
    // Without a start, an offset may be anything.
    columns.end = time_column(header, names, columns.start ? end_names : Fields{"end", "stop"});
    if (columns.start && !columns.end &&
        !(columns.duration = time_column(header, names, {"duration", "length"}))) {
        throw header.error(
            "it has a column of starts, but none called end, stop, offset or duration");
    }
    Fields skipped;
    std::vector<bool> is_used(names.size());
    for (const Column &column : {columns.path, columns.label, columns.group, columns.flow,
                                 columns.start, columns.end, columns.duration}) {
        if (column) {
            is_used[column.index] = true;
            if (std::count(names.begin(), names.end(), names[column.index]) > 1) {
                throw header.error("it has two columns called " + printable(names[column.index]));
            }
        }
    }
    for (std::size_t i = 0; i < names.size(); i++) {
        if (!is_used[i] && !names[i].empty()) {
            tell(printable(header.path()) + ": skipped the column " + printable(header.fields[i]));
        }
    }
    return columns;
}

Columns columns_of_rows(RowReader &rows)
{
    constexpr std::size_t third = 2;
    std::size_t widest = 0;
    bool has_only_times = true; // in the third column
    std::optional<std::runtime_error> doubt;
    while (rows.next()) {
        widest = std::max(widest, rows.fields.size());
        std::string field = rows.field(third);
        has_only_times &= field.empty() || parse_time(field);
        if (!doubt && field.find_first_of(".,:") != std::string::npos) {
            doubt = rows.error(printable(field) +
                               " may be a group or a time; name the columns in a first line");
        }
    }
    Columns columns;
    std::vector<Column *> order = {&columns.path,  &columns.label, &columns.group,
                                   &columns.start, &columns.end,   &columns.flow};
    if (widest == 4) {
        order.erase(order.begin() + third);
    } else if (has_only_times && doubt) {
        throw *doubt;
    }
    for (Column *column : order) {
        column->index = columns.count++;
    }
    return columns;
}

} // namespace video
