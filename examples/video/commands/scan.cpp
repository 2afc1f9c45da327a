#include "commands/commands.hpp"

#include "commands/model.hpp"
#include "commands/recognizer_flags.hpp"
#include "commands/settings_flags.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "dataset/work.hpp"
#include "output/drawing.hpp"
#include "output/scan_lines.hpp"
#include "reader/interruption.hpp"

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

int run(const Arguments &arguments)
{
    Model model = load_model(arguments.operands[0], arguments);
    std::optional<std::string> drawing_path = arguments.text("draw");
    if (drawing_path) {
        require_other_drawing(*drawing_path, arguments.operands[1]);
    }
    Video source = probe({arguments.operands[1]});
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

    Progress progress("scanning seconds", static_cast<std::size_t>(source.seconds));
    auto print_lines = [&] {
        std::string text = lines.take();
        if (!text.empty()) {
            progress.wipe();
            print(text);
        }
    };
    bool damaged = false;
    WalkOptions options;
    options.longest_hold = 2 * nlds_scanner_get_window(scanner); // enough to end any span
    options.wide_height =
        arguments.has("actors") ? 0 : nlds_recognizer_get_wide_height(model.recognizer);
    options.on_damage = [&](const Damage &damage) {
        if (!is_interrupted()) { // which cuts the stream anywhere
            progress.wipe();
            tell(printable(source.path) + ": " + damage_text({damage}));
            damaged = true;
        }
    };
    nlds::context context = nlds::make<nlds_context_create>();
    std::optional<Drawing> drawing;
    auto add_frame = [&](const Step &step) {
        if (step.index == 0) {
            catch_interruption();
            check(nlds_scanner_set_mask(scanner, model.format.mask.fitted_to(*step.frame).view()));
            if (drawing_path) {
                drawing.emplace(*drawing_path, step);
            }
        }
        lines.follow(step);
        check(nlds_scanner_add_frame(scanner, context, step.frame, step.flow));
        if (arguments.has("live")) {
            lines.note_changes(scanner);
        }
        print_lines();
        if (drawing) {
            drawing->add(step, scanner);
        }
        progress.show(static_cast<std::size_t>(step.seconds));
    };
    if (walk(source, model.format, add_frame, options).frame_count == 0) {
        throw file_error(source.path, "cannot be decoded: it has no frames");
    }
    check(nlds_scanner_finish(scanner, context));
    if (arguments.has("live")) {
        lines.note_changes(scanner);
    }
    print_lines();
    if (drawing) {
        drawing->finish();
    }
    progress.wipe();
    pass_on_interruption();
    return damaged ? 1 : 0;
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
