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

std::string number_json(std::optional<double> number)
{
    return number ? decimal(*number, 4) : "null";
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

std::string verdict_json(JsonMembers members, const Verdict &verdict)
{
    std::vector<std::string> best;
    best.reserve(verdict.best.size());
    for (const Guess &guess : verdict.best) {
        best.push_back(json_object({{"label", json_string(guess.label)},
                                    {"probability", number_json(guess.probability)}}));
    }
    std::string nearest = "null";
    if (verdict.nearest) {
        const std::string &name = verdict.nearest->name;
        nearest = json_object({{"name", name.empty() ? "null" : json_string(name)},
                               {"label", json_string(verdict.nearest->label)}});
    }
    bool is_best = !verdict.best.empty() && verdict.label == verdict.best[0].label;
    members.insert(members.end(),
                   {{"label", verdict.label ? json_string(*verdict.label) : "null"},
                    {"probability", is_best ? number_json(verdict.best[0].probability) : "null"},
                    {"score", number_json(verdict.score)},
                    {"best", json_array(best)},
                    {"familiarity", number_json(verdict.familiarity)},
                    {"nearest", nearest}});
    return json_object(members);
}

} // namespace video
