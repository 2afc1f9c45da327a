/* The small solver's pivots. Each node keeps its path from the root as a bit set of arcs (slots),
 * so a pivot walks no tree. The cycle that an entering arc closes is the XOR of its two ends'
 * paths, and the subtree that moves is every node whose path has the leaving arc. */
#include "core/size.h"
#include "emd/small_vector.h"

enum {
    PRICED_BLOCK = 1024, /* the most keys looked at for one pivot, roughly */
    STRIP = 8,           /* vectors of columns that are priced together */
    /* Ten times what problems take. Ties could make this solver cycle; the general one cannot. */
    MOST_STEPS_A_NODE = 20
};

typedef struct row_range {
    size_t start;
    size_t end;
} row_range;

NLDS_INLINE nlds_longs price_strip(nlds_small *small, row_range rows, size_t start, size_t width)
{
    const size_t stride = small->stride;
    const int64_t *row_potentials = &small->potentials[stride];
    int64_t *keys = &small->keys[rows.start * stride + start];
    nlds_longs least[STRIP];
    for (size_t k = 0; k < width; k++) {
        least[k] = splat(ABOVE_ALL);
    }
    size_t i = rows.start;
    do {
        for (size_t k = 0; k < width; k++) {
            least[k] = lesser(least[k], *vector_at(&keys[k * LANES]) - row_potentials[i]);
        }
        keys += stride;
    } while (++i < rows.end);
    nlds_longs best = splat(ABOVE_ALL);
    for (size_t k = 0; k < width; k++) {
        const size_t j = start + k * LANES;
        *vector_at(&small->column_least[j]) = least[k];
        best = lesser(best, (least[k] & ~(int64_t)INDEX_MASK) + *vector_at(&small->potentials[j]));
    }
    return best;
}

/* A constant width keeps a strip's minima in registers. */
NLDS_INLINE nlds_longs price_next_strip(nlds_small *small, row_range rows, size_t start)
{
    switch ((small->stride - start) / LANES) {
    case 1:
        return price_strip(small, rows, start, 1);
    case 2:
        return price_strip(small, rows, start, 2);
    case 3:
        return price_strip(small, rows, start, 3);
    case 4:
        return price_strip(small, rows, start, 4);
    case 5:
        return price_strip(small, rows, start, 5);
    case 6:
        return price_strip(small, rows, start, 6);
    case 7:
        return price_strip(small, rows, start, 7);
    default:
        return price_strip(small, rows, start, STRIP);
    }
}

/* The least reduced cost in some rows, with its column as the index. */
NLDS_INLINE int64_t price(nlds_small *small, row_range rows)
{
    nlds_longs best = splat(ABOVE_ALL);
    for (size_t start = 0; start < small->stride; start += STRIP * LANES) {
        best = lesser(best, price_next_strip(small, rows, start));
    }
    return least_lane(best) - BIAS;
}

/* Adds the term in the lanes where `bits` and `tested` share a bit. */
NLDS_INLINE nlds_longs add_where(nlds_longs bits, nlds_longs tested, nlds_longs value,
                                 nlds_longs term)
{
#if NLDS_VECTOR_BYTES == 64
    const __mmask8 where = _mm512_test_epi64_mask((__m512i)bits, (__m512i)tested);
    return (nlds_longs)_mm512_mask_add_epi64((__m512i)value, where, (__m512i)value, (__m512i)term);
#else
    return value + (term & ~(nlds_longs)((bits & tested) == 0));
#endif
}

typedef uint64_t lane_bits NLDS_VECTOR_OF(LANES * 8);

NLDS_INLINE lane_bits first_bits(void)
{
    return (lane_bits)splat(1) << (lane_bits)lane_numbers();
}

