// The first paper's method and its baseline, both on histograms of flow.
#include "methods/methods.hpp"

#include "common/text.hpp"

#include <numeric>

namespace video
{
namespace
{

using nlds::check;
using nlds::make;
using Numbers = std::vector<double>;

Numbers system_distances(const std::vector<Features> &features, const Settings &settings,
                         nlds_context *context)
{
    std::size_t count = features.size(), bins = settings.bins;
    std::vector<const double *> series;
    Indices lengths;
    for (const Features &each : features) {
        series.push_back(each.histograms.at(bins).data());
        lengths.push_back(each.frame_count - 1);
    }
    nlds::kernel kernel = make<nlds_kernel_create>(settings.kernel);
    nlds::identifier identifier = make<nlds_identifier_create>(kernel, settings.order);
    std::vector<nlds_system *> systems(count);
    check(nlds_identifier_fit_many(identifier, context, bins, series.data(), lengths.data(), count,
                                   systems.data(), count));
    std::vector<nlds::system> owners(systems.begin(), systems.end());

    nlds::binet_cauchy binet_cauchy =
        make<nlds_binet_cauchy_create>(NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE);
    Numbers distances(count * count);
    check(nlds_binet_cauchy_distances(binet_cauchy, context, systems.data(), count, systems.data(),
                                      count, distances.data(), distances.size()));
    return distances;
}

Numbers mean_distances(const std::vector<Features> &features, const Settings &settings,
                       nlds_context *context)
{
    std::size_t count = features.size(), bins = settings.bins;
    nlds::kernel kernel = make<nlds_kernel_create>(settings.kernel);
    Numbers means(count * bins), distances(count * count);
    for (std::size_t i = 0; i < count; i++) {
        check(nlds_kernel_mean(kernel, context, bins, features[i].histograms.at(bins).data(),
                               features[i].frame_count - 1, &means[i * bins], bins));
    }
    check(nlds_kernel_distances(kernel, context, bins, means.data(), count, means.data(), count,
                                distances.data(), distances.size()));
    return distances;
}

// These methods fit nothing across clips, so one matrix serves all folds.
template <auto Measure>
Verdicts nearest_in_other_folds(const Experiment &experiment, const Settings &settings,
                                nlds_context *context)
{
    Numbers distances = Measure(experiment.features, settings, context);
    auto vote = [&](const Indices &labels) {
        Indices winners(labels.size());
        check(nlds_neighbours_cross_validate(1, distances.data(), labels.size(), labels.data(),
                                             experiment.folds.of_video.data(), winners.data(),
                                             winners.size()));
        return winners;
    };
    Indices clips(experiment.features.size());
    std::iota(clips.begin(), clips.end(), 0);
    Indices predicted = vote(experiment.dataset.labels), nearest = vote(clips);
    Verdicts verdicts;
    for (std::size_t i : clips) {
        verdicts.push_back(neighbours_verdict(experiment, predicted[i], nearest[i]));
    }
    return verdicts;
}

Wanted histograms(const Settings &settings, const Format &, nlds::recognizer &)
{
    return {{settings.bins}};
}

std::string bins_and_kernel(const Settings &settings)
{
    return counted(settings.bins, "bin") + ", " + kernel_names[settings.kernel];
}

std::string describe_hoof(const Settings &settings)
{
    return bins_and_kernel(settings) + " kernel, order " + std::to_string(settings.order) +
           ", max singular value, 1-NN";
}

std::string describe_mean(const Settings &settings)
{
    return bins_and_kernel(settings) + " distance between mean histograms, 1-NN";
}

} // namespace

const Method hoof_method = {
    "hoof",
    "histograms of flow and a Binet-Cauchy kernel",
    " kernel bins order ",
    "farneback",
    describe_hoof,
    histograms,
    nearest_in_other_folds<system_distances>,
};

const Method mean_method = {
    "mean",
    "time averages of those histograms, as a baseline",
    " kernel bins ",
    "farneback",
    describe_mean,
    histograms,
    nearest_in_other_folds<mean_distances>,
};

} // namespace video
