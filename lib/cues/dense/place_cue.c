/* The place cue: where in the frame the main actor is, and how large. The other cues are blind to
 * that. The distance is a squared Euclidean one, in heights of the frame. */
#include "core/memory.h"
#include "cues/dense/blocks.h"
#include "cues/dense/coordinates.h"

#include <math.h>

enum {
    HEEDS_MIRROR_REMEDY = NLDS_CUE_OWN_OPTIONS
};

enum {
    /* x and y; the logarithms of the actor's spread and of the blocks' side, which shrinks as a
     * viewport closes in. */
    NUMBERS = 4,
    LARGEST_NUMBER = 100
};

/* Twice the size is as far off as a sixth of the frame's height. */
static const double SIZE_GAIN = 0.25;

static const nlds_option OPTIONS[] = {
    NLDS_BORROWING_CUE_OPTIONS("place"),
    [HEEDS_MIRROR_REMEDY] = {"heeds mirror remedy", "whether places are mirrored too",
                             NLDS_OPTION_WHOLE, NLDS_SHAPES_MODEL, 0, 1, 0, 1},
};

static nlds_status encode(const nlds_cue_settings *settings, const void *vocabulary,
                          nlds_context *context, const nlds_segment *segment, void **encoding)
{
    (void)vocabulary, (void)context;
    if (!nlds_blocks_have_places(settings->numbers)) {
        return NLDS_OK;
    }
    nlds_located_blocks blocks;
    const nlds_status status = nlds_locate_blocks(&segment->observations, SIZE_MAX, true, &blocks);
    nlds_free(blocks.list);
    NLDS_TRY(status);
    const bool mirrors = settings->mirrors && settings->options[HEEDS_MIRROR_REMEDY] != 0;
    const double place[NUMBERS] = {mirrors ? fabsf(blocks.x) : blocks.x, blocks.y,
                                   SIZE_GAIN * logf(blocks.spread), SIZE_GAIN * logf(blocks.side)};
    return NLDS_ALLOCATED(*encoding = nlds_allocate_copy(place, 1, sizeof place));
}

static void write_encoding(nlds_writer *writer, const void *encoding)
{
    nlds_write_doubles(writer, encoding, NUMBERS);
}

static nlds_status read_encoding(nlds_reader *reader, const nlds_cue_settings *settings,
                                 const void *vocabulary, void **encoding)
{
    (void)settings, (void)vocabulary;
    double place[NUMBERS];
    NLDS_TRY(nlds_read_doubles(reader, "a place", LARGEST_NUMBER, place, NUMBERS));
    return NLDS_ALLOCATED(*encoding = nlds_allocate_copy(place, 1, sizeof place));
}

static nlds_status compare(const void *gallery, nlds_context *context, void *encoding,
                           bool mirrored, const bool *wanted, size_t count, double *out)
{
    (void)context, (void)mirrored, (void)wanted;
    const double *place = encoding;
    for (size_t i = 0; i < count; i++) {
        const double *other = ((void *const *)gallery)[i];
        out[i] = 0;
        for (size_t j = 0; j < NUMBERS; j++) {
            out[i] += (place[j] - other[j]) * (place[j] - other[j]);
        }
    }
    return NLDS_OK;
}

const nlds_cue_methods nlds_place_cue = {
    .name = "place",
    .version = 1,
    .options = NLDS_OPTION_TABLE(OPTIONS),
    .number_type = NLDS_BYTES,
    .lender = &nlds_dense_cue,
    .encode = encode,
    .destroy_encoding = nlds_free,
    .write_encoding = write_encoding,
    .read_encoding = read_encoding,
    .compare = compare,
};
