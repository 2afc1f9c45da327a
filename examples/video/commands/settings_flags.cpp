#include "commands/settings_flags.hpp"

#include "cache/cache.hpp"
#include "commands/recognizer_flags.hpp"
#include "common/text.hpp"
#include "dataset/rows.hpp"

namespace video
{
namespace
{

const Method *method_of(const Arguments &arguments)
{
    std::vector<std::string> names;
    for (const Method *method : methods) {
        names.emplace_back(method->name);
    }
    return methods[arguments.choice("method", names)];
}

void require_effect(const Arguments &arguments, const Method &method, bool deals_folds)
{
    for (const Flag &flag : method_flags() + learning_flags()) {
        bool is_seed = flag.name == "seed";
        bool is_read = flag.name == "method" || (is_seed && deals_folds) ||
                       std::string(method.flags).find(" " + flag.name + " ") != std::string::npos;
        if (arguments.has(flag.name) && !is_read) {
            throw UsageError("--" + flag.name + " does not apply to --method " + method.name +
                             (is_seed ? " without stratified folds" : ""));
        }
    }
}

double time_of(const Arguments &arguments, const std::string &name, double unless_given)
{
    std::optional<std::string> text = arguments.text(name);
    std::optional<double> seconds = text ? parse_time(*text) : unless_given;
    if (!seconds) {
        throw UsageError("--" + name + " must be a time, such as 75.5 or 1:15.5, not " +
                         printable(*text));
    }
    return *seconds;
}

} // namespace

Flags method_flags()
{
    std::string summaries;
    for (const Method *method : methods) {
        std::string name = method->name;
        name.resize(9, ' ');
        summaries += (summaries.empty() ? "" : "\n") + name + method->summary;
    }
    return {
        {"method", "NAME", summaries},
        {"kernel", "NAME", "hoof, mean: geodesic (default), chi2, mdpa or hist"},
        {"distance", "NAME", "cuboids: emd (default) or euclidean"},
    };
}

Flags learning_flags()
{
    return recognizer_flags() +
           Flags{{"seed", "N", "seed of training and of the stratified folds (default 0)"}};
}

Flags format_flags()
{
    return {
        {"height", "N", "pixels to shrink frames to (default: the clips' median, up to 144)"},
        {"rate", "X", "frames a second to bring clips to (default: their median)"},
    };
}

Flag mask_flag()
{
    return {"mask", "IMAGE", "ignore the part of the view where this picture is black"};
}

Flag source_rate_flag()
{
    return {"source-rate", "X",
            "frames a second at which the footage was filmed, for pictures, a bare\n"
            "stream or slow motion (default: what each video states)"};
}

Flag cache_flag()
{
    return {"cache", "DIR", "keep each clip's features in this folder, and reuse them"};
}

Flag json_flag()
{
    return {"json", "", "print a JSON object a line: for the whole result, a clip or a span"};
}

Flag flow_flag()
{
    return {"flow", "FLOW",
            "dis (default for fused) or farneback (for the others), with any\n"
            "settings, as in 'dis finest=2'; or files, for ready-made .flo files.\n"
            "A model records its flow"};
}

Flag group_flag()
{
    return {"group", "REGEX",
            "its first match in a file's name is the group, such as a person.\n"
            "Cross-validation and the recognizer's own tuning leave out whole\n"
            "groups (default: a list's groups, or ten stratified folds)"};
}

Flag skip_bad_flag()
{
    return {"skip-bad", "", "leave out clips that cannot be used, and count them"};
}

std::optional<FlowSettings> flow_of(const Arguments &arguments)
try {
    std::optional<std::string> text = arguments.text("flow");
    return text ? std::optional(FlowSettings(*text)) : std::nullopt;
} catch (const std::invalid_argument &mistake) {
    throw UsageError(std::string("--flow: ") + mistake.what());
}

double source_rate_of(const Arguments &arguments)
{
    return arguments.real("source-rate", 0.001, 100000).value_or(0);
}

Mask mask_of(const Arguments &arguments)
{
    std::optional<std::string> path = arguments.text("mask");
    return path ? Mask(nlds::make<nlds_video_mask_load_file>(path->c_str())) : Mask();
}

Video within_times(Video video, const Arguments &arguments)
{
    double start = time_of(arguments, "start", 0), end = time_of(arguments, "end", Video().end);
    if (end <= start) {
        throw UsageError("--end must be after --start");
    }
    video.start = std::max(video.start, start);
    video.end = std::min(video.end, end);
    return video;
}

std::shared_ptr<Cache> cache_of(const Arguments &arguments)
{
    std::optional<std::string> folder = arguments.text("cache");
    return folder ? std::make_shared<Cache>(*folder) : nullptr;
}

Settings settings_of(const Arguments &arguments, bool deals_folds, nlds_purpose purpose)
{
    Settings settings;
    settings.purpose = purpose;
    settings.method = method_of(arguments);
    require_effect(arguments, *settings.method, deals_folds);
    settings.flow = flow_of(arguments);
    settings.kernel = static_cast<nlds_kernel_type>(arguments.choice("kernel", kernel_names));
    settings.distance = static_cast<Distance>(arguments.choice("distance", distance_names));
    settings.seed = arguments.number("seed", 0, UINT64_MAX).value_or(0);
    settings.height = arguments.number("height", 16, NLDS_RECOGNIZER_MAX_HEIGHT);
    settings.frame_rate = arguments.real("rate", 0.001, 1000);
    if (settings.method == &fused_method) {
        read_recognizer_flags(arguments, settings);
    } else {
        settings.bins = arguments.number("bins", 2, NLDS_HOOF_MAX_BINS).value_or(settings.bins);
        settings.order =
            arguments.number("order", 1, NLDS_SYSTEM_MAX_ORDER).value_or(settings.order);
        settings.words =
            arguments.number("words", 1, NLDS_CODEBOOK_MAX_WORDS).value_or(settings.words);
    }
    settings.source_rate = source_rate_of(arguments);
    settings.mask = mask_of(arguments);
    return settings;
}

} // namespace video
