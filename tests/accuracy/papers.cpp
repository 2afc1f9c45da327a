// The two papers' experiments.
#include "accuracy.hpp"

#include "common/files.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <sstream>

namespace accuracy
{
namespace
{

using video::decimal;
using video::Method;
using Numbers = std::vector<double>;

// Percent correct on the Weizmann clips: table 1 of Chaudhry et al. in the order of kernel_names,
// and table 2 of Yuan et al.
const char *const published_for_kernel[] = {"94.44%", "95.66%", "93.44%", "92.33%"};
const char *const published_for_emd = "90.00%";
const char *const published_for_euclidean = "67.78%";

const Indices word_counts = {25, 50, 100, 200, 300, 500, 1000};

struct Curve {
    std::string name;
    Numbers correct; // one count for each x
};

struct Plot {
    std::string file, title, x_name;
    Indices x;
    std::vector<Curve> curves;
};

double percent(double correct, std::size_t total)
{
    return 100 * correct / static_cast<double>(total);
}

// Percent correct against a logarithmic x. Every other curve is dashed, as they may coincide.
std::string svg(const Plot &plot, std::size_t total)
{
    constexpr double left = 48, right = 380, top = 34, bottom = 224;
    const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7"};
    double floor = 50;
    for (const Curve &curve : plot.curves) {
        double least =
            percent(*std::min_element(curve.correct.begin(), curve.correct.end()), total);
        floor = std::min(floor, 10 * std::floor(least / 10));
    }
    auto log_x = [&](std::size_t i) { return std::log(static_cast<double>(plot.x[i])); };
    auto x_at = [&](std::size_t i) {
        double share = (log_x(i) - log_x(0)) / (log_x(plot.x.size() - 1) - log_x(0));
        return std::lround(left + 10 + share * (right - left - 20));
    };
    auto y_at = [&](double value) {
        return std::lround(bottom - (value - floor) / (100 - floor) * (bottom - top));
    };

    std::ostringstream out;
    auto text = [&](auto x, auto y, const char *anchor, const auto &words, const char *colour) {
        out << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "' fill='"
            << colour << "'>" << words << "</text>\n";
    };
    out << "<svg xmlns='http://www.w3.org/2000/svg' width='460' height='270' "
           "font-family='sans-serif' font-size='12'>\n<rect width='460' height='270' "
           "fill='#fff'/>\n";
    text(left, 19, "start", plot.title, "#000");
    text((left + right) / 2, bottom + 36, "middle", plot.x_name, "#555");
    for (int level = 100; level >= floor; level -= 10) {
        out << "<path d='M" << left << " " << y_at(level) << "H" << right << "' stroke='#ddd'/>\n";
        text(left - 6, y_at(level) + 4, "end", std::to_string(level) + "%", "#555");
    }
    for (std::size_t i = 0; i < plot.x.size(); i++) {
        text(x_at(i), bottom + 18, "middle", plot.x[i], "#555");
    }
    for (std::size_t row = 0; row < plot.curves.size(); row++) {
        const Curve &curve = plot.curves[row];
        out << "<polyline fill='none' stroke-width='2' stroke='" << colours[row]
            << (row % 2 == 1 ? "' stroke-dasharray='6 4" : "") << "' points='";
        for (std::size_t i = 0; i < plot.x.size(); i++) {
            out << (i > 0 ? " " : "") << x_at(i) << "," << y_at(percent(curve.correct[i], total));
        }
        out << "'/>\n";
        text(right + 10, std::lround(top) + 12 + 18 * row, "start", curve.name, colours[row]);
    }
    out << "</svg>\n";
    return out.str();
}

// Prints the plot's numbers, and draws it if asked to.
void present(const Study &study, const Plot &plot, int places)
{
    std::string rule = "|---|";
    std::cout << "\n" << plot.title << "\n\n| " << plot.x_name << " |";
    for (std::size_t x : plot.x) {
        std::cout << " " << x << " |";
        rule += "---|";
    }
    std::cout << "\n" << rule << "\n";
    for (const Curve &curve : plot.curves) {
        std::cout << "| " << curve.name << " |";
        for (double correct : curve.correct) {
            std::cout << " " << decimal(correct, places) << " |";
        }
        std::cout << "\n";
    }
    if (!study.plot_folder.empty()) {
        video::write_file(study.plot_folder + "/" + plot.file,
                          svg(plot, study.experiment.features.size()));
    }
}

std::size_t correct_with(const Study &study, const video::Settings &settings)
{
    return video::count_correct(study.experiment.dataset,
                                video::classes_of(study.experiment.dataset,
                                                  settings.method->cross_validate(
                                                      study.experiment, settings, study.context)));
}

video::Settings histogram_settings(const Method *method, std::size_t kernel, std::size_t bins)
{
    video::Settings settings;
    settings.method = method;
    settings.kernel = static_cast<nlds_kernel_type>(kernel);
    settings.bins = bins;
    return settings;
}

void sweep_bins(const Study &study, const Method *method, const char *file, const char *title)
{
    Plot plot{file, title, "bins", bin_counts, {}};
    for (std::size_t kernel = 0; kernel < video::kernel_names.size(); kernel++) {
        plot.curves.push_back({video::kernel_names[kernel], {}});
        for (std::size_t bins : bin_counts) {
            std::size_t correct = correct_with(study, histogram_settings(method, kernel, bins));
            plot.curves.back().correct.push_back(static_cast<double>(correct));
        }
    }
    present(study, plot, 0);
}

Numbers cuboid_counts(const Study &study, video::Distance distance, std::size_t words)
{
    video::Settings settings;
    settings.method = &video::cuboid_method;
    settings.distance = distance;
    settings.words = words;
    Numbers counts;
    for (; settings.seed < study.seed_count; settings.seed++) {
        counts.push_back(static_cast<double>(correct_with(study, settings)));
    }
    return counts;
}

} // namespace

double mean(const Numbers &values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::string seed_cells(const Numbers &counts, std::size_t total)
{
    std::string cells;
    for (double count : counts) {
        cells += (cells.empty() ? "" : ", ") + decimal(count, 0);
    }
    return cells + " | " + decimal(mean(counts), 1) + " | " +
           decimal(percent(mean(counts), total), 1) + "%";
}

void measure_hoof(const Study &study)
{
    std::cout << "\n| kernel | mean HOOF | Binet-Cauchy | the paper |\n|---|---|---|---|\n";
    for (std::size_t kernel = 0; kernel < video::kernel_names.size(); kernel++) {
        std::cout << "| " << video::kernel_names[kernel] << " | ";
        for (const Method *method : {&video::mean_method, &video::hoof_method}) {
            std::size_t correct =
                correct_with(study, histogram_settings(method, kernel, video::paper_bins));
            std::cout << video::score_text(correct, study.experiment.features.size()) << " | ";
        }
        std::cout << published_for_kernel[kernel] << " |\n";
    }
    sweep_bins(study, &video::mean_method, "accuracy-mean-hoof.svg", "Correct by mean HOOF");
    sweep_bins(study, &video::hoof_method, "accuracy-binet-cauchy.svg",
               "Correct by Binet-Cauchy kernel");
}

void measure_cuboids(const Study &study)
{
    Plot plot{
        "accuracy-words.svg", "Correct by cuboids, mean over seeds", "words", word_counts, {}};
    std::cout << "\n| distance | correct, by seed | mean | share | the paper |\n"
                 "|---|---|---|---|---|\n";
    for (video::Distance distance : {video::Distance::emd, video::Distance::euclidean}) {
        bool emd = distance == video::Distance::emd;
        Curve curve{emd ? "EMD" : "Euclidean", {}};
        for (std::size_t words : word_counts) {
            Numbers counts = cuboid_counts(study, distance, words);
            curve.correct.push_back(mean(counts));
            if (words == video::Settings().words) {
                std::cout << "| " << curve.name << " | "
                          << seed_cells(counts, study.experiment.features.size()) << " | "
                          << (emd ? published_for_emd : published_for_euclidean) << " |\n";
            }
        }
        plot.curves.push_back(curve);
    }
    present(study, plot, 1);
}

} // namespace accuracy
