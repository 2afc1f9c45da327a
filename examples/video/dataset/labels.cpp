#include "dataset/labels.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace video
{
namespace
{

const utf8proc_uint8_t *bytes_of(const std::string &text)
{
    return reinterpret_cast<const utf8proc_uint8_t *>(text.data());
}

std::string composed(const std::string &text, int further_options)
{
    utf8proc_uint8_t *result = nullptr;
    utf8proc_ssize_t length = utf8proc_map(
        bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &result,
        static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | further_options));
    std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
    if (length == UTF8PROC_ERROR_NOMEM) {
        throw std::bad_alloc();
    }
    return length < 0 ? text : std::string(result, result + length);
}

bool is_space(utf8proc_int32_t code)
{
    constexpr utf8proc_int32_t zero_width_space = 0x200b, byte_order_mark = 0xfeff;
    return (code >= '\t' && code <= '\r') || code == zero_width_space || code == byte_order_mark ||
           (code >= 0 && utf8proc_category(code) == UTF8PROC_CATEGORY_ZS);
}

} // namespace

std::string tidy_label(const std::string &label)
{
    std::size_t start = label.size(), end = 0;
    for (std::size_t i = 0, length = 0; i < label.size(); i += length) {
        utf8proc_int32_t code = -1;
        length = static_cast<std::size_t>(std::max<utf8proc_ssize_t>(
            utf8proc_iterate(bytes_of(label) + i, static_cast<utf8proc_ssize_t>(label.size() - i),
                             &code),
            1));
        if (!is_space(code)) {
            start = std::min(start, i);
            end = i + length;
        }
    }
    std::string trimmed = start < end ? label.substr(start, end - start) : "", plain;
    const std::string no_break_space = "\u00a0";
    for (std::size_t i = 0; i < trimmed.size(); i++) {
        bool unbreakable = trimmed.compare(i, no_break_space.size(), no_break_space) == 0;
        plain += unbreakable ? ' ' : trimmed[i];
        i += unbreakable ? no_break_space.size() - 1 : 0;
    }
    return composed(plain, 0);
}

std::string caseless(const std::string &label)
{
    return composed(label, UTF8PROC_CASEFOLD);
}

} // namespace video
