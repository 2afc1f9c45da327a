#include "clip/removals.h"

#include "core/error.h"

#include <math.h>

static const char CHUNK[] = "removals";
/* Keeps all sums and measures finite, whatever the flow. */
static const double LARGEST_VALUE = 1e6;
static const double LARGEST_SUM = 1e30;

static void add(nlds_removals *self, nlds_signal signal, double value)
{
    nlds_signal_tally *tally = &self->tallies[signal];
    value = fmin(fmax(value, -LARGEST_VALUE), LARGEST_VALUE);
    const double change = tally->count > 0 ? value - tally->latest : 0;
    tally->count++;
    tally->sum += value;
    tally->squares += value * value;
    tally->squared_changes += change * change;
    tally->latest = value;
}

static double find_speed(const nlds_motion *motion)
{
    const nlds_cells *grid = motion->grid;
    double squares = 0;
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        squares += nlds_shift_squared_length(grid->cells[i].motion);
    }
    return sqrt(squares / (double)motion->moving_cells);
}

void nlds_removals_add(nlds_removals *removals, const nlds_motion *motion, size_t frame_height)
{
    add(removals, NLDS_SIGNAL_PAN_X, motion->camera.pan.x);
    add(removals, NLDS_SIGNAL_PAN_Y, motion->camera.pan.y);
    add(removals, NLDS_SIGNAL_LIGHT, motion->light_gain);
    add(removals, NLDS_SIGNAL_CLUTTER, (double)motion->clutter_cells);
    add(removals, NLDS_SIGNAL_STILLNESS, motion->kind == NLDS_STEP_STILL);
    if (motion->moving_cells > 0) {
        const double pixel = (double)nlds_box_height(motion->view) * (double)frame_height /
                             (double)motion->grid->height;
        add(removals, NLDS_SIGNAL_SIZE, log(pixel * sqrt((double)motion->moving_cells)));
        add(removals, NLDS_SIGNAL_SPEED, log(pixel * find_speed(motion)));
        add(removals, NLDS_SIGNAL_FRAME_HEIGHT, log((double)frame_height));
    }
}

void nlds_removals_measure(const nlds_removals *removals,
                           float measures[NLDS_SIGNAL_COUNT][NLDS_SIGNAL_MEASURES])
{
    for (size_t signal = 0; signal < NLDS_SIGNAL_COUNT; signal++) {
        const nlds_signal_tally *tally = &removals->tallies[signal];
        const double count = fmax(tally->count, 1);
        const double mean = tally->sum / count;
        float *out = measures[signal];
        out[NLDS_SIGNAL_MEAN] = (float)mean;
        out[NLDS_SIGNAL_DEVIATION] = (float)sqrt(fmax(tally->squares / count - mean * mean, 0));
        out[NLDS_SIGNAL_CHANGE] = (float)sqrt(tally->squared_changes / count);
    }
}

static void write_fields(nlds_writer *writer, const void *object)
{
    for (size_t signal = 0; signal < NLDS_SIGNAL_COUNT; signal++) {
        const nlds_signal_tally *tally = &((const nlds_removals *)object)->tallies[signal];
        nlds_write_double(writer, tally->count);
        nlds_write_double(writer, tally->sum);
        nlds_write_double(writer, tally->squares);
        nlds_write_double(writer, tally->squared_changes);
    }
}

void nlds_removals_write(nlds_writer *writer, const nlds_removals *removals)
{
    if (removals->tallies[NLDS_SIGNAL_STILLNESS].count > 0) {
        nlds_write_chunk(writer, CHUNK, 1, write_fields, removals);
    }
}

nlds_status nlds_removals_read(nlds_reader *reader, nlds_removals *removals)
{
    if (!nlds_next_chunk_is(reader, CHUNK)) {
        return NLDS_OK;
    }
    nlds_reader fields;
    NLDS_TRY(nlds_read_chunk(reader, CHUNK, 1, &fields));
    for (size_t signal = 0; signal < NLDS_SIGNAL_COUNT; signal++) {
        nlds_signal_tally *tally = &removals->tallies[signal];
        NLDS_TRY(nlds_read_double(&fields, "a tally's count", signal == NLDS_SIGNAL_STILLNESS,
                                  LARGEST_SUM, &tally->count));
        NLDS_TRY(
            nlds_read_double(&fields, "a tally's sum", -LARGEST_SUM, LARGEST_SUM, &tally->sum));
        NLDS_TRY(nlds_read_double(&fields, "a tally's squares", 0, LARGEST_SUM, &tally->squares));
        NLDS_TRY(nlds_read_double(&fields, "a tally's changes", 0, LARGEST_SUM,
                                  &tally->squared_changes));
    }
    return nlds_record_close(&fields);
}
