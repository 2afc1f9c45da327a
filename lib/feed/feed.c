#include "feed/feed.h"

#include "core/memory.h"
#include "core/validate.h"
#include "core/view.h"
#include "feed/delivery.h"
#include "feed/intake.h"
#include "feed/options.h"
#include "feed/retimer.h"
#include "motion/options.h"

#include <stdio.h>
#include <string.h>

/* Over 300 years, in which a double still tells microseconds apart. */
static const double MOST_SECONDS = 1e10;
/* In working frames. Over a longer step, limbs move too far for their flow to be found. */
static const double LONGEST_USEFUL_STEP = 3;
/* In working frames. A pause is longer than this, however low the working rate is. */
static const double LEAST_PAUSE_FRAMES = 2.5;

struct nlds_feed {
    double options[NLDS_MOST_OPTIONS];
    double motion_options[NLDS_MOST_OPTIONS];
    double frame_rate;
    size_t wide_height;
    double slow_motion;
    nlds_ramp range;

    size_t source_count; /* of the caller's frames that have been taken */
    double last_seconds;
    bool has_failed; /* after taking the last frame, which may therefore come again */
    size_t long_steps;
    double long_step_rates; /* their sum, in frames a true second */

    nlds_changes changes;
    nlds_flow_source flow_source;
    nlds_intake intake;
    nlds_retimer retimer;
    nlds_delivery delivery;
};

nlds_status nlds_feed_create_with(const nlds_feed_settings *settings, nlds_feed **out)
{
    nlds_feed *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    memcpy(self->options, settings->options, sizeof self->options);
    memcpy(self->motion_options, settings->motion_options, sizeof self->motion_options);
    if (settings->sink.target == NULL) { /* the papers' methods count the background's flow too */
        self->options[NLDS_FEED_STILL_CHANGE] = self->options[NLDS_FEED_WIDEST_STRIP] = 0;
    }
    self->frame_rate = settings->frame_rate;
    self->wide_height = settings->wide_height;
    self->slow_motion = 1;
    self->range = (nlds_ramp){1, 0};
    self->flow_source = (nlds_flow_source){
        .function = settings->function,
        .user_data = settings->user_data,
        .options = self->options,
        .working_height = (float)self->motion_options[NLDS_MOTION_WORKING_HEIGHT],
        .changes = &self->changes,
    };
    self->intake.options = self->options;
    self->intake.changes = &self->changes;
    /* Ready-made flow belongs to the frames as they are. */
    self->intake.smooths = self->options[NLDS_FEED_DENOISES] != 0 && settings->function != NULL;
    self->delivery.sink = settings->sink;
    self->delivery.has_ready_made_flow = settings->function == NULL;
    self->delivery.motion_options = self->motion_options;
    self->delivery.deflickers = self->options[NLDS_FEED_DEFLICKERS] != 0;
    const nlds_status status = nlds_mask_replace(&self->delivery.source_mask, settings->sink.mask);
    if (status == NLDS_OK) {
        *out = self;
    } else {
        nlds_feed_destroy(self);
    }
    return status;
}

void nlds_feed_destroy(nlds_feed *feed)
{
    if (feed != NULL) {
        nlds_changes_release(&feed->changes);
        nlds_flow_source_release(&feed->flow_source);
        nlds_intake_release(&feed->intake);
        nlds_retimer_release(&feed->retimer);
        nlds_delivery_release(&feed->delivery);
        nlds_free(feed);
    }
}

static nlds_status validate_unstarted(const nlds_feed *feed)
{
    NLDS_TRY(NLDS_NOT_NULL(feed));
    return feed->source_count > 0
               ? NLDS_FAIL(NLDS_ERROR_STATE,
                           "this setting of a feed cannot change after its first frame")
               : NLDS_OK;
}

