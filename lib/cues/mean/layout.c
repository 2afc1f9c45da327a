#include "cues/mean/layout.h"

#include <math.h>
#include <string.h>

enum {
    DIRECTIONS = 8, /* clockwise from rightwards */
    FLOW_CHANNEL = 0,
    RELATIVE_CHANNEL = DIRECTIONS,
    EDGE_CHANNEL = 2 * DIRECTIONS, /* upright, level, and the two diagonals */
    PLACES = NLDS_LAYOUT_ROWS * NLDS_LAYOUT_COLUMNS
};

/* Weighted means over the moving cells, in cells. */
typedef struct body {
    float weight;
    nlds_shift centre;
    nlds_shift deviation;
    nlds_shift motion;
} body;

static body measure_body(const nlds_cells *grid)
{
    double weight = 0, x = 0, y = 0, xx = 0, yy = 0, u = 0, v = 0;
    const nlds_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++, cell++) {
            if (cell->weight > 0) {
                const double share = cell->weight;
                weight += share;
                x += share * (double)column;
                y += share * (double)row;
                xx += share * (double)(column * column);
                yy += share * (double)(row * row);
                u += share * cell->motion.x;
                v += share * cell->motion.y;
            }
        }
    }
    if (weight == 0) {
        return (body){0};
    }
    x /= weight;
    y /= weight;
    /* A cell has an extent of its own. */
    const double least_variance = 0.25;
    return (body){
        .weight = (float)weight,
        .centre = {(float)x, (float)y},
        .deviation = {(float)sqrt(xx / weight - x * x + least_variance),
                      (float)sqrt(yy / weight - y * y + least_variance)},
        .motion = {(float)(u / weight), (float)(v / weight)},
    };
}

/* Splits a vector between the axis and the diagonal that enclose it. */
static void add_direction(float *directions, nlds_shift vector)
{
    const float across = fabsf(vector.x);
    const float down = fabsf(vector.y);
    const size_t horizontal = vector.x < 0 ? 4 : 0;
    const size_t vertical = vector.y < 0 ? 6 : 2;
    const size_t diagonal = vector.x < 0 ? (vector.y < 0 ? 5 : 3) : (vector.y < 0 ? 7 : 1);
    directions[across > down ? horizontal : vertical] = fabsf(across - down);
    directions[diagonal] = (float)M_SQRT2 * (across > down ? down : across);
}

/* The gradients' angle is doubled, since an edge has no direction. */
static void add_edges(float *orientations, const nlds_cell *cell, float contrast)
{
    const float *change = cell->change;
    const float strength = sqrtf(nlds_cell_edge_energy(cell)) * contrast;
    if (strength > 0) {
        const float cosine = (change[NLDS_SUM_XX] - change[NLDS_SUM_YY]) / strength;
        const float sine = 2 * change[NLDS_SUM_XY] / strength;
        orientations[cosine > 0 ? 0 : 1] = fabsf(cosine);
        orientations[sine > 0 ? 2 : 3] = fabsf(sine);
    }
}

/* A position between two neighbouring places of the layout. */
typedef struct between {
    size_t first;
    float shares[2];
} between;

/* -1 and 1 stand for the outer two of `count` places. */
static between locate(float position, size_t count)
{
    const float inside = position < -1 ? -1 : (position > 1 ? 1 : position);
    const float place = 0.5F * (inside + 1) * (float)(count - 1);
    const size_t first = (size_t)place < count - 1 ? (size_t)place : count - 2;
    return (between){first, {1 - (place - (float)first), place - (float)first}};
}

static void add_cell(float *layout, const nlds_cell *cell, const body *whole, float contrast,
                     between row, between column)
{
    float channels[NLDS_LAYOUT_CHANNELS] = {0};
    add_direction(channels + FLOW_CHANNEL, cell->motion);
    add_direction(channels + RELATIVE_CHANNEL, nlds_shift_less(cell->motion, whole->motion));
    add_edges(channels + EDGE_CHANNEL, cell, contrast);
    for (size_t down = 0; down < 2; down++) {
        for (size_t across = 0; across < 2; across++) {
            const size_t place = (row.first + down) * NLDS_LAYOUT_COLUMNS + column.first + across;
            const float share = cell->weight * row.shares[down] * column.shares[across];
            for (size_t channel = 0; channel < NLDS_LAYOUT_CHANNELS; channel++) {
                layout[place * NLDS_LAYOUT_CHANNELS + channel] += share * channels[channel];
            }
        }
    }
}

/* Square roots of shares, as under the geodesic kernel. */
static void normalise(float *layout, size_t first, size_t end, float floor)
{
    float sum = floor;
    for (size_t place = 0; place < PLACES; place++) {
        for (size_t channel = first; channel < end; channel++) {
            sum += layout[place * NLDS_LAYOUT_CHANNELS + channel];
        }
    }
    for (size_t place = 0; place < PLACES; place++) {
        for (size_t channel = first; channel < end; channel++) {
            float *value = &layout[place * NLDS_LAYOUT_CHANNELS + channel];
            *value = sqrtf(*value / sum);
        }
    }
}

void nlds_layout_compute(const nlds_cells *grid, const nlds_layout_settings *settings,
                         float *layout)
{
    memset(layout, 0, NLDS_LAYOUT_SIZE * sizeof *layout);
    const body whole = measure_body(grid);
    if (whole.weight == 0) {
        return;
    }
    const float row_reach = settings->row_reach * whole.deviation.y;
    const float column_reach =
        settings->column_reach * sqrtf(nlds_shift_squared_length(whole.deviation));
    const nlds_cell *cell = grid->cells;
    for (size_t y = 0; y < grid->rows; y++) {
        const between row = locate(((float)y - whole.centre.y) / row_reach, NLDS_LAYOUT_ROWS);
        for (size_t x = 0; x < grid->columns; x++, cell++) {
            if (cell->weight > 0) {
                add_cell(layout, cell, &whole, grid->contrast, row,
                         locate(((float)x - whole.centre.x) / column_reach, NLDS_LAYOUT_COLUMNS));
            }
        }
    }
    normalise(layout, FLOW_CHANNEL, RELATIVE_CHANNEL, settings->flow_floor * whole.weight);
    normalise(layout, RELATIVE_CHANNEL, EDGE_CHANNEL, settings->relative_floor * whole.weight);
    normalise(layout, EDGE_CHANNEL, NLDS_LAYOUT_CHANNELS, settings->edge_floor * whole.weight);
}

size_t nlds_layout_mirrored_index(size_t index)
{
    static const unsigned char channels[NLDS_LAYOUT_CHANNELS] = {
        4, 3, 2, 1, 0, 7, 6, 5, 12, 11, 10, 9, 8, 15, 14, 13, 16, 17, 19, 18};
    const size_t place = index / NLDS_LAYOUT_CHANNELS;
    const size_t column = place % NLDS_LAYOUT_COLUMNS;
    const size_t mirrored_place = place - column + (NLDS_LAYOUT_COLUMNS - 1 - column);
    return mirrored_place * NLDS_LAYOUT_CHANNELS + channels[index % NLDS_LAYOUT_CHANNELS];
}
