#include "feed/changes.h"

#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"
#include "feed/options.h"
#include "feed/pixels.h"
#include "motion/blobs.h"

#include <string.h>

enum {
    BLOCK = NLDS_CHANGE_BLOCK,
    /* Fewer blocks are a speck of noise. */
    LEAST_BLOCKS = 3,
    MOST_SAMPLES = 2048
};

nlds_status nlds_changes_init(nlds_changes *changes, nlds_frame_size largest)
{
    const size_t blocks = (largest.width / BLOCK) * (largest.height / BLOCK);
    NLDS_TRY(NLDS_NEW(changes->means, blocks));
    NLDS_TRY(NLDS_NEW(changes->boxes, blocks / LEAST_BLOCKS));
    NLDS_TRY(NLDS_NEW(changes->column_sums, largest.width));
    NLDS_TRY(NLDS_NEW(changes->is_taken, blocks));
    return NLDS_NEW(changes->queue, blocks);
}

void nlds_changes_release(nlds_changes *changes)
{
    nlds_free(changes->means);
    nlds_free(changes->boxes);
    nlds_free(changes->column_sums);
    nlds_free(changes->is_taken);
    nlds_free(changes->queue);
}

void nlds_changes_measure(nlds_changes *changes, const nlds_context *context,
                          const nlds_image *earlier, const nlds_image *later)
{
    const struct nlds_pixel_loops *loops = nlds_pixel_loops_for(context);
    const bool has_bytes = later->type == NLDS_PIXEL_U8;
    const float scale = 1.0F / (BLOCK * BLOCK) / (has_bytes ? (float)UINT8_MAX : (float)UINT16_MAX);
    const size_t width = later->width;
    const size_t columns = changes->columns = width / BLOCK;
    int32_t *sums = changes->column_sums;
    changes->rows = later->height / BLOCK;
    changes->size = (nlds_frame_size){width, later->height};
    for (size_t row = 0; row < changes->rows; row++) {
        memset(sums, 0, width * sizeof *sums);
        for (size_t at = row * BLOCK * width; at < (row + 1) * BLOCK * width; at += width) {
            if (has_bytes) {
                loops->add_byte_differences((const unsigned char *)earlier->data + at,
                                            (const unsigned char *)later->data + at, width, sums);
            } else {
                loops->add_word_differences((const uint16_t *)earlier->data + at,
                                            (const uint16_t *)later->data + at, width, sums);
            }
        }
        float *means = changes->means + row * columns;
        for (size_t i = 0; i < columns; i++) {
            const int32_t *block = sums + BLOCK * i;
            means[i] = scale * (float)(block[0] + block[1] + block[2] + block[3]);
        }
    }
}

/* By its corners, so that the rim of a masked screen is left out too. */
static bool is_masked(const nlds_changes *self, size_t block)
{
    const nlds_image *mask = self->mask;
    for (size_t corner = 0; mask != NULL && corner < 4; corner++) {
        const size_t x = block % self->columns * BLOCK + corner % 2 * (BLOCK - 1);
        const size_t y = block / self->columns * BLOCK + corner / 2 * (BLOCK - 1);
        const size_t at =
            y * mask->height / self->size.height * mask->width + x * mask->width / self->size.width;
        if (((const unsigned char *)mask->data)[at] == 0) {
            return true;
        }
    }
    return false;
}

/* Noise is as strong as the median change, since most of a view stands still. */
static float find_median(const nlds_changes *self)
{
    const size_t blocks = self->rows * self->columns;
    const size_t count = nlds_min(blocks, MOST_SAMPLES);
    float samples[MOST_SAMPLES];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t block = i * blocks / count;
        samples[kept] = self->means[block];
        kept += !is_masked(self, block);
    }
    return nlds_quantile(samples, kept, 0.5);
}

/* With a margin of one block. */
static nlds_box box_of_queue(const nlds_changes *self, size_t count)
{
    nlds_box box = NLDS_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        const size_t row = self->queue[i] / self->columns;
        const float x = (float)(BLOCK * (self->queue[i] % self->columns));
        const float y = (float)(BLOCK * row);
        box = nlds_box_union(box, (nlds_box){x, y, x + BLOCK, y + BLOCK});
    }
    return nlds_box_intersection(
        nlds_box_padded(box, BLOCK),
        (nlds_box){0, 0, (float)(BLOCK * self->columns), (float)(BLOCK * self->rows)});
}

void nlds_changes_find(nlds_changes *changes, const double *options, float range)
{
    const size_t blocks = changes->rows * changes->columns;
    const float least = (float)(options[NLDS_FEED_CHANGE_MULTIPLE] * find_median(changes) +
                                options[NLDS_FEED_LEAST_CHANGE] * range);
    const float *means = changes->means;
    bool *is_taken = changes->is_taken;
    for (size_t i = 0; i < blocks; i++) {
        is_taken[i] = means[i] <= least;
    }
    for (size_t i = 0; changes->mask != NULL && i < blocks; i++) {
        is_taken[i] = is_taken[i] || is_masked(changes, i);
    }
    changes->count = 0;
    for (const bool *seed = is_taken;
         (seed = memchr(seed, false, blocks - (size_t)(seed - is_taken))) != NULL;) {
        const size_t count = nlds_flood_fill(changes->columns, changes->rows,
                                             (size_t)options[NLDS_FEED_JOINING_REACH],
                                             (size_t)(seed - is_taken), is_taken, changes->queue);
        if (count >= LEAST_BLOCKS) {
            changes->boxes[changes->count++] = box_of_queue(changes, count);
        }
    }
}

nlds_box nlds_changes_enclose(const nlds_changes *changes, float least)
{
    nlds_box box = NLDS_EMPTY_BOX;
    for (size_t row = 0; row < changes->rows; row++) {
        const float *means = changes->means + row * changes->columns;
        for (size_t i = 0; i + 1 < changes->columns; i++) {
            if (means[i] >= least && means[i + 1] >= least) {
                const nlds_box pair = {(float)i, (float)row, (float)i + 2, (float)row + 1};
                box = nlds_box_union(box, nlds_box_scaled(pair, (nlds_shift){BLOCK, BLOCK}));
            }
        }
    }
    return box;
}

float nlds_changes_get_strongest(const nlds_changes *changes)
{
    float strongest[LEAST_BLOCKS] = {0}; /* rising */
    for (size_t i = 0; i < changes->rows * changes->columns; i++) {
        const float mean = changes->means[i];
        if (mean <= strongest[0] || is_masked(changes, i)) {
            continue;
        }
        for (size_t place = 0; place < LEAST_BLOCKS && mean > strongest[place]; place++) {
            if (place > 0) {
                strongest[place - 1] = strongest[place];
            }
            strongest[place] = mean;
        }
    }
    return strongest[0];
}
