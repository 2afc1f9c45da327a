#include "commands/commands.hpp"

#include "cache/cache.hpp"
#include "commands/interruption.hpp"
#include "commands/model.hpp"
#include "commands/recognizer_flags.hpp"
#include "commands/settings_flags.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "methods/extraction.hpp"
#include "output/drawing.hpp"
#include "output/scan_lines.hpp"
#include "output/trace.hpp"

#include <filesystem>

namespace video
{
namespace
{

using nlds::check;

// A camera never ends, so notes are first told as soon as they can be trusted.
constexpr std::size_t frames_before_notes = 100;

const Flag actors_flag = {"actors", "",
                          "label each separate moving thing, not the whole scene, and add its\n"
                          "number and box to its lines"},
           live_flag = {"live", "", "also print a line whenever a current label changes"},
           draw_flag = {"draw", "OUT.mp4",
                        "write the video with labels, boxes and what counted as moving"};

// What all videos of one run share.
struct Job {
    const Arguments &arguments;
    Model model;
    ScanStyle style{};
    std::shared_ptr<Cache> cache{};
    std::optional<Trace> trace{};
    nlds::context context = nlds::make<nlds_context_create>();
};

void require_other_drawing(const std::string &drawing, const std::string &source)
{
    std::error_code absent;
    if (std::filesystem::equivalent(drawing, source == "-" ? "/dev/stdin" : source, absent)) {
        throw file_error(drawing, "is the video that is scanned, and will not be overwritten");
    }
    require_drawing_path(drawing);
}

// Those stretches after the first `told`. Gives how many there are in all.
std::size_t tell_of_damage(const std::string &path, const nlds_video *video, std::size_t told,
                           Progress &progress)
{
    for (; told < nlds_video_get_damage_count(video); told++) {
        double start = 0, end = 0;
        check(nlds_video_get_damage(video, told, &start, &end));
        progress.wipe();
        tell(printable(path) + ": is damaged from " + decimal(start, 2) + " to " + decimal(end, 2) +
             " s");
    }
    return told;
}

// Prints lines as they come. Gives whether the video is free of damage.
bool scan_frames(Job &job, const Video &source, nlds_scanner *scanner, ScanLines &lines)
{
    Playback playback(source, job.model.format);
    nlds_video *video = playback.get();
    Progress progress("scanning seconds", static_cast<std::size_t>(nlds_video_get_seconds(video)));
    std::size_t damage_count = 0;
    double now = 0;
    auto print_news = [&] {
        damage_count = tell_of_damage(source.path, video, damage_count, progress);
        if (job.arguments.has("live")) {
            lines.note_changes(scanner, now);
        }
        if (std::string text = lines.take(); !text.empty()) {
            progress.wipe();
            print(text);
        }
        if (job.trace) {
            job.trace->check();
        }
    };
    std::size_t note_count = 0;
    auto tell_of_notes = [&] {
        for (; nlds_video_get_note(video, note_count); note_count++) {
            progress.wipe();
            tell(printable(source.path) + ": " + nlds_video_get_note(video, note_count));
        }
    };
    std::optional<Interruption> interruption;
    std::optional<Drawing> drawing;
    playback.listen([&](const Step &step) {
        if (step.index == 0) {
            interruption.emplace(video);
            if (std::optional<std::string> path = job.arguments.text("draw")) {
                drawing.emplace(*path, video, job.model.format.frame_rate,
                                finds_unusual(job.model));
            }
        }
        now = step.seconds;
        print_news();
        if (step.index == frames_before_notes) {
            tell_of_notes();
        }
        if (drawing) {
            drawing->add(step, scanner);
        }
        progress.show(static_cast<std::size_t>(now));
    });
    playback.scan(job.context, job.model.recognizer, scanner);
    print_news();
    if (drawing) {
        drawing->finish();
    }
    progress.wipe();
    tell_of_notes();
    return damage_count == 0;
}

// The same spans, from features that training can use again.
bool scan_cached(Job &job, const Video &source, nlds_scanner *scanner)
{
    Features features = extract(probe(source), job.model.format,
                                recording_for(job.model.recognizer), job.cache.get());
    tell(notes_on(source, features));
    check(nlds_scanner_scan_recording(scanner, job.context, features.clip));
    return features.damage.empty();
}

nlds::scanner make_scanner(const Job &job, ScanLines &lines)
{
    const Arguments &arguments = job.arguments;
    nlds::scanner scanner =
        scanner_for(job.model, sensitivities_of(arguments), ScanLines::note_span, &lines);
    check(nlds_scanner_set_current_labels(scanner, arguments.has("live") || arguments.has("draw")));
    if (std::optional<std::size_t> window = window_of(arguments)) {
        check(nlds_scanner_set_window(scanner, *window));
    }
    if (arguments.has("actors")) {
        check(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS));
    }
    return scanner;
}

bool scan_video(Job &job, const Video &source)
{
    ScanLines lines(job.style, source.path, job.model.recognizer);
    nlds::scanner scanner = make_scanner(job, lines);
    if (job.trace) {
        job.trace->follow(scanner, source.path);
    }
    bool is_sound = job.cache && !is_stream(source.path) ? scan_cached(job, source, scanner)
                                                         : scan_frames(job, source, scanner, lines);
    lines.finish();
    print(lines.take());
    return is_sound;
}

std::vector<Video> videos_of(const Arguments &arguments, std::vector<std::string> &failures)
{
    std::vector<Video> videos;
    for (Video &video :
         find_clips({arguments.operands.begin() + 1, arguments.operands.end()}, failures)) {
        video = within_times(video, arguments);
        if (video.start < video.end) {
            videos.push_back(std::move(video));
        }
    }
    return videos;
}

ScanStyle style_of(const Arguments &arguments, const std::vector<Video> &videos)
{
    bool is_one_video = arguments.operands.size() == 2 && videos.size() == 1 &&
                        videos[0].path == arguments.operands[1];
    return {arguments.has("json")  ? ScanStyle::json
            : arguments.has("csv") ? ScanStyle::csv
                                   : ScanStyle::tabs,
            arguments.has("summary"), !is_one_video};
}

// A video that fails does not cost the others their lines.
int run(const Arguments &arguments)
{
    arguments.refuse_beside("csv", {json_flag(), live_flag, actors_flag});
    arguments.refuse_beside("summary", {live_flag});
    arguments.refuse_beside("trace", {actors_flag});
    arguments.refuse_beside("cache", {live_flag, draw_flag});
    Job job{arguments, load_model(arguments.operands[0], arguments)};
    const nlds_recognizer *recognizer = job.model.recognizer;
    require_labels(arguments.operands[0], job.model);
    require_known_classes(tidy_class_names(recognizer), sensitivities_of(arguments));
    std::vector<std::string> failures;
    std::vector<Video> videos = videos_of(arguments, failures);
    job.style = style_of(arguments, videos);
    ScanLines none(job.style, "", recognizer);
    make_scanner(job, none); // a flag that does not suit the model is told of once, and first
    if (arguments.has("cache") && nlds_recognizer_get_recording_count(recognizer) == 0) {
        throw UsageError("--cache applies to scan only with a model of --recordings");
    }
    job.cache = cache_of(arguments);
    if (std::optional<std::string> drawing = arguments.text("draw")) {
        if (videos.size() > 1) {
            throw UsageError("--draw takes one video");
        }
        require_other_drawing(*drawing, videos.empty() ? "" : videos[0].path);
    }
    if (std::optional<std::string> trace = arguments.text("trace")) {
        require_trace_path(*trace);
        job.trace.emplace(*trace, recognizer, job.style.names_videos);
    }

    print(scan_heading(job.style));
    bool are_sound = true;
    for (std::size_t i = 0; i < videos.size() && !is_interrupted(); i++) {
        try {
            are_sound &= scan_video(job, videos[i]);
        } catch (const std::runtime_error &failure) {
            failures.push_back(message_of(failure) + "\n");
        }
    }
    if (job.trace) {
        job.trace->finish();
    }
    if (job.cache) {
        job.cache->tell_of_use();
    }
    pass_on_interruption();
    throw_any(failures);
    return are_sound ? 0 : 1;
}

} // namespace

Command scan_command()
{
    Flags flags = {
        {"start", "TIME", "begin each video at this time, such as 75.5 or 1:15.5"},
        {"end", "TIME", "stop at this time"},
        sensitivity_flag(),
        false_alarms_flag(),
        {"summary", "", "print each class's bouts, their total and mean time, and first onset"},
        {"csv", "", "print the spans as a list that train reads"},
        json_flag(),
        {"trace", "FILE", "write each class's probability over time, as CSV"},
        actors_flag,
        live_flag,
        draw_flag,
        flow_flag(),
        mask_flag(),
        source_rate_flag(),
        cache_flag(),
        window_flag(),
    };
    return {"scan",
            "MODEL VIDEO...",
            "print a line a span: start second, end second, label; takes folders",
            2,
            SIZE_MAX,
            flags + reject_flags(),
            run};
}

} // namespace video
