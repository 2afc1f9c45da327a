#include "methods/extraction.hpp"

#include "cache/cache.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "footage/playback.hpp"

namespace video
{
namespace
{

using nlds::check;
using nlds::make;
using Numbers = std::vector<double>;

constexpr std::size_t descriptor_size = NLDS_CUBOID_DESCRIPTOR_SIZE;

void append_histogram(const nlds_hoof *hoof, const nlds_flow *flow, const nlds_image *mask,
                      Features &features)
{
    std::size_t bins = nlds_hoof_get_bins(hoof);
    Numbers &rows = features.histograms[bins];
    rows.resize(rows.size() + bins);
    check(nlds_hoof_compute(hoof, nullptr, flow, mask, &rows[rows.size() - bins], bins, nullptr));
}

void finish_cuboids(nlds_cuboids *cuboids, Features &features)
{
    check(nlds_cuboids_finish(cuboids, nullptr));
    Numbers &points = features.points, &descriptors = features.descriptors;
    points.resize(nlds_cuboids_get_point_count(cuboids) * NLDS_POINT_SIZE);
    descriptors.resize(nlds_cuboids_get_point_count(cuboids) * descriptor_size);
    check(nlds_cuboids_get_points(cuboids, points.data(), points.size()));
    check(nlds_cuboids_get_descriptors(cuboids, descriptors.data(), descriptors.size()));
}

// The papers' features, from the working frames.
class PaperExtractor
{
  public:
    PaperExtractor(const Wanted &wanted, Features &features) : features_(features)
    {
        for (std::size_t bins : wanted.bin_counts) {
            hoofs_.push_back(make<nlds_hoof_create>(bins));
        }
        if (wanted.cuboids) {
            cuboids_ = make<nlds_cuboids_create>(nullptr);
            check(nlds_cuboids_set_mirror_rule(cuboids_, true));
            check(nlds_cuboids_set_even_contrast(cuboids_, true));
        }
    }

    void add(const Step &step)
    {
        for (std::size_t i = 0; step.flow && i < hoofs_.size(); i++) {
            append_histogram(hoofs_[i], step.flow, step.mask, features_);
        }
        if (cuboids_) {
            check(nlds_cuboids_add_frame(cuboids_, nullptr, step.frame, step.flow, step.mask));
        }
    }

    void finish()
    {
        if (cuboids_) {
            finish_cuboids(cuboids_, features_);
        }
    }

  private:
    std::vector<nlds::hoof> hoofs_;
    nlds::cuboids cuboids_;
    Features &features_;
};

void read_features(Playback &playback, const Format &format, const Wanted &wanted,
                   Features &features)
{
    nlds::context context = context_for_task();
    if (wanted.recognizer) {
        features.clip = wanted.is_recording ? playback.read_recording(context, wanted.recognizer)
                                            : playback.read_clip(context, wanted.recognizer);
    } else {
        PaperExtractor extractor(wanted, features);
        playback.listen([&](const Step &step) { extractor.add(step); });
        playback.play(context, recognizer_for(format).get());
        extractor.finish();
    }
    features.frame_count = nlds_video_get_frame_count(playback.get());
    features.notes = playback.notes();
}

// A ruined clip is no failure yet, so that a cache can spare its flow the next time.
Features compute(const Video &source, const Format &format, const Wanted &wanted)
{
    Playback playback(source, format);
    Features features;
    try {
        read_features(playback, format, wanted, features);
    } catch (const nlds::error &failure) {
        if (failure.status() != NLDS_ERROR_FORMAT || !nlds_video_get_damage_note(playback.get())) {
            throw;
        }
    }
    if (source.seconds == 0) { // otherwise probe_part() has seen to it
        require_within(source, nlds_video_get_seconds(playback.get()));
    }
    const char *damage = nlds_video_get_damage_note(playback.get());
    features.damage = damage ? damage : "";
    return features;
}

} // namespace

Features extract(const Video &source, const Format &format, const Wanted &wanted, Cache *cache)
{
    auto afresh = [&] { return compute(source, format, wanted); };
    Features features = cache ? cache->fetch(source, format, wanted, afresh) : afresh();
    if (features.frame_count == 0) {
        throw file_error(name_of(source), features.damage);
    }
    return features;
}

std::string notes_on(const Video &source, const Features &features)
{
    std::string lines, prefix = printable(name_of(source)) + ": ";
    if (!features.damage.empty()) {
        lines += prefix + features.damage + "; the rest is used\n";
    }
    for (const std::string &note : features.notes) {
        lines += prefix + note + "\n";
    }
    return lines;
}

std::string notes_on(const Video &source, const Playback &playback)
{
    Features told;
    const char *damage = nlds_video_get_damage_note(playback.get());
    told.damage = damage ? damage : "";
    told.notes = playback.notes();
    return notes_on(source, told);
}

std::runtime_error motionless(const Video &source, const Features &features)
{
    std::string cause = "shows no motion, or too few frames of it (" +
                        counted(features.frame_count, "frame") + " in all)";
    for (const std::string &note : features.notes) {
        cause += "; " + note;
    }
    return file_error(name_of(source), cause);
}

std::vector<Features> extract_all(Dataset &dataset, const Wanted &wanted, Indices *kept)
{
    std::vector<Features> features(dataset.videos.size());
    std::vector<std::string> failures =
        try_in_parallel("reading clips", features.size(), [&](std::size_t i) {
            features[i] = extract(dataset.videos[i], dataset.format, wanted, dataset.cache.get());
            if (wanted.vet) {
                wanted.vet(dataset.videos[i], features[i]);
            }
        });
    for (std::size_t i = 0; i < features.size(); i++) {
        tell(notes_on(dataset.videos[i], features[i]));
    }
    if (dataset.cache) {
        dataset.cache->tell_of_use();
    }
    Indices good = deal_with_bad(dataset, failures);
    if (kept) {
        *kept = good;
    }
    return picked(std::move(features), good);
}

} // namespace video