nlds_status nlds_feed_set_listener(nlds_feed *feed, nlds_frame_listener *listener, void *user_data)
{
    NLDS_TRY(NLDS_NOT_NULL(feed));
    feed->delivery.listener = listener;
    feed->delivery.listener_data = user_data;
    return NLDS_OK;
}

nlds_status nlds_feed_set_mask(nlds_feed *feed, const nlds_image *mask)
{
    NLDS_TRY(validate_unstarted(feed));
    NLDS_TRY(mask != NULL ? nlds_validate_image("mask", mask) : NLDS_OK);
    return nlds_mask_replace(&feed->delivery.source_mask, mask);
}

nlds_status nlds_feed_set_range(nlds_feed *feed, double black, double white)
{
    NLDS_TRY(NLDS_NOT_NULL(feed));
    NLDS_TRY(nlds_validate_range("black", black, 0, 0.999));
    NLDS_TRY(nlds_validate_range("white", white, black + 0.001, 1));
    feed->range = (nlds_ramp){(float)(1 / (white - black)), (float)(black / (black - white))};
    return NLDS_OK;
}

nlds_status nlds_feed_set_slow_motion(nlds_feed *feed, double factor)
{
    NLDS_TRY(validate_unstarted(feed));
    NLDS_TRY(nlds_validate_range("factor", factor, 1e-3, 1e3));
    feed->slow_motion = factor;
    return NLDS_OK;
}

nlds_status nlds_feed_set_deflickering(nlds_feed *feed, bool enabled)
{
    NLDS_TRY(validate_unstarted(feed));
    feed->delivery.deflickers = enabled;
    return NLDS_OK;
}

nlds_status nlds_feed_set_queueing(nlds_feed *feed, bool enabled)
{
    NLDS_TRY(validate_unstarted(feed));
    feed->delivery.is_queueing = enabled;
    return NLDS_OK;
}

/* Enlarging costs time, and blurs noise until it passes for motion. */
static nlds_frame_size fit_size(const nlds_feed *self, nlds_frame_size source, double height)
{
    nlds_frame_size size = source;
    nlds_fit_to_height(height, &size.width, &size.height);
    return size.height <= source.height || self->options[NLDS_FEED_ENLARGES] != 0 ? size : source;
}

static void choose_sizes(nlds_feed *self, nlds_frame_size source)
{
    const double *motion_options = self->motion_options;
    const nlds_feed_sink *sink = &self->delivery.sink;
    nlds_intake *intake = &self->intake;
    const bool shrinks =
        motion_options[NLDS_MOTION_RESAMPLES] != 0 || self->options[NLDS_FEED_ALWAYS_SHRINKS] != 0;
    const nlds_frame_size largest = fit_size(
        self, source, fmin(self->options[NLDS_FEED_MOST_WIDE_ROWS], (double)source.height));
    const nlds_frame_size close =
        shrinks ? fit_size(self, source, motion_options[NLDS_MOTION_WORKING_HEIGHT]) : largest;
    const bool may_be_wide = sink->target != NULL && largest.height > close.height &&
                             (sink->wants_wide_views || source.height >= self->wide_height);
    intake->wide_size = may_be_wide ? largest : close;
    /* Ready-made flow cannot wait for a choice, and costs no more in a wide view. */
    intake->close_size =
        sink->wants_wide_views || self->flow_source.function == NULL ? intake->wide_size : close;
}

/* After a failure it is called again. */
static nlds_status start(nlds_feed *self, nlds_frame_size source)
{
    const double interval = self->slow_motion / self->frame_rate;
    choose_sizes(self, source);
    const nlds_frame_size largest = self->intake.wide_size;
    self->intake.interval = self->delivery.interval = interval;
    self->delivery.source_size = source;
    nlds_changes_release(&self->changes);
    nlds_retimer_release(&self->retimer);
    self->changes = (nlds_changes){.mask = self->options[NLDS_FEED_IGNORES_MASKED_CHANGE] != 0
                                               ? nlds_mask_view(&self->delivery.source_mask)
                                               : NULL};
    self->retimer = (nlds_retimer){
        .interval = interval,
        .least_pause = fmax(self->options[NLDS_FEED_LEAST_PAUSE] * self->slow_motion,
                            LEAST_PAUSE_FRAMES * interval),
        .longest_hold =
            nlds_max((size_t)self->options[NLDS_FEED_LONGEST_HOLD], self->delivery.sink.least_hold),
    };
    NLDS_TRY(nlds_changes_init(&self->changes, largest));
    NLDS_TRY(nlds_retimer_init(&self->retimer, largest));
    return nlds_delivery_allocate(&self->delivery, largest);
}

