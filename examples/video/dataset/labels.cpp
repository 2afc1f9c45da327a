#include "dataset/labels.hpp"

#include "common/text.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <utility>

namespace video
{
namespace
{

std::string composed(const std::string &text, int further_options)
{
    utf8proc_uint8_t *result = nullptr;
    utf8proc_ssize_t length = utf8proc_map(
        reinterpret_cast<const utf8proc_uint8_t *>(text.data()),
        static_cast<utf8proc_ssize_t>(text.size()), &result,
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
    constexpr std::int32_t no_break_space = 0xa0;
    std::string plain, spaces; // which count only if more follows
    for_each_character(label, [&](std::int32_t code, std::string_view bytes) {
        if (!is_space(code)) {
            plain.append(std::exchange(spaces, "")).append(bytes);
        } else if (!plain.empty()) {
            spaces += code == no_break_space ? " " : bytes;
        }
    });
    return composed(plain, 0);
}

std::string caseless(const std::string &label)
{
    return composed(label, UTF8PROC_CASEFOLD);
}

} // namespace video
