#include "dataset/rows.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/labels.hpp"

#include <algorithm>
#include <filesystem>

namespace video
{

RowReader::RowReader(std::string_view content, char separator, std::string path)
    : rest_(content), path_(std::move(path))
{
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
}

bool RowReader::next()
{
    for (fields.clear(); fields.empty() && !rest_.empty();) {
        line = lines_read_ + 1;
        for (row_ended_ = false; !row_ended_ && !rest_.empty();) {
            feed_line();
        }
        while (!fields.empty() && tidy_label(fields.back()).empty()) {
            fields.pop_back();
        }
    }
    return !fields.empty();
}

void RowReader::feed_line()
{
    std::size_t length = std::min(rest_.find_first_of("\r\n"), rest_.size() - 1) + 1;
    length += rest_.substr(length - 1, 2) == "\r\n" ? 1 : 0;
    bool blank = lines_read_++ + 1 == line && rest_.find_first_not_of(" \t\r\n") >= length;
    bool parsed =
        blank || csv_parse(&parser_, rest_.data(), length, add_field, end_row, this) == length;
    rest_.remove_prefix(length);
    if (!parsed || (rest_.empty() && csv_fini(&parser_, add_field, end_row, this) != 0)) {
        throw error("a quotation mark is out of place, or is never closed");
    }
    if (fields.size() > most_list_columns) {
        throw error("it has more than " + counted(most_list_columns, "field"));
    }
    row_ended_ |= blank;
}

void RowReader::add_field(void *bytes, std::size_t count, void *self) noexcept
{
    Fields &row = static_cast<RowReader *>(self)->fields;
    if (row.size() <= most_list_columns) {
        row.emplace_back(count > 0 ? static_cast<const char *>(bytes) : "", count);
    }
}

void RowReader::end_row(int, void *self) noexcept
{
    static_cast<RowReader *>(self)->row_ended_ = true;
}

std::string RowReader::field(std::size_t column) const
{
    return column < fields.size() ? fields[column] : "";
}

std::optional<double> RowReader::seconds(std::size_t column, const std::string &name,
                                         double unit) const
{
    std::string text = tidy_label(field(column));
    if (text.empty()) {
        return std::nullopt;
    }
    std::optional<double> value = parse_time(text);
    if (!value) {
        throw error(name + " must be a time, such as 75.5 or 1:15.5, not " + printable(text));
    }
    // Semicolons are the mark of a spreadsheet that writes decimal commas.
    std::size_t comma = text.find_first_not_of("0123456789");
    if (comma <= 3 && text.size() == comma + 4 && text[comma] == ',' && text[0] != '0' &&
        parser_.delim_char != ';') {
        throw error("the comma in " + text +
                    " may mark thousands or decimals; write a point, or none");
    }
    return text.find(':') == std::string::npos ? *value * unit : *value;
}

std::runtime_error RowReader::error(const std::string &cause) const
{
    return file_error(path_, "line " + std::to_string(line) + ": " + cause);
}

std::optional<double> parse_time(std::string text)
{
    constexpr double latest_second = 1e9;
    if (!text.empty() && text.back() == 's') {
        text = tidy_label(text.substr(0, text.size() - 1));
    }
    std::replace(text.begin(), text.end(), ',', '.');
    if (std::count(text.begin(), text.end(), ':') > 2 || text.find('.') < text.rfind(':') + 1) {
        return std::nullopt;
    }
    double seconds = 0;
    for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
        end = std::min(text.find(':', start), text.size());
        std::optional<double> part = parse_number(text.substr(start, end - start));
        if (!part || text[start] == '-' || (start > 0 && *part >= 60)) {
            return std::nullopt;
        }
        seconds = 60 * seconds + *part;
    }
    return seconds <= latest_second ? std::optional(seconds) : std::nullopt;
}

std::string plain_name(const std::string &field)
{
    std::string name;
    for (char letter : caseless(tidy_label(field))) {
        if (std::string_view(" _-.:#()[]\t\r\n").find(letter) == std::string_view::npos) {
            name += letter;
        } else if (!name.empty() && name.back() != ' ') {
            name += ' ';
        }
    }
    return tidy_label(name);
}

Fields plain_names(const Fields &fields)
{
    Fields names(fields.size());
    std::transform(fields.begin(), fields.end(), names.begin(), plain_name);
    return names;
}

std::size_t column_named(const Fields &names, const std::string &name)
{
    auto found = std::find(names.begin(), names.end(), name);
    return found == names.end() ? no_column : static_cast<std::size_t>(found - names.begin());
}

std::string beside(const std::string &list, const std::string &path)
{
    auto join = [&](const std::string &tail) {
        std::filesystem::path joined = std::filesystem::path(list).parent_path() / tail;
        std::string name = joined.has_filename() ? joined : joined.parent_path();
        return name == "-" ? "./-" : name;
    };
    std::string tidy = tidy_label(path);
    std::replace(tidy.begin(), tidy.end(), '\\', '/');
    return tidy != path && !is_there(join(path)) && is_there(join(tidy)) ? join(tidy) : join(path);
}

bool is_there(const std::string &path)
{
    std::error_code absent;
    return std::filesystem::exists(path, absent);
}

} // namespace video
