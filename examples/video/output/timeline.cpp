#include "output/timeline.hpp"

#include "common/text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace video
{
namespace
{

// In the drawing's pixels.
constexpr double width = 1000, left = 60, right = 975, bar_height = 26;
constexpr double marked_top = 20, found_top = 50, axis_top = 78, legend_top = 112, line_height = 20;

// Both read on a light ground and on a dark one.
const std::string ink = "#7d8694", warning = "#eb5746";

// Okabe and Ito's, which the colour-blind tell apart; then hues a golden angle apart.
std::string colour_of(const std::string &label, const std::vector<std::string> &classes)
{
    const std::vector<std::string> first = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                            "#56b4e9", "#d55e00", "#f0e442"};
    auto index = static_cast<std::size_t>(std::find(classes.begin(), classes.end(), label) -
                                          classes.begin());
    return index < first.size() ? first[index]
                                : "hsl(" + std::to_string(index * 137 % 360) + ",45%," +
                                      (index % 2 ? "40%)" : "70%)");
}

std::string attribute(const char *name, double value)
{
    return std::string(" ") + name + "=\"" + decimal(value, 1) + "\"";
}

// The title is markup.
std::string box(double x, double y, double box_width, double height, const std::string &colour,
                const std::string &title = "")
{
    return "<rect" + attribute("x", x) + attribute("y", y) + attribute("width", box_width) +
           attribute("height", height) + " fill=\"" + colour + "\">" +
           (title.empty() ? "" : "<title>" + title + "</title>") + "</rect>";
}

std::string text(double x, double y, const char *anchor, const std::string &markup,
                 const std::string &colour = ink)
{
    return "<text" + attribute("x", x) + attribute("y", y) + " text-anchor=\"" + anchor +
           "\" fill=\"" + colour + "\">" + markup + "</text>";
}

double x_at(const Chart &chart, double seconds)
{
    return left + (right - left) * (seconds - chart.start) / (chart.end - chart.start);
}

// An event of a second in hours of video stays visible, and one that follows its like stays apart.
double width_of(const Chart &chart, double start, double end)
{
    return std::max(x_at(chart, end) - x_at(chart, start) - 0.7, 1.0);
}

std::string bar(const Chart &chart, const char *name, double top, const std::vector<Bout> &bouts,
                const std::vector<std::string> &classes)
{
    std::string svg = text(left - 8, top + 17, "end", name) +
                      box(left, top, right - left, bar_height, ink + "26");
    for (const Bout &bout : bouts) {
        svg += box(x_at(chart, bout.start), top, width_of(chart, bout.start, bout.end), bar_height,
                   colour_of(bout.label, classes),
                   html_text(bout.label) + ", " + clock_text(bout.start, 1) + " to " +
                       clock_text(bout.end, 1));
    }
    return svg;
}

std::string axis(const Chart &chart)
{
    constexpr double most_ticks = 12;
    const double least_step = (chart.end - chart.start) / most_ticks,
                 steps[] = {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800};
    const double *round_step = std::lower_bound(std::begin(steps), std::end(steps), least_step);
    const double step =
        round_step != std::end(steps) ? *round_step : 3600 * std::ceil(least_step / 3600);
    std::string svg;
    for (auto tick = std::llround(std::ceil(chart.start / step));
         step * static_cast<double>(tick) <= chart.end; tick++) {
        double seconds = step * static_cast<double>(tick), x = x_at(chart, seconds);
        svg += box(x - 0.5, axis_top, 1, 5, ink) +
               text(x, axis_top + 19, "middle", clock_text(seconds, 0));
    }
    return svg;
}

// Sets `bottom` to where it ends.
std::string legend(const Chart &chart, const std::vector<std::string> &classes, double &bottom)
{
    constexpr double swatch = 12, letter_width = 7.5, gap = 18;
    std::set<std::string> shown;
    for (const std::vector<Bout> *bouts : {&chart.marked, &chart.found}) {
        for (const Bout &bout : *bouts) {
            shown.insert(bout.label);
        }
    }
    std::string svg;
    double x = left, y = legend_top;
    for (const std::string &label : shown) {
        double room =
            swatch + gap + letter_width * static_cast<double>(text_width(printable(label)));
        if (x > left && x + room > width) {
            x = left;
            y += line_height;
        }
        svg += box(x, y, swatch, swatch, colour_of(label, classes)) +
               text(x + swatch + 4, y + 11, "start", html_text(label));
        x += room;
    }
    bottom = shown.empty() ? y : y + line_height;
    return svg;
}

std::string label_at(const std::vector<Bout> &bouts, double seconds)
{
    auto later = std::partition_point(bouts.begin(), bouts.end(),
                                      [&](const Bout &bout) { return bout.end <= seconds; });
    return later != bouts.end() && later->start <= seconds ? later->label : "";
}

std::vector<Mistake> longest_mistakes(const Chart &chart)
{
    constexpr std::size_t most_mistakes = 3;
    constexpr double least_seconds = 0.2; // people mark no more exactly
    std::set<double> edges = {chart.end};
    for (const std::vector<Bout> *bouts : {&chart.marked, &chart.found}) {
        for (const Bout &bout : *bouts) {
            edges.insert({bout.start, bout.end});
        }
    }
    std::vector<Mistake> mistakes;
    double start = chart.start;
    for (double end : edges) {
        Mistake stretch = {start, end, label_at(chart.marked, start), label_at(chart.found, start)};
        if (stretch.marked != stretch.found && stretch.seconds() >= least_seconds) {
            mistakes.push_back(stretch);
        }
        start = end;
    }
    std::stable_sort(mistakes.begin(), mistakes.end(),
                     [](const Mistake &a, const Mistake &b) { return a.seconds() > b.seconds(); });
    mistakes.resize(std::min(mistakes.size(), most_mistakes));
    std::sort(mistakes.begin(), mistakes.end(),
              [](const Mistake &a, const Mistake &b) { return a.start < b.start; });
    return mistakes;
}

} // namespace

