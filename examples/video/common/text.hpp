// Names come from the file system, so they may hold any bytes. These keep them text.
#ifndef VIDEO_TEXT_HPP
#define VIDEO_TEXT_HPP

#include "common/wording.hpp"

#include <cstddef>
#include <exception>
#include <string>
#include <vector>

namespace video
{

// UTF-8 on one line: backslashes, control characters and stray bytes become \\, \t, \n or \xNN.
std::string printable(const std::string &name);

// The printable sentence of a failure. The program's own are that already, and libnlds's are not.
std::string message_of(const std::exception &failure);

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

// "80/90 (88.9%)"
std::string score_text(std::size_t correct, std::size_t total);

// Writes to standard output at once, or throws.
void print(const std::string &text);

// Writes each line to standard error, after the program's name.
void tell(const std::string &lines);

} // namespace video

#endif
