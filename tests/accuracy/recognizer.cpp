// The recognizer, trained on clean clips and tested on altered and on joined ones.
#include "accuracy.hpp"

#include "common/text.hpp"
#include "dataset/work.hpp"
#include "footage/playback.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <numeric>

namespace accuracy
{
namespace
{

using nlds::check;
using std::to_string;
using Texts = std::vector<std::string>;

// One for each fold and seed.
using Models = std::vector<std::vector<nlds::recognizer>>;

struct Alteration {
    std::string name, description;
    std::string filter; // ffmpeg's, with FRAMES for the clip's length and [1] for a walk; or empty
};

const Alteration alterations[] = {
    {"clean", "none", ""},
    {"mirrored", "mirrored", "hflip"},
    {"doubled", "twice the size", "scale=2*iw:2*ih"},
    {"contrast", "half the contrast", "lutrgb=r=64+val/2:g=64+val/2:b=64+val/2"},
    {"dark", "a quarter of the light, with noise", "format=gray,lut=c0=val/4,noise=c0s=3:c0f=t"},
    {"repeated", "every fourth frame repeated", "setpts=N+floor(N/4),fps=source_fps"},
    {"lead-in", "a still lead-in of 25 frames", "tpad=start=25:start_mode=clone"},
    // What leaves at one side enters at the other. The middle frame is in place.
    {"pan", "a pan of a pixel a frame",
     "split,hstack,crop=w=iw/2:x='mod(n-floor(FRAMES/2),ow)':y=0"},
    {"zoom", "a zoom of 0.3% a frame",
     "perspective=x0=W*0.0015*in:y0=H*0.0015*in:x1=W-W*0.0015*in:y1=H*0.0015*in:"
     "x2=W*0.0015*in:y2=H-H*0.0015*in:x3=W-W*0.0015*in:y3=H-H*0.0015*in:eval=frame"},
    {"roll", "a camera that rocks by 3 degrees", "rotate=0.05*sin(n/5)"},
    {"short", "the first 20 frames only", "trim=end_frame=20"},
    {"flicker", "flicker of 8% at 5 Hz",
     "format=gray,geq='clip(p(X,Y)*(1+0.08*sin(10*PI*T)),0,255)'"},
    {"bands", "the same as rolling bands",
     "format=gray,geq='clip(p(X,Y)*(1+0.08*sin(10*PI*T+PI*Y/24)),0,255)'"},
    {"clock", "a burnt-in clock with milliseconds",
     "scale=2*iw:2*ih,drawtext=text='%{pts\\:hms}':fontsize=14:fontcolor=white:borderw=1:x=5:y=5"},
    {"rain", "streaks of rain",
     "format=gray,split[dry][sky];[sky]scale=iw:ih/10,geq='50*lt(random(0),0.006)'[drops];"
     "[drops][dry]scale2ref=flags=neighbor[streaks][ground];[ground][streaks]blend=addition"},
    {"bystander", "a small passer-by at the side",
     "pad=1.4*iw:ih:color=gray[wide];[1]scale=0.4*iw:0.4*ih,loop=-1:1000,setpts=N/FRAME_RATE/"
     "TB[far];"
     "[wide][far]overlay=W-w:0:shortest=1"},
    {"passes", "three passes, a second apart",
     "tpad=stop=25:stop_mode=clone,split=3[first][second][third];[second]hflip[back];"
     "[first][back][third]concat=3"},
};

class TemporaryFolder
{
  public:
    TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "nlds-accuracy-XXXXXX")
    {
        if (!mkdtemp(path_.data())) {
            throw std::runtime_error("cannot make a temporary folder like " + path_);
        }
    }
    TemporaryFolder(const TemporaryFolder &) = delete;
    TemporaryFolder &operator=(const TemporaryFolder &) = delete;
    ~TemporaryFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    // Uncompressed, so that nothing but the filter changes the pixels.
    std::string add_output(Texts &arguments, const std::string &name) const
    {
        std::string path = path_ + "/" + name + ".nut";
        arguments.insert(arguments.end(),
                         {"-an", "-c:v", "rawvideo", "-pix_fmt", "bgr24", "file:" + path});
        return path;
    }

  private:
    std::string path_;
};

void ffmpeg(Texts arguments)
{
    arguments.insert(arguments.begin(), {"ffmpeg", "-nostdin", "-v", "error"});
    std::vector<char *> pointers(arguments.size() + 1);
    std::transform(arguments.begin(), arguments.end(), pointers.begin(),
                   [](std::string &argument) { return argument.data(); });
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, "ffmpeg", nullptr, nullptr, pointers.data(), environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0) {
        throw std::runtime_error("ffmpeg is missing, or failed");
    }
}

