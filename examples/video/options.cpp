#include "options.hpp"

#include "text.hpp"

#include <getopt.h>

#include <algorithm>
#include <charconv>

namespace video
{

const char *const usage = R"(Usage:
  nlds-video evaluate DIR [options]        cross-validate, and print the confusion matrix
  nlds-video train DIR -o MODEL [options]  learn from all of DIR
  nlds-video predict MODEL VIDEO...        print a line a video: path, label, score
  nlds-video scan MODEL VIDEO              print a line a span: start second, end second, label

DIR has one sub-folder of videos for each label.

Options of evaluate:
  --method NAME    fused    the recognizer (default)
                   hoof     histograms of flow and a Binet-Cauchy kernel
                   mean     time averages of those histograms, as a baseline
                   cuboids  Log-Euclidean covariances and a codebook
  --group REGEX    its first match in a file's name is the group; one group is left out
                   at a time (default: ten stratified folds)
  --report FILE    also write a self-contained HTML page
  --kernel NAME    hoof, mean: geodesic (default), chi2, mdpa or hist
  --distance NAME  cuboids: emd (default) or euclidean

Options of evaluate and train:
  --bins N         hoof, mean (default 32), fused: bins in a histogram
  --order N        hoof (default 3), fused: order of the dynamical systems
  --words N        cuboids (default 300), fused: words in the codebook
  --seed N         seed of the codebook and the stratified folds (default 0)

Options of train:
  -o, --output MODEL  the file to write

Options of predict and scan:
  --reject         for video unlike the training clips, predict says "unknown" and scan
                   prints no span

  -h, --help       show this text
  --version        show the version
)";

