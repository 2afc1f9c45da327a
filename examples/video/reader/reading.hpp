// The one pass over a video, from its decoder into a feed.
#ifndef VIDEO_READING_HPP
#define VIDEO_READING_HPP

#include "reader/flow_files.hpp"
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

class Reading
{
  public:
    Reading(nlds_video &video, nlds_context *context, const nlds_recognizer *recognizer);
    Reading(const Reading &) = delete;
    Reading &operator=(const Reading &) = delete;
    ~Reading();

    // For making the feed.
    nlds_flow_function *flow_function() const;
    void *flow_data() const { return flow_.get(); }
    const std::string &flow_description() const { return flow_description_; }

    // Reads all into the feed, and finishes it. Failures name the video.
    void run(nlds_feed *feed);

    // For the listener: the picture that is nearest to its frame.
    void paint(cv::Mat &canvas);

  private:
    static nlds_status hear(void *self, const nlds_image *frame, const nlds_flow *flow,
                            const nlds_image *mask, double seconds);

    bool is_stopping();
    void check(nlds_status status) const;
    void start(const Source &source, const Picture &first, nlds_feed *feed);
    void add(const Source &source, const Picture &picture, nlds_feed *feed);
    void pump(nlds_feed *feed);
    void gather_notes(const nlds_feed *feed);
    void note_damage(const Source &source);

    nlds_video &video_;
    nlds_context *context_;
    double working_rate_;
    std::string flow_description_;
    nlds::video_flow flow_;
    std::optional<FlowFiles> flow_files_;
    Scaler scaler_, painter_;
    std::deque<Picture> shown_; // from the listener's latest frame on
    std::string rate_note_;
    double seconds_ = 0; // of the latest picture
    bool has_started_ = false, is_cancelled_ = false, is_listening_ = false;
};

} // namespace video::reader

#endif