// Filters that bring a video to the working frame rate, in pixels that can be cropped anywhere.
std::string steady(const Study &study)
{
    return "fps=" + to_string(study.experiment.dataset.format.frame_rate) + ",format=bgr24";
}

Models train_all(const Study &study)
{
    Models models(study.experiment.folds.names.size());
    video::run_in_parallel("training", models.size(), [&](std::size_t fold) {
        for (video::Settings settings; settings.seed < study.seed_count; settings.seed++) {
            models[fold].push_back(video::train(study.experiment, settings, nullptr, fold));
        }
    });
    return models;
}

// One label for each seed.
Texts predict(const std::vector<nlds::recognizer> &models, const nlds_clip *clip)
{
    Texts labels(models.size(), "no motion");
    for (std::size_t seed = 0; seed < models.size() && nlds_clip_has_motion(clip); seed++) {
        labels[seed] = nlds_prediction_get_label(
            nlds::make<nlds_recognizer_predict>(models[seed], nullptr, clip).get());
    }
    return labels;
}

// The first clip of the class "walk", or else of all.
std::string find_walk(const video::Dataset &dataset)
{
    auto walk = std::find_if(dataset.labels.begin(), dataset.labels.end(), [&](std::size_t label) {
        return dataset.class_names[label] == "walk";
    });
    return dataset.videos[walk == dataset.labels.end() ? 0 : walk - dataset.labels.begin()].path;
}

// The labels for each alteration of one video.
std::vector<Texts> predict_altered(const Study &study, const Models &models, std::size_t index,
                                   const std::vector<Alteration> &chosen)
{
    const video::Experiment &experiment = study.experiment;
    const video::Features &clean = experiment.features[index];
    TemporaryFolder folder;
    Texts arguments = {"-i", "file:" + experiment.dataset.videos[index].path, "-i",
                       "file:" + find_walk(experiment.dataset)},
          paths;
    for (Alteration alteration : chosen) {
        std::string &filter = alteration.filter;
        if (std::size_t place = filter.find("FRAMES"); place != std::string::npos) {
            filter.replace(place, 6, to_string(clean.frame_count));
        }
        if (!filter.empty()) {
            arguments.insert(arguments.end(),
                             {"-filter_complex",
                              "[0]" + steady(study) + "," + filter + "[" + alteration.name + "]",
                              "-map", "[" + alteration.name + "]"});
        }
        paths.push_back(filter.empty() ? "" : folder.add_output(arguments, alteration.name));
    }
    if (arguments.size() > 4) {
        ffmpeg(arguments);
    }

    std::vector<Texts> labels;
    for (const std::string &path : paths) {
        video::Features altered;
        if (!path.empty()) {
            altered = video::extract(video::probe({path}), experiment.dataset.format,
                                     {{}, false, study.settings});
        }
        labels.push_back(predict(models[experiment.folds.of_video[index]],
                                 (path.empty() ? clean : altered).clip));
    }
    return labels;
}

void measure_alterations(const Study &study, const Models &models,
                         const std::vector<Alteration> &chosen)
{
    const video::Dataset &dataset = study.experiment.dataset;
    std::vector<std::vector<Texts>> labels(dataset.videos.size());
    video::run_in_parallel("testing clips", labels.size(), [&](std::size_t i) {
        labels[i] = predict_altered(study, models, i, chosen);
    });

    std::string misses;
    std::cout << "\n| change to the test clips | correct, by seed | mean | share |\n"
                 "|---|---|---|---|\n";
    for (std::size_t row = 0; row < chosen.size(); row++) {
        std::vector<double> counts(study.seed_count);
        for (std::size_t i = 0; i < labels.size(); i++) {
            std::string wrong;
            for (std::size_t seed = 0; seed < counts.size(); seed++) {
                const std::string &label = labels[i][row][seed];
                bool correct = label == dataset.class_names[dataset.labels[i]];
                counts[seed] += correct ? 1 : 0;
                wrong += correct ? "" : " " + label;
            }
            if (!wrong.empty()) {
                std::string name = std::filesystem::path(dataset.videos[i].path).filename();
                misses += "- " + chosen[row].name + ": " +
                          video::printable(name.append(" taken for").append(wrong)) + "\n";
            }
        }
        std::cout << "| " << chosen[row].description << " | " << seed_cells(counts, labels.size())
                  << " |\n";
    }
    std::cout << (misses.empty() ? "" : "\nMissed, with one label for each seed that erred:\n\n")
              << misses;
}

