// Clips that share footage, and so flatter a result if one is learnt and the other tested.
#ifndef VIDEO_LEAKS_HPP
#define VIDEO_LEAKS_HPP

#include "dataset/dataset.hpp"

namespace video
{

// Gives files with the same bytes one source. It reads only those whose size another has.
void find_copies(Dataset &dataset);

// Tells of clips with footage that a clip of another fold has too.
void tell_of_leaks(const Dataset &dataset, const Indices &fold_of_video, std::size_t tested_folds);

// Of test clips that are training clips too, if there are any.
void tell_of_learnt_clips(const std::vector<std::string> &names);

} // namespace video

#endif
