#include "motion/warp.h"

#include "core/size.h"
#include "core/vector.h"

/* No operation here is fused, so every level gives the same bits. */

enum {
    LANES = NLDS_FLOAT_LANES
};

static void subtract_ramp(float *row, size_t width, float first, float slope)
{
    nlds_floats places = nlds_floats_lane_numbers();
    for (size_t x = 0; x < width; x += LANES, places += (float)LANES) {
        const nlds_floats pixels = nlds_floats_load_up_to(row + x, width - x);
        nlds_floats_store_up_to(row + x, pixels - (first + slope * places), width - x);
    }
}

typedef enum shift_kind {
    WHOLE_PIXELS,
    UNIFORM,
    SLOPING
} shift_kind;

/* A row's shift along one axis, over runs in which its whole pixels are the same. */
typedef struct split {
    float origin; /* the three terms of the field */
    float slope;
    float from_row;
    float whole;
    ptrdiff_t near;
    ptrdiff_t far; /* a whole shift reads no neighbour, so unknown flow does not spread */
} split;

NLDS_INLINE float shift_at(const split *axis, size_t run)
{
    return axis->origin + axis->slope * (float)(ptrdiff_t)run + axis->from_row;
}

NLDS_INLINE float whole_shift_at(const split *axis, size_t run)
{
    return floorf(shift_at(axis, run) + axis->slope * (0.5F * (NLDS_WARP_RUN - 1)));
}

NLDS_INLINE split split_shift(const float *field, size_t run, size_t y)
{
    split axis = {field[0], field[1], field[2] * (float)(ptrdiff_t)y, 0, 0, 0};
    axis.whole = whole_shift_at(&axis, run);
    axis.near = (ptrdiff_t)axis.whole;
    axis.far = axis.near + (shift_at(&axis, run) != axis.whole || axis.slope != 0);
    return axis;
}

NLDS_INLINE bool reaches(const split *across, const split *down, size_t run)
{
    return whole_shift_at(across, run) == across->whole && whole_shift_at(down, run) == down->whole;
}

/* The pixels from `x` on, in a row whose ends repeat. */
NLDS_INLINE nlds_floats load_clamped(const float *row, ptrdiff_t x, size_t width)
{
#ifdef NLDS_X86
    if (width >= LANES) {
        const size_t first = nlds_clamped(0, x, width - LANES + 1);
        const nlds_floats places = nlds_floats_min(
            nlds_floats_max(nlds_floats_lane_numbers() + (float)(x - (ptrdiff_t)first),
                            (nlds_floats){0}),
            nlds_floats_splat(LANES - 1));
#if NLDS_VECTOR_BYTES == 64
        return _mm512_permutexvar_ps(_mm512_cvttps_epi32(places), nlds_floats_load(row + first));
#else
        return _mm256_permutevar8x32_ps(nlds_floats_load(row + first), _mm256_cvttps_epi32(places));
#endif
    }
#endif
    nlds_floats pixels = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        pixels[lane] = row[nlds_clamped(lane, x, width)];
    }
    return pixels;
}

NLDS_INLINE nlds_floats load_row(const float *row, ptrdiff_t x, size_t width, bool is_inner)
{
    return is_inner ? nlds_floats_load(row + x) : load_clamped(row, x, width);
}

/* `rows` are the two rows of the source that the shift lies between. */
NLDS_INLINE void warp_run(const float *const *rows, size_t width, const split *across,
                          const split *down, size_t run, bool is_inner, shift_kind kind,
                          float *target)
{
    const float first_x = shift_at(across, kind == SLOPING ? run : 0) - across->whole;
    const float first_y = shift_at(down, kind == SLOPING ? run : 0) - down->whole;
#pragma GCC unroll 2
    for (size_t i = 0; i < NLDS_WARP_RUN; i += LANES) {
        const size_t x = run + i;
        if (!is_inner && x >= width) {
            break;
        }
        const ptrdiff_t left = (ptrdiff_t)x + across->near;
        const ptrdiff_t right = (ptrdiff_t)x + across->far;
        nlds_floats pixels = load_row(rows[0], left, width, is_inner);
        if (kind != WHOLE_PIXELS) {
            nlds_floats part_x = nlds_floats_splat(first_x);
            nlds_floats part_y = nlds_floats_splat(first_y);
            if (kind == SLOPING) {
                part_x += across->slope * (nlds_floats_lane_numbers() + (float)i);
                part_y += down->slope * (nlds_floats_lane_numbers() + (float)i);
            }
            const nlds_floats above =
                (1 - part_x) * pixels + part_x * load_row(rows[0], right, width, is_inner);
            const nlds_floats below = (1 - part_x) * load_row(rows[1], left, width, is_inner) +
                                      part_x * load_row(rows[1], right, width, is_inner);
            pixels = (1 - part_y) * above + part_y * below;
        }
        nlds_floats_store_up_to(target + x, pixels, is_inner ? LANES : width - x);
    }
}

NLDS_INLINE void warp_runs(const float *const *rows, size_t width, const split *across,
                           const split *down, size_t start, size_t end, shift_kind kind,
                           float *target)
{
    const ptrdiff_t last_inner =
        (ptrdiff_t)width - NLDS_WARP_RUN - (across->far > 0 ? across->far : 0);
    for (size_t run = start; run < end; run += NLDS_WARP_RUN) {
        nlds_fetch_for_writing(target + run);
        if ((ptrdiff_t)run + across->near >= 0 && (ptrdiff_t)run <= last_inner) {
            warp_run(rows, width, across, down, run, true, kind, target);
        } else {
            warp_run(rows, width, across, down, run, false, kind, target);
        }
    }
}

static void warp(const float *source, size_t width, size_t height, const nlds_affine *field,
                 float *target, size_t target_stride)
{
    const size_t last_run = (width - 1) / NLDS_WARP_RUN * NLDS_WARP_RUN;
    for (size_t y = 0; y < height; y++, target += target_stride) {
        for (size_t start = 0, end = 0; start < width; start = end) {
            const split across = split_shift(field->dx, start, y);
            const split down = split_shift(field->dy, start, y);
            const float *const rows[] = {source + nlds_clamped(y, down.near, height) * width,
                                         source + nlds_clamped(y, down.far, height) * width};
            end = reaches(&across, &down, last_run) ? width : start + NLDS_WARP_RUN;
            while (end < width && reaches(&across, &down, end)) {
                end += NLDS_WARP_RUN;
            }
            if (across.far == across.near && down.far == down.near) {
                warp_runs(rows, width, &across, &down, start, end, WHOLE_PIXELS, target);
            } else if (across.slope == 0 && down.slope == 0) {
                warp_runs(rows, width, &across, &down, start, end, UNIFORM, target);
            } else {
                warp_runs(rows, width, &across, &down, start, end, SLOPING, target);
            }
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_warp_loops) = {subtract_ramp, warp};
