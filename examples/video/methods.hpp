// From videos to features, and from features to cross-validated labels.
#ifndef VIDEO_METHODS_HPP
#define VIDEO_METHODS_HPP

#include "dataset.hpp"

#include <nlds/nlds.hpp>

#include <map>
#include <optional>

namespace video
{

enum class Method {
    fused,
    hoof,
    mean,
    cuboids
};

enum class Distance {
    emd,
    euclidean
};

// In the order of the enums' values.
inline const std::vector<std::string> method_names = {"fused", "hoof", "mean", "cuboids"};
inline const std::vector<std::string> kernel_names = {"geodesic", "chi2", "mdpa", "hist"};
inline const std::vector<std::string> distance_names = {"emd", "euclidean"};

constexpr std::size_t paper_bins = 32, paper_order = 3, paper_words = 300;

// What is not set is the paper's value or, for the fused method, the recognizer's default.
struct Settings {
    Method method = Method::fused;
    nlds_kernel_type kernel = NLDS_KERNEL_GEODESIC;
    Distance distance = Distance::emd;
    std::optional<std::size_t> bins, order, words;
    std::uint64_t seed = 0;
};

std::string describe(const Settings &settings);

nlds::recognizer make_recognizer(const Settings &settings, Format format);

// What to compute in the one pass over a video.
struct Wanted {
    Indices bin_counts;
    bool cuboids = false;
    const nlds_recognizer *recognizer = nullptr;
};

struct Features {
    std::size_t frame_count = 0;
    std::map<std::size_t, std::vector<double>> histograms; // by bin count; frame_count - 1 rows
    std::vector<double> points, descriptors;               // of the cuboids
    nlds::clip clip;
};

Features extract(const Video &source, Format format, const Wanted &wanted);

std::runtime_error motionless(const std::string &path, const Features &features);

struct Experiment {
    Dataset dataset;
    Folds folds;
    std::vector<Features> features;
};

// Throws for a video in which the wanted features show no motion.
std::vector<Features> extract_all(const Dataset &dataset, const Wanted &wanted);

// Trains on every video, or on those outside one fold.
nlds::recognizer train(const Experiment &experiment, const Settings &settings,
                       nlds_context *context, std::optional<std::size_t> left_out);

// Each video's label, as predicted by what was fitted without its fold.
Indices cross_validate(const Experiment &experiment, const Settings &settings,
                       nlds_context *context);

std::size_t count_correct(const Dataset &dataset, const Indices &predicted);

} // namespace video

#endif
