// The ways to label clips from their features, in a table.
#ifndef VIDEO_METHODS_HPP
#define VIDEO_METHODS_HPP

#include "dataset/folds.hpp"
#include "methods/extraction.hpp"
#include "methods/verdict.hpp"

#include <functional>
#include <optional>

namespace video
{

struct Settings;

struct Experiment {
    Dataset dataset;
    Folds folds;
    std::vector<Features> features;
};

using Verdicts = std::vector<Verdict>;

struct Method {
    const char *name;
    const char *summary;
    const char *flags; // those of the settings that it reads, each between spaces
    const char *flow;  // its default
    std::string (*describe)(const Settings &settings);
    // A recognizer that the result points to is put in `owner`.
    Wanted (*wanted)(const Settings &settings, const Format &format, nlds::recognizer &owner);
    // One for each clip, by what was fitted without its fold.
    Verdicts (*cross_validate)(const Experiment &experiment, const Settings &settings,
                               nlds_context *context);
};

extern const Method fused_method, hoof_method, mean_method, cuboid_method;

// The first is the default.
inline const Method *const methods[] = {&fused_method, &hoof_method, &mean_method, &cuboid_method};

enum class Distance {
    emd,
    euclidean
};

// In the order of the enums' values.
inline const std::vector<std::string> kernel_names = {"geodesic", "chi2", "mdpa", "hist"};
inline const std::vector<std::string> distance_names = {"emd", "euclidean"};

constexpr std::size_t paper_bins = 32;

// Values of the recognizer's options, by name.
using Options = std::map<std::string, double>;

struct Settings {
    const Method *method = methods[0];
    std::optional<FlowSettings> flow;
    std::uint64_t seed = 0;
    // The size and the rate are otherwise the usual ones among the clips.
    std::optional<std::size_t> height;
    std::optional<double> frame_rate;
    double source_rate = 0;
    Mask mask;
    // For the papers' methods, and as the papers have them.
    nlds_kernel_type kernel = NLDS_KERNEL_GEODESIC;
    Distance distance = Distance::emd;
    std::size_t bins = paper_bins, order = 3, words = 300;
    // For the recognizer: its purpose, and the options that are not at that purpose's defaults.
    nlds_purpose purpose = NLDS_PURPOSE_CLASSIFY;
    Options options;
};

// The format, as far as the settings do not ask for another.
Format format_for(const Settings &settings, Format format);

// Predicted for a clip without motion by a model that has seen none.
constexpr std::size_t no_answer = SIZE_MAX;

// Runs a test on each fold in turn. It gives the verdicts on the split's test clips.
Verdicts fold_by_fold(const Folds &folds, const std::function<Verdicts(const Split &)> &test);

Neighbour neighbour_at(const Experiment &experiment, std::size_t index);

// That of a nearest-neighbour classifier.
Verdict neighbours_verdict(const Experiment &experiment, std::size_t label, std::size_t nearest);

// The class of each by the dataset's numbers, or no_answer.
Indices classes_of(const Dataset &dataset, const Verdicts &verdicts);

std::size_t count_correct(const Dataset &dataset, const Indices &predicted);

} // namespace video

#endif
