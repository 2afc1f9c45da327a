#include "codebook/codebook.h"

#include "codebook/nearest.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"

#include <string.h>

struct nlds_codebook {
    nlds_lexicon lexicon;
};

nlds_status nlds_codebook_create(size_t dimension, const double *words, size_t word_count,
                                 nlds_codebook **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("word_count", word_count, 1, NLDS_CODEBOOK_MAX_WORDS));
    NLDS_TRY(nlds_validate_points("words", words, word_count, dimension));
    nlds_codebook *codebook = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(codebook, 1));
    const nlds_status status =
        nlds_lexicon_allocate(&codebook->lexicon, word_count, dimension, words, word_count);
    if (status != NLDS_OK) {
        nlds_codebook_destroy(codebook);
        return status;
    }
    for (size_t word = 0; word < word_count; word++) {
        nlds_lexicon_set_word(&codebook->lexicon, word, &words[word * dimension]);
    }
    *out = codebook;
    return NLDS_OK;
}

void nlds_codebook_destroy(nlds_codebook *codebook)
{
    if (codebook != NULL) {
        nlds_lexicon_release(&codebook->lexicon);
    }
    nlds_free(codebook);
}

size_t nlds_codebook_get_dimension(const nlds_codebook *codebook)
{
    return codebook != NULL ? codebook->lexicon.sketching.dimension : 0;
}

size_t nlds_codebook_get_word_count(const nlds_codebook *codebook)
{
    return codebook != NULL ? codebook->lexicon.count : 0;
}

const double *nlds_codebook_words(const nlds_codebook *codebook)
{
    return codebook->lexicon.words;
}

nlds_status nlds_codebook_get_words(const nlds_codebook *codebook, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(codebook));
    const nlds_lexicon *lexicon = &codebook->lexicon;
    const size_t dimension = lexicon->sketching.dimension;
    NLDS_TRY(nlds_validate_output("out", out, capacity, lexicon->count, dimension));
    memcpy(out, lexicon->words, lexicon->count * dimension * sizeof *out);
    return NLDS_OK;
}

typedef struct assignment {
    const nlds_lexicon *lexicon;
    const struct nlds_nearest_loops *loops;
    const double *points;
    size_t count;
    size_t points_a_task;
    size_t tile_size;
    float *tiles; /* one a worker */
    size_t *words;
} assignment;

static nlds_status assign_run(void *argument, size_t index, size_t worker)
{
    const assignment *job = argument;
    const nlds_sketching *sketching = &job->lexicon->sketching;
    float *tile = &job->tiles[worker * job->tile_size];
    const size_t end = nlds_min((index + 1) * job->points_a_task, job->count);
    for (size_t i = index * job->points_a_task; i < end; i += NLDS_TILE_POINTS) {
        const double *points = &job->points[i * sketching->dimension];
        const size_t count = nlds_min(NLDS_TILE_POINTS, end - i);
        if (nlds_points_repay_tiles(count, sketching->dimension)) {
            job->loops->sketch(sketching, points, count, tile);
        }
        nlds_lexicon_assign(job->lexicon, job->loops, points, count, tile, &job->words[i]);
    }
    return NLDS_OK;
}

nlds_status nlds_codebook_assign(const nlds_codebook *codebook, nlds_context *context,
                                 const double *points, size_t count, size_t *words, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(codebook));
    const size_t dimension = codebook->lexicon.sketching.dimension;
    NLDS_TRY(nlds_validate_output("words", words, capacity, count, 1));
    NLDS_TRY(nlds_validate_points("points", points, count, dimension));
    assignment job = {
        .lexicon = &codebook->lexicon,
        .loops = nlds_nearest_loops_for(context),
        .points = points,
        .count = count,
        .points_a_task = NLDS_TILE_POINTS * nlds_tiles_a_task(dimension, codebook->lexicon.count),
        .tile_size = nlds_points_repay_tiles(count, dimension) ? nlds_tile_size(dimension) : 0,
        .words = words,
    };
    const size_t task_count = nlds_divide_up(count, job.points_a_task);
    NLDS_TRY(NLDS_NEW(job.tiles, nlds_parallel_workers(context, task_count) * job.tile_size));
    const nlds_status status =
        nlds_parallel_for(context, "assigning points to words", task_count, assign_run, &job);
    nlds_free(job.tiles);
    return status;
}

nlds_status nlds_codebook_signature(const nlds_codebook *codebook, nlds_context *context,
                                    const double *points, size_t count, double *signature,
                                    size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(codebook));
    const size_t word_count = codebook->lexicon.count;
    NLDS_TRY(nlds_validate_output("signature", signature, capacity, word_count, 1));
    NLDS_TRY(nlds_validate_array("points", points, count, codebook->lexicon.sketching.dimension));
    size_t *words = NULL;
    NLDS_TRY(NLDS_NEW(words, count));
    const nlds_status status = nlds_codebook_assign(codebook, context, points, count, words, count);
    if (status == NLDS_OK) {
        memset(signature, 0, word_count * sizeof *signature);
        for (size_t i = 0; i < count; i++) {
            signature[words[i]] += 1;
        }
        for (size_t word = 0; word < word_count && count > 0; word++) {
            signature[word] /= (double)count;
        }
    }
    nlds_free(words);
    return status;
}

/* The payload: the dimension (u64), the word count (u64), then the words (doubles), one by one. */
void nlds_codebook_write(nlds_writer *writer, const void *object)
{
    const nlds_lexicon *lexicon = &((const nlds_codebook *)object)->lexicon;
    nlds_write_u64(writer, lexicon->sketching.dimension);
    nlds_write_u64(writer, lexicon->count);
    nlds_write_doubles(writer, lexicon->words, lexicon->count * lexicon->sketching.dimension);
}

nlds_status nlds_codebook_read(nlds_reader *reader, nlds_codebook **out)
{
    *out = NULL;
    size_t dimension = 0;
    size_t count = 0;
    NLDS_TRY(nlds_read_size(reader, "the codebook's dimension", 1, NLDS_MAX_DIMENSION, &dimension));
    NLDS_TRY(nlds_read_size(reader, "the word count", 1, NLDS_CODEBOOK_MAX_WORDS, &count));
    NLDS_TRY(nlds_reader_expect(reader, "the words", count * dimension, sizeof(double)));
    double *words = NULL;
    NLDS_TRY(NLDS_NEW(words, count * dimension));
    nlds_status status = nlds_read_doubles(reader, "the words", NLDS_CODEBOOK_MAX_COORDINATE, words,
                                           count * dimension);
    if (status == NLDS_OK) {
        status = nlds_codebook_create(dimension, words, count, out);
    }
    nlds_free(words);
    return status;
}

static nlds_status read_payload(nlds_reader *reader, void *out)
{
    return nlds_codebook_read(reader, out);
}

size_t nlds_codebook_get_saved_size(const nlds_codebook *codebook)
{
    return codebook != NULL ? nlds_record_size(nlds_codebook_write, codebook) : 0;
}

nlds_status nlds_codebook_save(const nlds_codebook *codebook, void *buffer, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(codebook));
    return nlds_record_write(NLDS_RECORD_CODEBOOK, nlds_codebook_write, codebook, buffer, capacity);
}

nlds_status nlds_codebook_load(const void *buffer, size_t size, nlds_codebook **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    const nlds_status status =
        nlds_record_read(NLDS_RECORD_CODEBOOK, read_payload, buffer, size, out);
    if (status != NLDS_OK) {
        nlds_codebook_destroy(*out);
        *out = NULL;
    }
    return status;
}
