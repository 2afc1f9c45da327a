#include "output/recordings_report.hpp"

#include "dataset/work.hpp"
#include "footage/playback.hpp"
#include "output/page.hpp"
#include "output/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace video
{
namespace
{

using std::to_string;

std::string percent(double share)
{
    return decimal(100 * share, 1) + "%";
}

std::string percent(std::size_t part, std::size_t whole)
{
    return whole > 0 ? percent(static_cast<double>(part) / static_cast<double>(whole)) : "-";
}

Facts protocol(const RecordingsOutcome &outcome, const Score &score)
{
    const Dataset &dataset = outcome.recordings.dataset;
    return {{"recordings", to_string(outcome.timelines.size()) + ", lasting " +
                               clock_text(score.seconds, 0) + " in all, from " +
                               printable(dataset.origin) + bad_clips_text(dataset)},
            {"frames", format_text(dataset.format)},
            {"flow", dataset.format.flow.text()},
            {"protocol", outcome.folds.protocol},
            {"events", "found if a span of their label overlaps them by " +
                           shortest(outcome.overlap) + " of their union"}};
}

Table event_table(const Score &score)
{
    Table rows = {{"class", "events", "found", "missed", "false", "precision", "recall", "F1"}};
    auto add = [&](const std::string &name, const EventCounts &counts) {
        std::size_t events = counts.found + counts.missed,
                    spans = counts.found + counts.false_spans;
        rows.push_back({name, to_string(events), to_string(counts.found), to_string(counts.missed),
                        to_string(counts.false_spans), percent(counts.found, spans),
                        percent(counts.found, events), percent(2 * counts.found, events + spans)});
    };
    for (const auto &[label, counts] : score.classes) {
        add(printable(label), counts);
    }
    add("(all)", score.total);
    return rows;
}

// Past the limit for a page, the shorter ones get no frames.
std::vector<std::vector<std::string>> film_strips(const RecordingsOutcome &outcome,
                                                  const std::vector<Chart> &charts)
{
    constexpr std::size_t most_strips = 100;
    std::vector<std::vector<std::string>> strips;
    std::vector<std::pair<std::size_t, std::size_t>> chosen; // charts and their mistakes
    auto mistake_at = [&](const auto &place) { return charts[place.first].mistakes[place.second]; };
    for (std::size_t chart = 0; chart < charts.size(); chart++) {
        strips.emplace_back(charts[chart].mistakes.size());
        for (std::size_t i = 0; i < strips.back().size(); i++) {
            chosen.emplace_back(chart, i);
        }
    }
    std::stable_sort(chosen.begin(), chosen.end(), [&](const auto &a, const auto &b) {
        return mistake_at(a).seconds() > mistake_at(b).seconds();
    });
    const Dataset &dataset = outcome.recordings.dataset;
    // Frames that cannot be read, as in damage, are left out.
    try_in_parallel("drawing", std::min(chosen.size(), most_strips), [&](std::size_t i) {
        const std::size_t chart = chosen[i].first;
        const Mistake mistake = mistake_at(chosen[i]);
        Video part = dataset.videos[outcome.timelines[chart].video];
        const double few_frames = 3 / std::min(dataset.format.frame_rate,
                                               part.frame_rate > 0 ? part.frame_rate : HUGE_VAL);
        for (double share : {1 / 6.0, 3 / 6.0, 5 / 6.0}) {
            part.start = std::max(0.0, std::min(mistake.start + share * mistake.seconds(),
                                                charts[chart].end - few_frames));
            part.end = part.start + few_frames;
            play_frames(part, dataset.format, [&](const Step &step) {
                if (step.index == 0) {
                    strips[chart][chosen[i].second] +=
                        picture_of(*step.frame, clock_text(step.seconds, 1), "");
                }
            });
        }
    });
    return strips;
}

std::string mistake_card(const Mistake &mistake, std::size_t number, const std::string &strip)
{
    auto name = [](const std::string &label) {
        return label.empty() ? "background " : bold(label);
    };
    return "<figure><figcaption>" + to_string(number) + ". " + name(mistake.marked) + "taken for " +
           name(mistake.found) + "<small>" + clock_text(mistake.start, 1) + " to " +
           clock_text(mistake.end, 1) + "</small></figcaption><div class=strip>" + strip +
           "</div></figure>\n";
}

} // namespace

Score score_of(const RecordingsOutcome &outcome, const Timeline *only)
{
    nlds::scorer scorer = nlds::make<nlds_scorer_create>(outcome.overlap);
    Score score;
    for (const Timeline &timeline : outcome.timelines) {
        if (!only || only == &timeline) {
            nlds::check(nlds_scorer_add(scorer, outcome.recordings.marked[timeline.video],
                                        timeline.found, timeline.start, timeline.end));
            score.seconds += timeline.end - timeline.start;
        }
    }
    score.frame_accuracy = nlds_scorer_get_frame_accuracy(scorer);
    score.event_f1 = nlds_scorer_get_event_f1(scorer);
    for (std::size_t i = 0; i < nlds_scorer_get_class_count(scorer); i++) {
        EventCounts &counts = score.classes[nlds_scorer_get_label(scorer, i)];
        nlds::check(
            nlds_scorer_get_events(scorer, i, &counts.found, &counts.false_spans, &counts.missed));
        score.total.found += counts.found;
        score.total.false_spans += counts.false_spans;
        score.total.missed += counts.missed;
    }
    return score;
}

std::string text_report(const RecordingsOutcome &outcome)
{
    Score score = score_of(outcome);
    return facts_text(protocol(outcome, score)) + "\n" + aligned(event_table(score)) + "\n" +
           facts_text({{"frames right", percent(score.frame_accuracy)},
                       {"event F1", percent(score.event_f1)}});
}

std::string html_report(const RecordingsOutcome &outcome)
{
    const Dataset &dataset = outcome.recordings.dataset;
    const Score score = score_of(outcome);
    std::vector<std::string> classes;
    for (const auto &each : score.classes) {
        classes.push_back(each.first);
    }
    std::vector<Chart> charts;
    for (const Timeline &timeline : outcome.timelines) {
        charts.push_back(chart_of(outcome.recordings.marked[timeline.video], timeline.found,
                                  timeline.start, timeline.end));
    }
    const std::vector<std::vector<std::string>> strips = film_strips(outcome, charts);

    std::string page = page_head(dataset.origin, "evaluation",
                                 "Event F1 " + percent(score.event_f1) + ", frames right " +
                                     percent(score.frame_accuracy),
                                 protocol(outcome, score)) +
                       "<h2>Events</h2>\n" + html_table(event_table(score)) +
                       "<h2>Recordings</h2>\n<p>What was marked lies above what was found. Numbers "
                       "point to the longest mistakes.</p>\n";
    for (std::size_t i = 0; i < charts.size(); i++) {
        const Timeline &timeline = outcome.timelines[i];
        const Score own = score_of(outcome, &timeline);
        page += "<h3>" + html_text(clip_name(dataset, timeline.video)) + " <small>frames right " +
                percent(own.frame_accuracy) + "; " + to_string(own.total.found) + " found, " +
                to_string(own.total.missed) + " missed, " + to_string(own.total.false_spans) +
                " false</small></h3>\n" + timeline_svg(charts[i], classes) +
                "<div class=\"cards small\">\n";
        for (std::size_t j = 0; j < strips[i].size(); j++) {
            page += mistake_card(charts[i].mistakes[j], j + 1, strips[i][j]);
        }
        page += "</div>\n";
    }
    return page + "</html>\n";
}

} // namespace video
