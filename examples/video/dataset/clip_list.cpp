#include "dataset/clip_list.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/labels.hpp"

#include <csv.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace video
{
namespace
{

namespace fs = std::filesystem;

// In the order that a list without a header has them.
const std::vector<std::string> column_names = {"path", "label", "group", "start", "end", "flow"};

std::runtime_error line_error(const std::string &path, std::size_t line, const std::string &cause)
{
    return file_error(path, "line " + std::to_string(line) + ": " + cause);
}

// Gives the rows that are not blank, without their trailing empty fields.
class RowReader
{
  public:
    RowReader(std::string_view content, char separator, std::string path)
        : rest_(content), path_(std::move(path))
    {
        csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
        csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    }
    RowReader(const RowReader &) = delete;
    RowReader &operator=(const RowReader &) = delete;
    ~RowReader() { csv_free(&parser_); }

    bool next()
    {
        for (fields.clear(); fields.empty() && !rest_.empty();) {
            line = lines_read_ + 1;
            for (row_ended_ = false; !row_ended_ && !rest_.empty();) {
                feed_line();
            }
            while (!fields.empty() && fields.back().empty()) {
                fields.pop_back();
            }
        }
        return !fields.empty();
    }

    std::vector<std::string> fields;
    std::size_t line = 0; // on which the row starts

  private:
    void feed_line()
    {
        std::size_t length = std::min(rest_.find_first_of("\r\n"), rest_.size() - 1) + 1;
        length += rest_.substr(length - 1, 2) == "\r\n" ? 1 : 0;
        bool blank = lines_read_++ + 1 == line && rest_.find_first_not_of(" \t\r\n") >= length;
        bool parsed =
            blank || csv_parse(&parser_, rest_.data(), length, add_field, end_row, this) == length;
        rest_.remove_prefix(length);
        if (!parsed || (rest_.empty() && csv_fini(&parser_, add_field, end_row, this) != 0)) {
            throw line_error(path_, line, "a quotation mark is out of place, or is never closed");
        }
        if (fields.size() > most_list_columns) {
            throw line_error(path_, line,
                             "it has more than " + counted(most_list_columns, "field"));
        }
        row_ended_ |= blank;
    }

    static void add_field(void *bytes, std::size_t count, void *self) noexcept
    {
        std::vector<std::string> &row = static_cast<RowReader *>(self)->fields;
        if (row.size() <= most_list_columns) {
            row.emplace_back(count > 0 ? static_cast<const char *>(bytes) : "", count);
        }
    }

    static void end_row(int, void *self) noexcept
    {
        static_cast<RowReader *>(self)->row_ended_ = true;
    }

    csv_parser parser_ = {};
    std::string_view rest_;
    std::string path_;
    std::size_t lines_read_ = 0;
    bool row_ended_ = false;
};

std::string beside(const std::string &list, const std::string &path)
{
    fs::path joined = (fs::path(list).parent_path() / path);
    std::string name = joined.has_filename() ? joined : joined.parent_path();
    return name == "-" ? "./-" : name;
}

struct Layout {
    char separator = ',';
    bool has_header = false;
    std::vector<std::string> columns = column_names;
};

// The first row names the columns, or starts with a file that exists.
Layout layout_of(std::string_view content, const std::string &path)
{
    for (char separator : {',', ';', '\t'}) {
        RowReader reader(content, separator, path);
        try {
            reader.next();
        } catch (const std::runtime_error &) {
            continue; // its quotation marks may suit another separator
        }
        std::vector<std::string> names;
        for (const std::string &field : reader.fields) {
            names.push_back(caseless(tidy_label(field)));
        }
        auto has = [&](const char *name) {
            return std::count(names.begin(), names.end(), name) > 0;
        };
        if (has("path") && has("label")) {
            return {separator, true, names};
        }
        std::error_code absent;
        if (names.size() > 1 && !names[0].empty() &&
            fs::exists(beside(path, reader.fields[0]), absent)) {
            return {separator};
        }
    }
    throw file_error(path, "is not a list of clips: its first line must name the columns path and "
                           "label, or give the path of a clip that exists and its label");
}

void check_header(const Layout &layout, const std::string &path)
{
    std::set<std::string> seen;
    for (const std::string &name : layout.columns) {
        if (std::count(column_names.begin(), column_names.end(), name) > 0) {
            if (!seen.insert(name).second) {
                throw file_error(path, "has two columns called " + name);
            }
        } else if (!name.empty()) {
            tell(printable(path) + ": skipped the column " + printable(name) + ": it is not " +
                 alternatives(column_names));
        }
    }
}

Candidate candidate_of(const RowReader &row, const Layout &layout, const std::string &path)
{
    constexpr double latest_second = 1e9;
    auto field = [&](const char *name) {
        auto column = static_cast<std::size_t>(
            std::find(layout.columns.begin(), layout.columns.end(), name) - layout.columns.begin());
        return column < row.fields.size() ? row.fields[column] : "";
    };
    auto seconds = [&](const char *name, double unless_given) {
        std::string text = tidy_label(field(name));
        std::optional<double> value = parse_number(text);
        if (!text.empty() && !(value && *value >= 0 && *value <= latest_second)) {
            throw line_error(path, row.line,
                             name + (" must be seconds, such as 75.5, not " + printable(text)));
        }
        return value.value_or(unless_given);
    };
    if (row.fields.size() > layout.columns.size()) {
        throw line_error(path, row.line,
                         "it has " + counted(row.fields.size(), "field") + " for " +
                             counted(layout.columns.size(), "column"));
    }
    for (const char *name : {"path", "label"}) {
        if (tidy_label(field(name)).empty()) {
            throw line_error(path, row.line, std::string("it has no ") + name);
        }
    }
    Video video{beside(path, field("path"))};
    video.start = seconds("start", video.start);
    video.end = seconds("end", video.end);
    if (video.end <= video.start) {
        throw line_error(path, row.line, "its end is not after its start");
    }
    video.flow_folder = field("flow").empty() ? "" : beside(path, field("flow"));
    return {video, field("label"), tidy_label(field("group")), true};
}

} // namespace

std::vector<Candidate> parse_clip_list(std::string_view content, const std::string &path)
{
    if (content.find('\0') != std::string_view::npos) {
        throw file_error(path, "is not a folder or a list in UTF-8 text; save a list as CSV UTF-8");
    }
    content.remove_prefix(content.substr(0, 3) == "\xef\xbb\xbf" ? 3 : 0);
    Layout layout = layout_of(content, path);
    RowReader row(content, layout.separator, path);
    if (layout.has_header) {
        check_header(layout, path);
        row.next();
    }
    std::vector<Candidate> found;
    std::map<std::tuple<std::string, double, double>, std::size_t> lines;
    while (row.next()) {
        if (found.size() == most_list_rows) {
            throw file_error(path, "lists more than " + counted(most_list_rows, "clip"));
        }
        found.push_back(candidate_of(row, layout, path));
        if (found.back().group.empty() != found[0].group.empty()) {
            throw line_error(path, row.line, "either every clip has a group, or none");
        }
        const Video &video = found.back().video;
        auto [first, is_new] = lines.insert({{video.path, video.start, video.end}, row.line});
        if (!is_new) {
            throw line_error(path, row.line,
                             "it repeats the clip of line " + std::to_string(first->second));
        }
    }
    if (found.empty()) {
        throw file_error(path, "lists no clips");
    }
    return found;
}

std::vector<Candidate> read_clip_list(const std::string &path)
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
    return parse_clip_list(content, path);
}

} // namespace video
