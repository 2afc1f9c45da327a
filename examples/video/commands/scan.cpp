#include "commands/commands.hpp"

#include "commands/interruption.hpp"
#include "commands/model.hpp"
#include "commands/recognizer_flags.hpp"
#include "commands/settings_flags.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "output/drawing.hpp"
#include "output/scan_lines.hpp"

#include <filesystem>

namespace video
{
namespace
{

using nlds::check;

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

int run(const Arguments &arguments)
{
    Model model = load_model(arguments.operands[0], arguments);
    std::optional<std::string> drawing_path = arguments.text("draw");
    if (drawing_path) {
        require_other_drawing(*drawing_path, arguments.operands[1]);
    }
    const std::string &path = arguments.operands[1];
    Playback playback({path}, model.format);
    nlds_video *video = playback.get();
    ScanLines lines(arguments.has("json"));
    nlds::scanner scanner = nlds::make<nlds_scanner_create_with_listener>(
        model.recognizer, ScanLines::note_span, &lines);
    if (model.least_familiarity) {
        check(nlds_scanner_set_least_familiarity(scanner, *model.least_familiarity));
    }
    if (std::optional<std::size_t> window = window_of(arguments)) {
        check(nlds_scanner_set_window(scanner, *window));
    }
    if (arguments.has("actors")) {
        check(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS));
    }

    Progress progress("scanning seconds", static_cast<std::size_t>(nlds_video_get_seconds(video)));
    std::size_t damage_count = 0;
    double now = 0;
    auto print_news = [&] {
        damage_count = tell_of_damage(path, video, damage_count, progress);
        if (arguments.has("live")) {
            lines.note_changes(scanner, now);
        }
        if (std::string text = lines.take(); !text.empty()) {
            progress.wipe();
            print(text);
        }
    };
    std::optional<Interruption> interruption;
    std::optional<Drawing> drawing;
    playback.listen([&](const Step &step) {
        if (step.index == 0) {
            interruption.emplace(video);
            if (drawing_path) {
                drawing.emplace(*drawing_path, video, model.format.frame_rate);
            }
        }
        now = step.seconds;
        print_news();
        if (drawing) {
            drawing->add(step, scanner);
        }
        progress.show(static_cast<std::size_t>(now));
    });
    playback.scan(nlds::make<nlds_context_create>().get(), model.recognizer, scanner);
    print_news();
    if (drawing) {
        drawing->finish();
    }
    progress.wipe();
    for (const std::string &note : playback.notes()) {
        tell(printable(path) + ": " + note);
    }
    pass_on_interruption();
    return damage_count > 0 ? 1 : 0;
}

} // namespace

Command scan_command()
{
    Flags flags = {
        {"actors", "",
         "label each separate moving thing, not the whole scene, and add its\n"
         "number and box to its lines"},
        {"live", "", "also print a line whenever a current label changes"},
        json_flag(),
        {"draw", "OUT.mp4", "write the video with labels, boxes and what counted as moving"},
        flow_flag(),
        mask_flag(),
        source_rate_flag(),
        window_flag(),
    };
    return {"scan",
            "MODEL VIDEO",
            "print a line a span: start second, end second, label",
            2,
            2,
            flags + reject_flags(),
            run};
}

} // namespace video
