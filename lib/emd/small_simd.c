/* With paths as sets of slots, a pivot walks no tree: the cycle is the difference of two paths, and
 * the subtree that moves is the nodes whose path has the leaving slot. */
#include "core/vector.h"
#include "emd/small.h"

#define LANES NLDS_DOUBLE_LANES

enum {
    INDEX_BITS = NLDS_SMALL_INDEX_BITS,
    INDEX_MASK = NLDS_SMALL_MAX_NODES - 1,
    STRIP = 4, /* vectors of columns that are priced together */
    /* Ten times what problems take. Ties could make this solver cycle; the general one cannot. */
    MOST_PIVOTS_A_NODE = 20
};

/* Keys are below 2^54 and potentials, 64 of them at most, below 2^60. The bias keeps every sum a
 * positive normal double when read as one, and those have a minimum instruction at every level. */
static const int64_t BIAS = INT64_C(1) << 62;
static const int64_t CLOSED = INT64_C(1) << 61; /* the potential of a column that must not win */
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

/* Also leaves each column's mean key, negated, as its potential for the greedy start. */
static void round_costs(nlds_small *small, const double *costs, double scale)
{
    const size_t stride = small->stride;
    const size_t rows = small->row_count;
    const nlds_doubles whole = nlds_doubles_splat(0x1p52); /* adding it rounds to an integer */
    const nlds_doubles weight = nlds_doubles_splat(1 / (double)rows);
    for (size_t j = 0; j < stride; j += LANES) {
        nlds_doubles sum = {0};
        for (size_t i = 0; i < rows; i++) {
            const nlds_doubles scaled = nlds_doubles_min(
                nlds_doubles_load(&costs[i * stride + j]) * scale, nlds_doubles_splat(0x1p47));
            const nlds_longs units = (nlds_longs)(scaled + whole) - (nlds_longs)whole;
            *vector_at(&small->keys[i * stride + j]) = (units << INDEX_BITS) + (BIAS + (int64_t)i);
            sum += scaled;
        }
        const nlds_longs mean = (nlds_longs)(sum * weight + whole) - (nlds_longs)whole;
        *vector_at(&small->potentials[j]) = -(mean << INDEX_BITS);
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
    uint64_t row_is_child[2] = {0, 0};
    for (size_t slot = 0; row <= last_row; slot++) {
        const size_t column = cheapest_column(small, row);
        const int64_t supply = small->masses[stride + row];
        const int64_t demand = small->masses[column];
        const int64_t flow = supply < demand ? supply : demand;
        const bool row_closes = (open_columns == 1) | ((supply <= demand) & (row < last_row));
        small->masses[stride + row] = supply - flow;
        small->masses[column] = demand - flow;
        small->flows[slot] = flow << INDEX_BITS | (int64_t)slot;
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

NLDS_INLINE nlds_longs price_strip(nlds_small *small, size_t start, size_t width, nlds_longs best)
{
    const size_t stride = small->stride;
    const int64_t *row_potentials = &small->potentials[stride];
    int64_t *keys = &small->keys[start];
    nlds_longs least[STRIP];
    for (size_t k = 0; k < width; k++) {
        least[k] = splat(ABOVE_ALL);
    }
    for (size_t i = 0; i < small->row_count; i++, keys += stride) {
        for (size_t k = 0; k < width; k++) {
            least[k] = lesser(least[k], *vector_at(&keys[k * LANES]) - row_potentials[i]);
        }
    }
    for (size_t k = 0; k < width; k++) {
        const size_t j = start + k * LANES;
        *vector_at(&small->column_least[j]) = least[k];
        best = lesser(best, (least[k] & ~(int64_t)INDEX_MASK) + *vector_at(&small->potentials[j]));
    }
    return best;
}

/* The least reduced cost of all, with its column as the index. */
NLDS_INLINE int64_t price(nlds_small *small)
{
    nlds_longs best = splat(ABOVE_ALL);
    size_t start = 0;
    for (; start + STRIP * LANES <= small->stride; start += STRIP * LANES) {
        best = price_strip(small, start, STRIP, best);
    }
    const size_t left = (small->stride - start) / LANES;
    if (left == 3) {
        best = price_strip(small, start, 3, best);
    } else if (left == 2) {
        best = price_strip(small, start, 2, best);
    } else if (left == 1) {
        best = price_strip(small, start, 1, best);
    }
    return least_lane(best) - BIAS;
}

/* Sends as much as it can round a cycle, and gives that amount with the slot that empties. */
NLDS_INLINE int64_t send(nlds_small *small, size_t words, const uint64_t *cycle,
                         const uint64_t *falling)
{
    int64_t least = INT64_MAX;
    for (size_t w = 0; w < words; w++) {
        for (uint64_t bits = falling[w]; bits != 0; bits &= bits - 1) {
            const int64_t flow = small->flows[64 * w + (size_t)__builtin_ctzll(bits)];
            least = flow < least ? flow : least;
        }
    }
    const int64_t amount = least & ~INDEX_MASK;
    for (size_t w = 0; w < words; w++) {
        for (uint64_t bits = cycle[w]; bits != 0; bits &= bits - 1) {
            const size_t bit = (size_t)__builtin_ctzll(bits);
            small->flows[64 * w + bit] += (falling[w] >> bit & 1) != 0 ? -amount : amount;
        }
    }
    return least;
}

/* Reroutes the paths that have the slot, and shifts their nodes' potentials. */
NLDS_INLINE void move_subtree(nlds_small *small, size_t words, size_t slot, const uint64_t *detour,
                              int64_t shift)
{
    uint64_t *tested = small->paths[slot / 64];
    const nlds_longs bit = splat((int64_t)(UINT64_C(1) << slot % 64));
    const size_t node_count = small->stride + small->row_count;
    for (size_t node = 0; node < node_count; node += LANES) {
        const nlds_longs moves = (nlds_longs)((*vector_at(&tested[node]) & bit) != 0);
        *vector_at(&small->potentials[node]) += moves & shift;
        for (size_t w = 0; w < words; w++) {
            *vector_at(&small->paths[w][node]) ^= moves & (int64_t)detour[w];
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
    for (size_t pivots = 0; pivots < MOST_PIVOTS_A_NODE * node_count; pivots++) {
        const int64_t entering = price(small);
        if (entering >= 0) {
            return true;
        }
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
