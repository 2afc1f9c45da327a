#include "cues/dense/sampling.h"

#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"

enum {
    /* Thinning waits for this many blocks too many, or for a hundredth of a recording's. */
    SPARE_BLOCKS = 128
};

static size_t count_spare_blocks(nlds_sample_limits limits)
{
    return nlds_max(SPARE_BLOCKS, limits.clip_blocks / 100);
}

nlds_status nlds_sampler_init(nlds_sampler *sampler, nlds_sample_limits limits)
{
    *sampler = (nlds_sampler){.limits = limits, .highest_key = NLDS_SAMPLING_KEYS};
    NLDS_TRY(NLDS_NEW(sampler->candidates, limits.candidates));
    return NLDS_NEW(sampler->keys, limits.candidates + limits.clip_blocks +
                                       count_spare_blocks(limits) + NLDS_MOST_SLAB_BLOCKS);
}

void nlds_sampler_release(nlds_sampler *sampler)
{
    nlds_free(sampler->candidates);
    nlds_free(sampler->keys);
}

size_t nlds_sampler_draw(nlds_sampler *sampler, size_t count)
{
    const size_t most = sampler->limits.slab_blocks;
    float highest = sampler->highest_key;
    if (count > most) {
        for (size_t i = 0; i < count; i++) {
            sampler->keys[i] = sampler->candidates[i].sampling_key;
        }
        highest = fminf(highest, nlds_value_of_rank(sampler->keys, count, most - 1));
    }
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < most; i++) {
        if (sampler->candidates[i].sampling_key <= highest) {
            sampler->candidates[kept++] = sampler->candidates[i];
        }
    }
    return kept;
}

void nlds_write_sampling_key(float key, unsigned char *bytes)
{
    for (size_t byte = 0; byte < NLDS_SAMPLING_KEY_BYTES; byte++) {
        bytes[byte] = (unsigned char)((uint32_t)key >> (8 * byte));
    }
}

static float key_of(const nlds_sampler *self, const nlds_observations *blocks, size_t index)
{
    const unsigned char *key =
        (const unsigned char *)nlds_observation_at(blocks, index) + self->limits.key_offset;
    return (float)(key[0] | key[1] << 8 | key[2] << 16);
}

void nlds_sampler_thin_out(nlds_sampler *sampler, bool is_final, nlds_observations *blocks)
{
    const size_t most = sampler->limits.clip_blocks;
    if (most == 0 || blocks->count <= most + (is_final ? 0 : count_spare_blocks(sampler->limits))) {
        return;
    }
    for (size_t i = 0; i < blocks->count; i++) {
        sampler->keys[i] = key_of(sampler, blocks, i);
    }
    sampler->highest_key = nlds_value_of_rank(sampler->keys, blocks->count, most - 1);
    size_t kept = 0;
    for (size_t i = 0; i < blocks->count && kept < most; i++) {
        if (key_of(sampler, blocks, i) <= sampler->highest_key) {
            nlds_observations_move(blocks, kept++, i, 1);
        }
    }
    blocks->count = kept;
}
