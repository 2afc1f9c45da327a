#include "cache/digest.hpp"

#include "common/files.hpp"

extern "C" {
#include <libavutil/hash.h>
}

#include <cstdint>

namespace video
{
namespace
{

constexpr std::size_t block_size = 1 << 16;

} // namespace

Digest::Digest()
{
    AVHashContext *context = nullptr;
    if (av_hash_alloc(&context, "SHA512/256") < 0) {
        throw std::bad_alloc();
    }
    context_.reset(context, [](AVHashContext *old) { av_hash_freep(&old); });
    av_hash_init(context);
}

Digest &Digest::add(std::string_view field)
{
    std::uint64_t size = field.size();
    av_hash_update(context_.get(), reinterpret_cast<const std::uint8_t *>(&size), sizeof size);
    // FFmpeg 4 takes the length as an int.
    for (std::size_t start = 0; start < field.size(); start += block_size) {
        std::string_view block = field.substr(start, block_size);
        av_hash_update(context_.get(), reinterpret_cast<const std::uint8_t *>(block.data()),
                       block.size());
    }
    return *this;
}

Digest &Digest::add_file(const std::string &path)
{
    File file = open_to_read(path);
    std::string block(block_size, '\0');
    for (std::size_t size = 1; size > 0;) {
        size = std::fread(block.data(), 1, block.size(), file.get());
        add({block.data(), size});
    }
    if (std::ferror(file.get())) {
        throw file_error(path, "cannot be read to its end");
    }
    return *this;
}

std::string Digest::finish()
{
    std::string text(digits + 1, '\0');
    av_hash_final_hex(context_.get(), reinterpret_cast<std::uint8_t *>(text.data()), digits + 1);
    text.pop_back();
    return text;
}

} // namespace video
