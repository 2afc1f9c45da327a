#include "reader/picture_tags.hpp"

#include <string_view>

namespace video::reader
{
namespace
{

// 0 if it lies outside the bytes.
std::uint32_t number_at(std::string_view bytes, std::uint64_t start, std::size_t length,
                        bool is_big_endian)
{
    std::uint32_t number = 0;
    for (std::size_t i = 0; start + length <= bytes.size() && i < length; i++) {
        char byte = bytes[start + (is_big_endian ? i : length - 1 - i)];
        number = number << 8 | static_cast<unsigned char>(byte);
    }
    return number;
}

// A 16-bit value from the first directory of a TIFF file or of Exif data; 0 if it is not there.
unsigned tiff_tag(std::string_view tiff, unsigned tag)
{
    constexpr std::uint64_t entry_size = 12, value_at = 8;
    bool is_big_endian = tiff.substr(0, 2) == "MM";
    std::uint64_t directory = number_at(tiff, 4, 4, is_big_endian);
    for (std::uint64_t i = 0; i < number_at(tiff, directory, 2, is_big_endian); i++) {
        std::uint64_t entry = directory + 2 + i * entry_size;
        if (number_at(tiff, entry, 2, is_big_endian) == tag) {
            return number_at(tiff, entry + value_at, 2, is_big_endian);
        }
    }
    return 0;
}

std::string_view exif_in_png(std::string_view png)
{
    constexpr std::uint64_t signature_size = 8, header_size = 8, checksum_size = 4;
    for (std::uint64_t chunk = signature_size; chunk + header_size <= png.size();) {
        std::uint64_t length = number_at(png, chunk, 4, true);
        if (png.substr(chunk + 4, 4) == "eXIf") {
            return png.substr(chunk + header_size, length);
        }
        chunk += header_size + length + checksum_size;
    }
    return {};
}

} // namespace

PictureTags read_tags(AVCodecID codec, const AVPacket &packet)
{
    constexpr unsigned compression_tag = 259, orientation_tag = 274, old_jpeg = 6, jpeg = 7;
    std::string_view bytes(reinterpret_cast<const char *>(packet.data),
                           static_cast<std::size_t>(packet.size));
    if (codec == AV_CODEC_ID_TIFF) {
        unsigned compression = tiff_tag(bytes, compression_tag);
        return {tiff_tag(bytes, orientation_tag), compression == old_jpeg || compression == jpeg};
    }
    return {codec == AV_CODEC_ID_PNG ? tiff_tag(exif_in_png(bytes), orientation_tag) : 0};
}

} // namespace video::reader
