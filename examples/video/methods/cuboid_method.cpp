// The second paper's method.
#include "methods/methods.hpp"

#include "common/text.hpp"

#include <algorithm>

namespace video
{
namespace
{

using nlds::check;
using nlds::make;
using Numbers = std::vector<double>;

constexpr std::size_t descriptor_size = NLDS_CUBOID_DESCRIPTOR_SIZE;

nlds::codebook learn_codebook(const std::vector<Features> &features, const Indices &training,
                              const Settings &settings, nlds_context *context)
{
    Numbers pooled;
    for (std::size_t i : training) {
        pooled.insert(pooled.end(), features[i].descriptors.begin(), features[i].descriptors.end());
    }
    nlds::kmeans kmeans = make<nlds_kmeans_create>();
    check(nlds_kmeans_set_word_count(kmeans, settings.words));
    check(nlds_kmeans_set_seed(kmeans, settings.seed));
    return make<nlds_kmeans_fit>(kmeans, context, descriptor_size, pooled.data(),
                                 pooled.size() / descriptor_size);
}

Numbers signatures(const std::vector<Features> &features, const Indices &chosen,
                   const nlds_codebook *codebook, nlds_context *context)
{
    std::size_t words = nlds_codebook_get_word_count(codebook);
    Numbers rows(chosen.size() * words);
    for (std::size_t row = 0; row < chosen.size(); row++) {
        const Numbers &descriptors = features[chosen[row]].descriptors;
        check(nlds_codebook_signature(codebook, context, descriptors.data(),
                                      descriptors.size() / descriptor_size, &rows[row * words],
                                      words));
    }
    return rows;
}

nlds::emd ground_distance(const nlds_codebook *codebook)
{
    std::size_t count = nlds_codebook_get_word_count(codebook);
    Numbers words(count * descriptor_size);
    check(nlds_codebook_get_words(codebook, words.data(), words.size()));
    return make<nlds_emd_create_from_points>(descriptor_size, words.data(), count, words.data(),
                                             count);
}

Verdicts test_cuboids(const Experiment &experiment, const Split &split, const Settings &settings,
                      nlds_context *context)
{
    nlds::codebook codebook =
        learn_codebook(experiment.features, split.training, settings, context);
    Numbers known = signatures(experiment.features, split.training, codebook, context);
    Numbers queries = signatures(experiment.features, split.test, codebook, context);
    std::size_t known_count = split.training.size(), query_count = split.test.size();
    Indices labels, predicted(query_count), nearest(query_count);
    for (std::size_t i : split.training) {
        labels.push_back(experiment.dataset.labels[i]);
    }

    if (settings.distance == Distance::emd) {
        nlds::emd emd = ground_distance(codebook);
        check(nlds_emd_nearest(emd, context, queries.data(), query_count, known.data(), known_count,
                               nearest.data(), nullptr, query_count));
        predicted = picked(labels, nearest);
    } else {
        nlds::kernel euclidean = make<nlds_kernel_create>(NLDS_KERNEL_LINEAR);
        Numbers distances(query_count * known_count);
        check(nlds_kernel_distances(euclidean, context, nlds_codebook_get_word_count(codebook),
                                    queries.data(), query_count, known.data(), known_count,
                                    distances.data(), distances.size()));
        check(nlds_neighbours_classify(1, distances.data(), query_count, known_count, labels.data(),
                                       predicted.data(), query_count));
        for (std::size_t i = 0; i < query_count; i++) {
            const double *row = &distances[i * known_count];
            nearest[i] = static_cast<std::size_t>(std::min_element(row, row + known_count) - row);
        }
    }
    Verdicts verdicts;
    for (std::size_t i = 0; i < query_count; i++) {
        verdicts.push_back(
            neighbours_verdict(experiment, predicted[i], split.training[nearest[i]]));
    }
    return verdicts;
}

Verdicts cross_validate(const Experiment &experiment, const Settings &settings,
                        nlds_context *context)
{
    return fold_by_fold(experiment.folds, [&](const Split &split) {
        return test_cuboids(experiment, split, settings, context);
    });
}

Wanted cuboids(const Settings &, const Format &, nlds::recognizer &)
{
    return {{}, true, nullptr, [](const Video &source, const Features &features) {
                if (features.points.empty()) {
                    throw motionless(source, features);
                }
            }};
}

std::string describe(const Settings &settings)
{
    return counted(settings.words, "word") + ", seed " + std::to_string(settings.seed) + ", " +
           (settings.distance == Distance::emd ? "EMD" : "Euclidean distance") +
           ", mirror rule, 1-NN";
}

} // namespace

const Method cuboid_method = {
    "cuboids",
    "Log-Euclidean covariances and a codebook",
    " distance words seed ",
    "farneback",
    describe,
    cuboids,
    cross_validate,
};

} // namespace video