// Joins a fold's videos at the size of its first, and gives the true label of each frame.
std::string join(const Study &study, std::size_t fold, const TemporaryFolder &folder, Texts &truth)
{
    const video::Dataset &dataset = study.experiment.dataset;
    Texts arguments;
    std::string graph, parts, size;
    std::size_t count = 0;
    for (std::size_t i = 0; i < dataset.videos.size(); i++) {
        if (study.experiment.folds.of_video[i] != fold) {
            continue;
        }
        if (size.empty()) {
            video::play_frames(dataset.videos[i], dataset.format, [&](const video::Step &step) {
                size = to_string(step.frame->width) + ":" + to_string(step.frame->height);
            });
        }
        std::string part = "[part" + to_string(count) + "]";
        graph.append("[" + to_string(count++) + ":v]" + steady(study))
            .append(",scale=" + size + ",setsar=1")
            .append(part + ";");
        parts += part;
        arguments.insert(arguments.end(), {"-i", "file:" + dataset.videos[i].path});
        truth.insert(truth.end(), study.experiment.features[i].frame_count,
                     dataset.class_names[dataset.labels[i]]);
    }
    arguments.insert(arguments.end(),
                     {"-filter_complex", graph + parts + "concat=n=" + to_string(count)});
    std::string path = folder.add_output(arguments, "joined");
    ffmpeg(arguments);
    return path;
}

struct Tally {
    const Texts *truth;
    double correct;
};

void count_span(void *user_data, std::size_t start, std::size_t end, const char *label, double)
{
    Tally &tally = *static_cast<Tally *>(user_data);
    for (std::size_t frame = start; frame < std::min(end, tally.truth->size()); frame++) {
        tally.correct += (*tally.truth)[frame] == label ? 1 : 0;
    }
}

// The percentage of frames labelled correctly, as a mean over seeds.
double scan_fold(const Study &study, const Models &models, std::size_t fold)
{
    TemporaryFolder folder;
    Texts truth;
    video::Video joined = video::probe({join(study, fold, folder, truth)});
    Tally tally{&truth, 0};
    std::vector<nlds::scanner> scanners;
    for (const nlds::recognizer &model : models[fold]) {
        scanners.push_back(nlds::make<nlds_scanner_create>(model, count_span, &tally));
    }
    video::Playback playback(joined, study.experiment.dataset.format);
    playback.listen([&](const video::Step &step) {
        for (const nlds::scanner &scanner : scanners) {
            check(nlds_scanner_add_frame(scanner, nullptr, step.frame, step.flow));
        }
    });
    playback.play(nullptr, study.settings); // once for all seeds
    for (const nlds::scanner &scanner : scanners) {
        check(nlds_scanner_finish(scanner, nullptr));
    }
    return 100 * tally.correct / static_cast<double>(truth.size() * scanners.size());
}

void measure_scan(const Study &study, const Models &models)
{
    std::vector<double> shares(models.size());
    video::run_in_parallel("scanning", shares.size(), [&](std::size_t fold) {
        shares[fold] = scan_fold(study, models, fold);
    });
    std::cout << "\n| clips joined and scanned | frames labelled correctly |\n|---|---|\n";
    for (std::size_t fold = 0; fold < shares.size(); fold++) {
        std::cout << "| " << study.experiment.folds.names[fold] << " | "
                  << video::decimal(shares[fold], 1) << "% |\n";
    }
    std::cout << "| mean | " << video::decimal(mean(shares), 1) << "% |\n";
}

} // namespace

Texts recognizer_parts()
{
    Texts names = {"scan"};
    for (const Alteration &alteration : alterations) {
        names.push_back(alteration.name);
    }
    return names;
}

void measure_recognizer(const Study &study, const Texts &parts)
{
    auto is_wanted = [&](const std::string &name) {
        return std::count(parts.begin(), parts.end(), name) > 0;
    };
    std::vector<Alteration> chosen;
    for (const Alteration &alteration : alterations) {
        if (is_wanted(alteration.name)) {
            chosen.push_back(alteration);
        }
    }
    Models models = train_all(study);
    if (!chosen.empty()) {
        measure_alterations(study, models, chosen);
    }
    if (is_wanted("scan")) {
        measure_scan(study, models);
    }
}

} // namespace accuracy