/* Sends as much as it can round a cycle, and gives that amount with the slot that empties. */
NLDS_INLINE int64_t send(nlds_small *small, size_t words, const uint64_t *cycle,
                         const uint64_t *falling)
{
    const size_t slots = small->row_count + small->column_count - 1;
    nlds_longs least = splat(ABOVE_ALL);
    for (size_t w = 0; w < words; w++) {
        const size_t end = w + 1 < words ? 64 : slots;
        lane_bits bits = first_bits();
        for (size_t slot = 64 * w; slot < end; slot += LANES, bits <<= LANES) {
            least = lesser(least, add_where((nlds_longs)bits, splat((int64_t)~falling[w]),
                                            *vector_at(&small->flows[slot]), splat(CLOSED)));
        }
    }
    const int64_t leaving = least_lane(least);
    const int64_t amount = (leaving - BIAS) & ~INDEX_MASK;
    for (size_t w = 0; w < words; w++) {
        const size_t end = w + 1 < words ? 64 : slots;
        lane_bits bits = first_bits();
        for (size_t slot = 64 * w; slot < end; slot += LANES, bits <<= LANES) {
            nlds_longs *flows = vector_at(&small->flows[slot]);
            const nlds_longs risen = add_where(
                (nlds_longs)bits, splat((int64_t)(cycle[w] ^ falling[w])), *flows, splat(amount));
            *flows = add_where((nlds_longs)bits, splat((int64_t)falling[w]), risen, splat(-amount));
        }
    }
    return leaving;
}

/* Reroutes the paths that have the slot, and shifts their nodes' potentials. */
NLDS_INLINE void move_subtree(nlds_small *small, size_t words, size_t slot, const uint64_t *detour,
                              int64_t shift)
{
    uint64_t *tested = small->paths[slot / 64];
    const nlds_longs bit = splat((int64_t)(UINT64_C(1) << slot % 64));
    const size_t node_count = small->stride + small->row_count;
    for (size_t node = 0; node < node_count; node += LANES) {
        const nlds_longs path = *vector_at(&tested[node]);
        nlds_longs *potentials = vector_at(&small->potentials[node]);
        *potentials = add_where(bit, path, *potentials, splat(shift));
        for (size_t w = 0; w < words; w++) {
            *vector_at(&small->paths[w][node]) ^=
                add_where(bit, path, splat(0), splat((int64_t)detour[w]));
        }
    }
}

/* `words` is the length of a set of slots: 1 or 2. */
NLDS_INLINE void pivot(nlds_small *small, size_t words, size_t row_node, size_t column,
                       int64_t reduced_cost)
{
    uint64_t cycle[2];
    uint64_t falling[2];
    for (size_t w = 0; w < words; w++) {
        cycle[w] = small->paths[w][row_node] ^ small->paths[w][column];
        falling[w] = cycle[w] & (small->paths[w][column] ^ small->row_is_child[w]);
    }
    const int64_t leaving = send(small, words, cycle, falling);
    const size_t slot = (size_t)leaving & (64 * words - 1);
    const bool row_is_inner = small->row_is_child[slot / 64] >> slot % 64 & 1;
    const size_t inner = row_is_inner ? row_node : column;
    for (size_t w = 0; w < words; w++) {
        /* On the arcs between the entering and the leaving one, parent and child change places. */
        const uint64_t *paths = small->paths[w];
        const uint64_t above = paths[small->arc_row_nodes[slot]] | paths[small->arc_columns[slot]];
        small->row_is_child[w] ^= paths[inner] & ~above;
        cycle[w] ^= (uint64_t)(slot / 64 == w) << slot % 64;
    }
    move_subtree(small, words, slot, cycle, row_is_inner ? reduced_cost : -reduced_cost);
    small->flows[slot] = leaving;
    small->arc_row_nodes[slot] = (uint8_t)row_node;
    small->arc_columns[slot] = (uint8_t)column;
}

static bool optimise(nlds_small *small)
{
    const size_t node_count = small->row_count + small->column_count;
    const size_t block_rows = nlds_divide_up(
        small->row_count, nlds_divide_up(small->row_count * small->stride, PRICED_BLOCK));
    row_range rows = {0, 0};
    size_t clean_rows = 0;
    for (size_t step = 0; step < MOST_STEPS_A_NODE * node_count; step++) {
        rows.start = rows.end < small->row_count ? rows.end : 0;
        rows.end = nlds_min(rows.start + block_rows, small->row_count);
        const int64_t entering = price(small, rows);
        if (entering >= 0) {
            clean_rows += rows.end - rows.start;
            if (clean_rows >= small->row_count) {
                return true;
            }
            continue;
        }
        clean_rows = 0;
        const size_t column = (size_t)entering & INDEX_MASK;
        const size_t row_node = small->stride + ((size_t)small->column_least[column] & INDEX_MASK);
        if (node_count <= 65) {
            pivot(small, 1, row_node, column, entering & ~INDEX_MASK);
        } else {
            pivot(small, 2, row_node, column, entering & ~INDEX_MASK);
        }
    }
    return false;
}

NLDS_DEFINE_LOOPS(nlds_small_loops) = {.optimise = optimise};
