#include "methods.hpp"

#include "files.hpp"
#include "text.hpp"
#include "work.hpp"

#include <algorithm>

namespace video
{
namespace
{

using nlds::check;
using nlds::make;
using Numbers = std::vector<double>;

constexpr std::size_t descriptor_size = NLDS_CUBOID_DESCRIPTOR_SIZE;

void append_histogram(const nlds_hoof *hoof, const nlds_flow *flow, Features &features)
{
    std::size_t bins = nlds_hoof_get_bins(hoof);
    Numbers &rows = features.histograms[bins];
    rows.resize(rows.size() + bins);
    check(
        nlds_hoof_compute(hoof, nullptr, flow, nullptr, &rows[rows.size() - bins], bins, nullptr));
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

Features play_through(Player &player, const Wanted &wanted)
{
    Features features;
    std::vector<nlds::hoof> hoofs;
    hoofs.reserve(wanted.bin_counts.size());
    for (std::size_t bins : wanted.bin_counts) {
        hoofs.push_back(make<nlds_hoof_create>(bins));
    }
    nlds::cuboids cuboids;
    if (wanted.cuboids) {
        cuboids = make<nlds_cuboids_create>(nullptr);
        check(nlds_cuboids_set_mirror_rule(cuboids, true));
        check(nlds_cuboids_set_even_contrast(cuboids, true));
    }
    if (wanted.recognizer) {
        features.clip = make<nlds_clip_create>(wanted.recognizer);
    }

    for (; player.next(); features.frame_count++) {
        const nlds_flow *flow = player.flow();
        for (std::size_t i = 0; flow && i < hoofs.size(); i++) {
            append_histogram(hoofs[i], flow, features);
        }
        if (wanted.cuboids) {
            check(nlds_cuboids_add_frame(cuboids, nullptr, player.frame(), flow, nullptr));
        }
        if (wanted.recognizer) {
            check(nlds_clip_add_frame(features.clip, nullptr, player.frame(), flow));
        }
    }

    if (wanted.cuboids) {
        finish_cuboids(cuboids, features);
    }
    if (wanted.recognizer) {
        check(nlds_clip_finish(features.clip, nullptr));
    }
    return features;
}

Numbers system_distances(const std::vector<Features> &features, const Settings &settings,
                         nlds_context *context)
{
    std::size_t count = features.size(), bins = settings.bins.value_or(paper_bins);
    std::vector<const double *> series;
    Indices lengths;
    for (const Features &each : features) {
        series.push_back(each.histograms.at(bins).data());
        lengths.push_back(each.frame_count - 1);
    }
    nlds::kernel kernel = make<nlds_kernel_create>(settings.kernel);
    nlds::identifier identifier =
        make<nlds_identifier_create>(kernel, settings.order.value_or(paper_order));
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
    std::size_t count = features.size(), bins = settings.bins.value_or(paper_bins);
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

// For methods that fit nothing across clips, so that one matrix serves all folds.
Indices nearest_in_other_folds(const Experiment &experiment, const Numbers &distances)
{
    Indices predicted(experiment.features.size());
    check(nlds_neighbours_cross_validate(
        1, distances.data(), predicted.size(), experiment.dataset.labels.data(),
        experiment.folds.of_video.data(), predicted.data(), predicted.size()));
    return predicted;
}

struct Split {
    std::size_t fold;
    Indices training, test;
};

Split split_at(const Folds &folds, std::size_t fold)
{
    Split split{fold, {}, {}};
    for (std::size_t i = 0; i < folds.of_video.size(); i++) {
        (folds.of_video[i] == fold ? split.test : split.training).push_back(i);
    }
    return split;
}

nlds::codebook learn_codebook(const std::vector<Features> &features, const Indices &training,
                              const Settings &settings, nlds_context *context)
{
    Numbers pooled;
    for (std::size_t i : training) {
        pooled.insert(pooled.end(), features[i].descriptors.begin(), features[i].descriptors.end());
    }
    nlds::kmeans kmeans = make<nlds_kmeans_create>();
    check(nlds_kmeans_set_word_count(kmeans, settings.words.value_or(paper_words)));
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

Indices test_cuboids(const Experiment &experiment, const Split &split, const Settings &settings,
                     nlds_context *context)
{
    nlds::codebook codebook =
        learn_codebook(experiment.features, split.training, settings, context);
    Numbers known = signatures(experiment.features, split.training, codebook, context);
    Numbers queries = signatures(experiment.features, split.test, codebook, context);
    std::size_t known_count = split.training.size(), query_count = split.test.size();
    Indices labels, predicted(query_count);
    for (std::size_t i : split.training) {
        labels.push_back(experiment.dataset.labels[i]);
    }

    if (settings.distance == Distance::emd) {
        nlds::emd emd = ground_distance(codebook);
        check(nlds_emd_nearest(emd, context, queries.data(), query_count, known.data(), known_count,
                               predicted.data(), nullptr, query_count));
        for (std::size_t &nearest : predicted) {
            nearest = labels[nearest];
        }
    } else {
        nlds::kernel euclidean = make<nlds_kernel_create>(NLDS_KERNEL_LINEAR);
        Numbers distances(query_count * known_count);
        check(nlds_kernel_distances(euclidean, context, nlds_codebook_get_word_count(codebook),
                                    queries.data(), query_count, known.data(), known_count,
                                    distances.data(), distances.size()));
        check(nlds_neighbours_classify(1, distances.data(), query_count, known_count, labels.data(),
                                       predicted.data(), query_count));
    }
    return predicted;
}

Indices test_recognizer(const Experiment &experiment, const Split &split, const Settings &settings,
                        nlds_context *context)
{
    nlds::recognizer recognizer = train(experiment, settings, context, split.fold);
    const std::vector<std::string> &names = experiment.dataset.class_names;
    Indices predicted;
    for (std::size_t i : split.test) {
        nlds::prediction prediction =
            make<nlds_recognizer_predict>(recognizer, context, experiment.features[i].clip);
        // A fold may lack a class, so the recognizer's numbers are not the dataset's.
        auto name = std::find(names.begin(), names.end(), nlds_prediction_get_label(prediction));
        predicted.push_back(static_cast<std::size_t>(name - names.begin()));
    }
    return predicted;
}

Indices fold_by_fold(const Experiment &experiment, const Settings &settings, nlds_context *context)
{
    auto test = settings.method == Method::cuboids ? test_cuboids : test_recognizer;
    const Folds &folds = experiment.folds;
    Indices predicted(folds.of_video.size());
    Progress progress("testing folds", folds.names.size());
    for (std::size_t fold = 0; fold < folds.names.size(); fold++) {
        Split split = split_at(folds, fold);
        try {
            Indices answers = test(experiment, split, settings, context);
            for (std::size_t i = 0; i < answers.size(); i++) {
                predicted[split.test[i]] = answers[i];
            }
        } catch (const nlds::error &failure) {
            throw std::runtime_error("without " + folds.names[fold] + ": " +
                                     printable(failure.what()));
        }
        progress.show(fold + 1);
    }
    return predicted;
}

} // namespace

std::string describe(const Settings &settings)
{
    using std::to_string;
    std::string bins = counted(settings.bins.value_or(paper_bins), "bin");
    std::string seed = ", seed " + to_string(settings.seed);
    const std::string &kernel = kernel_names[settings.kernel];
    switch (settings.method) {
    case Method::hoof:
        return "hoof (" + bins + ", " + kernel + " kernel, order " +
               to_string(settings.order.value_or(paper_order)) + ", max singular value, 1-NN)";
    case Method::mean:
        return "mean (" + bins + ", " + kernel + " distance between mean histograms, 1-NN)";
    case Method::cuboids:
        return "cuboids (" + counted(settings.words.value_or(paper_words), "word") + seed + ", " +
               (settings.distance == Distance::emd ? "EMD" : "Euclidean distance") +
               ", mirror rule, 1-NN)";
    case Method::fused:
        break;
    }
    nlds::recognizer recognizer = make_recognizer(settings, {NLDS_RECOGNIZER_MAX_HEIGHT, 1});
    return "fused (" + counted(nlds_recognizer_get_bins(recognizer), "bin") + " x " +
           counted(nlds_recognizer_get_bands(recognizer), "band") + ", order " +
           to_string(nlds_recognizer_get_order(recognizer)) + ", " +
           counted(nlds_recognizer_get_word_count(recognizer), "word") + seed + ", kernel ridge)";
}

nlds::recognizer make_recognizer(const Settings &settings, Format format)
{
    nlds::recognizer recognizer = make<nlds_recognizer_create>();
    check(nlds_recognizer_set_working_height(recognizer, format.height));
    check(nlds_recognizer_set_frame_rate(recognizer, format.frame_rate));
    check(nlds_recognizer_set_seed(recognizer, settings.seed));
    if (settings.bins) {
        check(nlds_recognizer_set_bins(recognizer, *settings.bins));
    }
    if (settings.order) {
        check(nlds_recognizer_set_order(recognizer, *settings.order));
    }
    if (settings.words) {
        check(nlds_recognizer_set_word_count(recognizer, *settings.words));
    }
    return recognizer;
}

Features extract(const Video &source, Format format, const Wanted &wanted)
{
    Player player(source, format);
    try {
        Features features = play_through(player, wanted);
        if (features.frame_count < 2) {
            throw file_error(source.path, "is shorter than two frames at " +
                                              decimal(format.frame_rate, 2) + " frames a second");
        }
        return features;
    } catch (const nlds::error &failure) {
        throw file_error(source.path, failure.what());
    }
}

std::runtime_error motionless(const std::string &path, const Features &features)
{
    return file_error(path, "shows no motion, or too few frames of it (" +
                                counted(features.frame_count, "frame") + " in all)");
}

std::vector<Features> extract_all(const Dataset &dataset, const Wanted &wanted)
{
    std::vector<Features> features(dataset.videos.size());
    run_in_parallel("reading clips", features.size(), [&](std::size_t i) {
        features[i] = extract(dataset.videos[i], dataset.format, wanted);
        if ((wanted.cuboids && features[i].points.empty()) ||
            (wanted.recognizer && !nlds_clip_has_motion(features[i].clip))) {
            throw motionless(dataset.videos[i].path, features[i]);
        }
    });
    return features;
}

nlds::recognizer train(const Experiment &experiment, const Settings &settings,
                       nlds_context *context, std::optional<std::size_t> left_out)
{
    const Dataset &dataset = experiment.dataset;
    nlds::recognizer recognizer = make_recognizer(settings, dataset.format);
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        if (!left_out || experiment.folds.of_video[i] != *left_out) {
            check(nlds_recognizer_add_clip(recognizer, experiment.features[i].clip,
                                           dataset.class_names[dataset.labels[i]].c_str()));
        }
    }
    check(nlds_recognizer_train(recognizer, context));
    return recognizer;
}

Indices cross_validate(const Experiment &experiment, const Settings &settings,
                       nlds_context *context)
{
    if (settings.method == Method::cuboids || settings.method == Method::fused) {
        return fold_by_fold(experiment, settings, context);
    }
    auto measure = settings.method == Method::hoof ? system_distances : mean_distances;
    return nearest_in_other_folds(experiment, measure(experiment.features, settings, context));
}

std::size_t count_correct(const Dataset &dataset, const Indices &predicted)
{
    std::size_t correct = 0;
    for (std::size_t i = 0; i < predicted.size(); i++) {
        correct += predicted[i] == dataset.labels[i] ? 1 : 0;
    }
    return correct;
}

} // namespace video
