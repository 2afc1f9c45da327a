#include "output/report.hpp"

#include "common/text.hpp"
#include "dataset/work.hpp"
#include "footage/playback.hpp"
#include "output/data_url.hpp"
#include "output/page.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

namespace video
{
namespace
{

constexpr std::size_t frames_in_strip = 3;

Facts protocol(const Outcome &outcome)
{
    const Dataset &dataset = outcome.experiment.dataset;
    std::size_t classes =
        std::set<std::size_t>(dataset.labels.begin(), dataset.labels.end()).size();
    return {{"clips", std::to_string(dataset.videos.size()) + " in " + std::to_string(classes) +
                          (classes == 1 ? " class" : " classes") + ", from " +
                          printable(dataset.origin) + bad_clips_text(dataset)},
            {"frames", format_text(dataset.format)},
            {"flow", dataset.format.flow.text()},
            {"method", outcome.method},
            {"protocol", outcome.experiment.folds.protocol},
            {"scored", "trimmed clips, which flatters a scan; --recordings scores whole videos"}};
}

std::string answer_name(const Dataset &dataset, std::size_t answer)
{
    return answer < dataset.class_names.size() ? dataset.class_names[answer] : "(no motion)";
}

// A heading, and a printable row for each class.
Table precision_and_recall(const Dataset &dataset, const Indices &predicted)
{
    std::vector<Indices> counts = confusion(dataset, predicted);
    Table rows = {{"class", "precision", "recall"}};
    for (std::size_t label = 0; label < counts.size(); label++) {
        auto share_of = [&](const Indices &all) {
            auto total = static_cast<std::size_t>(std::count(all.begin(), all.end(), label));
            return total > 0 ? score_text(counts[label][label], total) : "-";
        };
        rows.push_back(
            {printable(dataset.class_names[label]), share_of(predicted), share_of(dataset.labels)});
    }
    return rows;
}

// Classes are numbered when their names would not fit side by side.
std::string text_matrix(const Dataset &dataset, const Indices &predicted)
{
    constexpr std::size_t widest_heading = 90;
    std::size_t heading_width = 0;
    for (const std::string &name : dataset.class_names) {
        heading_width += text_width(printable(name)) + 2;
    }
    Table rows = {{""}};
    for (const Indices &counts : confusion(dataset, predicted)) {
        std::string name = printable(dataset.class_names[rows.size() - 1]);
        std::string number = std::to_string(rows.size());
        bool numbered = heading_width > widest_heading;
        rows[0].push_back(numbered ? number : name);
        rows.push_back({numbered ? number.append(" ").append(name) : name});
        for (std::size_t count : counts) {
            rows.back().push_back(std::to_string(count));
        }
    }
    if (rows[0].size() < rows[1].size()) {
        rows[0].push_back(answer_name(dataset, no_answer));
    }
    return aligned(rows);
}

void write_matrix(std::ostream &page, const Dataset &dataset, const Indices &predicted)
{
    auto heading = [&](std::size_t label, const char *scope) {
        std::string name = html_text(answer_name(dataset, label));
        page << "<th scope=" << scope << " title=\"" << name << "\"><span>" << name << "</span>";
    };
    std::vector<Indices> rows = confusion(dataset, predicted);
    page << "<h2>Confusion matrix</h2>\n<p>Rows are true labels, and columns are predicted ones."
            "</p>\n<div class=scroll><table>\n<thead><tr><th>";
    for (std::size_t label = 0; label < rows[0].size(); label++) {
        heading(label, "col");
    }
    page << "\n<tbody>";
    for (std::size_t label = 0; label < rows.size(); label++) {
        auto total = std::count(dataset.labels.begin(), dataset.labels.end(), label);
        page << "<tr>";
        heading(label, "row");
        for (std::size_t column = 0; column < rows[0].size(); column++) {
            std::size_t count = rows[label][column];
            if (count == 0) {
                page << "<td>";
            } else {
                double share = static_cast<double>(count) / static_cast<double>(total);
                page << "<td style=\"background:rgb("
                     << (column == label ? "46 160 120" : "235 87 70") << "/"
                     << decimal(0.2 + 0.55 * share, 2) << ")\">" << count;
            }
        }
        page << "<td class=total>" << rows[label][label] << "/" << total << "\n";
    }
    page << "</table></div>\n";
}

// Boxes around the cuboids centred near a frame. All that reach it would hide the actor.
std::string cuboid_boxes(const std::vector<double> &points, std::size_t frame)
{
    nlds::detector detector = nlds::make<nlds_detector_create>();
    double radius = std::ceil(3 * nlds_detector_get_sigma(detector));
    constexpr double reach = 2;
    std::ostringstream boxes;
    for (std::size_t i = 0; i < points.size(); i += NLDS_POINT_SIZE) {
        double delay = std::abs(points[i + 2] - static_cast<double>(frame));
        if (delay <= reach) {
            boxes << "<rect x=" << points[i] - radius << " y=" << points[i + 1] - radius
                  << " width=" << 2 * radius + 1 << " height=" << 2 * radius + 1
                  << " opacity=" << decimal(1 - delay / (reach + 1), 2) << " />";
        }
    }
    return boxes.str();
}

// Frames spread over the clip or, if there are cuboids, over those.
Indices sample_frames(const Features &features)
{
    Indices times, frames;
    for (std::size_t i = 0; i < features.points.size(); i += NLDS_POINT_SIZE) {
        times.push_back(static_cast<std::size_t>(features.points[i + 2]));
    }
    std::sort(times.begin(), times.end());
    std::size_t count = times.empty() ? features.frame_count : times.size();
    for (std::size_t i = 0; i < frames_in_strip; i++) {
        std::size_t middle = (2 * i + 1) * count / (2 * frames_in_strip);
        frames.push_back(times.empty() ? middle : times[middle]);
    }
    return frames;
}

std::string film_strip(const Video &source, const Format &format, const Features &features)
{
    Indices frames = sample_frames(features);
    std::ostringstream strip;
    auto draw = [&](const Step &step) {
        for (auto left = std::count(frames.begin(), frames.end(), step.index); left > 0; left--) {
            strip << picture_of(*step.frame, "frame " + std::to_string(step.index),
                                cuboid_boxes(features.points, step.index));
        }
    };
    play_frames(source, format, draw);
    return "<div class=strip>" + strip.str() + "</div>";
}

std::string own_strip(const Outcome &outcome, std::size_t index)
{
    const Experiment &experiment = outcome.experiment;
    return film_strip(experiment.dataset.videos[index], experiment.dataset.format,
                      experiment.features[index]);
}

std::string nearest_strip(const Outcome &outcome, std::size_t index)
{
    const std::optional<Neighbour> &nearest = outcome.verdicts[index].nearest;
    if (!nearest || !nearest->video) {
        return "";
    }
    Features length;
    length.frame_count = nearest->frame_count;
    return film_strip(*nearest->video, outcome.experiment.dataset.format, length);
}

std::string hoof_chart(const Outcome &outcome, std::size_t index)
{
    const Dataset &dataset = outcome.experiment.dataset;
    auto histograms = outcome.experiment.features[index].histograms;
    if (histograms.empty()) { // the method had no use for them
        histograms =
            extract(dataset.videos[index], dataset.format, {{paper_bins}}, dataset.cache.get())
                .histograms;
    }
    constexpr std::size_t most_columns = 1000;
    const auto &[bins, rows] = *histograms.begin();
    std::size_t frames = rows.size() / bins, columns = std::min(frames, most_columns);
    double peak = *std::max_element(rows.begin(), rows.end());
    std::vector<unsigned char> pixels;
    for (std::size_t bin = 0; bin < bins; bin++) {
        for (std::size_t column = 0; column < columns; column++) {
            double share = rows[column * frames / columns * bins + bin] / peak;
            pixels.push_back(static_cast<unsigned char>(std::lround(255 * std::sqrt(share))));
        }
    }
    double seconds = static_cast<double>(frames) / dataset.format.frame_rate;
    return "<div class=hoof><div class=angles><span>up</span><span>sideways</span><span>down"
           "</span></div><img alt=\"Directions of flow over time\" src=\"" +
           heat_map_url(nlds_image_u8(pixels.data(), columns, bins, 0)) +
           "\"><div class=times><span>0 s</span><span>" + decimal(seconds, 1) +
           " s</span></div></div>";
}

using Drawing = std::string(const Outcome &outcome, std::size_t index);

// One for each video; past the limit they are empty.
std::vector<std::string> draw_all(const Outcome &outcome, const Indices &videos, Drawing *draw)
{
    constexpr std::size_t most_drawn = 200;
    std::vector<std::string> drawings(videos.size());
    run_in_parallel("drawing", std::min(videos.size(), most_drawn),
                    [&](std::size_t i) { drawings[i] = draw(outcome, videos[i]); });
    return drawings;
}

// The remark and the content are HTML.
void write_card(std::ostream &page, const Dataset &dataset, std::size_t index,
                const std::string &remark, const std::string &content)
{
    page << "<figure><figcaption>" << bold(dataset.class_names[dataset.labels[index]]) << remark
         << "<small>" << html_text(clip_name(dataset, index)) << "</small></figcaption>" << content
         << "</figure>\n";
}

void write_cards(std::ostream &page, const Outcome &outcome, const Indices &videos, Drawing *draw)
{
    std::vector<std::string> drawings = draw_all(outcome, videos, draw);
    page << "<div class=cards>\n";
    for (std::size_t i = 0; i < videos.size(); i++) {
        write_card(page, outcome.experiment.dataset, videos[i], "", drawings[i]);
    }
    page << "</div>\n";
}

std::string evidence(const Verdict &verdict)
{
    auto guess = [](const Guess &each) {
        return bold(each.label) + decimal(100 * each.probability, 0) + "%";
    };
    std::string text;
    if (verdict.best.size() > 1) {
        text = guess(verdict.best[0]) + ", runner-up " + guess(verdict.best[1]) + "<br>";
    }
    if (verdict.nearest) {
        text += "nearest training clip: " + bold(verdict.nearest->label) + "<small>" +
                html_text(verdict.nearest->name) + "</small>";
    }
    return "<p>" + text + "</p>";
}

void write_misses(std::ostream &page, const Outcome &outcome, const Indices &missed)
{
    const Dataset &dataset = outcome.experiment.dataset;
    std::vector<std::string> own = draw_all(outcome, missed, own_strip),
                             nearest = draw_all(outcome, missed, nearest_strip);
    page << "<div class=cards>\n";
    for (std::size_t i = 0; i < missed.size(); i++) {
        const Verdict &verdict = outcome.verdicts[missed[i]];
        write_card(page, dataset, missed[i],
                   "taken for " + bold(verdict.label.value_or(answer_name(dataset, no_answer))),
                   own[i] + evidence(verdict) + nearest[i]);
    }
    page << "</div>\n";
}

// The first clip of each class that was labelled correctly or, failing that, its first.
Indices examples_of_classes(const Dataset &dataset, const Indices &predicted)
{
    std::map<std::size_t, std::size_t> by_class;
    for (std::size_t i = 0; i < predicted.size(); i++) {
        std::size_t label = dataset.labels[i];
        std::size_t &example = by_class.emplace(label, i).first->second;
        if (predicted[i] == label && predicted[example] != label) {
            example = i;
        }
    }
    Indices examples;
    for (const auto &each : by_class) {
        examples.push_back(each.second);
    }
    return examples;
}

std::string accuracy(const Dataset &dataset, const Indices &predicted)
{
    return score_text(count_correct(dataset, predicted), predicted.size());
}

} // namespace

std::vector<Indices> confusion(const Dataset &dataset, const Indices &predicted)
{
    std::size_t classes = dataset.class_names.size();
    bool unanswered = std::count(predicted.begin(), predicted.end(), no_answer) > 0;
    std::vector<Indices> rows(classes, Indices(classes + (unanswered ? 1 : 0)));
    for (std::size_t i = 0; i < predicted.size(); i++) {
        rows[dataset.labels[i]][std::min(predicted[i], classes)]++;
    }
    return rows;
}

std::string text_report(const Outcome &outcome)
{
    const Experiment &experiment = outcome.experiment;
    Indices predicted = classes_of(experiment.dataset, outcome.verdicts);
    std::ostringstream text;
    text << facts_text(protocol(outcome)) << "\n"
         << aligned(precision_and_recall(experiment.dataset, predicted))
         << "\nconfusion matrix (rows: true label, columns: predicted)\n"
         << text_matrix(experiment.dataset, predicted)
         << "\naccuracy: " << accuracy(experiment.dataset, predicted) << "\n";
    return text.str();
}

std::string html_report(const Outcome &outcome)
{
    const Experiment &experiment = outcome.experiment;
    Indices predicted = classes_of(experiment.dataset, outcome.verdicts);
    const Dataset &dataset = experiment.dataset;
    bool has_cuboids = !experiment.features[0].points.empty();
    std::ostringstream page;
    page << page_head(dataset.origin, "evaluation", "Accuracy " + accuracy(dataset, predicted),
                      protocol(outcome));
    write_matrix(page, dataset, predicted);
    page << "<h2>Precision and recall</h2>\n"
         << html_table(precision_and_recall(dataset, predicted));

    Indices missed;
    for (std::size_t i = 0; i < predicted.size(); i++) {
        if (predicted[i] != dataset.labels[i]) {
            missed.push_back(i);
        }
    }
    page << "<h2>Missed clips</h2>\n<p>"
         << (missed.empty() ? "None" : counted(missed.size(), "clip"))
         << (has_cuboids && !missed.empty() ? ", with the cuboids drawn" : "") << ".</p>\n";
    write_misses(page, outcome, missed);

    Indices examples = examples_of_classes(dataset, predicted);
    if (has_cuboids) {
        page
            << "<h2>Detected cuboids</h2>\n<p>Three frames from one clip of each class. A box is a "
               "cuboid centred within two frames, and fades with the time to its centre.</p>\n";
        write_cards(page, outcome, examples, own_strip);
    }
    page << "<h2>HOOF over time</h2>\n<p>One clip of each class. A column is one frame's histogram "
            "of flow directions, with left and right counted as one. Yellow marks the largest "
            "share of the motion, and purple none.</p>\n";
    write_cards(page, outcome, examples, hoof_chart);
    page << "</html>\n";
    return page.str();
}

} // namespace video
