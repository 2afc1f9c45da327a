#include "model/motion_map.h"

#include "core/memory.h"

#include <math.h>

enum {
    ROWS = 18,
    COLUMNS = 27,
    PLACES = ROWS * COLUMNS,

    /* A place has three histograms, end to end. */
    SPEEDS = 80,
    DIRECTIONS = 16,
    COHERENCES = 20,
    FIRST_DIRECTION = SPEEDS,
    FIRST_COHERENCE = SPEEDS + DIRECTIONS,
    BINS = FIRST_COHERENCE + COHERENCES,

    MOST_TOP_PATCHES = 16,
    GREATEST_SURPRISE = 40
};

/* A slab is judged by about as many patches as a small actor covers, so that a stray one counts for
 * little. A few erratic ones are only limbs, or people who pass each other. */
static const size_t TOP_PATCHES[NLDS_ODDITIES] = {
    [NLDS_TOO_FAST] = 8, [NLDS_TOO_SLOW] = 8, [NLDS_ASTRAY] = 8, [NLDS_ERRATIC] = MOST_TOP_PATCHES};

/* A count reaches its neighbours, and falls by e over so many rows, columns and bins. So a surprise
 * keeps growing with the distance from all that was seen. Perspective makes rows differ more than
 * columns. Directions stay nearest to their place, since they also tell where things belong. */
typedef struct histogram {
    size_t first;
    size_t count;
    double row_reach;
    double column_reach;
    double bin_reach;
} histogram;

static const histogram HISTOGRAMS[] = {
    {0, SPEEDS, 0.8, 2, 1},
    {FIRST_DIRECTION, DIRECTIONS, 0.5, 1, 0.5},
    {FIRST_COHERENCE, COHERENCES, 2, 4, 0.7},
};

/* Counts, and then surprises. Those of speeds and coherences below the likeliest are negative. */
struct nlds_motion_map {
    double bins[PLACES * BINS];
};

typedef struct bin_numbers {
    size_t speed;
    size_t direction;
    size_t coherence;
} bin_numbers;

/* Level and upright directions lie in the middle of their bins. */
static bin_numbers bins_of(const nlds_flow_patch *patch)
{
    const size_t levels = NLDS_PATCH_LEVELS;
    const size_t place =
        ((size_t)patch->y * ROWS / levels * COLUMNS + (size_t)patch->x * COLUMNS / levels) * BINS;
    return (bin_numbers){
        place + (size_t)patch->speed * SPEEDS / levels,
        place + FIRST_DIRECTION +
            ((size_t)patch->direction * DIRECTIONS + levels / 2) / levels % DIRECTIONS,
        place + FIRST_COHERENCE + (size_t)patch->coherence * COHERENCES / levels,
    };
}

nlds_status nlds_motion_map_create(nlds_motion_map **out)
{
    return NLDS_NEW_ZEROED(*out, 1);
}

void nlds_motion_map_count(nlds_motion_map *map, const nlds_observations *patches)
{
    for (size_t i = 0; i < patches->count; i++) {
        const bin_numbers at = bins_of(nlds_observation_at(patches, i));
        map->bins[at.speed]++;
        map->bins[at.direction]++;
        map->bins[at.coherence]++;
    }
}

/* Convolves with exp(-distance / reach), by one pass each way. On a circle, each pass takes a first
 * lap to find what it carries over the seam. */
static void smooth(double *line, size_t count, size_t stride, double reach, bool is_circle)
{
    const double decay = exp(-1 / reach);
    double from_before[SPEEDS];
    double forwards = 0;
    double backwards = 0;
    for (size_t i = 0; is_circle && i < count; i++) {
        forwards = decay * (forwards + line[i * stride]);
        backwards = decay * (backwards + line[(count - 1 - i) * stride]);
    }
    for (size_t i = 0; i < count; i++) {
        from_before[i] = forwards;
        forwards = decay * (forwards + line[i * stride]);
    }
    for (size_t i = count; i-- > 0;) {
        const double own = line[i * stride];
        line[i * stride] = from_before[i] + own + backwards;
        backwards = decay * (backwards + own);
    }
}

static void smooth_counts(double *bins, histogram kind)
{
    const size_t row_size = (size_t)COLUMNS * BINS;
    double *first = bins + kind.first;
    for (size_t bin = 0; bin < kind.count; bin++) {
        for (size_t column = 0; column < COLUMNS; column++) {
            smooth(first + column * BINS + bin, ROWS, row_size, kind.row_reach, false);
        }
        for (size_t row = 0; row < ROWS; row++) {
            smooth(first + row * row_size + bin, COLUMNS, BINS, kind.column_reach, false);
        }
    }
    for (size_t place = 0; place < PLACES; place++) {
        smooth(first + place * BINS, kind.count, 1, kind.bin_reach, kind.first == FIRST_DIRECTION);
    }
}

