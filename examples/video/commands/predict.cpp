#include "commands/commands.hpp"

#include "cache/cache.hpp"
#include "commands/model.hpp"
#include "commands/settings_flags.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "methods/fused_method.hpp"
#include "output/report.hpp"

#include <filesystem>

namespace video
{
namespace
{

// A folder stands for the clips in it. One that cannot be read adds a line to the failures.
void add_clips(const std::string &path, std::vector<Video> &clips,
               std::vector<std::string> &failures)
try {
    std::error_code absent;
    if (!std::filesystem::is_directory(path, absent)) {
        clips.push_back({path});
        return;
    }
    std::vector<Candidate> found = find_all(path);
    probe_all(found); // a clip that fails here is named when it is read
    if (found.empty()) {
        throw file_error(path, "holds no videos, and no numbered pictures");
    }
    for (const Candidate &each : found) {
        clips.push_back(each.video);
    }
} catch (const std::runtime_error &failure) {
    failures.push_back(message_of(failure) + "\n");
}

struct Answer {
    std::string line, note;
};

Answer answer_for(const Model &model, const Video &clip, Cache *cache, bool as_json)
{
    Features features = extract(probe(clip), model.format, {{}, false, model.recognizer}, cache);
    Verdict verdict =
        verdict_of(model.recognizer, predict_clip(model.recognizer, nullptr, features.clip).get());
    if (model.least_familiarity &&
        (!verdict.familiarity || *verdict.familiarity < *model.least_familiarity)) {
        verdict.label = "unknown";
    }
    if (!verdict.label) {
        throw motionless(clip, features);
    }
    std::string line = as_json ? verdict_json(clip.path, verdict)
                               : table_field(clip.path) + "\t" + table_field(*verdict.label) +
                                     "\t" + decimal(verdict.score.value_or(0), 3) + "\n";
    return {line, damage_note(clip, features)};
}

// A video that fails does not cost the others their lines.
int run(const Arguments &arguments)
{
    Model model = load_model(arguments.operands[0], arguments);
    std::shared_ptr<Cache> cache = cache_of(arguments);
    std::vector<Video> clips;
    std::vector<std::string> failures;
    for (std::size_t i = 1; i < arguments.operands.size(); i++) {
        add_clips(arguments.operands[i], clips, failures);
    }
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
        flow_flag(),
        mask_flag(),
        cache_flag(),
        json_flag(),
    };
    return {"predict", "MODEL VIDEO...", "print a line a clip: path, label, score; takes folders",
            2,         SIZE_MAX,         flags + reject_flags(),
            run};
}

} // namespace video
