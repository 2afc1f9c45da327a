#include "commands.hpp"

#include "files.hpp"
#include "model.hpp"
#include "settings_flags.hpp"
#include "text.hpp"
#include "walk.hpp"
#include "work.hpp"

namespace video
{
namespace
{

using nlds::check;

class SpanPrinter
{
  public:
    explicit SpanPrinter(Progress &progress) : progress_(progress) {}

    void follow(const Step &step)
    {
        interval_ = 1 / step.frame_rate;
        if (step.resumes) {
            resumed_at_[step.index] = step.seconds;
        }
    }

    static void note(void *self, std::size_t start, std::size_t end, const char *label,
                     double) noexcept
    {
        SpanPrinter &printer = *static_cast<SpanPrinter *>(self);
        printer.unprinted_ += decimal(printer.seconds_at(start), 2) + "\t" +
                              decimal(printer.seconds_at(end - 1) + printer.interval_, 2) + "\t" +
                              table_field(label) + "\n";
        std::map<std::size_t, double> &resumed = printer.resumed_at_;
        resumed.erase(resumed.begin(), std::prev(resumed.upper_bound(start)));
    }

    // Apart from note(), since printing may throw.
    void flush()
    {
        if (!unprinted_.empty()) {
            progress_.wipe();
            print(std::exchange(unprinted_, ""));
        }
    }

  private:
    double seconds_at(std::size_t frame) const
    {
        auto [first, seconds] = *std::prev(resumed_at_.upper_bound(frame));
        return seconds + static_cast<double>(frame - first) * interval_;
    }

    Progress &progress_;
    std::map<std::size_t, double> resumed_at_; // the second of each frame that follows a pause
    double interval_ = 0;
    std::string unprinted_;
};

int run(const Arguments &arguments)
{
    Model model = load_model(arguments.operands[0], arguments);
    Video source = probe({arguments.operands[1]});
    Progress progress("scanning seconds", static_cast<std::size_t>(source.seconds));
    SpanPrinter printer(progress);
    nlds::scanner scanner =
        nlds::make<nlds_scanner_create>(model.recognizer, SpanPrinter::note, &printer);
    if (model.rejects) {
        check(nlds_scanner_set_least_familiarity(scanner, NLDS_UNFAMILIAR));
    }

    bool damaged = false;
    WalkOptions options;
    options.longest_hold = 2 * nlds_scanner_get_window(scanner); // enough to end any span
    options.on_damage = [&](const Damage &damage) {
        progress.wipe();
        tell(printable(source.path) + ": " + damage_text({damage}));
        damaged = true;
    };
    nlds::context context = nlds::make<nlds_context_create>();
    auto add_frame = [&](const Step &step) {
        printer.follow(step);
        check(nlds_scanner_add_frame(scanner, context, step.frame, step.flow));
        printer.flush();
        progress.show(static_cast<std::size_t>(step.seconds));
    };
    if (walk(source, model.format, add_frame, options).frame_count == 0) {
        throw file_error(source.path, "cannot be decoded: it has no frames");
    }
    check(nlds_scanner_finish(scanner, context));
    printer.flush();
    return damaged ? 1 : 0;
}

} // namespace

Command scan_command()
{
    Flags flags = {
        flow_flag(),
        reject_flag(),
    };
    return {
        "scan", "MODEL VIDEO", "print a line a span: start second, end second, label", 2, 2, flags,
        run};
}

} // namespace video
