// nlds-video: evaluates, trains and applies libnlds on video files.
#include "files.hpp"
#include "options.hpp"
#include "report.hpp"
#include "text.hpp"
#include "work.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>

namespace video
{
namespace
{

using nlds::check;
using nlds::make;

void print(const std::string &text)
{
    if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) == EOF) {
        throw std::runtime_error(std::string("cannot write the output: ") + std::strerror(errno));
    }
}

void evaluate(const Options &options)
{
    const Settings &settings = options.settings;
    if (options.report) {
        require_writable(*options.report);
    }
    Experiment experiment{read_dataset(options.operands[0]), {}, {}};
    // A cuboid is a fixed number of pixels wide, so clips compare only at one scale.
    experiment.dataset.format.may_enlarge = settings.method == Method::cuboids;
    const Dataset &dataset = experiment.dataset;
    if (options.report) {
        require_no_video_at(dataset, *options.report);
    }
    experiment.folds = options.group ? group_folds(dataset, *options.group)
                                     : stratified_folds(dataset, settings.seed);

    Wanted wanted;
    if (settings.method == Method::hoof || settings.method == Method::mean || options.report) {
        wanted.bin_counts = {settings.bins.value_or(paper_bins)};
    }
    wanted.cuboids = settings.method == Method::cuboids;
    nlds::recognizer recognizer;
    if (settings.method == Method::fused) {
        recognizer = make_recognizer(settings, dataset.format);
        wanted.recognizer = recognizer;
    }
    experiment.features = extract_all(dataset, wanted);

    nlds::context context = make<nlds_context_create>();
    Indices predicted = cross_validate(experiment, settings, context);
    print(text_report(experiment, settings, predicted));
    if (options.report) {
        write_file(*options.report, html_report(experiment, settings, predicted));
    }
}

// Each of the library's stages gets a bar.
int show_stage(void *user_data, const char *stage, std::size_t done, std::size_t total) noexcept
{
    static_cast<std::optional<Progress> *>(user_data)->emplace(stage, total, done);
    return 0;
}

void train_model(const Options &options, const std::string &model_path)
{
    require_replaceable(model_path);
    Experiment experiment{read_dataset(options.operands[0]), {}, {}};
    const Dataset &dataset = experiment.dataset;
    require_no_video_at(dataset, model_path);
    nlds::recognizer recognizer = make_recognizer(options.settings, dataset.format);
    experiment.features = extract_all(dataset, {{}, false, recognizer});

    std::optional<Progress> bar;
    nlds::context context = make<nlds_context_create>();
    check(nlds_context_set_progress(context, show_stage, &bar));
    recognizer = train(experiment, options.settings, context, std::nullopt);
    bar.reset();
    check(nlds_recognizer_save_file(recognizer, model_path.c_str()));
    print("trained on " + std::to_string(dataset.videos.size()) + " clips in " +
          std::to_string(dataset.class_names.size()) + " classes; wrote " + printable(model_path) +
          "\n");
}

Format format_of(const nlds_recognizer *model)
{
    return {nlds_recognizer_get_working_height(model), nlds_recognizer_get_frame_rate(model)};
}

std::string prediction_line(const nlds_recognizer *model, const std::string &path, bool reject)
{
    Features features = extract(probe(path), format_of(model), {{}, false, model});
    std::string label = "unknown";
    double score = 0;
    if (nlds_clip_has_motion(features.clip)) {
        nlds::prediction prediction = make<nlds_recognizer_predict>(model, nullptr, features.clip);
        score = nlds_prediction_get_score(prediction);
        if (!reject || nlds_prediction_get_familiarity(prediction) >= NLDS_UNFAMILIAR) {
            label = nlds_prediction_get_label(prediction);
        }
    } else if (!reject) {
        throw motionless(path, features);
    }
    return table_field(path) + "\t" + table_field(label) + "\t" + decimal(score, 3) + "\n";
}

// A video that fails does not cost the others their lines.
void predict(const Options &options)
{
    nlds::recognizer model = make<nlds_recognizer_load_file>(options.operands[0].c_str());
    std::vector<std::string> lines(options.operands.size() - 1);
    std::exception_ptr failure;
    try {
        run_in_parallel("reading clips", lines.size(), [&](std::size_t i) {
            lines[i] = prediction_line(model, options.operands[i + 1], options.reject);
        });
    } catch (const std::runtime_error &) {
        failure = std::current_exception();
    }
    for (const std::string &line : lines) {
        print(line);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

struct Spans {
    double frame_rate;
    std::string unprinted;
};

void note_span(void *user_data, std::size_t start, std::size_t end, const char *label,
               double) noexcept
{
    Spans &spans = *static_cast<Spans *>(user_data);
    for (std::size_t frame : {start, end}) {
        spans.unprinted += decimal(static_cast<double>(frame) / spans.frame_rate, 2) + "\t";
    }
    spans.unprinted += table_field(label) + "\n";
}

void scan(const Options &options)
{
    nlds::recognizer model = make<nlds_recognizer_load_file>(options.operands[0].c_str());
    Video source = probe(options.operands[1]);
    Player player(source, format_of(model));
    Spans spans{player.frame_rate(), ""};
    nlds::scanner scanner = make<nlds_scanner_create>(model, note_span, &spans);
    if (options.reject) {
        check(nlds_scanner_set_least_familiarity(scanner, NLDS_UNFAMILIAR));
    }

    nlds::context context = make<nlds_context_create>();
    Progress progress("scanning frames",
                      static_cast<std::size_t>(source.seconds * spans.frame_rate));
    auto print_spans = [&] {
        if (!spans.unprinted.empty()) {
            progress.wipe();
            print(std::exchange(spans.unprinted, ""));
        }
    };
    for (std::size_t done = 1; player.next(); done++) {
        check(nlds_scanner_add_frame(scanner, context, player.frame(), player.flow()));
        print_spans();
        progress.show(done);
    }
    check(nlds_scanner_finish(scanner, context));
    print_spans();
}

void run(const Options &options)
{
    if (options.command == "help") {
        print(usage);
    } else if (options.command == "version") {
        print(std::string("nlds-video ") + nlds_version_string() + "\n");
    } else if (options.command == "evaluate") {
        evaluate(options);
    } else if (options.command == "train") {
        train_model(options, options.output.value_or(""));
    } else if (options.command == "predict") {
        predict(options);
    } else {
        scan(options);
    }
}

} // namespace
} // namespace video

int main(int count, char **arguments)
{
    try {
        video::set_up_opencv();
        video::run(video::parse_options(count, arguments));
        return 0;
    } catch (const video::UsageError &mistake) {
        video::tell(std::string(mistake.what()) + "; see nlds-video --help");
        return 2;
    } catch (const nlds::error &failure) {
        video::tell(video::printable(failure.what()));
    } catch (const std::bad_alloc &) {
        video::tell("out of memory");
    } catch (const std::exception &failure) {
        video::tell(failure.what());
    }
    return 1;
}
