#include "cues/dense/vocabulary.h"

#include "core/memory.h"
#include "core/random.h"
#include "core/size.h"

enum {
    KINDS = NLDS_DENSE_KINDS,
    LONGEST_ROW = NLDS_BLOCK_LOGCOV - NLDS_BLOCK_MBH + NLDS_BLOCK_COORDINATES,
    /* More blocks make the vocabulary slower to fit, and no better. */
    FITTED_BLOCKS = 20000,
    /* With fewer, the Gaussians would learn the training clips by heart. */
    BLOCKS_PER_GAUSSIAN = 200
};

static const size_t KIND_STARTS[KINDS + 1] = {NLDS_BLOCK_HOG, NLDS_BLOCK_HOF, NLDS_BLOCK_MBH,
                                              NLDS_BLOCK_LOGCOV, NLDS_BLOCK_NUMBERS};

/* A mirror image reverses each row of cells and turns directions round. It also negates u, which
 * turns the directions of u's gradient by half a turn more. */
static void plan_mirrored_histograms(nlds_dense_vocabulary *self)
{
    for (size_t kind = 0; kind < KINDS - 1; kind++) {
        const size_t start = KIND_STARTS[kind];
        const size_t bins = (KIND_STARTS[kind + 1] - start) / NLDS_BLOCK_CELLS;
        for (size_t i = 0; i < NLDS_BLOCK_CELLS * bins; i++) {
            const size_t cell = i / bins;
            const size_t bin = i % bins;
            const size_t direction = bin % NLDS_DIRECTIONS;
            const size_t turn = start == NLDS_BLOCK_MBH && bin < NLDS_DIRECTIONS ? 8 : 12;
            const bool is_rest = start == NLDS_BLOCK_HOF && bin == NLDS_DIRECTIONS;
            const size_t from_cell = cell + NLDS_BLOCK_SIDE - 1 - 2 * (cell % NLDS_BLOCK_SIDE);
            const size_t from_bin =
                is_rest ? bin : bin - direction + (turn - direction) % NLDS_DIRECTIONS;
            self->mirror_sources[start + i] = (unsigned short)(start + from_cell * bins + from_bin);
            self->mirror_signs[start + i] = 1;
        }
    }
}

static nlds_status create(const nlds_cue_settings *settings, nlds_dense_vocabulary **out)
{
    /* Of Ix, Iy, |Ixx|, |Iyy|, u, v, ux, uy, vx and vy in a mirror image. */
    static const float signs[NLDS_DENSE_FEATURES] = {-1, 1, 1, 1, -1, 1, 1, -1, -1, 1};
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    plan_mirrored_histograms(*out);
    for (size_t i = 0, at = NLDS_BLOCK_LOGCOV; i < NLDS_DENSE_FEATURES; i++) {
        for (size_t j = i; j < NLDS_DENSE_FEATURES; j++, at++) {
            (*out)->mirror_sources[at] = (unsigned short)at;
            (*out)->mirror_signs[at] = signs[i] * signs[j];
        }
    }
    if (nlds_blocks_have_places(settings->numbers)) {
        (*out)->coordinate_gain = (float)settings->options[NLDS_DENSE_COORDINATE_GAIN];
    }
    return NLDS_OK;
}

void nlds_dense_destroy_vocabulary(void *vocabulary)
{
    nlds_dense_vocabulary *self = vocabulary;
    for (size_t kind = 0; kind < KINDS; kind++) {
        nlds_fisher_destroy(self->encoders[kind]);
        nlds_whitening_release(&self->mirror_whitenings[kind]);
    }
    nlds_free(self);
}

static bool is_used(const nlds_cue_settings *settings, size_t kind)
{
    return nlds_dense_get_kind_weight(settings, kind) > 0;
}

static size_t row_length(const nlds_dense_vocabulary *self, size_t kind)
{
    return KIND_STARTS[kind + 1] - KIND_STARTS[kind] + nlds_dense_count_coordinates(self);
}

static int zero_of(size_t kind)
{
    return KIND_STARTS[kind] == NLDS_BLOCK_LOGCOV ? NLDS_LOGCOV_ZERO : 0;
}

void nlds_dense_read_descriptor(const unsigned char *block, size_t kind, float *restrict row)
{
    const unsigned char *restrict numbers = block + KIND_STARTS[kind];
    const size_t length = KIND_STARTS[kind + 1] - KIND_STARTS[kind];
    const int zero = zero_of(kind);
    for (size_t i = 0; i < length; i++) {
        row[i] = (float)(numbers[i] - zero);
    }
}

