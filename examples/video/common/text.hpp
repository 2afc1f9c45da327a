// Names come from the file system, so they may hold any bytes. These keep them text.
#ifndef VIDEO_TEXT_HPP
#define VIDEO_TEXT_HPP

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace video
{

// UTF-8 on one line: backslashes, control characters and stray bytes become \\, \t, \n or \xNN.
std::string printable(const std::string &name);

// Printable, and escaped so that a spreadsheet does not take it for a formula.
std::string table_field(const std::string &name);

// Escapes printable text for an HTML element's content or a quoted attribute.
std::string without_markup(const std::string &plain);

// Printable, and without markup.
std::string html_text(const std::string &name);

// In quotes. Stray bytes, which JSON cannot hold, become \xNN as in printable text.
std::string json_string(const std::string &name);

// Each is a name, and a value that is JSON already.
using JsonMembers = std::vector<std::pair<std::string, std::string>>;

std::string json_object(const JsonMembers &members);
std::string json_array(const std::vector<std::string> &values);

// The characters in printable text.
std::size_t text_width(const std::string &text);

std::string decimal(double value, int places);

// The fewest digits that read back as the same number.
std::string shortest(double value);

// Nothing unless the whole text is a finite number.
std::optional<double> parse_number(const std::string &text);

// "a, b, c"
std::string joined(const std::vector<std::string> &names);

// "a, b or c"
std::string alternatives(const std::vector<std::string> &names);

// "80/90 (88.9%)"
std::string score_text(std::size_t correct, std::size_t total);

// "1 clip", "2 clips"
std::string counted(std::size_t count, const std::string &noun);

// Writes to standard output at once, or throws.
void print(const std::string &text);

// Writes each line to standard error, after the program's name.
void tell(const std::string &lines);

} // namespace video

#endif
