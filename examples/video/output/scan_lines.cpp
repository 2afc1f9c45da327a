#include "output/scan_lines.hpp"

#include "output/json.hpp"

#include <nlds/nlds.hpp>

#include <utility>

namespace video
{

ScanLines::Verdict ScanLines::verdict_of(const nlds_span *span, std::size_t frame)
{
    Verdict verdict = {
        nlds_span_get_actor(span), nlds_span_get_label(span), nlds_span_get_probability(span), {}};
    nlds::check(nlds_span_get_box(span, frame, verdict.box.data(), verdict.box.size()));
    return verdict;
}

void ScanLines::add_line(const Times &times, const Verdict &verdict)
{
    std::string fields;
    Json object;
    for (const auto &[name, seconds] : times) {
        fields += decimal(seconds, 2) + "\t";
        object[name] = rounded(seconds, 2);
    }
    fields += verdict.label ? table_field(verdict.label) : "";
    object["label"] = verdict.label ? Json(valid_utf8(verdict.label)) : Json();
    object["probability"] = rounded(verdict.probability, 3);
    if (verdict.actor != NLDS_SCENE) {
        fields += "\t" + std::to_string(verdict.actor);
        object["actor"] = verdict.actor;
        for (double number : verdict.box) {
            fields += "\t" + decimal(number, 0);
            object["box"].push_back(std::lrint(number));
        }
    }
    lines_ += as_json_ ? json_line(object) : fields + "\n";
}

void ScanLines::note_span(void *self, const nlds_span *span) noexcept
{
    ScanLines &lines = *static_cast<ScanLines *>(self);
    std::size_t start = nlds_span_get_start(span), last = nlds_span_get_end(span) - 1;
    try {
        lines.add_line({{"start", nlds_span_get_start_seconds(span)},
                        {"end", nlds_span_get_end_seconds(span)}},
                       verdict_of(span, start + (last - start) / 2));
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

std::string ScanLines::take()
{
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return std::exchange(lines_, "");
}

} // namespace video
