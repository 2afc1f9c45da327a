#include "commands/unlabelled.hpp"

#include "cache/cache.hpp"
#include "commands/model.hpp"
#include "commands/recognizer_flags.hpp"
#include "commands/settings_flags.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "methods/fused_method.hpp"

#include <algorithm>
#include <cmath>

namespace video
{
namespace
{

struct Part {
    Video video;
    std::size_t whole; // its index in the dataset
};

// Into equal parts of at most so many seconds. The last keeps the video's own end, since a header's
// length may be wrong.
void add_parts(const Dataset &dataset, std::size_t index, double longest, std::vector<Part> &parts)
{
    const Video &whole = dataset.videos[index];
    const double length = length_of(whole);
    const auto count = static_cast<std::size_t>(std::max(std::ceil(length / longest), 1.0));
    const double step = length / static_cast<double>(count);
    for (std::size_t i = 0; i < count; i++) {
        parts.push_back({whole, index});
        parts.back().video.start += static_cast<double>(i) * step;
        if (i + 1 < count) {
            parts.back().video.end = whole.start + static_cast<double>(i + 1) * step;
        }
    }
}

// A clip is held whole while it is read, so normal footage is read in parts. And to embed, a few
// long videos are worth more as many short clips.
std::vector<Part> parts_of(const Dataset &dataset, nlds_purpose purpose)
{
    constexpr double normal_seconds = 300, long_seconds = 30, short_seconds = 4;
    constexpr std::size_t few = 32;
    std::vector<Part> parts;
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        bool is_cut = dataset.videos.size() < few && length_of(dataset.videos[i]) > long_seconds;
        add_parts(dataset, i,
                  purpose == NLDS_PURPOSE_FIND_UNUSUAL ? normal_seconds
                  : is_cut                             ? short_seconds
                                                       : INFINITY,
                  parts);
    }
    return parts;
}

// A few parts are read at a time, so that the features of all are never in memory together. Gives a
// line for each video that cannot be used.
std::vector<std::string> add_all(const Dataset &dataset, const std::vector<Part> &parts,
                                 nlds_recognizer *recognizer)
{
    constexpr std::size_t batch = 64;
    const std::vector<std::string> &groups = has_groups(dataset) ? dataset.groups : dataset.sources;
    std::map<std::string, std::size_t> group_numbers;
    std::vector<std::string> failures(dataset.videos.size());
    for (std::size_t first = 0; first < parts.size(); first += batch) {
        std::vector<Features> features(std::min(batch, parts.size() - first));
        std::vector<std::string> unread =
            try_in_parallel("reading clips", features.size(), [&](std::size_t i) {
                features[i] = extract(parts[first + i].video, dataset.format,
                                      {{}, false, recognizer}, dataset.cache.get());
            });
        for (std::size_t i = 0; i < features.size(); i++) {
            const auto &[video, whole] = parts[first + i];
            std::size_t group =
                group_numbers.emplace(groups[whole], group_numbers.size()).first->second;
            tell(notes_on(video, features[i]));
            if (unread[i].empty() && nlds_recognizer_add_clip_in_group(recognizer, features[i].clip,
                                                                       nullptr, group) != NLDS_OK) {
                unread[i] = printable(name_of(video) + ": " + nlds_last_error()) + "\n";
            }
            failures[whole] += unread[i];
        }
    }
    return failures;
}

} // namespace

Flags purpose_flags()
{
    return {
        {"unlabelled", "", "fit a model for embed and similar; takes videos, folders and lists"},
        {"normal", "",
         "learn what usually happens, so that scan and predict find what is\n"
         "unusual; takes videos, folders and lists"},
    };
}

nlds_purpose purpose_of(const Arguments &arguments)
{
    arguments.refuse_beside("unlabelled", {{"normal", "", ""}, recordings_flag()});
    arguments.refuse_beside("unlabelled", {{"penalty", "", ""}});
    arguments.refuse_beside("normal", {recordings_flag()});
    for (const Flag &flag : recognizer_flags()) {
        if (flag.name != "remedies" && flag.name != "set") {
            arguments.refuse_beside("normal", {flag});
        }
    }
    if (arguments.has(false_alarms_flag().name) && !arguments.has("normal")) {
        throw UsageError("--false-alarms needs --normal");
    }
    return arguments.has("normal")       ? NLDS_PURPOSE_FIND_UNUSUAL
           : arguments.has("unlabelled") ? NLDS_PURPOSE_EMBED
                                         : NLDS_PURPOSE_CLASSIFY;
}

Trained train_without_labels(const Arguments &arguments, nlds_purpose purpose)
{
    Settings settings = settings_of(arguments, false, purpose);
    std::shared_ptr<Cache> cache = cache_of(arguments);
    Dataset dataset = read_unlabelled(arguments.operands, arguments.has("skip-bad"));
    dataset.cache = cache;
    if (std::optional<std::string> pattern = arguments.text("group")) {
        match_groups(dataset, *pattern);
    }
    dataset.format = format_for(settings, dataset.format);
    nlds::recognizer recognizer = make_recognizer(settings, dataset.format);
    set_false_alarms(arguments, recognizer);
    std::vector<std::string> failures = add_all(dataset, parts_of(dataset, purpose), recognizer);
    if (cache) {
        cache->tell_of_use();
    }
    deal_with_bad(dataset, failures);
    nlds::check(nlds_recognizer_train(recognizer, StageBars().context()));
    return {std::move(recognizer), std::move(dataset)};
}

} // namespace video
