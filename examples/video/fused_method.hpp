// The library's recognizer, on a dataset.
#ifndef VIDEO_FUSED_METHOD_HPP
#define VIDEO_FUSED_METHOD_HPP

#include "methods.hpp"

namespace video
{

nlds::recognizer make_recognizer(const Settings &settings, const Format &format);

// Trains on every video, or on those outside one fold.
nlds::recognizer train(const Experiment &experiment, const Settings &settings,
                       nlds_context *context, std::optional<std::size_t> left_out);

// Null for a clip without motion, if the model has seen none.
nlds::prediction predict_clip(const nlds_recognizer *model, nlds_context *context,
                              const nlds_clip *clip);

// The class of each chosen clip, by the dataset's numbers, or no_answer.
Indices predict_classes(const nlds_recognizer *model, nlds_context *context,
                        const Experiment &experiment, const Indices &chosen);

std::string describe_recognizer(const nlds_recognizer *recognizer);

} // namespace video

#endif
