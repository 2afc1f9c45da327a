#include "methods/extraction.hpp"

#include "cache/cache.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "reader/walk.hpp"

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

class Extractor
{
  public:
    Extractor(const Wanted &wanted, Mask mask) : mask_(std::move(mask))
    {
        for (std::size_t bins : wanted.bin_counts) {
            hoofs_.push_back(make<nlds_hoof_create>(bins));
        }
        if (wanted.cuboids) {
            cuboids_ = make<nlds_cuboids_create>(nullptr);
            check(nlds_cuboids_set_mirror_rule(cuboids_, true));
            check(nlds_cuboids_set_even_contrast(cuboids_, true));
        }
        if (wanted.recognizer) {
            features_.clip = make<nlds_clip_create>(wanted.recognizer);
        }
    }

    void add(const Step &step)
    {
        if (step.index == 0) {
            mask_ = mask_.fitted_to(*step.frame);
            if (features_.clip) {
                check(nlds_clip_set_mask(features_.clip, mask_.view()));
            }
        }
        for (std::size_t i = 0; step.flow && i < hoofs_.size(); i++) {
            append_histogram(hoofs_[i], step.flow, mask_.view(), features_);
        }
        if (cuboids_) {
            check(nlds_cuboids_add_frame(cuboids_, nullptr, step.frame, step.flow, mask_.view()));
        }
        if (features_.clip) {
            check(nlds_clip_add_frame(features_.clip, nullptr, step.frame, step.flow));
        }
        features_.frame_count++;
    }

    Features finish()
    {
        if (cuboids_) {
            finish_cuboids(cuboids_, features_);
        }
        if (features_.clip) {
            check(nlds_clip_finish(features_.clip, nullptr));
        }
        return std::move(features_);
    }

  private:
    Mask mask_;
    std::vector<nlds::hoof> hoofs_;
    nlds::cuboids cuboids_;
    Features features_;
};

void record_damage(const Walked &walked, Features &features)
{
    if (walked.damage.empty()) {
        return;
    }
    double lost = 0;
    for (const Damage &damage : walked.damage) {
        lost += damage.frames;
    }
    double total = lost + static_cast<double>(walked.sound_pictures);
    features.damage = damage_text(walked.damage) + ", which costs " + decimal(lost, 0) +
                      " of its " + decimal(total, 0) + " frames";
    features.lost_share = total > 0 ? lost / total : 1;
}

void refuse_grave_damage(const Video &source, const Features &features)
{
    constexpr double least_refused_share = 0.1;
    if (features.lost_share >= least_refused_share) {
        throw file_error(name_of(source), features.damage);
    }
}

// A badly damaged clip gets its features too, so that a cache can spare its flow the next time.
Features compute(const Video &source, const Format &format, const Wanted &wanted)
{
    Extractor extractor(wanted, format.mask);
    auto add = [&](const Step &step) { extractor.add(step); };
    WalkOptions options;
    options.wide_height = nlds_recognizer_get_wide_height(wanted.recognizer);
    options.stops_at_close_up = !is_stream(source.path);
    Walked walked = walk(source, format, add, options);
    if (walked.is_close_up) { // which is far cheaper at the working size
        extractor = Extractor(wanted, format.mask);
        walked = walk(source, format, add);
    }
    Features features = walked.frame_count < 2 ? Features() : extractor.finish();
    record_damage(walked, features);
    if (walked.frame_count < 2) {
        refuse_grave_damage(source, features);
        throw file_error(name_of(source), "is shorter than two frames at " +
                                              decimal(format.frame_rate, 2) + " frames a second");
    }
    return features;
}

} // namespace

Features extract(const Video &source, const Format &format, const Wanted &wanted, Cache *cache)
{
    auto afresh = [&] { return compute(source, format, wanted); };
    Features features = cache ? cache->fetch(source, format, wanted, afresh) : afresh();
    refuse_grave_damage(source, features);
    return features;
}

std::string damage_note(const Video &source, const Features &features)
{
    return features.damage.empty()
               ? ""
               : printable(name_of(source)) + ": " + features.damage + "; the rest is used\n";
}

std::runtime_error motionless(const Video &source, const Features &features)
{
    return file_error(name_of(source), "shows no motion, or too few frames of it (" +
                                           counted(features.frame_count, "frame") + " in all)");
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
        tell(damage_note(dataset.videos[i], features[i]));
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
