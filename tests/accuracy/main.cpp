// Reproduces the tables and plots of docs/accuracy.md, with the code that nlds-video runs.
#include "accuracy.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "footage/source.hpp"

#include <getopt.h>

#include <algorithm>
#include <iostream>

namespace
{

const char *const usage = R"(Usage: tests/accuracy/run.sh DIR [PART...] [options]

DIR has one sub-folder of videos for each label. The parts, by default all:
  hoof, cuboids, recognizer
or single measurements of the recognizer, on the clips as they are:
  folds, cues, landmarks, rare, unknown
or on altered and joined ones:
  clean, mirrored, doubled, contrast, dark, repeated, lead-in, pan, zoom, roll, short,
  flicker, bands, clock, rain, bystander, passes, scan

  --group REGEX   the group that is left out at a time (default ^[a-z]+)
  --seeds N       use seeds 0 to N - 1 (default 3)
  --plots FOLDER  write the SVG plots there
)";

bool take(std::vector<std::string> &parts, const std::string &name)
{
    std::size_t count = parts.size();
    parts.erase(std::remove(parts.begin(), parts.end(), name), parts.end());
    return parts.size() < count;
}

void run(accuracy::Study &study, const std::string &folder, const std::string &group,
         std::vector<std::string> parts)
{
    bool all = parts.empty();
    bool hoof = take(parts, "hoof") || all;
    bool cuboids = take(parts, "cuboids") || all;
    bool whole_recognizer = take(parts, "recognizer") || all;
    std::vector<std::string> recognizer_parts;
    for (const std::string &name : accuracy::recognizer_parts()) {
        if (take(parts, name) || whole_recognizer) {
            recognizer_parts.push_back(name);
        }
    }
    std::vector<void (*)(const accuracy::Study &)> classifier_parts;
    for (const auto &[name, measure] : accuracy::classifier_parts) {
        if (take(parts, name) || whole_recognizer) {
            classifier_parts.push_back(measure);
        }
    }
    if (!parts.empty()) {
        throw std::runtime_error(video::printable(parts[0]) + " is not a part; see --help");
    }
    if (!study.plot_folder.empty()) {
        video::require_writable(study.plot_folder + "/accuracy-words.svg");
    }

    video::Experiment &experiment = study.experiment;
    video::Dataset &dataset = experiment.dataset = video::read_dataset(folder);
    video::match_groups(dataset, group);
    experiment.folds = video::group_folds(dataset);
    study.context = nlds::make<nlds_context_create>();
    std::cout << std::unitbuf << dataset.videos.size() << " clips; " << experiment.folds.protocol
              << "\n";
    if (hoof || cuboids) {
        dataset.format.flow = video::FlowSettings(video::hoof_method.flow);
        video::Wanted wanted = cuboids
                                   ? video::cuboid_method.wanted({}, dataset.format, study.settings)
                                   : video::Wanted();
        wanted.bin_counts = hoof ? accuracy::bin_counts : video::Indices();
        experiment.features = video::extract_all(dataset, wanted);
    }
    if (hoof) {
        accuracy::measure_hoof(study);
    }
    if (cuboids) {
        accuracy::measure_cuboids(study);
    }
    if (!recognizer_parts.empty() || !classifier_parts.empty()) {
        dataset.format = video::format_for({}, dataset.format);
        study.settings = video::make_recognizer({}, dataset.format);
        experiment.features = video::extract_all(dataset, {{}, false, study.settings});
    }
    for (auto measure : classifier_parts) {
        measure(study);
    }
    if (!recognizer_parts.empty()) {
        accuracy::measure_recognizer(study, recognizer_parts);
    }
}

} // namespace

int main(int count, char **arguments)
try {
    const option known_options[] = {{"group", required_argument, nullptr, 'g'},
                                    {"seeds", required_argument, nullptr, 's'},
                                    {"plots", required_argument, nullptr, 'p'},
                                    {"help", no_argument, nullptr, 'h'},
                                    {}};
    accuracy::Study study;
    std::string group = "^[a-z]+";
    int code = 0;
    while ((code = getopt_long(count, arguments, "h", known_options, nullptr)) != -1) {
        if (code == 'g') {
            group = optarg;
        } else if (code == 's') {
            study.seed_count = std::strtoul(optarg, nullptr, 10);
        } else if (code == 'p') {
            study.plot_folder = optarg;
        } else {
            break;
        }
    }
    if (code != -1 || optind == count || study.seed_count < 1 || study.seed_count > 100) {
        (code == 'h' ? std::cout : std::cerr) << usage;
        return code == 'h' ? 0 : 2;
    }
    video::set_up_libraries();
    run(study, arguments[optind], group, {arguments + optind + 1, arguments + count});
    return 0;
} catch (const std::exception &failure) {
    std::cerr << failure.what() << "\n";
    return 1;
}
