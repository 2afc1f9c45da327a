#include "clip/summary.h"

#include "core/size.h"

#include <math.h>
#include <string.h>

enum {
    MAP_ROWS = 4,
    MAP_COLUMNS = 5,
    PICTURE_ROWS = 6,
    PICTURE_COLUMNS = 8,
    DIRECTIONS = 4
};

/* Summed over the moving cells in each square of the map. */
enum {
    AREA,
    FLOW_X,
    FLOW_Y,
    SPEED,
    MAP_SUMS
};

/* A summary is a row of floats. All but the picture, which is of its first step, are sums over its
 * steps. Areas are shares of the frame, and places are in its heights from its centre. */
enum {
    STEPS,
    CAMERA_SPEED,
    SUM_X,
    SUM_Y,
    SUM_XX,
    SUM_YY,
    SUM_XY,
    MAP,
    PICTURE = MAP + MAP_ROWS * MAP_COLUMNS * MAP_SUMS,
    END = PICTURE + PICTURE_ROWS * PICTURE_COLUMNS * DIRECTIONS
};

_Static_assert(PICTURE - MAP == NLDS_MAP_NUMBERS && END - PICTURE == NLDS_PICTURE_NUMBERS &&
                   END == (int)NLDS_SUMMARY_NUMBERS,
               "the header states the sizes");

/* A foreground far smaller than this share of the frame has no place or speed to speak of. */
static const double LEAST_AREA = 1e-3;
/* In pixels a frame. */
static const float GREATEST_SPEED = 16;

static size_t square_of(float share, size_t count)
{
    return (size_t)fminf(fmaxf(share * (float)count, 0), (float)(count - 1));
}

static float bound_speed(float speed)
{
    return fminf(fmaxf(speed, -GREATEST_SPEED), GREATEST_SPEED);
}

static void add_foreground(float *summary, const nlds_motion *motion, float aspect)
{
    const nlds_cells *grid = motion->grid;
    const float width = nlds_box_width(motion->view) / (float)grid->columns;
    const float height = nlds_box_height(motion->view) / (float)grid->rows;
    const float area = width * height / aspect;
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        if (grid->cells[i].weight > 0) {
            const size_t row = i / grid->columns;
            const float x = motion->view.left + ((float)(i % grid->columns) + 0.5F) * width;
            const float y = motion->view.top + ((float)row + 0.5F) * height;
            const float u = bound_speed(grid->cells[i].motion.x);
            const float v = bound_speed(grid->cells[i].motion.y);
            float *square = summary + MAP +
                            MAP_SUMS * (square_of(y + 0.5F, MAP_ROWS) * MAP_COLUMNS +
                                        square_of(x / aspect + 0.5F, MAP_COLUMNS));
            summary[SUM_X] += area * x;
            summary[SUM_Y] += area * y;
            summary[SUM_XX] += area * x * x;
            summary[SUM_YY] += area * y * y;
            summary[SUM_XY] += area * x * y;
            square[AREA] += area;
            square[FLOW_X] += area * u;
            square[FLOW_Y] += area * v;
            square[SPEED] += area * sqrtf(u * u + v * v);
        }
    }
}

/* A cell's structure tensor gives its gradient along any direction. What a direction has above the
 * weakest one is due to edges, not to noise. */
static void draw_picture(float *picture, const nlds_cells *grid)
{
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        const float *sums = grid->cells[i].change;
        const float mean = 0.5F * (sums[NLDS_SUM_XX] + sums[NLDS_SUM_YY]);
        const float energies[DIRECTIONS] = {sums[NLDS_SUM_XX], mean + sums[NLDS_SUM_XY],
                                            sums[NLDS_SUM_YY], mean - sums[NLDS_SUM_XY]};
        const float least = fminf(fminf(energies[0], energies[1]), fminf(energies[2], energies[3]));
        const size_t row = i / grid->columns * PICTURE_ROWS / grid->rows;
        const size_t column = i % grid->columns * PICTURE_COLUMNS / grid->columns;
        float *square = picture + (row * PICTURE_COLUMNS + column) * DIRECTIONS;
        const bool is_masked = isnan(grid->cells[i].flow.x);
        for (size_t direction = 0; !is_masked && direction < DIRECTIONS; direction++) {
            const float strength = sqrtf(fmaxf(energies[direction] - least, 0)) / grid->contrast;
            square[direction] = fminf(square[direction] + strength, NLDS_LARGEST_SUMMARY_NUMBER);
        }
    }
}

