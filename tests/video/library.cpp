// libnlds-video through its C interface.
#include "figures.h"

#include <nlds/video.hpp>

extern "C" {
#include <libavutil/log.h>
}

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <thread>

// Last, since its macro fail() would break the standard streams.
#include <check.h>

namespace
{

using nlds::check;
using nlds::make;

struct Footage {
    size_t width, height;
    int rate;
    bool is_deep; // 12 bits in 16
    size_t frame_count = 30;
};

const Footage small = {64, 48, 25, false};
const Footage kinds[] = {small, {480, 360, 25, false}, {64, 48, 40, true}, {480, 360, 20, true}};

std::filesystem::path folder;

void make_folder()
{
    std::string pattern = std::filesystem::temp_directory_path() / "nlds-XXXXXX";
    folder = mkdtemp(pattern.data());
}

void remove_folder()
{
    std::filesystem::remove_all(folder);
}

void film(const Footage &footage, figure_action action, size_t seed,
          const std::function<void(const nlds_image &, double seconds)> &show)
{
    std::unique_ptr<figure, decltype(&figure_destroy)> actor(
        figure_create(action, seed, footage.width, footage.height, false), figure_destroy);
    figure_set_time_step(actor.get(), 25.0 / footage.rate);
    std::vector<std::uint16_t> words(footage.width * footage.height);
    for (size_t t = 0; t < footage.frame_count; t++) {
        const nlds_image &frame = *figure_frame(actor.get(), t);
        for (size_t i = 0; i < words.size(); i++) {
            words[i] = 16 * static_cast<const unsigned char *>(frame.data)[i];
        }
        show(footage.is_deep ? nlds_image_u16(words.data(), frame.width, frame.height, 0) : frame,
             static_cast<double>(t) * (1.0 / footage.rate));
    }
}

std::string y4m_of(const Footage &footage, figure_action action = FIGURE_WAVE, size_t seed = 4)
{
    std::string bytes = "YUV4MPEG2 W" + std::to_string(footage.width) + " H" +
                        std::to_string(footage.height) + " F" + std::to_string(footage.rate) +
                        ":1 Ip A1:1 Cmono" + (footage.is_deep ? "16\n" : "\n");
    film(footage, action, seed, [&](const nlds_image &frame, double) {
        bytes.append("FRAME\n").append(static_cast<const char *>(frame.data),
                                       frame.height * static_cast<size_t>(frame.row_stride));
    });
    return bytes;
}

std::string write_file(const std::string &name, const std::string &bytes)
{
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
}

nlds::video open_bytes(const std::string &bytes)
{
    return make<nlds_video_open>(write_file("video", bytes).c_str());
}

nlds::video open_pipe()
{
    std::filesystem::remove(folder / "pipe");
    ck_assert_int_eq(mkfifo((folder / "pipe").c_str(), 0600), 0);
    return make<nlds_video_open>((folder / "pipe").c_str());
}

nlds::recognizer untrained()
{
    nlds::recognizer recognizer = make<nlds_recognizer_create>();
    check(nlds_recognizer_set_working_height(recognizer, 48));
    return recognizer;
}

nlds::recognizer trained()
{
    nlds::recognizer recognizer = untrained();
    check(nlds_recognizer_set_word_count(recognizer, 10));
    for (figure_action action : {FIGURE_WAVE, FIGURE_JUMP}) {
        nlds::video video = open_bytes(y4m_of(small, action, 0));
        nlds::clip clip = make<nlds_video_read_clip>(video, nullptr, recognizer);
        check(nlds_recognizer_add_clip(recognizer, clip, figure_action_name(action)));
    }
    check(nlds_recognizer_train(recognizer, nullptr));
    return recognizer;
}

std::string bytes_of(const nlds::clip &clip)
{
    std::string bytes(nlds_clip_get_saved_size(clip), '\0');
    check(nlds_clip_save(clip, bytes.data(), bytes.size()));
    return bytes;
}

// A listener that appends each working frame's pixels, flow and time to a string.
nlds_status record(void *text, const nlds_image *frame, const nlds_flow *flow, const nlds_image *,
                   double seconds)
{
    std::string &bytes = *static_cast<std::string *>(text);
    size_t count = frame->width * frame->height;
    bytes.append(static_cast<const char *>(frame->data), count).append(std::to_string(seconds));
    if (flow) {
        bytes.append(reinterpret_cast<const char *>(flow->u), 2 * count * sizeof(float));
    }
    return NLDS_OK;
}

void assert_fails(nlds_status status, nlds_status expected, const char *words)
{
    ck_assert_msg(status == expected && std::strstr(nlds_last_error(), words), "%s: %s",
                  nlds_status_name(status), nlds_last_error());
}

nlds_status try_clip(nlds_video *video, nlds_context *context, const nlds_recognizer *recognizer)
{
    nlds_clip *clip = nullptr;
    nlds_status status = nlds_video_read_clip(video, context, recognizer, &clip);
    ck_assert((status == NLDS_OK) == (clip != nullptr));
    nlds_clip_destroy(clip);
    return status;
}

START_TEST(a_clip_a_scan_a_pipe_and_own_frames_have_the_same_features)
{
    const Footage &footage = kinds[_i];
    nlds::recognizer model = trained();
    std::string content = y4m_of(footage), of_clip, of_scan, of_pipe;
    nlds::video video = open_bytes(content);
    check(nlds_video_set_listener(video, record, &of_clip));
    nlds::clip clip = make<nlds_video_read_clip>(video, nullptr, model);
    ck_assert_str_eq(
        nlds_prediction_get_label(make<nlds_recognizer_predict>(model, nullptr, clip).get()),
        "wave");

    check(nlds_video_set_listener(video, record, &of_scan));
    nlds::scanner scanner = make<nlds_scanner_create_with_listener>(
        model, [](void *, const nlds_span *) {}, nullptr);
    check(nlds_video_scan(video, nullptr, model, scanner));
    ck_assert(!of_clip.empty() && of_scan == of_clip);

    nlds::video pipe = open_pipe();
    check(nlds_video_set_listener(pipe, record, &of_pipe));
    std::thread camera(write_file, "pipe", content);
    ck_assert(bytes_of(make<nlds_video_read_clip>(pipe, nullptr, model)) == bytes_of(clip));
    camera.join();
    ck_assert(of_pipe == of_clip);
    ck_assert(nlds_video_get_width(pipe) == footage.width &&
              nlds_video_get_frame_rate(pipe) == footage.rate);
    assert_fails(try_clip(pipe, nullptr, model), NLDS_ERROR_STATE, "only once");

    nlds::video_flow flow = make<nlds_video_flow_create>(model, nullptr);
    nlds::clip own = make<nlds_clip_create>(model);
    nlds::feed feed = make<nlds_feed_create_for_clip>(own, nlds_video_flow_compute, flow);
    check(nlds_video_flow_prepare_feed(flow, feed));
    film(footage, FIGURE_WAVE, 4, [&](const nlds_image &frame, double seconds) {
        check(nlds_feed_add_frame(feed, nullptr, &frame, seconds));
    });
    check(nlds_feed_finish(feed, nullptr));
    ck_assert(bytes_of(own) == bytes_of(clip));
}
END_TEST

START_TEST(the_flow_is_the_one_that_the_recognizer_records)
{
    auto flow_of = [](const nlds_recognizer *recognizer) -> std::string {
        return nlds_video_flow_get_description(
            make<nlds_video_flow_create>(recognizer, nullptr).get());
    };
    nlds::recognizer model = trained(), fresh = untrained();
    ck_assert(flow_of(fresh).find("dis finest=1 ") == 0);
    ck_assert(flow_of(fresh) == nlds_recognizer_get_flow_description(model));
    ck_assert(flow_of(make<nlds_recognizer_load_file>(FIXTURE_FOLDER "/recognizer-1.nlds").get())
                  .find("farneback ") == 0);

    nlds::video video = open_bytes(y4m_of(small));
    check(nlds_recognizer_set_flow_description(fresh, "raft"));
    assert_fails(try_clip(video, nullptr, fresh), NLDS_ERROR_MISMATCH, "\"raft\"");
    assert_fails(nlds_video_set_flow(video, "dis patch=24"), NLDS_ERROR_ARGUMENT, "4 to 16");
    assert_fails(nlds_video_set_flow(video, "dis descents=1"), NLDS_ERROR_ARGUMENT, "2 to 200");
    check(nlds_video_set_flow(video, "none"));
    assert_fails(try_clip(video, nullptr, fresh), NLDS_ERROR_STATE, "nlds_video_play()");
}
END_TEST

START_TEST(every_method_finds_a_shift_in_frames_of_any_size)
{
    const char *const methods[] = {"dis", "dis patch=16 descents=2", "farneback", "python-dis"};
    nlds::video_flow flow = make<nlds_video_flow_create>(untrained().get(), methods[_i]);
    constexpr size_t side = 64;
    unsigned char texture[side][side + 1];
    for (size_t y = 0; y < side; y++) {
        for (size_t x = 0; x <= side; x++) {
            texture[y][x] =
                static_cast<unsigned char>(128 + 60 * std::sin(0.4 * static_cast<double>(x)) +
                                           60 * std::sin(0.3 * static_cast<double>(y)));
        }
    }
    std::vector<float> pairs(2 * side * side);
    for (size_t size : {size_t{1}, size_t{7}, side}) {
        nlds_image earlier = nlds_image_u8(&texture[0][1], size, size, side + 1);
        nlds_image later = nlds_image_u8(&texture[0][0], size, size, side + 1);
        check(nlds_video_flow_compute(flow, &earlier, &later, pairs.data()));
        later.type = NLDS_PIXEL_F32;
        assert_fails(nlds_video_flow_compute(flow, &earlier, &later, pairs.data()),
                     NLDS_ERROR_ARGUMENT, "later must have 8-bit pixels");
    }
    const float *centre = &pairs[side * side + side];
    ck_assert_float_eq_tol(centre[0], 1, 0.15);
    ck_assert_float_eq_tol(centre[1], 0, 0.15);
}
END_TEST

START_TEST(a_listener_gets_the_picture_of_its_frame)
{
    static nlds::video video;
    static size_t matches = 0;
    video = open_bytes(y4m_of(small));
    auto compare = [](void *, const nlds_image *frame, const nlds_flow *, const nlds_image *,
                      double) {
        unsigned char rgb[48 * 64][3];
        assert_fails(nlds_video_set_part(video, 0, 1), NLDS_ERROR_STATE, "while it is read");
        assert_fails(nlds_video_get_picture(video, 64, 48, rgb[0], 9), NLDS_ERROR_CAPACITY, "9216");
        nlds_status status = nlds_video_get_picture(video, 64, 48, rgb[0], sizeof rgb);
        matches += std::equal(
            std::begin(rgb), std::end(rgb), static_cast<const unsigned char *>(frame->data),
            [](const unsigned char *colour, int grey) { return colour[1] == grey; });
        return status;
    };
    check(nlds_video_set_listener(video, compare, nullptr));
    check(nlds_video_set_part(video, 0.2, 1));
    check(nlds_video_play(video, nullptr, untrained().get()));
    ck_assert(matches == 20 && nlds_video_get_frame_count(video) == 20);
    unsigned char pixel[3];
    assert_fails(nlds_video_get_picture(video, 1, 1, pixel, 3), NLDS_ERROR_STATE, "listener");
}
END_TEST

nlds::context context_of(size_t threads)
{
    nlds::context context = make<nlds_context_create>();
    check(nlds_context_set_threads(context, threads));
    return context;
}

int count_down(void *left, const char *stage, size_t, size_t)
{
    return std::strcmp(stage, "reading video") == 0 && --*static_cast<int *>(left) <= 0;
}

START_TEST(a_reading_can_be_cancelled_or_stopped_and_begun_again)
{
    nlds::recognizer recognizer = untrained();
    nlds::video video = open_bytes(y4m_of(small));
    std::string whole = bytes_of(make<nlds_video_read_clip>(video, nullptr, recognizer));
    nlds::context context = context_of(_i);
    int left = 10;
    check(nlds_context_set_progress(context, count_down, &left));
    assert_fails(try_clip(video, context, recognizer), NLDS_ERROR_CANCELLED, "cancelled");

    auto refuse = [](void *, const nlds_image *, const nlds_flow *, const nlds_image *, double) {
        nlds_set_last_error("enough");
        return NLDS_ERROR_LIMIT;
    };
    check(nlds_video_set_listener(video, refuse, nullptr));
    assert_fails(try_clip(video, nullptr, recognizer), NLDS_ERROR_LIMIT, "video: enough");

    auto stop = [](void *own, const nlds_image *, const nlds_flow *, const nlds_image *,
                   double seconds) {
        nlds_video_stop(seconds > 0.3 ? static_cast<nlds_video *>(own) : nullptr);
        return NLDS_OK;
    };
    check(nlds_video_set_listener(video, stop, video));
    check(try_clip(video, nullptr, recognizer));
    ck_assert(nlds_video_get_frame_count(video) < 20 && !nlds_video_get_damage_note(video));

    check(nlds_video_set_listener(video, nullptr, nullptr));
    ck_assert(bytes_of(make<nlds_video_read_clip>(video, nullptr, recognizer)) == whole);
}
END_TEST

// It is silent from the start, or after frames that must all be heard without more input.
START_TEST(a_silent_pipe_can_be_cancelled)
{
    static nlds::video pipe;
    static size_t frame_count;
    pipe = open_pipe();
    frame_count = _i > 0 ? 15 : 0;
    std::string content = _i > 0 ? y4m_of({64, 48, 25, false, frame_count}) : "";
    int camera = open((folder / "pipe").c_str(), O_RDWR);
    ck_assert_int_eq(write(camera, content.data(), content.size()), content.size());
    nlds::context context = context_of(_i);
    auto has_heard_all = [](void *, const char *, size_t, size_t) -> int {
        return nlds_video_get_frame_count(pipe) == frame_count;
    };
    check(nlds_context_set_progress(context, has_heard_all, nullptr));
    assert_fails(try_clip(pipe, context, untrained().get()), NLDS_ERROR_CANCELLED, "cancelled");
    close(camera);
}
END_TEST

// All that a caller can learn of a scan, and when. The listener stops it, or fails, at some frame.
struct Witness {
    nlds_video *video;
    size_t last_frame;
    nlds_status last_status;
    std::string account = {};
    std::thread::id caller = std::this_thread::get_id();

