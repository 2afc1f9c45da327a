#include "codebook/clustering.h"
#include "core/memory.h"
#include "core/validate.h"

#include <nlds/kmeans.h>

struct nlds_kmeans {
    size_t word_count;
    uint64_t seed;
    size_t max_passes;
};

nlds_status nlds_kmeans_create(nlds_kmeans **out)
{
    static const nlds_kmeans defaults = {.word_count = 300, .seed = 0, .max_passes = 100};
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    return NLDS_NEW_COPY(*out, &defaults, 1);
}

void nlds_kmeans_destroy(nlds_kmeans *kmeans)
{
    nlds_free(kmeans);
}

nlds_status nlds_kmeans_set_word_count(nlds_kmeans *kmeans, size_t word_count)
{
    NLDS_TRY(NLDS_NOT_NULL(kmeans));
    NLDS_TRY(nlds_validate_size("word_count", word_count, 1, NLDS_CODEBOOK_MAX_WORDS));
    kmeans->word_count = word_count;
    return NLDS_OK;
}

size_t nlds_kmeans_get_word_count(const nlds_kmeans *kmeans)
{
    return kmeans != NULL ? kmeans->word_count : 0;
}

nlds_status nlds_kmeans_set_seed(nlds_kmeans *kmeans, uint64_t seed)
{
    NLDS_TRY(NLDS_NOT_NULL(kmeans));
    kmeans->seed = seed;
    return NLDS_OK;
}

uint64_t nlds_kmeans_get_seed(const nlds_kmeans *kmeans)
{
    return kmeans != NULL ? kmeans->seed : 0;
}

nlds_status nlds_kmeans_set_max_passes(nlds_kmeans *kmeans, size_t max_passes)
{
    NLDS_TRY(NLDS_NOT_NULL(kmeans));
    NLDS_TRY(nlds_validate_size("max_passes", max_passes, 0, NLDS_KMEANS_MAX_PASSES));
    kmeans->max_passes = max_passes;
    return NLDS_OK;
}

size_t nlds_kmeans_get_max_passes(const nlds_kmeans *kmeans)
{
    return kmeans != NULL ? kmeans->max_passes : 0;
}

nlds_status nlds_kmeans_fit(const nlds_kmeans *kmeans, nlds_context *context, size_t dimension,
                            const double *points, size_t count, nlds_codebook **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(kmeans));
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("count", count, 1, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_points("points", points, count, dimension));
    const size_t word_count = nlds_min(kmeans->word_count, count);
    nlds_clustering clustering;
    nlds_status status = NLDS_OK;
    NLDS_TRY_OR_CLEAN_UP(
        nlds_clustering_begin(&clustering, context, dimension, points, count, word_count));
    NLDS_TRY_OR_CLEAN_UP(nlds_clustering_seed(&clustering, word_count, kmeans->seed));
    for (size_t pass = 0; pass < kmeans->max_passes && nlds_clustering_move_words(&clustering);
         pass++) {
        NLDS_TRY_OR_CLEAN_UP(nlds_clustering_assign(&clustering));
    }
    status =
        nlds_codebook_create(dimension, clustering.lexicon.words, clustering.lexicon.count, out);
clean_up:
    nlds_clustering_release(&clustering);
    return status;
}
