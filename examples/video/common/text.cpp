#include "common/text.hpp"

#include <nlds/nlds.hpp>

#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace video
{
namespace
{

bool is_shown(std::int32_t code)
{
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !control && !breaks_or_reorders;
}

std::string escaped(char byte)
{
    switch (byte) {
    case '\\':
        return "\\\\";
    case '\t':
        return "\\t";
    case '\n':
        return "\\n";
    default:
        char text[5];
        std::snprintf(text, sizeof text, "\\x%02x", static_cast<unsigned char>(byte));
        return text;
    }
}

bool looks_like_formula(const std::string &text)
{
    bool is_signed_number = text.find_first_of("+-") == 0 &&
                            text.find_first_not_of("0123456789.", 1) == std::string::npos;
    return text.find_first_of("=+-@") == 0 && !is_signed_number;
}

} // namespace

void for_each_character(std::string_view text, const CharacterSink &sink)
{
    while (!text.empty()) {
        std::int32_t code = stray_byte;
        auto length = static_cast<std::size_t>(std::max<utf8proc_ssize_t>(
            utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t *>(text.data()),
                             static_cast<utf8proc_ssize_t>(text.size()), &code),
            1));
        sink(code, text.substr(0, length));
        text.remove_prefix(length);
    }
}

std::string printable(const std::string &name)
{
    std::string text;
    for_each_character(name, [&](std::int32_t code, std::string_view bytes) {
        for (char byte : bytes) {
            text += is_shown(code) && code != '\\' ? std::string(1, byte) : escaped(byte);
        }
    });
    return text;
}

std::string message_of(const std::exception &failure)
{
    return dynamic_cast<const nlds::error *>(&failure) ? printable(failure.what()) : failure.what();
}

std::string table_field(const std::string &name)
{
    std::string text = printable(name);
    if (looks_like_formula(text) || text[0] == '"') {
        text.replace(0, 1, escaped(text[0]));
    }
    return text;
}

std::string csv_field(const std::string &name)
{
    std::string text = looks_like_formula(name) ? "\t" : "";
    for (char byte : name) {
        text.append(byte == '"' ? 2 : 1, byte);
    }
    return text.find_first_of(",;\"\t\r\n") == std::string::npos && text[0] != ' '
               ? text
               : '"' + text + '"';
}

std::string without_markup(const std::string &plain)
{
    std::string text;
    for (char byte : plain) {
        text +=
            std::strchr("&<>\"'", byte) ? "&#" + std::to_string(byte) + ";" : std::string(1, byte);
    }
    return text;
}

std::string html_text(const std::string &name)
{
    return without_markup(printable(name));
}

std::string valid_utf8(const std::string &name)
{
    std::string text;
    for_each_character(name, [&](std::int32_t code, std::string_view bytes) {
        text += code == stray_byte ? escaped(bytes[0]) : std::string(bytes);
    });
    return text;
}

std::string json_on_one_line(const std::string &json)
{
    std::string line;
    for_each_character(json, [&](std::int32_t code, std::string_view bytes) {
        if (code == '\n') {
            line += line.back() == ',' ? " " : "";
        } else if (is_shown(code)) {
            line += bytes;
        } else {
            char unit[7];
            std::snprintf(unit, sizeof unit, "\\u%04x", static_cast<unsigned>(code) & 0xffffU);
            line += unit;
        }
    });
    return line + "\n";
}

std::size_t text_width(const std::string &text)
{
    std::size_t width = 0;
    for_each_character(text, [&](std::int32_t code, std::string_view) {
        width += static_cast<std::size_t>(utf8proc_charwidth(code));
    });
    return width;
}

std::string aligned(const Table &rows)
{
    std::vector<std::size_t> widths(rows[0].size());
    for (const auto &row : rows) {
        for (std::size_t i = 0; i < row.size(); i++) {
            widths[i] = std::max(widths[i], text_width(row[i]));
        }
    }
    std::string text;
    for (const auto &row : rows) {
        text.append(row[0]).append(widths[0] - text_width(row[0]), ' ');
        for (std::size_t i = 1; i < row.size(); i++) {
            text.append(widths[i] - text_width(row[i]) + 2, ' ').append(row[i]);
        }
        text += '\n';
    }
    return text;
}

std::string score_text(std::size_t correct, std::size_t total)
{
    double percent = 100.0 * static_cast<double>(correct) / static_cast<double>(total);
    return std::to_string(correct) + "/" + std::to_string(total) + " (" + decimal(percent, 1) +
           "%)";
}

void print(const std::string &text)
{
    if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) == EOF) {
        throw std::runtime_error(std::string("cannot write the output: ") + std::strerror(errno));
    }
}

void tell(const std::string &lines)
{
    for (std::size_t start = 0; start < lines.size();) {
        std::size_t length = std::strcspn(&lines[start], "\n");
        std::fprintf(stderr, "nlds-video: %s\n", lines.substr(start, length).c_str());
        start += length + 1;
    }
}

} // namespace video
