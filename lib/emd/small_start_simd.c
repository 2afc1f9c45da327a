/* The small solver's first tree. A good one saves more pivots than it costs. */
#include "emd/small_vector.h"

NLDS_INLINE int64_t sum_lanes(nlds_longs values)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_reduce_add_epi64((__m512i)values);
#else
    int64_t sum = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        sum += values[lane];
    }
    return sum;
#endif
}

/* For values from 0 to 2^47. Adding 2^52 leaves the nearest integer in a double's low bits. */
NLDS_INLINE nlds_longs round_above_index(nlds_doubles values)
{
    const nlds_doubles whole = nlds_doubles_splat(0x1p52);
    return ((nlds_longs)(values + whole) - (nlds_longs)whole) << INDEX_BITS;
}

/* Also takes each column's mean cost away through its potential, for the greedy start: else a word
 * that is near everything would draw the first rows. */
static void round_costs(nlds_small *small, const double *costs, double scale)
{
    const size_t stride = small->stride;
    const size_t rows = small->row_count;
    int64_t total = 1;
    for (size_t i = 0; i < rows; i++) {
        total += small->masses[stride + i];
    }
    const double share = 1 / (double)total;
    for (size_t j = 0; j < stride; j += LANES) {
        nlds_doubles sum = {0};
        for (size_t i = 0; i < rows; i++) {
            const nlds_doubles scaled = nlds_doubles_min(
                nlds_doubles_load(&costs[i * stride + j]) * scale, nlds_doubles_splat(0x1p47));
            *vector_at(&small->keys[i * stride + j]) =
                round_above_index(scaled) + (BIAS + (int64_t)i);
            sum += scaled * (double)small->masses[stride + i];
        }
        const nlds_longs columns = lane_numbers() + (int64_t)j;
        const nlds_longs is_padding = (nlds_longs)(columns >= (int64_t)small->column_count);
        *vector_at(&small->potentials[j]) =
            (is_padding & CLOSED) | (~is_padding & (columns - round_above_index(sum * share)));
    }
}

/* How far a row's least cost lies below its others, with the row as the index. */
NLDS_INLINE int64_t measure_preference(nlds_small *small, size_t row)
{
    int64_t *keys = &small->keys[row * small->stride];
    nlds_longs least = splat(ABOVE_ALL);
    nlds_longs sums = {0};
    for (size_t j = 0; j < small->stride; j += LANES) {
        const nlds_longs potentials = *vector_at(&small->potentials[j]);
        const nlds_longs centred = *vector_at(&keys[j]) + potentials;
        least = lesser(least, centred);
        sums += (centred - BIAS) & ~(nlds_longs)(potentials == CLOSED);
    }
    const int64_t lowest = least_lane(least) - BIAS;
    const int64_t preference = sum_lanes(sums) - lowest * (int64_t)small->column_count;
    return (preference & ~INDEX_MASK) | (int64_t)row;
}

/* Rows with the most to lose choose first. */
static void order_rows(nlds_small *small)
{
    const size_t rows = small->row_count;
    int64_t *preferences = small->flows; /* not yet in use */
    *vector_at(&preferences[(rows - 1) / LANES * LANES]) = splat(-1);
    for (size_t row = 0; row < rows; row++) {
        preferences[row] = measure_preference(small, row);
    }
    for (size_t row = 0; row < rows; row++) {
        size_t rank = 0;
        for (size_t other = 0; other < rows; other += LANES) {
            rank += (size_t)__builtin_popcount(
                nlds_longs_bits((nlds_longs)(*vector_at(&preferences[other]) > preferences[row])));
        }
        small->row_order[rank] = (uint8_t)row;
    }
}

/* Closes a column, if there is one of that number, and then finds a row's cheapest. */
NLDS_INLINE size_t cheapest_column(nlds_small *small, size_t row, int64_t closing)
{
    int64_t *keys = &small->keys[row * small->stride];
    nlds_longs least = splat(ABOVE_ALL);
    nlds_longs columns = lane_numbers();
    for (size_t j = 0; j < small->stride; j += LANES, columns += (int64_t)LANES) {
        nlds_longs *potentials = vector_at(&small->potentials[j]);
        *potentials += (nlds_longs)(columns == closing) & CLOSED;
        least = lesser(least, *vector_at(&keys[j]) + *potentials);
    }
    return (size_t)(least_lane(least) - (int64_t)row) & INDEX_MASK;
}

/* Sends each row's mass to the cheapest open columns. Each arc closes one node, its child. */
static void start_greedily(nlds_small *small)
{
    const size_t stride = small->stride;
    const size_t last_turn = small->row_count - 1;
    size_t open_columns = small->column_count;
    size_t turn = 0;
    int64_t closing = -1;
    for (size_t slot = 0; slot < NLDS_SMALL_MAX_NODES; slot++) {
        small->flows[slot] = BIAS;
    }
    uint64_t row_is_child[2] = {0, 0};
    for (size_t slot = 0; turn <= last_turn; slot++) {
        const size_t row = small->row_order[turn];
        const size_t column = cheapest_column(small, row, closing);
        const int64_t supply = small->masses[stride + row];
        const int64_t demand = small->masses[column];
        const int64_t flow = supply < demand ? supply : demand;
        const bool row_closes = (open_columns == 1) | ((supply <= demand) & (turn < last_turn));
        small->masses[stride + row] = supply - flow;
        small->masses[column] = demand - flow;
        small->flows[slot] = BIAS + (flow << INDEX_BITS | (int64_t)slot);
        small->arc_row_nodes[slot] = (uint8_t)(stride + row);
        small->arc_columns[slot] = (uint8_t)column;
        closing = (int64_t)column | -(int64_t)row_closes;
        row_is_child[slot / 64] |= (uint64_t)row_closes << slot % 64;
        turn += row_closes;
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

static void start(nlds_small *small, const double *costs, double scale)
{
    round_costs(small, costs, scale);
    order_rows(small);
    start_greedily(small);
    trace_paths(small);
}

NLDS_DEFINE_LOOPS(nlds_small_start_loops) = {.start = start};
