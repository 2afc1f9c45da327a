#include "methods/segmenting.hpp"

#include "cache/cache.hpp"
#include "common/text.hpp"
#include "dataset/labels.hpp"
#include "dataset/work.hpp"
#include "footage/playback.hpp"
#include "methods/fused_method.hpp"

#include <algorithm>

namespace video
{
namespace
{

using nlds::check;

class SpanCollector
{
  public:
    static void note_span(void *self, const nlds_span *span) noexcept
    {
        SpanCollector &collector = *static_cast<SpanCollector *>(self);
        try {
            if (!nlds_span_is_unknown(span)) {
                check(nlds_intervals_add(collector.found_, nlds_span_get_start_seconds(span),
                                         nlds_span_get_end_seconds(span),
                                         tidy_label(nlds_span_get_label(span)).c_str()));
            }
        } catch (const std::exception &) {
            collector.failure_ = std::current_exception();
        }
    }

    nlds::intervals take()
    {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        return std::move(found_);
    }

  private:
    nlds::intervals found_ = nlds::make<nlds_intervals_create>();
    std::exception_ptr failure_; // in the listener, which may not throw
};

} // namespace

ShelvedRecordings::ShelvedRecordings(Recordings all, const nlds_recognizer *recognizer)
    : recordings(std::move(all)), places_(recordings.marked.size())
{
    Dataset &dataset = recordings.dataset;
    std::vector<std::string> notes(places_.size());
    std::vector<std::string> failures =
        try_in_parallel("reading recordings", places_.size(), [&](std::size_t i) {
            Features features = extract(dataset.videos[i], dataset.format,
                                        recording_for(recognizer), dataset.cache.get());
            notes[i] = notes_on(dataset.videos[i], features);
            places_[i] = shelf_.put(features.clip);
        });
    std::for_each(notes.begin(), notes.end(), tell);
    if (dataset.cache) {
        dataset.cache->tell_of_use();
    }
    kept = deal_with_bad(recordings, failures);
    places_ = picked(std::move(places_), kept);
}

nlds::recognizer ShelvedRecordings::train(const Indices &training, const Settings &settings,
                                          nlds_context *context) const
{
    const Dataset &dataset = recordings.dataset;
    nlds::recognizer recognizer = make_recognizer(settings, dataset.format);
    std::map<std::string, std::size_t> group_numbers;
    for (std::size_t i : training) {
        const std::string &group = has_groups(dataset) ? dataset.groups[i] : dataset.sources[i];
        if (nlds_recognizer_add_recording(
                recognizer, shelf_.get(places_[i]).get(), recordings.marked[i],
                group_numbers.emplace(group, group_numbers.size()).first->second) != NLDS_OK) {
            throw file_error(dataset.videos[i].path, printable(nlds_last_error()));
        }
    }
    check(nlds_recognizer_train(recognizer, context));
    return recognizer;
}

Timeline ShelvedRecordings::scan(std::size_t video, const ScannerMaker &make_scanner,
                                 nlds_context *context) const
{
    nlds::clip recording = shelf_.get(places_[video]);
    SpanCollector collector;
    check(nlds_scanner_scan_recording(make_scanner(SpanCollector::note_span, &collector).get(),
                                      context, recording));
    return {video, nlds_clip_get_start_seconds(recording), nlds_clip_get_end_seconds(recording),
            collector.take()};
}

Timeline scan_frames(const Dataset &dataset, std::size_t video, const nlds_recognizer *model,
                     const ScannerMaker &make_scanner)
{
    const Video &source = dataset.videos[video];
    Playback playback(source, dataset.format);
    Timeline timeline{video, 0, 0, {}};
    playback.listen([&](const Step &step) {
        timeline.start = step.index == 0 ? step.seconds : timeline.start;
        timeline.end = step.seconds + 1 / dataset.format.frame_rate;
    });
    SpanCollector collector;
    playback.scan(context_for_task().get(), model,
                  make_scanner(SpanCollector::note_span, &collector).get());
    tell(notes_on(source, playback));
    timeline.found = collector.take();
    return timeline;
}

} // namespace video
