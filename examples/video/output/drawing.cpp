#include "output/drawing.hpp"

#include "common/text.hpp"

#include <nlds/nlds.hpp>

#include <opencv2/imgproc.hpp>

namespace video
{
namespace
{

constexpr int least_height = 360; // in which text is legible

// A small picture is enlarged by a whole factor.
cv::Size drawn_size(cv::Size picture)
{
    int factor = (least_height - 1) / std::max(picture.height, picture.width / 4) + 1;
    return {(factor * picture.width + 1) / 2 * 2, (factor * picture.height + 1) / 2 * 2};
}

// A video near the working rate keeps its own, and must not come faster than the drawing's clock.
double drawn_rate(const nlds_video *video, double working_rate)
{
    double own = nlds_video_get_frame_rate(video);
    return std::abs(own / working_rate - 1) < 0.1 ? std::max(own, working_rate) : working_rate;
}

// Okabe and Ito's colours, which the colour-blind can tell apart.
cv::Scalar colour_of(std::size_t actor)
{
    static const cv::Scalar colours[] = {
        {66, 228, 240}, {0, 159, 230}, {233, 180, 86}, {167, 121, 204}, {115, 158, 0}};
    return colours[actor % std::size(colours)];
}

void tint_foreground(cv::Mat &canvas, cv::Size source_size, const nlds_scanner *scanner)
{
    const cv::Scalar tint(0, 255, 0);
    constexpr double opacity = 0.25;
    cv::Mat moving(source_size, CV_8U);
    nlds::check(nlds_scanner_get_foreground(scanner, moving.data, moving.total()));
    cv::resize(moving, moving, canvas.size(), 0, 0, cv::INTER_NEAREST);
    cv::Mat(canvas * (1 - opacity) + tint * opacity).copyTo(canvas, moving);
}

std::string caption_of(const nlds_span *span)
{
    std::size_t actor = nlds_span_get_actor(span);
    std::string caption = actor == NLDS_SCENE ? "" : std::to_string(actor);
    if (const char *label = nlds_span_get_label(span)) {
        caption += (caption.empty() ? "" : " ") + printable(label) + " " +
                   decimal(100 * nlds_span_get_probability(span), 0) + "%";
    }
    return caption;
}

// Above the corner, or as near to that as the canvas allows.
void write_caption(cv::Mat &canvas, const nlds_span *span, cv::Point corner)
{
    constexpr int font = cv::FONT_HERSHEY_SIMPLEX;
    std::string caption = caption_of(span);
    if (caption.empty()) {
        return;
    }
    double scale = std::max(0.5, canvas.rows / 1200.0);
    int thickness = cvCeil(scale), descent = 0;
    cv::Size size = cv::getTextSize(caption, font, scale, thickness, &descent);
    cv::Rect plate({}, size + cv::Size(2 * descent, 2 * descent));
    plate.x = std::max(std::min(corner.x, canvas.cols - plate.width), 0);
    plate.y = std::max(corner.y - plate.height, 0);
    cv::rectangle(canvas, plate, colour_of(nlds_span_get_actor(span)), cv::FILLED);
    cv::putText(canvas, caption, plate.tl() + cv::Point(descent, descent + size.height), font,
                scale, {0, 0, 0}, thickness, cv::LINE_AA);
}

} // namespace

Drawing::Drawing(const std::string &path, nlds_video *video, double working_rate, bool boxes_scene)
    : video_(video), boxes_scene_(boxes_scene),
      source_size_(static_cast<int>(nlds_video_get_width(video)),
                   static_cast<int>(nlds_video_get_height(video))),
      size_(drawn_size(source_size_)), encoder_(path, size_, drawn_rate(video, working_rate))
{
}

void Drawing::add(const Step &step, const nlds_scanner *scanner)
{
    cv::Mat canvas(size_, CV_8UC3);
    nlds::check(
        nlds_video_get_picture(video_, canvas.cols, canvas.rows, canvas.data, 3 * canvas.total()));
    cv::cvtColor(canvas, canvas, cv::COLOR_RGB2BGR);
    tint_foreground(canvas, source_size_, scanner);
    double across = size_.width / static_cast<double>(source_size_.width);
    double down = size_.height / static_cast<double>(source_size_.height);
    auto draw_box = [&](const nlds_span *span) {
        double box[NLDS_BOX_SIZE];
        nlds::check(nlds_span_get_box(span, step.index, box, NLDS_BOX_SIZE));
        cv::Rect drawn = cv::Rect2d(box[0] * across, box[1] * down, box[2] * across, box[3] * down);
        if (!drawn.empty()) {
            cv::rectangle(canvas, drawn, colour_of(nlds_span_get_actor(span)),
                          nlds_span_get_label(span) ? 2 : 1);
            write_caption(canvas, span, drawn.tl());
        }
    };
    for (std::size_t i = 0; i < nlds_scanner_get_actor_count(scanner); i++) {
        draw_box(nlds_scanner_get_actor(scanner, i));
    }
    const nlds_span *scene = nlds_scanner_get_scene(scanner);
    if (boxes_scene_ && nlds_span_get_label(scene)) {
        draw_box(scene);
    } else {
        write_caption(canvas, scene, {});
    }
    encoder_.add(canvas, step.seconds);
}

} // namespace video
