#include "core/memory.h"
#include "core/validate.h"
#include "recognizer/recognizer.h"
#include "scan/scanner.h"

#include <nlds/embedder.h>

struct nlds_embedder {
    nlds_model *model;
    nlds_options options; /* the recognizer's: those that are only recorded may be newer */
    nlds_embedding embedding;
};

static size_t count_useful_landmarks(const nlds_model *model)
{
    size_t wholes = 0;
    while (model->clips != NULL && wholes < model->fusion.count &&
           model->clips[model->landmark_clips[wholes]].landmark == wholes) {
        wholes++;
    }
    return wholes >= NLDS_AMPLE_WHOLE_CLIPS ? wholes : model->fusion.count;
}

/* A model with labels stores no embedding, since few of them are ever asked for one. */
static nlds_status find_embedding(const nlds_model *model, nlds_context *context,
                                  nlds_embedding *out)
{
    if (model->purpose == NLDS_PURPOSE_EMBED) {
        return nlds_embedding_copy(&model->embedding, out);
    }
    nlds_status status = NLDS_OK;
    const size_t count = count_useful_landmarks(model);
    double *kernel = NULL;
    NLDS_TRY(NLDS_NEW(kernel, count * count));
    NLDS_TRY_OR_CLEAN_UP(nlds_embedding_measure_kernel(&model->fusion, context, count, kernel));
    status = nlds_embedding_fit(out, kernel, count, false);
clean_up:
    nlds_free(kernel);
    return status;
}

nlds_status nlds_embedder_create(const nlds_recognizer *recognizer, nlds_context *context,
                                 nlds_embedder **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    nlds_status status = NLDS_OK;
    nlds_embedder *self = NULL;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    if (recognizer->purpose == NLDS_PURPOSE_FIND_UNUSUAL || recognizer->model->fusion.count == 0) {
        return NLDS_FAIL(
            NLDS_ERROR_STATE,
            "the model keeps no examples to compare clips with, so it gives no vectors");
    }
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->model = nlds_model_hold(recognizer->model);
    self->options = recognizer->options;
    NLDS_TRY_OR_CLEAN_UP(find_embedding(self->model, context, &self->embedding));
    *out = self;
    self = NULL;
clean_up:
    nlds_embedder_destroy(self);
    return status;
}

void nlds_embedder_destroy(nlds_embedder *embedder)
{
    if (embedder != NULL) {
        nlds_model_release(embedder->model);
        nlds_free(embedder->embedding.rows);
        nlds_free(embedder);
    }
}

nlds_status nlds_embedder_embed(const nlds_embedder *embedder, nlds_context *context,
                                const nlds_clip *clip, double *out, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    const nlds_timeline *timeline = NULL;
    NLDS_TRY(NLDS_NOT_NULL(embedder));
    NLDS_TRY(nlds_validate_output("out", out, capacity, 1, NLDS_EMBEDDING_SIZE));
    NLDS_TRY(nlds_get_suited_timeline(embedder->model, &embedder->options, clip, &timeline));
    return nlds_embed_timeline(&embedder->embedding, &embedder->model->fusion, context, timeline,
                               out);
}

nlds_status nlds_scanner_create_for_vectors(const nlds_embedder *embedder,
                                            nlds_vector_listener *listener, void *user_data,
                                            nlds_scanner **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(embedder));
    NLDS_TRY(NLDS_NOT_NULL(listener));
    const nlds_scanner_outlet outlet = {
        .vector_listener = listener, .embedding = &embedder->embedding, .user_data = user_data};
    return nlds_scanner_create_on(embedder->model, &embedder->options, outlet, out);
}
