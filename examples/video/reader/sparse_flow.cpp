#include "reader/sparse_flow.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace video
{
namespace
{

constexpr int block = 4; // pixels a side, over which change is averaged

// In working heights, at a patch's own scale.
constexpr double tallest_body = 0.9; // a taller change is shrunk below this
constexpr double reach = 0.1;        // of the flow that is kept around a change
constexpr double surround = 0.2;     // of the picture that the estimator sees around it
constexpr double most_area = 10;     // of all patches; more are shrunk further

constexpr double close_share = 0.35; // of the frame's height
constexpr std::size_t most_judged_frames = 12;

struct Patch {
    cv::Rect change;
    int shrinkage; // whole factors are several times faster
};

cv::Rect padded(const cv::Rect &rect, double margin)
{
    int whole = cvCeil(margin);
    return rect - cv::Point(whole, whole) + cv::Size(2 * whole, 2 * whole);
}

int median(const cv::Mat_<unsigned char> &levels)
{
    std::array<std::size_t, 256> counts{};
    for (int y = 0; y < levels.rows; y++) {
        std::for_each_n(levels[y], levels.cols, [&](unsigned char level) { counts[level]++; });
    }
    int level = 0;
    for (std::size_t below = counts[0]; 2 * below < levels.total(); below += counts[level]) {
        level++;
    }
    return level;
}

// Noise is as strong as the median change, since most of a wide view stands still.
std::vector<cv::Rect> find_changes(const cv::Mat &earlier, const cv::Mat &later)
{
    constexpr int least_blocks = 3;
    cv::Size blocks = later.size() / block;
    cv::Rect covered({}, blocks * block);
    cv::Mat difference, levels, joined, labels, boxes, centres;
    cv::absdiff(earlier(covered), later(covered), difference);
    cv::resize(difference, difference, blocks * 2, 0, 0, cv::INTER_AREA); // halving is vectorised
    cv::resize(difference, levels, blocks, 0, 0, cv::INTER_AREA);
    cv::Mat changed = levels > 2 * median(levels) + 2;
    cv::dilate(changed, joined, cv::Mat::ones(3, 3, CV_8U));
    int count = cv::connectedComponentsWithStats(joined, labels, boxes, centres);
    std::vector<cv::Rect> changes;
    for (int label = 1; label < count; label++) {
        const int *box = boxes.ptr<int>(label);
        cv::Rect rect(box[cv::CC_STAT_LEFT], box[cv::CC_STAT_TOP], box[cv::CC_STAT_WIDTH],
                      box[cv::CC_STAT_HEIGHT]);
        if (cv::countNonZero(changed(rect)) >= least_blocks) {
            changes.emplace_back(rect.tl() * block, rect.size() * block);
        }
    }
    return changes;
}

// At least as tall as a training clip, so that the estimator treats both alike.
cv::Rect surroundings(const Patch &patch, int working_height, cv::Size frame)
{
    int unit = working_height * patch.shrinkage;
    cv::Rect rect = padded(patch.change, surround * unit);
    cv::Size size(std::min(rect.width, frame.width),
                  std::min(std::max(rect.height, unit), frame.height));
    size = cv::Size(std::max(size.width / patch.shrinkage * patch.shrinkage, 1),
                    std::max(size.height / patch.shrinkage * patch.shrinkage, 1));
    cv::Point corner = rect.tl() + cv::Point(rect.size() - size) / 2;
    return {{std::clamp(corner.x, 0, frame.width - size.width),
             std::clamp(corner.y, 0, frame.height - size.height)},
            size};
}

// Tall changes come first, and take in the smaller ones that cost less within them than apart.
std::vector<Patch> plan_patches(std::vector<cv::Rect> changes, int working_height, cv::Size frame)
{
    auto cost = [&](const Patch &patch) {
        return surroundings(patch, working_height, frame).area() /
               std::pow(patch.shrinkage * working_height, 2);
    };
    std::stable_sort(changes.begin(), changes.end(),
                     [](const cv::Rect &a, const cv::Rect &b) { return a.height > b.height; });
    std::vector<Patch> patches;
    for (const cv::Rect &change : changes) {
        Patch own{change, cvCeil(change.height / (tallest_body * working_height))};
        auto host = std::find_if(patches.begin(), patches.end(), [&](const Patch &patch) {
            return cost({patch.change | change, patch.shrinkage}) <=
                   cost(patch) + cost({change, patch.shrinkage});
        });
        if (host == patches.end()) {
            patches.push_back(own);
        } else {
            host->change |= change;
        }
    }
    double total = 0;
    cv::Rect all;
    for (const Patch &patch : patches) {
        total += cost(patch);
        all |= patch.change;
    }
    // Where all changes, as under a moving camera, small actors still need fine flow.
    bool fills_frame = !patches.empty() && 2 * patches[0].change.area() > frame.area();
    if (total > most_area || fills_frame) {
        all = fills_frame ? cv::Rect({}, frame) : all;
        return {{all, cvCeil(std::sqrt(all.area() / most_area) / working_height)}};
    }
    return patches;
}

cv::Mat resized(const cv::Mat &pixels, cv::Size size, int interpolation)
{
    cv::Mat result = pixels;
    if (size != pixels.size()) {
        cv::resize(pixels, result, size, 0, 0, interpolation);
    }
    return result;
}

} // namespace

SparseFlow::SparseFlow(FlowSettings settings, std::size_t working_height)
    : estimate_(std::move(settings), working_height),
      working_height_(static_cast<int>(working_height))
{
}

bool SparseFlow::shows_close_up() const
{
    return 2 * close_frames_ > most_judged_frames;
}

cv::Mat SparseFlow::operator()(const cv::Mat &earlier, const cv::Mat &later)
{
    cv::Rect frame({}, later.size());
    if (2 * later.rows <= 3 * working_height_ || later.cols < block) {
        regions_ = {frame};
        return estimate_(earlier, later);
    }
    if (flow_.empty()) {
        flow_ = cv::Mat::zeros(later.size(), CV_32FC2);
    }
    for (const cv::Rect &region : std::exchange(regions_, {})) {
        flow_(region).setTo(0);
    }
    std::vector<cv::Rect> changes = find_changes(earlier, later);
    if (!changes.empty() && judged_frames_ < most_judged_frames) {
        judged_frames_++;
        close_frames_ += std::any_of(changes.begin(), changes.end(), [&](const cv::Rect &change) {
            return change.height > close_share * later.rows;
        });
    }
    for (const Patch &patch : plan_patches(changes, working_height_, later.size())) {
        cv::Rect seen = surroundings(patch, working_height_, later.size());
        cv::Size size(std::max(seen.width / patch.shrinkage, 1),
                      std::max(seen.height / patch.shrinkage, 1));
        cv::Mat flow = estimate_(resized(earlier(seen), size, cv::INTER_AREA),
                                 resized(later(seen), size, cv::INTER_AREA));
        flow *= patch.shrinkage;
        cv::Rect kept = padded(patch.change, reach * working_height_ * patch.shrinkage) & seen;
        if (!kept.empty()) {
            resized(flow, seen.size(), cv::INTER_LINEAR)(kept - seen.tl()).copyTo(flow_(kept));
            regions_.push_back(kept);
        }
    }
    return flow_;
}

} // namespace video