void nlds_dense_set_coordinates(const nlds_dense_vocabulary *vocabulary,
                                const nlds_located_block *block, bool is_mirrored, float *end)
{
    const size_t count = nlds_dense_count_coordinates(vocabulary);
    const float gain = vocabulary->coordinate_gain;
    for (size_t i = 0; i < count; i++) {
        (end - count)[i] = (is_mirrored && i == 0 ? -gain : gain) * block->coordinates[i];
    }
}

static void fill_row(const nlds_dense_vocabulary *self, const nlds_located_block *located,
                     size_t kind, bool is_mirrored, float *restrict row)
{
    const size_t start = KIND_STARTS[kind];
    const int zero = zero_of(kind);
    if (is_mirrored) {
        for (size_t i = start; i < KIND_STARTS[kind + 1]; i++) {
            row[i - start] =
                self->mirror_signs[i] * (float)(located->block[self->mirror_sources[i]] - zero);
        }
    } else {
        nlds_dense_read_descriptor(located->block, kind, row);
    }
    nlds_dense_set_coordinates(self, located, is_mirrored, row + row_length(self, kind));
}

/* Mirroring only moves and negates numbers, so it can be done once to the axes, and not to every
 * block. */
static nlds_status mirror_whitening(nlds_dense_vocabulary *self, size_t kind)
{
    const nlds_whitening *own = &self->encoders[kind]->whitening;
    nlds_whitening *mirror = &self->mirror_whitenings[kind];
    const size_t start = KIND_STARTS[kind];
    const size_t width = nlds_padded(own->components);
    mirror->dimension = own->dimension;
    NLDS_TRY(nlds_whitening_allocate(mirror, own->components));
    for (size_t i = 0; start + i < KIND_STARTS[kind + 1]; i++) {
        const size_t source = self->mirror_sources[start + i] - start;
        const float sign = self->mirror_signs[start + i];
        mirror->mean[source] = sign * own->mean[i];
        for (size_t j = 0; j < own->components; j++) {
            mirror->basis[source * width + j] = sign * own->basis[i * width + j];
        }
    }
    return NLDS_OK;
}

static nlds_status prepare_encoder(nlds_dense_vocabulary *self, const nlds_cue_settings *settings,
                                   size_t kind)
{
    nlds_gaussians *gaussians = &self->encoders[kind]->gaussians;
    nlds_gaussians_temper(gaussians, gaussians->dimension - nlds_dense_count_coordinates(self),
                          (float)settings->options[NLDS_DENSE_POSTERIOR_POWER]);
    return mirror_whitening(self, kind);
}

/* The blocks that the vocabulary is fitted to. */
typedef struct sample {
    nlds_located_block blocks[FITTED_BLOCKS];
    bool are_mirrored[FITTED_BLOCKS];
    size_t count;
} sample;

/* Every clip gives as many blocks, so that busy ones do not take the whole vocabulary. */
static nlds_status draw_sample(const nlds_dense_vocabulary *self, const nlds_cue_settings *settings,
                               const nlds_segment *clips, size_t clip_count, sample *out)
{
    const size_t sides = settings->mirrors ? 2 : 1;
    nlds_random random = {settings->seed};
    nlds_status status = NLDS_OK;
    for (size_t clip = 0; clip < clip_count && status == NLDS_OK; clip++) {
        nlds_located_blocks blocks;
        status = nlds_locate_blocks(&clips[clip].observations, SIZE_MAX, self->coordinate_gain > 0,
                                    &blocks);
        const size_t held = status == NLDS_OK ? sides * blocks.count : 0;
        const size_t taken = nlds_min(held, (FITTED_BLOCKS - out->count) / (clip_count - clip));
        for (size_t i = 0; i < taken; i++) {
            const size_t first = i * held / taken;
            const size_t pick = first + nlds_random_index(&random, (i + 1) * held / taken - first);
            out->blocks[out->count] = blocks.list[pick / sides];
            out->are_mirrored[out->count++] = pick % sides == 1;
        }
        nlds_free(blocks.list);
    }
    return status;
}

