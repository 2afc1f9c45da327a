// The parts of the accuracy measurement. Each prints Markdown.
#ifndef ACCURACY_ACCURACY_HPP
#define ACCURACY_ACCURACY_HPP

#include "methods/fused_method.hpp"

namespace accuracy
{

using video::Indices;

struct Study {
    video::Experiment experiment;
    nlds::context context;
    nlds::recognizer settings; // untrained; shapes the clips
    std::size_t seed_count = 3;
    std::string plot_folder; // empty for no plots
};

inline const Indices bin_counts = {4, 8, 12, 16, 24, 32, 48, 64, 96};

void measure_hoof(const Study &study);
void measure_cuboids(const Study &study);

// The rows of the recognizer's table, and "scan".
std::vector<std::string> recognizer_parts();
void measure_recognizer(const Study &study, const std::vector<std::string> &parts);

// Measurements on the clips as they are, by name.
extern const std::map<std::string, void (*)(const Study &)> classifier_parts;

double mean(const std::vector<double> &values);

// Table cells for counts of correct clips, one a seed: "82, 80, 83 | 81.7 | 90.7%".
std::string seed_cells(const std::vector<double> &counts, std::size_t total);

} // namespace accuracy

#endif
