#include "methods/verdict.hpp"

#include <nlds/nlds.hpp>

#include <algorithm>
#include <numeric>

namespace video
{
namespace
{

std::vector<Guess> best_guesses(const nlds_recognizer *model, const nlds_prediction *prediction)
{
    constexpr std::size_t most_guesses = 5;
    std::size_t count = nlds_prediction_get_class_count(prediction);
    std::vector<double> scores(count), probabilities(count);
    nlds::check(nlds_prediction_get_scores(prediction, scores.data(), count));
    nlds::check(nlds_prediction_get_probabilities(prediction, probabilities.data(), count));
    // Scores still rank the classes whose probabilities have rounded to 0.
    std::vector<std::size_t> classes(count);
    std::iota(classes.begin(), classes.end(), 0);
    std::stable_sort(classes.begin(), classes.end(),
                     [&](std::size_t a, std::size_t b) { return scores[a] > scores[b]; });
    classes.resize(std::min(count, most_guesses));
    std::vector<Guess> guesses;
    guesses.reserve(classes.size());
    for (std::size_t each : classes) {
        guesses.push_back({nlds_recognizer_get_label(model, each), probabilities[each]});
    }
    return guesses;
}

} // namespace

Verdict verdict_of(const nlds_recognizer *model, const nlds_prediction *prediction)
{
    if (!prediction) {
        return {};
    }
    std::size_t nearest = nlds_prediction_get_nearest_clip(prediction);
    return {nlds_prediction_get_label(prediction), best_guesses(model, prediction),
            nlds_prediction_get_score(prediction), nlds_prediction_get_familiarity(prediction),
            Neighbour{
                nlds_recognizer_get_clip_name(model, nearest),
                nlds_recognizer_get_label(model, nlds_recognizer_get_clip_class(model, nearest))}};
}

} // namespace video
