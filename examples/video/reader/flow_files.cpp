#include "reader/flow_files.hpp"

#include "common/paths.hpp"
#include "common/wording.hpp"

#include <opencv2/core.hpp>

#include <cmath>
#include <cstring>

namespace video::reader
{
namespace
{

std::string size_text(int width, int height)
{
    return std::to_string(width) + " x " + std::to_string(height);
}

} // namespace

// OpenCV's reader gives no cause, and allocates whatever a header asks for.
cv::Mat read_flo(std::FILE *file, const std::string &path)
{
    struct {
        char tag[4];
        std::int32_t width, height;
    } head = {};
    if (std::fread(&head, sizeof head, 1, file) != 1 || std::memcmp(head.tag, "PIEH", 4) != 0) {
        throw path_error(path, "is not a .flo file: it does not start with PIEH and a size");
    }
    std::int64_t pixels = std::int64_t{head.width} * head.height;
    std::string size = size_text(head.width, head.height);
    if (head.width < 1 || head.height < 1 || pixels > most_flo_pixels) {
        throw path_error(path, "states a size of " + size + ", but must have 1 to " +
                                   counted(most_flo_pixels, "pixel"));
    }
    std::int64_t needed = static_cast<std::int64_t>(sizeof head) + 8 * pixels;
    std::int64_t length = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
    if (length != needed) {
        throw path_error(path, "has " + std::to_string(length) + " bytes, where a flow of " + size +
                                   " takes " + std::to_string(needed));
    }
    cv::Mat_<cv::Vec2f> flow(head.height, head.width);
    if (fseeko(file, sizeof head, SEEK_SET) != 0 ||
        std::fread(flow.data, flow.elemSize(), flow.total(), file) != flow.total()) {
        throw path_error(path, "cannot be read to its end");
    }
    constexpr float least_unknown = 1e9F;
    for (cv::Vec2f &vector : flow) {
        if (!(std::abs(vector[0]) < least_unknown && std::abs(vector[1]) < least_unknown)) {
            vector = {};
        }
    }
    return std::move(flow);
}

FlowFiles::FlowFiles(const std::string &video, const std::string &folder)
    : folder_(flow_folder_of(video, folder)), files_(flow_files(folder_))
{
    if (files_.empty()) {
        throw path_error(video, "needs its flow as numbered .flo files in the folder " + folder_);
    }
    for (std::size_t i = 2; i < files_.size(); i++) {
        auto step = [&](std::size_t to) { return files_[to].number - files_[to - 1].number; };
        if (step(i) / 2 >= step(i - 1) || step(i - 1) / 2 >= step(i)) {
            throw path_error(files_[step(i) > step(i - 1) ? i : i - 1].path,
                             "follows a gap in the numbers of the .flo files");
        }
    }
}

cv::Mat FlowFiles::leading_to(std::size_t index, const Picture &picture) const
{
    if (index > files_.size()) {
        throw path_error(folder_, "holds " + counted(files_.size(), ".flo file") +
                                      ", but needs one for each frame after the first");
    }
    const std::string &path = files_[index - 1].path;
    if (is_stream(path)) {
        throw path_error(path, "is not a regular file");
    }
    cv::Mat flow = read_flo(open_to_read(path).get(), path);
    // Networks resize their input, even unevenly, but none turns it.
    if ((flow.cols - flow.rows) * std::int64_t{picture.width - picture.height} < 0) {
        throw path_error(path, "is " + size_text(flow.cols, flow.rows) + ", but its frame is " +
                                   size_text(picture.width, picture.height) + " when upright");
    }
    return flow;
}

void FlowFiles::require_all_used(std::size_t picture_count) const
{
    if (files_.size() > picture_count) { // some programs write one for the last frame too
        throw path_error(folder_, "holds " + counted(files_.size(), ".flo file") + " for " +
                                      counted(picture_count, "frame"));
    }
}

} // namespace video::reader
