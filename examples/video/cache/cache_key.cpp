#include "cache/cache_key.hpp"

#include "cache/digest.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "reader/flow_files.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}
#include <opencv2/core/utility.hpp>

#include <link.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>

namespace video
{
namespace
{

using std::to_string;

// The linker's build ID is among an object's notes. It tells apart two builds of one version.
int add_build_id(dl_phdr_info *object, std::size_t, void *digest)
{
    bool is_ours = object->dlpi_name[0] == '\0' || std::strstr(object->dlpi_name, "/libnlds.so");
    for (std::size_t i = 0; is_ours && i < object->dlpi_phnum; i++) {
        const auto &segment = object->dlpi_phdr[i];
        if (segment.p_type == PT_NOTE) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
            const char *notes = reinterpret_cast<const char *>(object->dlpi_addr + segment.p_vaddr);
            static_cast<Digest *>(digest)->add({notes, segment.p_memsz});
        }
    }
    return 0;
}

// The code that computes features, and the SIMD level, which can change their last bits.
std::string software()
{
    Digest digest;
    digest.add(nlds_version_string()).add(cv::getVersionString());
    for (unsigned version : {avformat_version(), avcodec_version(), swscale_version()}) {
        digest.add(to_string(version));
    }
    digest.add(to_string(nlds_context_get_simd(nlds::make<nlds_context_create>().get())));
    dl_iterate_phdr(add_build_id, &digest);
    return digest.finish();
}

void add_format(Digest &digest, const Video &source, const Format &format)
{
    // A video near the working rate keeps its own, so new clips may shift the median a little.
    bool keeps_rate = similar_rates(source.frame_rate, format.frame_rate);
    const std::vector<unsigned char> &mask = format.mask.pixels();
    digest.add(shortest(keeps_rate ? source.frame_rate : format.frame_rate))
        .add(to_string(format.height))
        .add(format.may_enlarge ? "enlarged" : "")
        .add(format.flow.text())
        .add(to_string(format.mask.width()))
        .add({reinterpret_cast<const char *>(mask.data()), mask.size()});
}

void add_wanted(Digest &digest, const Wanted &wanted)
{
    for (std::size_t bins : wanted.bin_counts) {
        digest.add(to_string(bins));
    }
    digest.add(wanted.cuboids ? "cuboids" : "");
    if (wanted.recognizer) { // an empty clip holds just the options that shape features
        nlds::clip empty = nlds::make<nlds_clip_create>(wanted.recognizer);
        nlds::check(nlds_clip_finish(empty, nullptr));
        digest.add(clip_bytes(empty));
    }
}

} // namespace

std::string CacheKeys::remembered_content(const std::string &path)
{
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        throw file_error(path, "is not a regular file");
    }
    std::string state = to_string(status.st_dev) + " " + to_string(status.st_ino) + " " +
                        to_string(status.st_size) + " " + to_string(status.st_ctim.tv_sec) + " " +
                        to_string(status.st_ctim.tv_nsec) + " " + path;
    std::unique_lock<std::mutex> finding(lock_);
    Content &content = contents_[state];
    finding.unlock();
    std::lock_guard<std::mutex> reading(content.lock);
    if (content.digest.empty()) {
        content.digest = status.st_size > 0 ? Digest().add_file(path).finish() : "empty";
    }
    return content.digest;
}

std::optional<std::string> CacheKeys::key_of(const Video &source, const Format &format,
                                             const Wanted &wanted)
try {
    if (is_stream(source.path)) {
        return std::nullopt;
    }
    static const std::string software_digest = software();
    Digest digest;
    digest.add(software_digest).add(shortest(source.start)).add(shortest(source.end));
    add_format(digest, source, format);
    add_wanted(digest, wanted);
    auto add_files = [&](const char *kind, const std::vector<Numbered> &files) {
        digest.add(kind);
        for (const Numbered &file : files) {
            digest.add(to_string(file.number)).add(remembered_content(file.path));
        }
    };
    if (std::filesystem::is_directory(source.path)) {
        add_files("pictures", picture_files(source.path));
    } else {
        add_files("video", {{0, source.path}});
    }
    if (format.flow.is_from_files()) {
        add_files("flow", FlowFiles(source).files());
    }
    return digest.finish();
} catch (const std::runtime_error &) {
    return std::nullopt; // whoever reads the clip names the fault
}

} // namespace video
