// The library's recognizer, on a dataset.
#ifndef VIDEO_FUSED_METHOD_HPP
#define VIDEO_FUSED_METHOD_HPP

#include "methods/methods.hpp"

namespace video
{

template <class Value>
using Names = std::vector<std::pair<std::string, Value>>;

// As flags and `info` spell them.
inline const Names<nlds_cue> video_cues = {
    {"dense", NLDS_CUE_DENSE},     {"dynamics", NLDS_CUE_DYNAMICS}, {"mean", NLDS_CUE_MEAN},
    {"cuboids", NLDS_CUE_CUBOIDS}, {"side", NLDS_CUE_SIDE},         {"place", NLDS_CUE_PLACE},
    {"edges", NLDS_CUE_EDGES}};
inline const Names<nlds_remedy> remedies = {
    {"pan", NLDS_REMEDY_PAN},
    {"still-frames", NLDS_REMEDY_STILL_FRAMES},
    {"contrast", NLDS_REMEDY_CONTRAST},
    {"mirror", NLDS_REMEDY_MIRROR},
    {"short-clips", NLDS_REMEDY_SHORT_CLIPS},
    {"size", NLDS_REMEDY_SIZE},
    {"small-actors", NLDS_REMEDY_SMALL_ACTORS},
    {"lighting", NLDS_REMEDY_LIGHTING},
    {"clutter", NLDS_REMEDY_CLUTTER},
};

double option_of(const nlds_recognizer *recognizer, const char *name);

// Those that are not at their defaults.
Options changed_options(const nlds_recognizer *recognizer);

// Its clips have all the cues that those of the model's training had.
nlds::recognizer untrained_twin(const nlds_recognizer *model);

nlds::recognizer make_recognizer(const Settings &settings, const Format &format);

// Trains on every video, or on those outside one fold.
nlds::recognizer train(const Experiment &experiment, const Settings &settings,
                       nlds_context *context, std::optional<std::size_t> left_out);

// Null for a clip without motion, if the model has seen none.
nlds::prediction predict_clip(const nlds_recognizer *model, nlds_context *context,
                              const nlds_clip *clip);

// What training noticed, each as a printable line that names its clip or remedy.
std::vector<std::string> training_notes(const nlds_recognizer *model);

std::string describe_recognizer(const nlds_recognizer *recognizer);

} // namespace video

#endif