static size_t find_likeliest(const double *counts, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = counts[i] > counts[best] ? i : best;
    }
    return best;
}

/* As a float, which is how it is stored. */
static float surprise_of(double count, double greatest)
{
    return count > 0 ? (float)fmin(log(greatest / count), GREATEST_SURPRISE) : GREATEST_SURPRISE;
}

static void compare_with_likeliest(double *counts, size_t count)
{
    const size_t likeliest = find_likeliest(counts, count);
    const double greatest = counts[likeliest];
    for (size_t i = 0; i < count && greatest > 0; i++) {
        const float surprise = surprise_of(counts[i], greatest);
        counts[i] = i < likeliest ? -surprise : surprise;
    }
}

/* Directions are compared with the likeliest of any place, so that they also tell how seldom
 * anything moves in their own. */
void nlds_motion_map_finish(nlds_motion_map *map)
{
    double *const end = map->bins + (size_t)PLACES * BINS;
    double busiest = 0;
    for (size_t i = 0; i < sizeof HISTOGRAMS / sizeof *HISTOGRAMS; i++) {
        smooth_counts(map->bins, HISTOGRAMS[i]);
    }
    for (const double *place = map->bins; place < end; place += BINS) {
        const double *directions = place + FIRST_DIRECTION;
        busiest = fmax(busiest, directions[find_likeliest(directions, DIRECTIONS)]);
    }
    for (double *place = map->bins; place < end; place += BINS) {
        compare_with_likeliest(place, SPEEDS);
        compare_with_likeliest(place + FIRST_COHERENCE, COHERENCES);
        for (size_t i = FIRST_DIRECTION; i < FIRST_COHERENCE; i++) {
            place[i] = surprise_of(place[i], busiest);
        }
    }
}

/* A patch counts as far as it moves, and its direction as far as it has one. */
void nlds_motion_map_look_up(const nlds_motion_map *map, const nlds_flow_patch *patch,
                             float *surprises)
{
    const bin_numbers at = bins_of(patch);
    const double cover = (double)patch->cover / NLDS_PATCH_LEVELS;
    const double coherence = (double)patch->coherence / NLDS_PATCH_LEVELS;
    surprises[NLDS_TOO_FAST] = (float)(cover * fmax(map->bins[at.speed], 0));
    surprises[NLDS_TOO_SLOW] = (float)(cover * fmax(-map->bins[at.speed], 0));
    surprises[NLDS_ASTRAY] = (float)(cover * coherence * fmax(map->bins[at.direction], 0));
    surprises[NLDS_ERRATIC] = (float)(cover * fmax(-map->bins[at.coherence], 0));
}

/* `top` falls. */
static void keep_greatest(float *top, float value)
{
    for (size_t i = MOST_TOP_PATCHES; i-- > 0 && value > top[i];) {
        top[i] = i > 0 && value > top[i - 1] ? top[i - 1] : value;
    }
}

void nlds_motion_map_measure(const nlds_motion_map *map, const nlds_observations *patches,
                             float *sums)
{
    for (size_t next = 0; next < patches->count;) {
        float top[NLDS_ODDITIES][MOST_TOP_PATCHES] = {{0}};
        const size_t frame = patches->frames[next];
        for (; next < patches->count && patches->frames[next] == frame; next++) {
            float surprises[NLDS_ODDITIES];
            nlds_motion_map_look_up(map, nlds_observation_at(patches, next), surprises);
            for (size_t oddity = 0; oddity < NLDS_ODDITIES; oddity++) {
                keep_greatest(top[oddity], surprises[oddity]);
            }
        }
        for (size_t oddity = 0; oddity < NLDS_ODDITIES; oddity++) {
            for (size_t i = 0; i < TOP_PATCHES[oddity]; i++) {
                sums[oddity] += top[oddity][i] / (float)TOP_PATCHES[oddity];
            }
        }
    }
}

void nlds_motion_map_write(nlds_writer *writer, const nlds_motion_map *map)
{
    for (size_t i = 0; i < (size_t)PLACES * BINS; i++) {
        nlds_write_floats(writer, &(float){(float)map->bins[i]}, 1);
    }
}

nlds_status nlds_motion_map_read(nlds_reader *reader, nlds_motion_map *map)
{
    for (size_t i = 0; i < (size_t)PLACES * BINS; i++) {
        float surprise = 0;
        NLDS_TRY(nlds_read_floats(reader, "a surprise", GREATEST_SURPRISE, &surprise, 1));
        map->bins[i] = surprise;
    }
    return NLDS_OK;
}
