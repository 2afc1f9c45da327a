#include "recognizer/model.h"

#include "codebook/codebook.h"
#include "core/memory.h"

#include <nlds/cuboids.h>

nlds_status nlds_model_create(nlds_model **out)
{
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    atomic_init(&(*out)->holders, 1);
    return NLDS_OK;
}

nlds_status nlds_model_allocate_examples(nlds_model *model, size_t count)
{
    NLDS_TRY(NLDS_NEW(model->examples, count));
    NLDS_TRY(NLDS_NEW_ZEROED(model->systems, count));
    NLDS_TRY(NLDS_NEW(model->profiles, count * NLDS_PROFILE_SIZE));
    model->example_count = count;
    return NLDS_OK;
}

/* It takes no context, so that a loaded model has the bits of the one that was saved. */
nlds_status nlds_model_prepare(nlds_model *model)
{
    nlds_status status = NLDS_OK;
    nlds_binet_cauchy *kernel = NULL;
    const double *words = nlds_codebook_words(model->codebook);
    const size_t word_count = nlds_codebook_get_word_count(model->codebook);
    NLDS_TRY_OR_CLEAN_UP(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_NOISE, &kernel));
    NLDS_TRY_OR_CLEAN_UP(nlds_collection_create(kernel, NULL, model->systems, model->example_count,
                                                &model->collection));
    status = nlds_emd_create_from_points(NLDS_CUBOID_DESCRIPTOR_SIZE, words, word_count, words,
                                         word_count, &model->emd);
clean_up:
    nlds_binet_cauchy_destroy(kernel);
    return status;
}

nlds_model *nlds_model_hold(nlds_model *model)
{
    atomic_fetch_add(&model->holders, 1);
    return model;
}

void nlds_model_release(nlds_model *model)
{
    if (model == NULL || atomic_fetch_sub(&model->holders, 1) > 1) {
        return;
    }
    for (size_t i = 0; i < model->example_count; i++) {
        nlds_system_destroy(model->systems[i]);
    }
    nlds_labels_release(&model->labels);
    nlds_free(model->examples);
    nlds_free(model->systems);
    nlds_free(model->profiles);
    nlds_codebook_destroy(model->codebook);
    nlds_ridge_destroy(model->ridge);
    nlds_collection_destroy(model->collection);
    nlds_emd_destroy(model->emd);
    nlds_free(model);
}