    void note_findings()
    {
        ck_assert(std::this_thread::get_id() == caller);
        const char *note = nlds_video_get_note(video, 0);
        const char *damage = nlds_video_get_damage_note(video);
        account.append(note ? note : "").append(damage ? damage : "");
        account += std::to_string(nlds_video_get_damage_count(video));
    }

    static nlds_status hear(void *self, const nlds_image *frame, const nlds_flow *flow,
                            const nlds_image *mask, double seconds)
    {
        Witness &witness = *static_cast<Witness *>(self);
        char rgb[4 * 3 * 3];
        check(nlds_video_get_picture(witness.video, 4, 3, reinterpret_cast<unsigned char *>(rgb),
                                     sizeof rgb));
        record(&witness.account.append(rgb, sizeof rgb), frame, flow, mask, seconds);
        witness.note_findings();
        bool is_last = nlds_video_get_frame_count(witness.video) == witness.last_frame;
        nlds_video_stop(is_last && witness.last_status == NLDS_OK ? witness.video : nullptr);
        return is_last ? witness.last_status : NLDS_OK;
    }

    std::string scan(const nlds::recognizer &model, size_t threads)
    {
        auto hear_span = [](void *self, const nlds_span *span) {
            static_cast<Witness *>(self)->note_findings();
            static_cast<Witness *>(self)->account += std::to_string(nlds_span_get_end(span));
        };
        nlds::scanner scanner = make<nlds_scanner_create_with_listener>(model, hear_span, this);
        check(nlds_video_set_listener(video, hear, this));
        nlds_status status = nlds_video_scan(video, context_of(threads).get(), model, scanner);
        note_findings();
        return std::exchange(account, {}) + (status == NLDS_OK ? "" : nlds_last_error());
    }
};

START_TEST(any_number_of_threads_gives_the_same_account)
{
    // The slowest makes more working frames of one picture than a queue holds.
    const Footage longer[] = {{64, 48, 25, false, 80}, {64, 48, 1, false, 8}, kinds[3]};
    nlds::recognizer model = trained();
    nlds::video video = open_bytes(y4m_of(longer[_i]) + "not a frame\n");
    for (auto [last_frame, status, words] : {std::tuple{size_t{0}, NLDS_OK, "is damaged"},
                                             {9, NLDS_OK, ""},
                                             {9, NLDS_ERROR_CAPACITY, "listener failed"}}) {
        Witness witness = {video, last_frame, status};
        std::string alone = witness.scan(model, 1);
        ck_assert(alone.find(words) != std::string::npos);
        ck_assert(witness.scan(model, 2) == alone && witness.scan(model, 3) == alone);
        ck_assert(last_frame == 0 || nlds_video_get_frame_count(video) == last_frame);
    }
}
END_TEST

START_TEST(a_workers_failure_comes_after_the_frames_before_it)
{
    const std::string one_vector("PIEH\1\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0", 20);
    nlds::video video = open_bytes(y4m_of(small));
    check(nlds_video_set_flow(video, "files"));
    check(nlds_video_set_flow_folder(video, folder.c_str()));
    // Too few files fail the feed's stage, and too many the decoder's.
    for (auto [files, frames] : {std::pair<size_t, size_t>{20, 21}, {31, 30}}) {
        for (size_t i = 0; i < files; i++) {
            write_file(std::to_string(i) + ".flo", one_vector);
        }
        ck_assert(try_clip(video, context_of(_i).get(), untrained().get()) != NLDS_OK);
        ck_assert(std::strstr(nlds_last_error(), ".flo files"));
        ck_assert_uint_eq(nlds_video_get_frame_count(video), frames);
    }
}
END_TEST

START_TEST(only_the_hosts_messages_reach_its_log)
{
    static std::string heard;
    nlds_video_set_ffmpeg_log([](void *, int, const char *format, va_list) { heard += format; });
    nlds::video video = open_bytes(y4m_of(small) + "not a frame\n");
    auto speak = [](void *, const nlds_image *, const nlds_flow *flow, const nlds_image *, double) {
        if (!flow) {
            av_log(nullptr, AV_LOG_ERROR, "listening, ");
        }
        return NLDS_OK;
    };
    check(nlds_video_set_listener(video, speak, nullptr));
    check(try_clip(video, nullptr, untrained().get()));
    av_log(nullptr, AV_LOG_ERROR, "done");
    ck_assert_str_eq(heard.c_str(), "listening, done");
    ck_assert_str_eq(nlds_video_get_damage_note(video),
                     "is damaged from 1.20 to 1.24 s, which costs 1 of its 31 frames");
    double start = 0, end = 0;
    check(nlds_video_get_damage(video, 0, &start, &end));
    ck_assert_double_eq_tol(end - start, 0.04, 1e-9);
    assert_fails(nlds_video_get_damage(video, 1, &start, &end), NLDS_ERROR_ARGUMENT, "1 place");
}
END_TEST

START_TEST(bad_input_is_named)
{
    nlds_video *none = nullptr;
    assert_fails(nlds_video_open(nullptr, &none), NLDS_ERROR_ARGUMENT, "path");
    assert_fails(nlds_video_open("absent.mp4", nullptr), NLDS_ERROR_ARGUMENT, "out");
    assert_fails(nlds_video_open("absent.mp4", &none), NLDS_ERROR_FILE,
                 "absent.mp4: cannot be read");
    assert_fails(nlds_video_open(write_file("text", "Words.").c_str(), &none), NLDS_ERROR_FORMAT,
                 "not a video");
    nlds::video video = open_bytes(y4m_of(small));
    nlds::recognizer recognizer = untrained();
    assert_fails(try_clip(none, nullptr, recognizer), NLDS_ERROR_ARGUMENT, "video");
    assert_fails(try_clip(video, nullptr, nullptr), NLDS_ERROR_ARGUMENT, "recognizer");
    assert_fails(nlds_video_scan(video, nullptr, recognizer, nullptr), NLDS_ERROR_ARGUMENT,
                 "scanner");
    assert_fails(nlds_video_set_part(video, NAN, 1), NLDS_ERROR_ARGUMENT, "nan");
    assert_fails(nlds_video_set_source_rate(video, -1), NLDS_ERROR_ARGUMENT, "-1");
    nlds_image empty = nlds_image_u8(nullptr, 1, 1, 0);
    assert_fails(nlds_video_set_mask(video, &empty), NLDS_ERROR_ARGUMENT, "data");
    check(nlds_video_set_part(video, 30, INFINITY));
    assert_fails(try_clip(video, nullptr, recognizer), NLDS_ERROR_DATA, "which lasts 1.20 s");
}
END_TEST

} // namespace

int main()
{
    TCase *tests = tcase_create("libnlds-video");
    tcase_set_timeout(tests, 200);
    tcase_add_checked_fixture(tests, make_folder, remove_folder);
    tcase_add_loop_test(tests, a_clip_a_scan_a_pipe_and_own_frames_have_the_same_features, 0,
                        std::size(kinds));
    tcase_add_test(tests, the_flow_is_the_one_that_the_recognizer_records);
    tcase_add_loop_test(tests, every_method_finds_a_shift_in_frames_of_any_size, 0, 4);
    tcase_add_test(tests, a_listener_gets_the_picture_of_its_frame);
    tcase_add_loop_test(tests, a_reading_can_be_cancelled_or_stopped_and_begun_again, 1, 4);
    tcase_add_loop_test(tests, a_silent_pipe_can_be_cancelled, 0, 4);
    tcase_add_loop_test(tests, any_number_of_threads_gives_the_same_account, 0, 3);
    tcase_add_loop_test(tests, a_workers_failure_comes_after_the_frames_before_it, 1, 4);
    tcase_add_test(tests, only_the_hosts_messages_reach_its_log);
    tcase_add_test(tests, bad_input_is_named);
    Suite *suite = suite_create("libnlds-video");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? 0 : 1;
}
