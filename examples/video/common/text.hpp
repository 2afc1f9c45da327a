// Names come from the file system, so they may hold any bytes. These keep them text.
#ifndef VIDEO_TEXT_HPP
#define VIDEO_TEXT_HPP

#include "common/wording.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace video
{

// The code of a byte that is not part of a UTF-8 character.
constexpr std::int32_t stray_byte = -1;

using CharacterSink = std::function<void(std::int32_t code, std::string_view bytes)>;

void for_each_character(std::string_view text, const CharacterSink &sink);

// UTF-8 on one line: backslashes, control characters and stray bytes become \\, \t, \n or \xNN.
std::string printable(const std::string &name);

// The printable sentence of a failure. The program's own are that already, and libnlds's are not.
std::string message_of(const std::exception &failure);

// Printable, and escaped so that a spreadsheet does not take it for a formula.
std::string table_field(const std::string &name);

// For a table that is read back: all bytes stay, and a tab keeps a spreadsheet from seeing a
// formula.
std::string csv_field(const std::string &name);

// Escapes printable text for an HTML element's content or a quoted attribute.
std::string without_markup(const std::string &plain);

// Printable, and without markup.
std::string html_text(const std::string &name);

// Stray bytes, which JSON cannot hold, become \xNN as in printable text.
std::string valid_utf8(const std::string &name);

// Joins the lines of JSON without indentation, and escapes all that a reader may take for another.
std::string json_on_one_line(const std::string &json);

// The columns that printable text takes on a terminal.
std::size_t text_width(const std::string &text);

// Rows of printable text, all of one length.
using Table = std::vector<std::vector<std::string>>;

// Right-aligns all columns but the first.
std::string aligned(const Table &rows);

// "80/90 (88.9%)"
std::string score_text(std::size_t correct, std::size_t total);

// Writes to standard output at once, or throws.
void print(const std::string &text);

// Writes each line to standard error, after the program's name.
void tell(const std::string &lines);

} // namespace video

#endif
