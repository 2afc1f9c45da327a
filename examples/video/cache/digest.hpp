// SHA-512/256 of a list of fields.
#ifndef VIDEO_DIGEST_HPP
#define VIDEO_DIGEST_HPP

#include <memory>
#include <string>
#include <string_view>

struct AVHashContext;

namespace video
{

class Digest
{
  public:
    static constexpr std::size_t digits = 64;

    Digest();

    // Its length counts too, so that two lists cannot run together into the same bytes.
    Digest &add(std::string_view field);

    // Throws, naming the file, unless it can be read to its end.
    Digest &add_file(const std::string &path);

    // In hexadecimal. Nothing may be added afterwards.
    std::string finish();

  private:
    std::shared_ptr<AVHashContext> context_;
};

} // namespace video

#endif