static nlds_status fit_encoders(nlds_dense_vocabulary *self, const nlds_cue_settings *settings,
                                nlds_context *context, const sample *drawn, size_t gaussians)
{
    const nlds_fisher_settings fitting = {
        .components = (size_t)settings->options[NLDS_DENSE_COMPONENTS],
        .gaussians = nlds_min((size_t)settings->options[NLDS_DENSE_GAUSSIANS], gaussians),
        .least_variance = settings->options[NLDS_DENSE_LEAST_VARIANCE],
        .seed = settings->seed,
        .passed = nlds_dense_count_coordinates(self),
    };
    nlds_status status = NLDS_OK;
    float *rows = NULL;
    NLDS_TRY(NLDS_NEW(rows, drawn->count * LONGEST_ROW));
    for (size_t kind = 0; kind < KINDS; kind++) {
        if (!is_used(settings, kind)) {
            continue;
        }
        const size_t length = row_length(self, kind);
        for (size_t i = 0; i < drawn->count; i++) {
            fill_row(self, &drawn->blocks[i], kind, drawn->are_mirrored[i], rows + i * length);
        }
        NLDS_TRY_OR_CLEAN_UP(nlds_fisher_fit_floats(context, &fitting, length, rows, drawn->count,
                                                    &self->encoders[kind]));
        NLDS_TRY_OR_CLEAN_UP(prepare_encoder(self, settings, kind));
    }
clean_up:
    nlds_free(rows);
    return status;
}

nlds_status nlds_dense_fit(const nlds_cue_settings *settings, nlds_context *context,
                           const nlds_segment *clips, size_t count, void **vocabulary)
{
    nlds_status status = NLDS_OK;
    nlds_dense_vocabulary *self = NULL;
    sample *drawn = NULL;
    size_t held = 0;
    NLDS_TRY(create(settings, &self));
    for (size_t clip = 0; clip < count; clip++) {
        held += 2 * clips[clip].observations.count;
        self->most_blocks = nlds_max(self->most_blocks, clips[clip].observations.count);
    }
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(drawn, 1));
    NLDS_TRY_OR_CLEAN_UP(draw_sample(self, settings, clips, count, drawn));
    NLDS_TRY_OR_CLEAN_UP(
        fit_encoders(self, settings, context, drawn, nlds_divide_up(held, BLOCKS_PER_GAUSSIAN)));
    *vocabulary = self;
    self = NULL;
clean_up:
    if (self != NULL) {
        nlds_dense_destroy_vocabulary(self);
    }
    nlds_free(drawn);
    return status;
}

void nlds_dense_write_vocabulary(nlds_writer *writer, const void *vocabulary)
{
    const nlds_dense_vocabulary *self = vocabulary;
    nlds_write_u64(writer, self->most_blocks);
    for (size_t kind = 0; kind < KINDS; kind++) {
        if (self->encoders[kind] != NULL) {
            nlds_fisher_write(writer, self->encoders[kind]);
        }
    }
}

static nlds_status read_encoder(nlds_reader *reader, const nlds_cue_settings *settings,
                                nlds_dense_vocabulary *self, size_t kind)
{
    NLDS_TRY(nlds_fisher_read(reader, &self->encoders[kind]));
    const nlds_gaussians *gaussians = &self->encoders[kind]->gaussians;
    const size_t coordinates = nlds_dense_count_coordinates(self);
    NLDS_TRY(
        nlds_require(nlds_fisher_get_dimension(self->encoders[kind]) == row_length(self, kind) &&
                         gaussians->dimension > coordinates &&
                         gaussians->dimension <= NLDS_MOST_DENSE_COMPONENTS + coordinates &&
                         gaussians->count <= NLDS_MOST_DENSE_GAUSSIANS,
                     "a Fisher encoder does not fit the blocks"));
    return prepare_encoder(self, settings, kind);
}

nlds_status nlds_dense_read_vocabulary(nlds_reader *reader, const nlds_cue_settings *settings,
                                       void **vocabulary)
{
    nlds_status status = NLDS_OK;
    nlds_dense_vocabulary *self = NULL;
    NLDS_TRY(create(settings, &self));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_read_size(reader, "the count of blocks", 1, UINT32_MAX, &self->most_blocks));
    for (size_t kind = 0; kind < KINDS; kind++) {
        if (is_used(settings, kind)) {
            NLDS_TRY_OR_CLEAN_UP(read_encoder(reader, settings, self, kind));
        }
    }
    *vocabulary = self;
    return NLDS_OK;
clean_up:
    nlds_dense_destroy_vocabulary(self);
    return status;
}