void nlds_summaries_add(nlds_observations *summaries, const nlds_motion *motion, size_t frame,
                        float aspect)
{
    const size_t first = frame - frame % NLDS_SUMMARY_FRAMES;
    if (summaries->count == 0 || summaries->frames[summaries->count - 1] != first) {
        float *begun = memset(nlds_observations_append(summaries, first), 0, summaries->size);
        draw_picture(begun + PICTURE, motion->grid);
    }
    float *summary = nlds_observation_at(summaries, summaries->count - 1);
    summary[STEPS]++;
    summary[CAMERA_SPEED] += bound_speed(sqrtf(nlds_shift_squared_length(motion->camera.pan)));
    add_foreground(summary, motion, aspect);
}

static double signed_root(double value)
{
    return copysign(sqrt(fabs(value)), value);
}

/* `means` is a summary of one average step. */
static void digest_foreground(const double *means, nlds_digest out)
{
    double totals[MAP_SUMS] = {0};
    for (size_t i = 0; i < NLDS_MAP_NUMBERS; i++) {
        totals[i % MAP_SUMS] += means[MAP + i];
        out.map[i] = signed_root(means[MAP + i]);
    }
    const double area = fabs(totals[AREA]) + LEAST_AREA;
    const double speed = fabs(totals[SPEED]);
    const double x = means[SUM_X] / area;
    const double y = means[SUM_Y] / area;
    const double xx = means[SUM_XX] / area - x * x;
    const double yy = means[SUM_YY] / area - y * y;
    const double elongation = hypot((xx - yy) / 2, means[SUM_XY] / area - x * y);
    const double motion[NLDS_MOTION_NUMBERS] = {
        sqrt(area - LEAST_AREA),
        log(area),
        signed_root(xx),
        signed_root(yy),
        signed_root((xx + yy) / 2 + elongation),
        signed_root((xx + yy) / 2 - elongation),
        speed / area,
        totals[FLOW_Y] / area,
        sqrt(speed),
        log(speed + LEAST_AREA),
        log1p(fabs(means[CAMERA_SPEED])),
    };
    const double centre[NLDS_CENTRE_NUMBERS] = {x, y, totals[FLOW_X] / area};
    memcpy(out.motion, motion, sizeof motion);
    memcpy(out.centre, centre, sizeof centre);
}

/* The picture's sum, and its autocorrelation at a few offsets, for each direction. */
static void digest_outline(const double *picture, double *out)
{
    static const size_t offsets[][2] = {{0, 0}, {0, 1}, {0, 2}, {1, 0}, {2, 0}};
    const size_t offset_count = sizeof offsets / sizeof *offsets;
    memset(out, 0, NLDS_OUTLINE_NUMBERS * sizeof *out);
    for (size_t i = 0; i < NLDS_PICTURE_NUMBERS; i++) {
        const size_t row = i / DIRECTIONS / PICTURE_COLUMNS;
        const size_t column = i / DIRECTIONS % PICTURE_COLUMNS;
        double *sums = out + i % DIRECTIONS * (offset_count + 1);
        sums[offset_count] += picture[i] * picture[i];
        for (size_t k = 0; k < offset_count; k++) {
            if (row + offsets[k][0] < PICTURE_ROWS && column + offsets[k][1] < PICTURE_COLUMNS) {
                const size_t other =
                    i + (offsets[k][0] * PICTURE_COLUMNS + offsets[k][1]) * DIRECTIONS;
                sums[k] += pow(picture[i] * picture[other], 2);
            }
        }
    }
    for (size_t i = 0; i < NLDS_OUTLINE_NUMBERS; i++) {
        out[i] = sqrt(out[i]);
    }
}

void nlds_summaries_digest(const nlds_observations *summaries, nlds_digest out)
{
    double sums[END] = {0};
    for (size_t i = 0; i < summaries->count; i++) {
        const float *summary = nlds_observation_at(summaries, i);
        for (size_t j = 0; j < END; j++) {
            sums[j] += summary[j];
        }
    }
    for (size_t j = CAMERA_SPEED; j < PICTURE; j++) {
        sums[j] /= fmax(sums[STEPS], 1);
    }
    digest_foreground(sums, out);

    /* As shares of all edges, so that contrast plays no part. */
    double total = 0;
    for (size_t j = PICTURE; j < END; j++) {
        total += fabs(sums[j]);
    }
    for (size_t j = 0; j < NLDS_PICTURE_NUMBERS; j++) {
        out.picture[j] = total > 0 ? sqrt(fabs(sums[PICTURE + j]) / total) : 0;
    }
    digest_outline(out.picture, out.outline);
}
