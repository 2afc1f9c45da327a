// The rows of a table in text, and the times and paths in them.
#ifndef VIDEO_ROWS_HPP
#define VIDEO_ROWS_HPP

#include <csv.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace video
{

constexpr std::size_t most_list_columns = 1000, no_column = SIZE_MAX;

// As a separator, it makes each line one field.
constexpr char no_separator = '\0';

using Fields = std::vector<std::string>;

// Gives the rows that are not blank, without their trailing empty fields.
class RowReader
{
  public:
    RowReader(std::string_view content, char separator, std::string path);
    RowReader(const RowReader &) = delete;
    RowReader &operator=(const RowReader &) = delete;
    ~RowReader() { csv_free(&parser_); }

    bool next();

    // Empty past the row's end.
    std::string field(std::size_t column) const;

    // Nothing for an empty field. `unit` is the seconds that a plain 1 stands for.
    std::optional<double> seconds(std::size_t column, const std::string &name,
                                  double unit = 1) const;

    // "path: line 3: cause"
    std::runtime_error error(const std::string &cause) const;

    const std::string &path() const { return path_; }

    Fields fields;
    std::size_t line = 0; // on which the row starts

  private:
    void feed_line();
    static void add_field(void *bytes, std::size_t count, void *self) noexcept;
    static void end_row(int, void *self) noexcept;

    csv_parser parser_ = {};
    std::string_view rest_;
    std::string path_;
    std::size_t lines_read_ = 0;
    bool row_ended_ = false;
};

// The seconds in 75.5, 75,5, 75.5 s, 1:15.5 or 00:01:15.50.
std::optional<double> parse_time(std::string text);

// A column's name in lower case, with one space between its words: "Start_(s)" is "start s".
std::string plain_name(const std::string &field);
Fields plain_names(const Fields &fields);

// The first column with this name, or no_column.
std::size_t column_named(const Fields &names, const std::string &name);

// Where a list's path leads, if need be with slashes for Windows's backslashes.
std::string beside(const std::string &list, const std::string &path);

bool is_there(const std::string &path);

} // namespace video

#endif
