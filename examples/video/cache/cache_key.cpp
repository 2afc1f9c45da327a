#include "cache/cache_key.hpp"

#include "cache/digest.hpp"
#include "common/files.hpp"
#include "common/numbered_files.hpp"
#include "common/text.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}
#include <opencv2/core/utility.hpp>

#include <dlfcn.h>
#include <sys/stat.h>

#include <filesystem>

namespace video
{
namespace
{

using std::to_string;

// The file of the shared library that holds this address. It tells apart two builds of one version.
void add_library(Digest &digest, const void *address)
{
    Dl_info library = {};
    std::error_code absent;
    if (dladdr(address, &library) != 0 &&
        std::filesystem::is_regular_file(library.dli_fname, absent)) {
        digest.add_file(library.dli_fname);
    }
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
    add_library(digest, nlds_version_string());
    add_library(digest, nlds_video_flow_get_description(nullptr));
    return digest.finish();
}

void add_format(Digest &digest, const Format &format)
{
    digest.add(shortest(format.frame_rate))
        .add(to_string(format.height))
        .add(format.may_enlarge ? "enlarged" : "")
        .add(format.flow.text())
        .add(shortest(format.source_rate));
    if (const nlds_image *mask = nlds_video_mask_get_image(format.mask.get())) {
        digest.add(to_string(mask->width))
            .add({static_cast<const char *>(mask->data), mask->width * mask->height});
    }
}

void add_wanted(Digest &digest, const Wanted &wanted)
{
    for (std::size_t bins : wanted.bin_counts) {
        digest.add(to_string(bins));
    }
    digest.add(wanted.cuboids ? "cuboids" : "").add(wanted.is_recording ? "recording" : "");
    if (wanted.recognizer) { // an empty clip holds just the options that shape features
        nlds::clip empty = wanted.is_recording
                               ? nlds::make<nlds_clip_create_recording>(wanted.recognizer)
                               : nlds::make<nlds_clip_create>(wanted.recognizer);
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
    auto written = std::filesystem::last_write_time(path).time_since_epoch();
    std::string state = to_string(status.st_dev) + " " + to_string(status.st_ino) + " " +
                        to_string(status.st_size) + " " + to_string(status.st_ctime) + " " +
                        to_string(static_cast<std::int64_t>(written.count())) + " " + path;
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
    add_format(digest, format);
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
        add_files("flow", flow_files(flow_folder_of(source.path, source.flow_folder)));
    }
    return digest.finish();
} catch (const std::runtime_error &) {
    return std::nullopt; // whoever reads the clip names the fault
}

} // namespace video
