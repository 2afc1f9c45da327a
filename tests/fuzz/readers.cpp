// libFuzzer's entry point for nlds-video's readers: lists of clips, .flo files, flow settings,
// the tags of pictures and the entries of a cache.
#include "cache/features.hpp"
#include "common/files.hpp"
#include "dataset/clip_list.hpp"
#include "dataset/labels.hpp"
#include "reader/flow_files.hpp"
#include "reader/picture_tags.hpp"

#include <opencv2/core.hpp>

#include <cstdlib>
#include <stdexcept>

namespace
{

void require(bool holds)
{
    if (!holds) {
        std::abort();
    }
}

void read_list(std::string &content)
{
    for (const video::Candidate &row :
         video::parse_clip_list(content, "absent/list.csv", video::Listed::any_clips)) {
        std::string label = video::tidy_label(row.label);
        require(video::tidy_label(label) == label);
        require(row.video.start >= 0 && row.video.start < row.video.end);
    }
}

void read_flow(std::string &content)
{
    video::File file(fmemopen(content.data(), content.size(), "rb"));
    if (file) {
        cv::Mat flow = video::reader::read_flo(file.get(), "0.flo");
        require(cv::checkRange(flow) && 12 + 8 * flow.total() == content.size());
    }
}

void read_settings(std::string &content)
{
    std::string text = video::FlowSettings(content).text();
    require(video::FlowSettings(text).text() == text);
}

void read_picture_tags(std::string &content)
{
    AVPacket packet = {};
    packet.data = reinterpret_cast<std::uint8_t *>(content.data());
    packet.size = static_cast<int>(content.size());
    for (AVCodecID codec : {AV_CODEC_ID_PNG, AV_CODEC_ID_TIFF}) {
        require(video::reader::read_tags(codec, packet).orientation <= UINT16_MAX);
    }
}

void read_features(std::string &content)
{
    for (const video::Wanted &wanted : {video::Wanted{{2}}, video::Wanted{{}, true}}) {
        try {
            std::string bytes =
                video::features_to_bytes(video::features_from_bytes(content, wanted));
            require(bytes.size() <= content.size() &&
                    video::features_to_bytes(video::features_from_bytes(bytes, wanted)) == bytes);
        } catch (const std::runtime_error &) { // a refusal
        }
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, std::size_t size)
{
    std::string content(bytes, size);
    for (auto read : {read_list, read_flow, read_settings, read_picture_tags, read_features}) {
        try {
            read(content);
        } catch (const std::runtime_error &) {    // a refusal
        } catch (const std::invalid_argument &) { // a refusal of settings
        }
    }
    return 0;
}
