#include "common/text.hpp"

#include <nlds/nlds.hpp>

#include <cerrno>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cwchar>
#include <stdexcept>
#include <string_view>

namespace video
{
namespace
{

// The multibyte calls read UTF-8 while one lives, whatever the user's locale.
class Utf8Locale
{
  public:
    Utf8Locale()
    {
        static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        previous_ = uselocale(utf8);
    }
    Utf8Locale(const Utf8Locale &) = delete;
    Utf8Locale &operator=(const Utf8Locale &) = delete;
    ~Utf8Locale() { uselocale(previous_); }

  private:
    locale_t previous_;
};

bool is_shown(wchar_t code)
{
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !control && !breaks_or_reorders && code <= 0x10ffff && code != '\\';
}

// The bytes of the UTF-8 character that starts the text, or 0 if it needs escaping.
std::size_t shown_length(std::string_view text)
{
    Utf8Locale utf8;
    std::mbstate_t state = {};
    wchar_t code = 0;
    std::size_t length = std::mbrtowc(&code, text.data(), text.size(), &state);
    return length <= text.size() && is_shown(code) ? length : 0;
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

} // namespace

std::string printable(const std::string &name)
{
    std::string text;
    for (std::size_t i = 0; i < name.size();) {
        std::size_t length = shown_length(std::string_view(name).substr(i));
        text += length > 0 ? name.substr(i, length) : escaped(name[i]);
        i += length > 0 ? length : 1;
    }
    return text;
}

std::string message_of(const std::exception &failure)
{
    return dynamic_cast<const nlds::error *>(&failure) ? printable(failure.what()) : failure.what();
}

std::string table_field(const std::string &name)
{
    std::string text = printable(name);
    bool signed_number = text.find_first_of("+-") == 0 &&
                         text.find_first_not_of("0123456789.", 1) == std::string::npos;
    if (text.find_first_of("=+-@\"") == 0 && !signed_number) {
        text.replace(0, 1, escaped(text[0]));
    }
    return text;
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

std::string json_string(const std::string &name)
{
    std::string text;
    for (std::size_t i = 0; i < name.size();) {
        Utf8Locale utf8;
        std::mbstate_t state = {};
        wchar_t code = 0;
        std::size_t length = std::mbrtowc(&code, &name[i], name.size() - i, &state);
        if (length == 0 || length > name.size() || code > 0x10ffff) {
            text += "\\" + escaped(name[i++]);
            continue;
        }
        char unit[7];
        std::snprintf(unit, sizeof unit, "\\u%04x", static_cast<unsigned>(code) & 0xffffU);
        text += is_shown(code) && code != '"' ? name.substr(i, length) : unit;
        i += length;
    }
    return '"' + text + '"';
}

std::size_t text_width(const std::string &text)
{
    Utf8Locale utf8;
    std::wstring wide(text.size(), L'\0');
    std::mbstowcs(wide.data(), text.c_str(), wide.size());
    std::size_t width = 0;
    for (wchar_t code : wide) {
        width += static_cast<std::size_t>(std::abs(wcwidth(code))); // -1 if it is unassigned
    }
    return width;
}

std::string json_object(const JsonMembers &members)
{
    std::vector<std::string> texts;
    texts.reserve(members.size());
    for (const auto &[name, value] : members) {
        texts.push_back(json_string(name) + ": " + value);
    }
    return "{" + joined(texts) + "}";
}

std::string json_array(const std::vector<std::string> &values)
{
    return "[" + joined(values) + "]";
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