Chart chart_of(const nlds_intervals *marked, const nlds_intervals *found, double start, double end)
{
    Chart chart = {start, end, bouts_of(marked, start, end), bouts_of(found, start, end), {}};
    chart.mistakes = longest_mistakes(chart);
    return chart;
}

std::string timeline_svg(const Chart &chart, const std::vector<std::string> &classes)
{
    double height = 0;
    std::string svg = bar(chart, "marked", marked_top, chart.marked, classes) +
                      bar(chart, "found", found_top, chart.found, classes) + axis(chart) +
                      legend(chart, classes, height);
    for (std::size_t i = 0; i < chart.mistakes.size(); i++) {
        const Mistake &mistake = chart.mistakes[i];
        svg += box(x_at(chart, mistake.start), marked_top - 5,
                   width_of(chart, mistake.start, mistake.end), 3, warning) +
               text(x_at(chart, mistake.start + mistake.seconds() / 2), marked_top - 8, "middle",
                    std::to_string(i + 1), warning);
    }
    return "<svg class=\"timeline\" xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"0 "
           "0 " +
           decimal(width, 0) + " " + decimal(height, 0) +
           "\" font-family=\"sans-serif\" font-size=\"13\">" + svg + "</svg>\n";
}

std::string clock_text(double seconds, int places)
{
    const double scale = std::pow(10, places);
    seconds = std::round(seconds * scale) / scale;
    const auto minutes = static_cast<std::size_t>(seconds / 60);
    const double rest = seconds - 60 * static_cast<double>(minutes);
    return (minutes >= 60 ? std::to_string(minutes / 60) + (minutes % 60 < 10 ? ":0" : ":") : "") +
           std::to_string(minutes % 60) + (rest < 10 ? ":0" : ":") + decimal(rest, places);
}

} // namespace video