static nlds_status retime(nlds_feed *self, const nlds_context *context)
{
    nlds_retimed result = NLDS_RETIMED_NOTHING;
    NLDS_TRY(nlds_retimer_make_frame(&self->retimer, context, &self->flow_source,
                                     &self->delivery.current, &self->delivery.flow, &result));
    self->delivery.resumes = result == NLDS_RETIMED_RESUMING;
    self->delivery.has_flow = result == NLDS_RETIMED_WITH_FLOW;
    self->delivery.stage = result == NLDS_RETIMED_NOTHING ? NLDS_DELIVERED : NLDS_AWAITS_PREPARING;
    return NLDS_OK;
}

static void update_notes(nlds_feed *self)
{
    const nlds_denoiser *denoiser = &self->intake.denoiser;
    self->delivery.notes.is_slow = 2 * self->long_steps > self->source_count;
    self->delivery.notes.is_noisy = 2 * denoiser->drowned > denoiser->measured;
}

/* Each stage hands on all that it has before the one above it gives more. */
static nlds_status drain(nlds_feed *self, nlds_context *context)
{
    for (;;) {
        const nlds_picture *picture = NULL;
        if (self->delivery.stage != NLDS_DELIVERED) {
            NLDS_TRY(nlds_delivery_run(&self->delivery, context, &self->flow_source));
        }
        if (self->retimer.is_due) {
            NLDS_TRY(retime(self, context));
            continue;
        }
        NLDS_TRY(nlds_intake_peek(&self->intake, context, &picture));
        update_notes(self);
        if (picture == NULL) {
            return NLDS_OK;
        }
        if (self->flow_source.function != NULL) {
            nlds_intake_take(&self->intake, context, picture, nlds_retimer_advance(&self->retimer));
        } else {
            nlds_intake_take(&self->intake, context, picture, &self->delivery.current);
            self->delivery.stage = NLDS_AWAITS_PREPARING;
        }
    }
}

static void note_step(nlds_feed *self, double seconds)
{
    const double step = (seconds - self->last_seconds) / self->slow_motion;
    if (step * self->frame_rate >= LONGEST_USEFUL_STEP) {
        self->long_steps++;
        self->long_step_rates += 1 / step;
        snprintf(self->delivery.notes.slowness, sizeof self->delivery.notes.slowness,
                 "the video has %.3g frames a second, too few to follow motion that the model "
                 "knows at %.3g",
                 self->long_step_rates / (double)self->long_steps, self->frame_rate);
    }
}

static nlds_status validate_frame(const nlds_feed *feed, const nlds_image *frame, double seconds,
                                  bool comes_with_flow)
{
    NLDS_TRY(NLDS_NOT_NULL(feed));
    if (feed->intake.is_finished) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the feed is finished, and takes no more frames");
    }
    if (comes_with_flow != (feed->flow_source.function == NULL)) {
        return NLDS_FAIL(
            NLDS_ERROR_STATE, "%s",
            comes_with_flow
                ? "the feed has a flow function, and takes no ready-made flow"
                : "the feed has no flow function, so each frame must come with its flow");
    }
    NLDS_TRY(nlds_validate_range("seconds", seconds, -MOST_SECONDS, MOST_SECONDS));
    const bool comes_again = feed->has_failed && seconds == feed->last_seconds;
    if (feed->source_count > 0 && seconds <= feed->last_seconds && !comes_again) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "frame %zu is at %.6f seconds, which is not after the one before, at %.6f",
                         feed->source_count, seconds, feed->last_seconds);
    }
    return nlds_validate_frame("frame", frame);
}

