#include "commands/commands.hpp"

#include "cache/cache.hpp"
#include "commands/model.hpp"
#include "commands/settings_flags.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "methods/fused_method.hpp"
#include "output/report.hpp"

namespace video
{
namespace
{

struct Answer {
    std::string line, note;
};

std::string table_line(const Video &clip, const std::string &label, double score)
{
    return table_field(name_of(clip)) + "\t" + table_field(label) + "\t" + decimal(score, 3) + "\n";
}

// A still clip is usual, since only motion is judged.
std::string novelty_line(const Model &model, const Video &clip, const Features &features,
                         bool as_json)
{
    double score = 0;
    if (nlds_recognizer_score_novelty(model.recognizer, nullptr, features.clip, &score) !=
        NLDS_OK) {
        throw file_error(name_of(clip), printable(nlds_last_error()));
    }
    const char *label =
        score > nlds_recognizer_get_novelty_threshold(model.recognizer) ? "unusual" : "usual";
    return as_json ? novelty_json(name_of(clip), label, score) : table_line(clip, label, score);
}

Answer answer_for(const Model &model, const Video &clip, Cache *cache, bool as_json)
{
    Features features =
        extract(probe_part(clip), model.format, {{}, false, clip_maker(model)}, cache);
    if (finds_unusual(model)) {
        return {novelty_line(model, clip, features, as_json), notes_on(clip, features)};
    }
    Verdict verdict =
        verdict_of(model.recognizer, predict_clip(model.recognizer, nullptr, features.clip).get());
    if (model.least_familiarity &&
        (!verdict.familiarity || *verdict.familiarity < *model.least_familiarity)) {
        verdict.label = "unknown";
    }
    if (!verdict.label) {
        throw motionless(clip, features);
    }
    std::string line = as_json ? verdict_json(name_of(clip), verdict)
                               : table_line(clip, *verdict.label, verdict.score.value_or(0));
    return {line, notes_on(clip, features)};
}

// A video that fails does not cost the others their lines.
int run(const Arguments &arguments)
{
    Model model = load_model(arguments.operands[0], arguments);
    if (!finds_unusual(model)) {
        require_model_of_clips(arguments.operands[0], model);
    }
    std::shared_ptr<Cache> cache = cache_of(arguments);
    std::vector<std::string> failures;
    std::vector<Video> clips =
        find_clips({arguments.operands.begin() + 1, arguments.operands.end()}, failures);
    std::vector<Answer> answers(clips.size());
    std::vector<std::string> unanswered =
        try_in_parallel("reading clips", clips.size(), [&](std::size_t i) {
            answers[i] = answer_for(model, clips[i], cache.get(), arguments.has("json"));
        });
    for (const Answer &answer : answers) {
        tell(answer.note);
        print(answer.line);
    }
    if (cache) {
        cache->tell_of_use();
    }
    failures.insert(failures.end(), unanswered.begin(), unanswered.end());
    throw_any(failures);
    return 0;
}

} // namespace

Command predict_command()
{
    Flags flags = {
        flow_flag(),  mask_flag(), source_rate_flag(),
        cache_flag(), json_flag(), false_alarms_flag(),
    };
    return {"predict",
            "MODEL VIDEO...",
            "print a line a clip: path, label, score; takes folders and lists",
            2,
            SIZE_MAX,
            flags + reject_flags(),
            run};
}

} // namespace video
