#include "reader/walk.hpp"

#include "common/files.hpp"
#include "reader/flow_files.hpp"
#include "reader/interruption.hpp"
#include "reader/player.hpp"

#include <nlds/nlds.hpp>

#include <opencv2/core.hpp>

#include <algorithm>

namespace video
{
namespace
{

nlds_image image_view(const cv::Mat &grey)
{
    return nlds_image_u8(grey.data, grey.cols, grey.rows, static_cast<ptrdiff_t>(grey.step));
}

nlds_flow flow_view(const cv::Mat &flow)
{
    return nlds_flow_interleaved(flow.ptr<float>(), flow.cols, flow.rows,
                                 static_cast<ptrdiff_t>(flow.step));
}

// Rolling bands would spoil the flow, so they go before it is computed.
cv::Mat evenly_lit(const cv::Mat &grey, nlds::deflicker &deflicker)
{
    if (!deflicker) {
        deflicker = nlds::make<nlds_deflicker_create>(grey.cols, grey.rows);
    }
    std::vector<double> gains(grey.rows);
    nlds_image frame = image_view(grey);
    nlds::check(nlds_deflicker_add_frame(deflicker.get(), &frame, gains.data(), gains.size()));
    if (std::all_of(gains.begin(), gains.end(), [](double gain) { return gain == 1; })) {
        return grey;
    }
    cv::Mat even(grey.size(), grey.type());
    for (int y = 0; y < grey.rows; y++) {
        grey.row(y).convertTo(even.row(y), -1, gains[y]);
    }
    return even;
}

void pass_on_damage(Player &player, const WalkOptions &options, Walked &walked)
{
    for (const Damage &damage : player.take_damage()) {
        if (options.on_damage) {
            options.on_damage(damage);
        } else {
            walked.damage.push_back(damage);
        }
    }
}

} // namespace

Walked walk(const Video &source, const Format &format,
            const std::function<void(const Step &)> &sink, const WalkOptions &options)
try {
    Player player(source, format, options.longest_hold, options.wide_height);
    SparseFlow estimate_flow(format.flow, format.height);
    std::optional<FlowFiles> files;
    if (format.flow.is_from_files()) {
        files.emplace(source);
    }
    const bool deflickers = options.with_flow && !files && format.flow.whole("deflicker") == 1;
    nlds::deflicker deflicker;
    Walked walked;
    for (cv::Mat previous; !is_interrupted() && player.next(); walked.frame_count++) {
        pass_on_damage(player, options, walked);
        cv::Mat grey = deflickers ? evenly_lit(player.grey(), deflicker) : player.grey(), flow;
        if (options.with_flow && !previous.empty()) {
            flow =
                files ? files->leading_to(player.pictures_read() - 1, player.picture(), grey.size())
                      : estimate_flow(player.resumes() ? grey : previous, grey);
        }
        if (options.stops_at_close_up && estimate_flow.shows_close_up()) {
            walked.is_close_up = true;
            return walked;
        }
        nlds_image frame = image_view(grey);
        nlds_flow motion = flow.empty() ? nlds_flow{} : flow_view(flow);
        sink({walked.frame_count, player.seconds(), player.frame_rate(), player.resumes(), &frame,
              flow.empty() ? nullptr : &motion, player.picture()});
        previous = grey;
    }
    pass_on_damage(player, options, walked);
    if (files && std::isinf(source.end) && !is_interrupted()) {
        files->require_all_used(player.pictures_read());
    }
    walked.sound_pictures = player.sound_pictures();
    return walked;
} catch (const nlds::error &failure) {
    throw file_error(name_of(source), failure.what());
} catch (const std::invalid_argument &failure) {
    throw file_error(name_of(source), failure.what());
}

void set_up_libraries()
{
    set_up_decoding();
    set_up_flow();
}

} // namespace video
