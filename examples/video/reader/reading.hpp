// The one pass over a video, from its decoder into a feed.
#ifndef VIDEO_READING_HPP
#define VIDEO_READING_HPP

#include "reader/flow_files.hpp"
#include "reader/pipeline.hpp"
#include "reader/scaler.hpp"
#include "reader/source.hpp"

#include <nlds/video.hpp>

#include <atomic>
#include <deque>

namespace video::reader
{

class Reading;

// What a reading has found.
struct Findings {
    std::size_t frame_count = 0;
    double length = 0; // of the whole video, if the reading met its end
    std::vector<Damage> damage;
    double lost_share = 0; // of the source's frames
    std::string damage_note;
    std::vector<std::string> notes;
};

} // namespace video::reader

struct nlds_video {
    video::reader::Selection selection;
    std::string flow, flow_folder; // empty unless they are set
    cv::Mat mask;                  // likewise
    nlds_frame_listener *listener = nullptr;
    void *listener_data = nullptr;

    bool is_pipe = false, was_read = false;
    video::reader::Facts facts;
    video::reader::Findings findings;
    video::reader::Reading *reading = nullptr; // while one is under way
    std::atomic<bool> wants_stop{false};
};

namespace video::reader
{

// The two descriptions of flow that name no method.
inline const std::string flow_from_files = "files", no_flow = "none";

class Reading : private Stages
{
  public:
    Reading(nlds_video &video, nlds_context *context, const nlds_recognizer *recognizer);
    Reading(const Reading &) = delete;
    Reading &operator=(const Reading &) = delete;
    ~Reading() override;

    // For making the feed.
    nlds_flow_function *flow_function() const;
    void *flow_data() const { return flow_.get(); }
    const std::string &flow_description() const { return flow_description_; }

    // Reads all into the feed, and finishes it. Failures name the video. If it is stopped at a
    // working frame, the feed's later ones are dropped, and `finish_target` is called instead.
    void run(nlds_feed *feed, const std::function<nlds_status()> &finish_target);

    // For the listener: the picture that is nearest to its frame.
    void paint(cv::Mat &canvas);

  private:
    // A picture as the feed takes it.
    struct Input {
        Grey grey;
        cv::Mat flow; // empty unless it is ready-made
    };

    Decoded decode() override;
    bool offer(const Decoded &decoded) override;
    std::size_t queued_count() const override { return nlds_feed_get_frame_count(feed_); }
    void receive(const Decoded &decoded) override;
    void deliver() override;
    void report() override;

    static nlds_status hear(void *self, const nlds_image *frame, const nlds_flow *flow,
                            const nlds_image *mask, double seconds);
    nlds_status tell_listener(const nlds_image *frame, const nlds_flow *flow,
                              const nlds_image *mask, double seconds);

    bool is_stopping();
    void report_progress();
    void require_uncancelled() const;
    void check(nlds_status status) const;
    void start(const Picture &first);
    Input prepare(const Decoded &decoded);
    void open_source();
    void pump();
    void gather_notes();
    void note_damage();

    nlds_video &video_;
    nlds_context *context_;
    nlds_feed *feed_ = nullptr;
    double working_rate_;
    std::string flow_description_;
    nlds::video_flow flow_;
    std::optional<FlowFiles> flow_files_;
    std::thread::id caller_ = std::this_thread::get_id();
    std::atomic<bool> is_cancelled_{false};
    Pipeline pipeline_;

    // The first stage's.
    std::optional<Source> source_;

    // The second's.
    Scaler scaler_;
    std::optional<Input> unaccepted_;
    bool has_prepared_ = false;

    // The calling thread's.
    Scaler painter_;
    std::deque<Picture> shown_; // from the listener's latest frame on
    std::string rate_note_;
    double seconds_ = 0; // of the latest picture
    std::size_t sound_count_ = 0;
    bool is_listening_ = false;
    bool was_stopped_ = false; // between pictures, so that the feed's last frames still count
    bool is_cut_ = false;      // at a working frame
};

} // namespace video::reader

#endif
