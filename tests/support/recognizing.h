/* Calls on recognizers that must succeed, and clips of the caller's features, which are quick. */
#ifndef NLDS_TESTS_RECOGNIZING_H
#define NLDS_TESTS_RECOGNIZING_H

#include "support/filming.h"
#include "support/generate.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TEST_CLASSES = 8
};

static inline take short_take(size_t action, uint64_t seed)
{
    return (take){.action = (figure_action)action, .seed = seed, .frames = 14};
}

/* All that a prediction says about the classes. */
typedef struct verdict {
    size_t class_index;
    size_t nearest_clip;
    double familiarity;
    double scores[MOST_TEST_CLASSES];
    double probabilities[MOST_TEST_CLASSES];
} verdict;

/* Destroys the clip. */
static inline nlds_prediction *predict_once(const nlds_recognizer *recognizer, nlds_clip *clip)
{
    nlds_prediction *prediction = NULL;
    assert_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
    nlds_clip_destroy(clip);
    return prediction;
}

/* Destroys the clip. */
static inline verdict judge_clip(const nlds_recognizer *recognizer, nlds_clip *clip)
{
    nlds_prediction *prediction = predict_once(recognizer, clip);
    verdict found = {.class_index = nlds_prediction_get_class(prediction),
                     .nearest_clip = nlds_prediction_get_nearest_clip(prediction),
                     .familiarity = nlds_prediction_get_familiarity(prediction)};
    assert_ok(nlds_prediction_get_scores(prediction, found.scores, MOST_TEST_CLASSES));
    assert_ok(
        nlds_prediction_get_probabilities(prediction, found.probabilities, MOST_TEST_CLASSES));
    nlds_prediction_destroy(prediction);
    return found;
}

static inline verdict judge_take(const nlds_recognizer *recognizer, take plan)
{
    return judge_clip(recognizer, film_clip(recognizer, NULL, plan));
}

static inline void assert_same_verdict(verdict a, verdict b)
{
    assert_true(a.class_index == b.class_index && a.nearest_clip == b.nearest_clip);
    assert_close(a.familiarity, b.familiarity, 0);
    assert_all_close(a.scores, b.scores, MOST_TEST_CLASSES, 0);
    assert_all_close(a.probabilities, b.probabilities, MOST_TEST_CLASSES, 0);
}

/* Destroys the clip. */
static inline void add_once(nlds_recognizer *recognizer, nlds_clip *clip, const char *label)
{
    assert_ok(nlds_recognizer_add_clip(recognizer, clip, label));
    nlds_clip_destroy(clip);
}

/* It lasts until the test ends. */
typedef struct stored_form {
    unsigned char *bytes;
    size_t size;
} stored_form;

static inline stored_form store_recognizer(const nlds_recognizer *recognizer)
{
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    const stored_form form = {scratch(size, 1), size};
    assert_ok(nlds_recognizer_save(recognizer, form.bytes, size));
    return form;
}

static inline stored_form store_clip(const nlds_clip *clip)
{
    const size_t size = nlds_clip_get_saved_size(clip);
    const stored_form form = {scratch(size, 1), size};
    assert_ok(nlds_clip_save(clip, form.bytes, size));
    return form;
}

static inline bool are_same_bytes(stored_form a, stored_form b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static inline nlds_recognizer *load_recognizer(stored_form form)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_load(form.bytes, form.size, &recognizer));
    return recognizer;
}

static inline nlds_clip *load_clip(stored_form form)
{
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_load(form.bytes, form.size, &clip));
    return clip;
}

/* One channel of features: a wave whose level and frequency rise with the pitch. */
typedef struct tone {
    double pitch;
    uint64_t seed;
    size_t frames;
    double noise;
} tone;

/* The samples last until the test ends. */
static inline double *play_tone(tone plan)
{
    nlds_random random = {plan.seed};
    double *samples = scratch(plan.frames, sizeof *samples);
    const double phase = 2 * M_PI * nlds_random_uniform(&random);
    for (size_t t = 0; t < plan.frames; t++) {
        samples[t] = plan.pitch + sin(phase + (0.5 + 0.3 * plan.pitch) * (double)t) +
                     plan.noise * random_normal(&random);
    }
    return samples;
}

static inline nlds_clip *tone_clip(const nlds_recognizer *recognizer, tone plan)
{
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_clip_add_features(clip, play_tone(plan), plan.frames, 1));
    assert_ok(nlds_clip_finish(clip, NULL));
    return clip;
}

/* The take's pixels, with one of the samples beside each frame. */
static inline nlds_clip *film_with_features(const nlds_recognizer *recognizer, take plan,
                                            const double *samples)
{
    nlds_clip *clip = NULL;
    nlds_image frame;
    nlds_flow flow;
    film *reel = film_create(plan);
    assert_ok(nlds_clip_create(recognizer, &clip));
    while (film_advance(reel, &frame, &flow)) {
        assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &flow));
        assert_ok(nlds_clip_add_features(clip, samples++, 1, 1));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    film_destroy(reel);
    return clip;
}

/* "a" for class 0, and so on. */
static inline const char *class_label(size_t class_index)
{
    static const char *const labels[MOST_TEST_CLASSES] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    return labels[class_index];
}

#endif
