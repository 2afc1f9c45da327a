/* The handles that are made from a recognizer, and copy what they need of it. */
#include "clip/clip.h"
#include "core/validate.h"
#include "feed/feed.h"
#include "recognizer/recognizer.h"
#include "scan/scanner.h"

nlds_status nlds_clip_create(const nlds_recognizer *recognizer, nlds_clip **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    const nlds_options options = nlds_recognizer_get_clip_options(recognizer);
    return nlds_clip_create_with(&options, false, out);
}

nlds_status nlds_scanner_create(const nlds_recognizer *recognizer, nlds_span_callback *callback,
                                void *user_data, nlds_scanner **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(callback));
    return nlds_scanner_create_on(
        recognizer->model, &recognizer->options,
        (nlds_scanner_outlet){.callback = callback, .user_data = user_data}, out);
}

nlds_status nlds_scanner_create_with_listener(const nlds_recognizer *recognizer,
                                              nlds_span_listener *listener, void *user_data,
                                              nlds_scanner **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(listener));
    return nlds_scanner_create_on(
        recognizer->model, &recognizer->options,
        (nlds_scanner_outlet){.listener = listener, .user_data = user_data}, out);
}

static nlds_status create_feed(const nlds_options *options, nlds_feed_sink sink,
                               nlds_flow_function *function, void *user_data, nlds_feed **out)
{
    const nlds_feed_settings settings = {
        .options = options->values[NLDS_FEED_OPTIONS],
        .motion_options = options->values[NLDS_MOTION_OPTIONS],
        .frame_rate = nlds_own_option(options, NLDS_FRAME_RATE),
        .wide_height = nlds_actor_settings_of(options).wide_height,
        .sink = sink,
        .function = function,
        .user_data = user_data,
    };
    return nlds_feed_create_with(&settings, out);
}

nlds_status nlds_feed_create(const nlds_recognizer *recognizer, nlds_flow_function *function,
                             void *user_data, nlds_feed **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    return create_feed(&recognizer->options, (nlds_feed_sink){0}, function, user_data, out);
}

nlds_status nlds_feed_create_for_clip(nlds_clip *clip, nlds_flow_function *function,
                                      void *user_data, nlds_feed **out)
{
    nlds_feed_sink sink;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_clip_get_sink(clip, &sink));
    return create_feed(&clip->extractor.options, sink, function, user_data, out);
}

nlds_status nlds_feed_create_for_scanner(nlds_scanner *scanner, nlds_flow_function *function,
                                         void *user_data, nlds_feed **out)
{
    nlds_feed_sink sink;
    nlds_options options;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_scanner_get_sink(scanner, &sink, &options));
    return create_feed(&options, sink, function, user_data, out);
}
