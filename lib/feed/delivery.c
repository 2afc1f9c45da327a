#include "feed/delivery.h"

#include "core/memory.h"

nlds_status nlds_delivery_allocate(nlds_delivery *delivery, nlds_frame_size largest)
{
    nlds_frame_queue_fit(&delivery->queue, largest);
    nlds_free(delivery->current.pixels);
    NLDS_TRY(NLDS_NEW(delivery->current.pixels, nlds_pixel_count(largest)));
    nlds_free(delivery->previous.pixels);
    return NLDS_NEW(delivery->previous.pixels, nlds_pixel_count(largest));
}

void nlds_delivery_release(nlds_delivery *delivery)
{
    nlds_mask_release(&delivery->source_mask);
    nlds_mask_release(&delivery->mask);
    nlds_lighting_release(&delivery->lighting);
    nlds_free(delivery->current.pixels);
    nlds_free(delivery->previous.pixels);
    nlds_free(delivery->flow.pairs);
    nlds_frame_queue_release(&delivery->queue);
}

/* Ready-made flow lies in the field as two planes. */
static nlds_flow view_flow(const nlds_flow_field *field, bool is_ready_made)
{
    const nlds_frame_size size = field->size;
    const float *pairs = field->pairs;
    return is_ready_made
               ? nlds_flow_planar(pairs, pairs + nlds_pixel_count(size), size.width, size.height, 0)
               : nlds_flow_interleaved(pairs, size.width, size.height, 0);
}

nlds_status nlds_delivery_set_flow(nlds_delivery *delivery, const nlds_flow *flow,
                                   nlds_frame_size size)
{
    nlds_resampler *resampler = NULL;
    NLDS_TRY(nlds_flow_field_clear(&delivery->flow, size));
    NLDS_TRY(nlds_resampler_create(flow->width, flow->height, size.width, size.height, &resampler));
    nlds_resample_flow(resampler, flow, delivery->flow.pairs,
                       delivery->flow.pairs + nlds_pixel_count(size));
    nlds_resampler_destroy(resampler);
    return NLDS_OK;
}

static nlds_status prepare_for_size(nlds_delivery *self, nlds_frame_size size)
{
    if (nlds_same_size(size, self->prepared_size)) {
        return NLDS_OK;
    }
    nlds_lighting_release(&self->lighting);
    self->lighting = (nlds_lighting){0};
    NLDS_TRY(nlds_lighting_init(&self->lighting, size.width, size.height, self->motion_options));
    if (nlds_mask_view(&self->source_mask) != NULL) {
        NLDS_TRY(nlds_mask_stretch(&self->mask, &self->source_mask, size.width, size.height));
    }
    self->prepared_size = size;
    return NLDS_OK;
}

static void amplify(unsigned char *row, size_t width, float gain)
{
    for (size_t x = 0; x < width; x++) {
        const int value = (int)(gain * (float)row[x] + 0.5F);
        row[x] = (unsigned char)(value < UINT8_MAX ? value : UINT8_MAX);
    }
}

/* Rolling bands would spoil the flow, so they go before it is computed. */
static void deflicker(nlds_delivery *self)
{
    const nlds_image frame = nlds_byte_picture_view(&self->current);
    const bool flickers =
        nlds_lighting_measure(&self->lighting, &frame, NULL, self->motion_options);
    nlds_lighting_advance(&self->lighting);
    for (size_t y = 0; flickers && y < frame.height; y++) {
        amplify(self->current.pixels + y * frame.width, frame.width, self->lighting.gains[y]);
    }
}

static nlds_status hand_over(nlds_delivery *self, nlds_context *context,
                             const nlds_byte_picture *picture, const nlds_flow_field *field,
                             const nlds_mask *mask, const nlds_source_notes *notes)
{
    const nlds_image frame = nlds_byte_picture_view(picture);
    const nlds_flow flow =
        field != NULL ? view_flow(field, self->has_ready_made_flow) : (nlds_flow){0};
    const nlds_working_frame working = {
        .frame = &frame,
        .flow = field != NULL ? &flow : NULL,
        .mask = nlds_mask_view(mask),
        .seconds = picture->seconds,
        .interval = self->interval,
        .source = self->source_size,
    };
    self->delivered_notes = *notes;
    if (!self->sink_has_frame && self->sink.target != NULL) {
        NLDS_TRY(self->sink.add(self->sink.target, context, &working));
    }
    self->sink_has_frame = true;
    if (self->listener != NULL) {
        const unsigned serial = nlds_error_get_serial();
        const nlds_status status = self->listener(self->listener_data, working.frame, working.flow,
                                                  working.mask, working.seconds);
        NLDS_TRY(nlds_explain_callback(status, serial, "the feed's listener"));
    }
    self->sink_has_frame = false;
    return NLDS_OK;
}

static nlds_status pass_on(nlds_delivery *self, nlds_context *context)
{
    nlds_flow_field *flow = self->frame_count > 0 ? &self->flow : NULL;
    return self->is_queueing
               ? nlds_frame_queue_add(&self->queue, &self->current, flow, &self->mask, &self->notes)
               : hand_over(self, context, &self->current, flow, &self->mask, &self->notes);
}

nlds_status nlds_delivery_dequeue(nlds_delivery *delivery, nlds_context *context)
{
    const nlds_queued_frame *queued = nlds_frame_queue_peek(&delivery->queue);
    NLDS_TRY(hand_over(delivery, context, &queued->picture, queued->has_flow ? &queued->flow : NULL,
                       &queued->mask, &queued->notes));
    nlds_frame_queue_remove(&delivery->queue);
    return NLDS_OK;
}

nlds_status nlds_delivery_run(nlds_delivery *delivery, nlds_context *context,
                              nlds_flow_source *flow_source)
{
    const bool is_ready_made = delivery->has_ready_made_flow;
    if (delivery->stage == NLDS_AWAITS_PREPARING) {
        NLDS_TRY(prepare_for_size(delivery, delivery->current.size));
        if (delivery->deflickers && !is_ready_made) {
            deflicker(delivery);
        }
        delivery->stage = is_ready_made || delivery->has_flow ? NLDS_AWAITS_SINK : NLDS_AWAITS_FLOW;
    }
    if (delivery->stage == NLDS_AWAITS_FLOW) {
        NLDS_TRY(delivery->resumes
                     ? nlds_flow_field_clear(&delivery->flow, delivery->current.size)
                     : nlds_compute_sparse_flow(flow_source, context, &delivery->previous,
                                                &delivery->current, &delivery->flow));
        delivery->stage = NLDS_AWAITS_SINK;
    }
    NLDS_TRY(pass_on(delivery, context));
    const nlds_byte_picture spare = delivery->previous;
    delivery->previous = delivery->current;
    delivery->current = spare;
    delivery->frame_count++;
    delivery->stage = NLDS_DELIVERED;
    return NLDS_OK;
}