static nlds_status add_frame(nlds_feed *self, nlds_context *context, const nlds_image *frame,
                             const nlds_flow *flow, double seconds)
{
    if (self->has_failed) {
        NLDS_TRY(drain(self, context));
    }
    if (self->source_count == 0 || seconds > self->last_seconds) {
        NLDS_TRY(self->source_count == 0
                     ? start(self, (nlds_frame_size){frame->width, frame->height})
                     : NLDS_OK);
        NLDS_TRY(flow != NULL
                     ? nlds_delivery_set_flow(&self->delivery, flow, self->intake.wide_size)
                     : NLDS_OK);
        NLDS_TRY(nlds_intake_add(&self->intake, context, frame, self->range, seconds));
        if (self->source_count++ > 0) {
            note_step(self, seconds);
        }
        self->last_seconds = seconds;
    }
    const nlds_status status = drain(self, context);
    self->has_failed = status != NLDS_OK;
    return status;
}

nlds_status nlds_feed_add_frame(nlds_feed *feed, nlds_context *context, const nlds_image *frame,
                                double seconds)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(validate_frame(feed, frame, seconds, false));
    return add_frame(feed, context, frame, NULL, seconds);
}

nlds_status nlds_feed_add_frame_with_flow(nlds_feed *feed, nlds_context *context,
                                          const nlds_image *frame, const nlds_flow *flow,
                                          double seconds)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(validate_frame(feed, frame, seconds, true));
    const bool reads_flow = feed->source_count > 0 && seconds > feed->last_seconds;
    NLDS_TRY(reads_flow ? nlds_validate_flow("flow", flow) : NLDS_OK);
    return add_frame(feed, context, frame, reads_flow ? flow : NULL, seconds);
}

nlds_status nlds_feed_deliver(nlds_feed *feed, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(feed));
    if (nlds_frame_queue_peek(&feed->delivery.queue) == NULL) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the feed has no working frame in its queue");
    }
    return nlds_delivery_dequeue(&feed->delivery, context);
}

nlds_status nlds_feed_finish(nlds_feed *feed, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(feed));
    const nlds_feed_sink *sink = &feed->delivery.sink;
    while (nlds_frame_queue_peek(&feed->delivery.queue) != NULL) {
        NLDS_TRY(nlds_delivery_dequeue(&feed->delivery, context));
    }
    feed->delivery.is_queueing = false;
    NLDS_TRY(drain(feed, context));
    feed->intake.is_finished = true;
    NLDS_TRY(drain(feed, context));
    return sink->target != NULL ? sink->finish(sink->target, context) : NLDS_OK;
}

size_t nlds_feed_get_frame_count(const nlds_feed *feed)
{
    return feed != NULL ? feed->delivery.frame_count : 0;
}

const char *nlds_feed_get_note(const nlds_feed *feed, size_t index)
{
    if (feed == NULL) {
        return NULL;
    }
    const nlds_delivery *delivery = &feed->delivery;
    const nlds_source_notes *source =
        delivery->is_queueing ? &delivery->delivered_notes : &delivery->notes;
    const nlds_feed_sink *sink = &delivery->sink;
    const char *const notes[] = {
        source->is_slow ? source->slowness : NULL,
        source->is_noisy ? "the video is so dark or noisy that its noise hides what it shows"
                         : NULL,
        sink->get_note != NULL ? sink->get_note(sink->target) : NULL,
    };
    for (size_t i = 0; i < sizeof notes / sizeof *notes; i++) {
        if (notes[i] != NULL && index-- == 0) {
            return notes[i];
        }
    }
    return NULL;
}
