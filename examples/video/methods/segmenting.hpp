// The library's recognizer, on whole recordings.
#ifndef VIDEO_SEGMENTING_HPP
#define VIDEO_SEGMENTING_HPP

#include "cache/shelf.hpp"
#include "dataset/recordings.hpp"
#include "methods/methods.hpp"

namespace video
{

// What a scan found in a recording. Unknown spans count as background.
struct Timeline {
    std::size_t video = 0; // its index in the dataset
    double start = 0, end = 0;
    nlds::intervals found;
};

// Makes a scanner that tells this listener of its spans.
using ScannerMaker = std::function<nlds::scanner(nlds_span_listener *, void *user_data)>;

// Recordings whose features have been computed.
class ShelvedRecordings
{
  public:
    // Reads every video once, with the dataset's format and the recognizer's options.
    ShelvedRecordings(Recordings all, const nlds_recognizer *recognizer);

    Recordings recordings;
    Indices kept; // the old indices of those that are left: see deal_with_bad()

    nlds::recognizer train(const Indices &training, const Settings &settings,
                           nlds_context *context) const;

    Timeline scan(std::size_t video, const ScannerMaker &make_scanner, nlds_context *context) const;

  private:
    Shelf shelf_;
    std::vector<Shelf::Place> places_;
};

// As ShelvedRecordings::scan(), for a model of clips, which scans only frames.
Timeline scan_frames(const Dataset &dataset, std::size_t video, const nlds_recognizer *model,
                     const ScannerMaker &make_scanner);

} // namespace video

#endif