namespace
{

// Options without a letter all have the code 0, and are told apart by name.
const option known_options[] = {
    {"method", required_argument, nullptr, 0},   {"group", required_argument, nullptr, 0},
    {"report", required_argument, nullptr, 0},   {"kernel", required_argument, nullptr, 0},
    {"distance", required_argument, nullptr, 0}, {"bins", required_argument, nullptr, 0},
    {"order", required_argument, nullptr, 0},    {"words", required_argument, nullptr, 0},
    {"seed", required_argument, nullptr, 0},     {"output", required_argument, nullptr, 'o'},
    {"reject", no_argument, nullptr, 0},         {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, 0},        {nullptr, 0, nullptr, 0},
};

struct Command {
    std::string name, synopsis, options;
    std::size_t least_operands, most_operands;
};

const Command commands[] = {
    {"evaluate", "DIR", " method group report kernel distance bins order words seed ", 1, 1},
    {"train", "DIR -o MODEL", " output bins order words seed ", 1, 1},
    {"predict", "MODEL VIDEO...", " reject ", 2, SIZE_MAX},
    {"scan", "MODEL VIDEO", " reject ", 2, 2},
};

// In the order of Method's values.
const char *const method_options[] = {" bins order words seed ", " kernel bins order ",
                                      " kernel bins ", " distance words seed "};

using Given = std::map<std::string, std::string>;

bool lists(const std::string &names, const std::string &name)
{
    return names.find(" " + name + " ") != std::string::npos;
}

Given read_arguments(int count, char **arguments, std::vector<std::string> &operands)
{
    Given given;
    for (;;) {
        int index = 0, position = optind;
        int code = getopt_long(count, arguments, "-:ho:", known_options, &index);
        if (code == -1) {
            break;
        }
        if (code == '?' || code == ':') {
            throw UsageError(printable(arguments[position]) +
                             (code == '?' ? " is not an option" : " needs a value"));
        }
        if (code == 1) {
            operands.emplace_back(optarg);
        } else {
            const char *name = code == 'o'   ? "output"
                               : code == 'h' ? "help"
                                             : known_options[index].name;
            given[name] = optarg ? optarg : "";
        }
    }
    operands.insert(operands.end(), arguments + optind, arguments + count);
    return given;
}

std::optional<std::string> text_of(const Given &given, const std::string &name)
{
    auto found = given.find(name);
    if (found == given.end()) {
        return std::nullopt;
    }
    if (found->second.empty()) {
        throw UsageError("--" + name + " needs a value");
    }
    return found->second;
}

// The first choice is the default.
std::size_t choice_of(const Given &given, const std::string &name,
                      const std::vector<std::string> &choices)
{
    std::string text = text_of(given, name).value_or(choices[0]);
    std::string listed;
    for (std::size_t i = 0; i < choices.size(); i++) {
        if (choices[i] == text) {
            return i;
        }
        listed += (i == 0 ? "" : i + 1 < choices.size() ? ", " : " or ") + choices[i];
    }
    throw UsageError("--" + name + " must be " + listed + ", not " + printable(text));
}

std::optional<std::uint64_t> number_of(const Given &given, const std::string &name,
                                       std::uint64_t least, std::uint64_t most)
{
    std::optional<std::string> text = text_of(given, name);
    if (!text) {
        return std::nullopt;
    }
    std::uint64_t number = 0;
    const char *end = text->c_str() + text->size();
    std::from_chars_result result = std::from_chars(text->c_str(), end, number);
    if (result.ec != std::errc() || result.ptr != end || number < least || number > most) {
        throw UsageError("--" + name + " must be a whole number from " + std::to_string(least) +
                         " to " + std::to_string(most) + ", not " + printable(*text));
    }
    return number;
}

Settings settings_of(const Given &given)
{
    std::size_t method = choice_of(given, "method", method_names);
    for (const char *name : {"kernel", "distance", "bins", "order", "words", "seed"}) {
        bool deals_folds = name == std::string("seed") && given.count("group") == 0;
        if (given.count(name) > 0 && !lists(method_options[method], name) && !deals_folds) {
            throw UsageError(std::string("--") + name + " does not apply to --method " +
                             method_names[method] +
                             (name == std::string("seed") ? " with --group" : ""));
        }
    }
    Settings settings;
    settings.method = static_cast<Method>(method);
    settings.kernel = static_cast<nlds_kernel_type>(choice_of(given, "kernel", kernel_names));
    settings.distance = static_cast<Distance>(choice_of(given, "distance", distance_names));
    bool fused = settings.method == Method::fused;
    settings.bins =
        number_of(given, "bins", 2, fused ? NLDS_RECOGNIZER_MAX_BINS : NLDS_HOOF_MAX_BINS);
    settings.order =
        number_of(given, "order", 1, fused ? NLDS_RECOGNIZER_MAX_ORDER : NLDS_SYSTEM_MAX_ORDER);
    settings.words =
        number_of(given, "words", 1, fused ? NLDS_RECOGNIZER_MAX_WORDS : NLDS_CODEBOOK_MAX_WORDS);
    settings.seed = number_of(given, "seed", 0, UINT64_MAX).value_or(0);
    return settings;
}

const Command &command_named(const std::string &name)
{
    for (const Command &command : commands) {
        if (command.name == name) {
            return command;
        }
    }
    throw UsageError(printable(name) + " is not a command: use evaluate, train, predict or scan");
}

} // namespace

Options parse_options(int count, char **arguments)
{
    Options options;
    std::vector<std::string> &operands = options.operands;
    Given given = read_arguments(count, arguments, operands);
    for (const char *request : {"help", "version"}) {
        if (given.count(request) > 0) {
            options.command = request;
            return options;
        }
    }
    if (operands.empty()) {
        throw UsageError("a command is needed: evaluate, train, predict or scan");
    }
    const Command &command = command_named(operands[0]);
    operands.erase(operands.begin());
    for (const auto &option : given) {
        if (!lists(command.options, option.first)) {
            throw UsageError("--" + option.first + " does not apply to " + command.name);
        }
    }
    options.command = command.name;
    options.settings = settings_of(given);
    options.group = text_of(given, "group");
    options.report = text_of(given, "report");
    options.output = text_of(given, "output");
    options.reject = given.count("reject") > 0;
    if (operands.size() < command.least_operands || operands.size() > command.most_operands ||
        (command.name == "train" && !options.output)) {
        throw UsageError(command.name + " takes " + command.synopsis);
    }
    return options;
}

} // namespace video
