#include "output/scan_lines.hpp"

#include "output/json.hpp"

#include <nlds/nlds.hpp>

#include <filesystem>
#include <utility>

namespace video
{
namespace
{

constexpr int second_places = 2;

// One line, built in whichever syntax is asked for.
class Record
{
  public:
    Record(const ScanStyle &style, const std::string &path) : syntax_(style.syntax)
    {
        if (style.names_videos) {
            add_text("path", path.c_str());
        }
    }

    void add_text(const char *name, const char *text)
    {
        object_[name] = text ? Json(valid_utf8(text)) : Json();
        add_field(!text ? "" : syntax_ == ScanStyle::csv ? csv_field(text) : table_field(text));
    }

    void add_seconds(const char *name, std::optional<double> seconds)
    {
        object_[name] = rounded(seconds, second_places);
        add_field(seconds ? decimal(*seconds, second_places) : "");
    }

    void add_count(const char *name, std::size_t count)
    {
        object_[name] = count;
        add_field(std::to_string(count));
    }

    void add_box(const std::array<double, NLDS_BOX_SIZE> &box)
    {
        for (double number : box) {
            object_["box"].push_back(std::lrint(number));
            add_field(decimal(number, 0));
        }
    }

    // Only JSON has it.
    void add_probability(double probability) { object_["probability"] = rounded(probability, 3); }

    std::string line() const
    {
        return syntax_ == ScanStyle::json ? json_line(object_) : fields_.substr(1) + "\n";
    }

  private:
    void add_field(const std::string &field)
    {
        fields_.append(syntax_ == ScanStyle::csv ? "," : "\t").append(field);
    }

    ScanStyle::Syntax syntax_;
    Json object_;
    std::string fields_;
};

} // namespace

std::string scan_heading(const ScanStyle &style)
{
    if (!style.is_summary || style.syntax == ScanStyle::json) {
        return style.syntax == ScanStyle::csv ? "path,label,start,end\n" : "";
    }
    Record names(style, "path");
    for (const char *name : {"label", "bouts", "total", "mean", "first_onset"}) {
        names.add_text(name, name);
    }
    return names.line();
}

ScanLines::ScanLines(const ScanStyle &style, std::string path, const nlds_recognizer *model)
    : style_(style), path_(std::move(path)),
      boxes_scene_(style.syntax == ScanStyle::json &&
                   nlds_recognizer_get_purpose(model) == NLDS_PURPOSE_FIND_UNUSUAL)
{
    for (std::size_t i = 0; i < nlds_recognizer_get_class_count(model); i++) {
        bouts_[nlds_recognizer_get_label(model, i)] = {};
    }
}

ScanLines::Verdict ScanLines::verdict_of(const nlds_span *span, std::size_t frame) const
{
    Verdict verdict = {
        nlds_span_get_actor(span), nlds_span_get_label(span), nlds_span_get_probability(span), {}};
    if (verdict.actor != NLDS_SCENE || boxes_scene_) {
        nlds::check(nlds_span_get_box(span, frame, verdict.box.data(), verdict.box.size()));
    }
    return verdict;
}

// A list's paths start from its own folder, and where it will be saved is not known.
std::string ScanLines::listed_path() const
{
    return csv_field(path_ == "-" ? path_ : std::filesystem::absolute(path_).string());
}

void ScanLines::add_line(const Times &times, const Verdict &verdict)
{
    Record record(style_, path_);
    for (const auto &[name, seconds] : times) {
        record.add_seconds(name, seconds);
    }
    record.add_text("label", verdict.label);
    record.add_probability(verdict.probability);
    if (verdict.actor != NLDS_SCENE) {
        record.add_count("actor", verdict.actor);
    }
    if (verdict.actor != NLDS_SCENE || boxes_scene_) {
        record.add_box(verdict.box);
    }
    lines_ += record.line();
}

void ScanLines::add_span(const nlds_span *span)
{
    double start = nlds_span_get_start_seconds(span), end = nlds_span_get_end_seconds(span);
    if (style_.is_summary) {
        Bouts &bouts = bouts_[nlds_span_get_label(span)];
        bouts.first_onset = bouts.count++ == 0 ? start : std::min(bouts.first_onset, start);
        bouts.total += end - start;
    } else if (style_.syntax == ScanStyle::csv) {
        if (nlds_span_is_unknown(span)) { // training would make a class of it
            return;
        }
        has_spans_ = true;
        lines_ += listed_path() + "," + csv_field(nlds_span_get_label(span)) + "," +
                  decimal(start, second_places) + "," + decimal(end, second_places) + "\n";
    } else {
        std::size_t middle = (nlds_span_get_start(span) + nlds_span_get_end(span) - 1) / 2;
        add_line({{"start", start}, {"end", end}}, verdict_of(span, middle));
    }
}

void ScanLines::note_span(void *self, const nlds_span *span) noexcept
{
    ScanLines &lines = *static_cast<ScanLines *>(self);
    try {
        lines.add_span(span);
    } catch (const std::exception &) {
        lines.failure_ = std::current_exception();
    }
}

void ScanLines::note_changes(const nlds_scanner *scanner, double seconds)
{
    std::map<std::size_t, Verdict> before = std::exchange(current_, {});
    std::size_t count = nlds_scanner_get_actor_count(scanner);
    for (std::size_t i = 0; i <= count; i++) {
        const nlds_span *span =
            i < count ? nlds_scanner_get_actor(scanner, i) : nlds_scanner_get_scene(scanner);
        if (nlds_span_get_label(span)) {
            Verdict verdict = verdict_of(span, nlds_span_get_end(span) - 1);
            auto earlier = before.extract(verdict.actor);
            if (!earlier || earlier.mapped().label != verdict.label) {
                add_line({{"time", seconds}}, verdict);
            }
            current_[verdict.actor] = verdict;
        }
    }
    for (const auto &[actor, last] : before) {
        add_line({{"time", seconds}}, {actor, nullptr, 0, last.box});
    }
}

void ScanLines::add_summary(const std::string &label, const Bouts &bouts)
{
    auto if_any = [&](double seconds) {
        return bouts.count > 0 ? std::optional(seconds) : std::nullopt;
    };
    Record record(style_, path_);
    record.add_text("label", label.c_str());
    record.add_count("bouts", bouts.count);
    record.add_seconds("total", bouts.total);
    record.add_seconds("mean", if_any(bouts.total / static_cast<double>(bouts.count)));
    record.add_seconds("first_onset", if_any(bouts.first_onset));
    lines_ += record.line();
}

void ScanLines::finish()
{
    if (style_.is_summary) {
        for (const auto &[label, bouts] : bouts_) {
            add_summary(label, bouts);
        }
    } else if (style_.syntax == ScanStyle::csv && !has_spans_) {
        lines_ += listed_path() + ",,,\n";
    }
}

std::string ScanLines::take()
{
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return std::exchange(lines_, "");
}

} // namespace video
