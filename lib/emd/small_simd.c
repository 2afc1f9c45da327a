/* With paths as sets of slots, a pivot walks no tree: the cycle is the difference of two paths, and
 * the subtree that moves is the nodes whose path has the leaving slot. */
#include "core/size.h"
#include "core/vector.h"
#include "emd/small.h"

#define LANES NLDS_DOUBLE_LANES

enum {
    INDEX_BITS = NLDS_SMALL_INDEX_BITS,
    INDEX_MASK = NLDS_SMALL_MAX_NODES - 1,
    PRICED_BLOCK = 1024, /* the most keys looked at for one pivot, roughly */
    STRIP = 8,           /* vectors of columns that are priced together */
    /* Ten times what problems take. Ties could make this solver cycle; the general one cannot. */
    MOST_STEPS_A_NODE = 20
};

/* Costs are below 2^54 and flows below 2^61; a potential, an alternating sum of costs, is below
 * 2^60. The bias keeps every sum a positive normal double when read as one, and doubles have a
 * minimum instruction at every level. */
static const int64_t BIAS = NLDS_SMALL_BIAS;
static const int64_t CLOSED = INT64_C(3) << 60; /* added to what must not win a minimum */
static const int64_t ABOVE_ALL = INT64_C(0x7fe) << 52;

NLDS_INLINE nlds_longs splat(int64_t value)
{
    return value + (nlds_longs){0};
}

NLDS_INLINE nlds_longs *vector_at(void *numbers)
{
    return numbers;
}

NLDS_INLINE nlds_longs lesser(nlds_longs a, nlds_longs b)
{
#if NLDS_VECTOR_BYTES == 64
    return (nlds_longs)_mm512_min_epi64((__m512i)a, (__m512i)b);
#elif NLDS_VECTOR_BYTES == 0
    return (nlds_longs){a[0] < b[0] ? a[0] : b[0]};
#else
    return (nlds_longs)nlds_doubles_min((nlds_doubles)a, (nlds_doubles)b);
#endif
}

NLDS_INLINE int64_t least_lane(nlds_longs values)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_reduce_min_epi64((__m512i)values);
#else
    int64_t least = values[0];
    for (size_t lane = 1; lane < LANES; lane++) {
        least = values[lane] < least ? values[lane] : least;
    }
    return least;
#endif
}

/* Also leaves each column's least cost, negated, as its potential for the greedy start: else a
 * word that is near everything would draw the first rows. */
static void round_costs(nlds_small *small, const double *costs, double scale)
{
    const size_t stride = small->stride;
    const size_t rows = small->row_count;
    const nlds_doubles whole = nlds_doubles_splat(0x1p52); /* adding it rounds to an integer */
    for (size_t j = 0; j < stride; j += LANES) {
        nlds_longs least = splat(ABOVE_ALL);
        for (size_t i = 0; i < rows; i++) {
            const nlds_doubles scaled = nlds_doubles_min(
                nlds_doubles_load(&costs[i * stride + j]) * scale, nlds_doubles_splat(0x1p47));
            const nlds_longs units = (nlds_longs)(scaled + whole) - (nlds_longs)whole;
            const nlds_longs keys = (units << INDEX_BITS) + (BIAS + (int64_t)i);
            *vector_at(&small->keys[i * stride + j]) = keys;
            least = lesser(least, keys);
        }
        *vector_at(&small->potentials[j]) = BIAS - (least & ~(int64_t)INDEX_MASK);
    }
    for (size_t j = 0; j < stride; j++) {
        small->potentials[j] = j < small->column_count ? small->potentials[j] + (int64_t)j : CLOSED;
    }
}

NLDS_INLINE size_t cheapest_column(nlds_small *small, size_t row)
{
    int64_t *keys = &small->keys[row * small->stride];
    nlds_longs least = splat(ABOVE_ALL);
    for (size_t j = 0; j < small->stride; j += LANES) {
        least = lesser(least, *vector_at(&keys[j]) + *vector_at(&small->potentials[j]));
    }
    return (size_t)(least_lane(least) - (int64_t)row) & INDEX_MASK;
}

/* Sends each row's mass to the cheapest open columns. Each arc closes one node, its child. */
static void start_greedily(nlds_small *small)
{
    const size_t stride = small->stride;
    const size_t last_row = small->row_count - 1;
    size_t open_columns = small->column_count;
    size_t row = 0;
    for (size_t slot = 0; slot < NLDS_SMALL_MAX_NODES; slot++) {
        small->flows[slot] = BIAS;
    }
    uint64_t row_is_child[2] = {0, 0};
    for (size_t slot = 0; row <= last_row; slot++) {
        const size_t column = cheapest_column(small, row);
        const int64_t supply = small->masses[stride + row];
        const int64_t demand = small->masses[column];
        const int64_t flow = supply < demand ? supply : demand;
        const bool row_closes = (open_columns == 1) | ((supply <= demand) & (row < last_row));
        small->masses[stride + row] = supply - flow;
        small->masses[column] = demand - flow;
        small->flows[slot] = BIAS + (flow << INDEX_BITS | (int64_t)slot);
        small->arc_row_nodes[slot] = (uint8_t)(stride + row);
        small->arc_columns[slot] = (uint8_t)column;
        small->potentials[column] += CLOSED & ((int64_t)row_closes - 1);
        row_is_child[slot / 64] |= (uint64_t)row_closes << slot % 64;
        row += row_closes;
        open_columns -= !row_closes;
    }
    memcpy(small->row_is_child, row_is_child, sizeof row_is_child);
}

/* A parent closes after its children, so the slots in reverse go down from the root. */
static void trace_paths(nlds_small *small)
{
    const size_t stride = small->stride;
    const size_t slots = small->row_count + small->column_count - 1;
    memset(small->paths, 0, sizeof small->paths);
    memset(&small->potentials[stride + small->row_count], 0, LANES * sizeof(int64_t));
    small->potentials[small->arc_columns[slots - 1]] = 0;
    for (size_t slot = slots; slot-- > 0;) {
        const size_t row_node = small->arc_row_nodes[slot];
        const size_t column = small->arc_columns[slot];
        const int64_t sign = (int64_t)(small->row_is_child[slot / 64] >> slot % 64 & 1) - 1;
        const size_t swap = (row_node ^ column) & (size_t)sign;
        const size_t child = row_node ^ swap;
        const size_t parent = column ^ swap;
        const int64_t cost =
            (small->keys[(row_node - stride) * stride + column] - BIAS) & ~INDEX_MASK;
        small->potentials[child] = small->potentials[parent] + ((cost ^ sign) - sign);
        small->paths[0][child] = small->paths[0][parent] | (uint64_t)(slot < 64) << slot % 64;
        small->paths[1][child] = small->paths[1][parent] | (uint64_t)(slot >= 64) << slot % 64;
    }
    for (size_t j = 0; j < small->column_count; j++) {
        small->potentials[j] += (int64_t)j;
    }
}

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
    lane_bits bits = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        bits[lane] = UINT64_C(1) << lane;
    }
    return bits;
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
        /* The arcs between the entering and the leaving one turn over. */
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

static bool optimise(nlds_small *small, const double *costs, double scale)
{
    round_costs(small, costs, scale);
    start_greedily(small);
    trace_paths(small);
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
