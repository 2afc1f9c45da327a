/* A cuboid is summed in strips one vector wide. Within a strip each lane keeps its x, and within a
 * frame its t, so the inner loop needs no products with either. */
#include "cuboid/covariance.h"

#include "core/vector.h"
#include "core/view.h"

/* The features that change from row to row, after the constant. */
enum {
    ROW_U = 5,
    ROW_V = 6,
    ROW_FEATURES = 7
};
static const size_t ROW_FEATURE[ROW_FEATURES] = {NLDS_FEATURE_ONE, NLDS_FEATURE_Y,  NLDS_FEATURE_FX,
                                                 NLDS_FEATURE_FY,  NLDS_FEATURE_FT, NLDS_FEATURE_U,
                                                 NLDS_FEATURE_V};

/* AVX2's registers cannot hold the sums, so two rows share each trip to memory. */
enum {
    ROWS_AT_ONCE = NLDS_VECTOR_BYTES == 32 ? 2 : 1
};

typedef struct strip_sums {
    nlds_doubles products[ROW_FEATURES][ROW_FEATURES]; /* the upper triangle */
    nlds_doubles times_t[ROW_FEATURES];
    nlds_doubles t_squared;
} strip_sums;

typedef nlds_doubles lane_moments[NLDS_MOMENT_SIDE][NLDS_MOMENT_SIDE];

NLDS_INLINE nlds_doubles gradient(const float *from, const float *to, nlds_doubles weight,
                                  double origin)
{
    return nlds_doubles_fma(nlds_doubles_load_floats(to) - nlds_doubles_load_floats(from), weight,
                            nlds_doubles_splat(-origin));
}

/* One frame of a strip. */
typedef struct strip_frame {
    const nlds_cuboid *cuboid;
    const double *origin;
    nlds_cuboid_slice slice;
    size_t x;
    nlds_doubles x_weight, t_weight;
} strip_frame;

/* Where the flow is checked and unknown, all features are 0. */
NLDS_INLINE void read_row(const strip_frame *frame, size_t y, nlds_doubles rows_down,
                          bool checks_flow, nlds_doubles *features)
{
    const size_t stride = frame->cuboid->grey->shape.stride;
    const size_t height = frame->cuboid->grey->shape.height;
    const double *origin = frame->origin;
    const nlds_cuboid_slice *slice = &frame->slice;
    const size_t at = y * stride + frame->x;
    const float *pixel = slice->now + at;
    const nlds_doubles u = nlds_doubles_load_floats(slice->u + at);
    const nlds_doubles v = nlds_doubles_load_floats(slice->v + at);
    const nlds_doubles all[ROW_FEATURES] = {
        nlds_doubles_splat(1),
        rows_down,
        gradient(pixel - 1, pixel + 1, frame->x_weight, origin[NLDS_FEATURE_FX]),
        gradient(y > 0 ? pixel - stride : pixel, y + 1 < height ? pixel + stride : pixel,
                 nlds_doubles_splat(nlds_difference_weight(y, height)), origin[NLDS_FEATURE_FY]),
        gradient(slice->before + at, slice->after + at, frame->t_weight, origin[NLDS_FEATURE_FT]),
        u - origin[NLDS_FEATURE_U],
        v - origin[NLDS_FEATURE_V],
    };
    nlds_longs known = ~(nlds_longs){0};
    if (checks_flow) {
        known = nlds_doubles_both_within(u, v, (double)NLDS_LARGEST_KNOWN_FLOW);
    }
#pragma GCC unroll 7
    for (size_t i = 0; i < ROW_FEATURES; i++) {
        features[i] = (nlds_doubles)((nlds_longs)all[i] & known);
    }
}

NLDS_INLINE void add_rows(const strip_frame *frame, size_t y, size_t count, nlds_doubles *rows_down,
                          bool checks_flow, strip_sums *sums)
{
    nlds_doubles rows[ROWS_AT_ONCE][ROW_FEATURES];
#pragma GCC unroll 2
    for (size_t r = 0; r < count; r++) {
        read_row(frame, y + r, *rows_down, checks_flow, rows[r]);
        *rows_down += 1;
    }
#pragma GCC unroll 7
    for (size_t i = 0; i < ROW_FEATURES; i++) {
#pragma GCC unroll 7
        for (size_t j = 0; j <= i; j++) {
            nlds_doubles sum = sums->products[j][i];
#pragma GCC unroll 2
            for (size_t r = 0; r < count; r++) {
                if (ROW_FEATURE[j] == NLDS_FEATURE_ONE) {
                    sum += rows[r][i];
                } else {
                    sum = nlds_doubles_fma(rows[r][j], rows[r][i], sum);
                }
            }
            sums->products[j][i] = sum;
        }
    }
}

NLDS_INLINE void add_frame(const nlds_cuboid *cuboid, const double *origin, size_t x, size_t t,
                           nlds_doubles x_weight, bool checks_flow, strip_sums *sums)
{
    const strip_frame frame = {
        .cuboid = cuboid,
        .origin = origin,
        .slice = nlds_cuboid_slice_at(cuboid, t),
        .x = x,
        .x_weight = x_weight,
        .t_weight = nlds_doubles_splat(nlds_difference_weight(t, cuboid->frame_count)),
    };
    nlds_doubles rows_down = {0};
    size_t y = cuboid->y.first;
    for (; y + ROWS_AT_ONCE <= cuboid->y.end; y += ROWS_AT_ONCE) {
        add_rows(&frame, y, ROWS_AT_ONCE, &rows_down, checks_flow, sums);
    }
    for (; y < cuboid->y.end; y++) {
        add_rows(&frame, y, 1, &rows_down, checks_flow, sums);
    }
}

/* Older frames have left the caches. */
NLDS_INLINE void fetch_frame(const nlds_cuboid *cuboid, size_t t)
{
    const nlds_cuboid_slice slice = nlds_cuboid_slice_at(cuboid, t);
    for (size_t y = cuboid->y.first; y < cuboid->y.end; y++) {
        const size_t at = y * cuboid->grey->shape.stride + cuboid->x.first + NLDS_DOUBLE_LANES;
        __builtin_prefetch(slice.after + at);
        __builtin_prefetch(slice.u + at);
        __builtin_prefetch(slice.v + at);
    }
}

/* The products with t take no multiplication: subtracting the running totals after each frame
 * counts a frame once for each frame from it to the end. That measures t back from the end, a shift
 * which changes no covariance. */
NLDS_INLINE void sum_strip(const nlds_cuboid *cuboid, const double *origin, size_t x,
                           bool checks_flow, strip_sums *sums)
{
    nlds_doubles x_weight = {0};
    for (size_t lane = 0; lane < NLDS_DOUBLE_LANES; lane++) {
        x_weight[lane] = nlds_difference_weight(x + lane, cuboid->grey->shape.width);
    }
    for (size_t t = cuboid->t.first; t < cuboid->t.end; t++) {
        if (x == cuboid->x.first) {
            fetch_frame(cuboid, t + 1);
        }
        add_frame(cuboid, origin, x, t, x_weight, checks_flow, sums);
        sums->t_squared += sums->products[0][0] - 2 * sums->times_t[0];
#pragma GCC unroll 7
        for (size_t i = 0; i < ROW_FEATURES; i++) {
            sums->times_t[i] -= sums->products[0][i];
        }
    }
}

NLDS_INLINE void add_moment(lane_moments moments, size_t a, size_t b, nlds_doubles value,
                            nlds_longs inside)
{
    moments[a < b ? a : b][a < b ? b : a] += (nlds_doubles)((nlds_longs)value & inside);
}

/* Unknown flow is rare, and leaves a huge sum of squares or NaN: so look for it afterwards. */
NLDS_INLINE bool may_hold_unknown_flow(const strip_sums *sums, const double *origin)
{
    const double limit = (double)NLDS_LARGEST_KNOWN_FLOW / 2;
    const nlds_doubles squares = sums->products[ROW_U][ROW_U] + sums->products[ROW_V][ROW_V] +
                                 origin[NLDS_FEATURE_U] * origin[NLDS_FEATURE_U] +
                                 origin[NLDS_FEATURE_V] * origin[NLDS_FEATURE_V];
    return nlds_longs_bits(~(nlds_longs)(squares < limit * limit)) != 0;
}

static void add_strip(const nlds_cuboid *cuboid, const double *origin, size_t x,
                      lane_moments moments)
{
    strip_sums sums = {0};
    sum_strip(cuboid, origin, x, false, &sums);
    if (may_hold_unknown_flow(&sums, origin)) {
        sums = (strip_sums){0};
        sum_strip(cuboid, origin, x, true, &sums);
    }

    nlds_doubles across = {0};
    for (size_t lane = 0; lane < NLDS_DOUBLE_LANES; lane++) {
        across[lane] = (double)(x + lane - cuboid->x.first);
    }
    const nlds_longs inside = (nlds_longs)(across < (double)(cuboid->x.end - cuboid->x.first));
#pragma GCC unroll 7
    for (size_t i = 0; i < ROW_FEATURES; i++) {
        add_moment(moments, NLDS_FEATURE_X, ROW_FEATURE[i], across * sums.products[0][i], inside);
        add_moment(moments, NLDS_FEATURE_T, ROW_FEATURE[i], sums.times_t[i], inside);
#pragma GCC unroll 7
        for (size_t j = 0; j <= i; j++) {
            add_moment(moments, ROW_FEATURE[j], ROW_FEATURE[i], sums.products[j][i], inside);
        }
    }
    add_moment(moments, NLDS_FEATURE_X, NLDS_FEATURE_X, across * across * sums.products[0][0],
               inside);
    add_moment(moments, NLDS_FEATURE_X, NLDS_FEATURE_T, across * sums.times_t[0], inside);
    add_moment(moments, NLDS_FEATURE_T, NLDS_FEATURE_T, sums.t_squared, inside);
}

static void sum_moments(const nlds_cuboid *cuboid, const double *origin, nlds_moments *moments)
{
    lane_moments by_lane = {0};
    for (size_t x = cuboid->x.first; x < cuboid->x.end; x += NLDS_DOUBLE_LANES) {
        add_strip(cuboid, origin, x, by_lane);
    }
    for (size_t i = 0; i < NLDS_MOMENT_SIDE; i++) {
        for (size_t j = i; j < NLDS_MOMENT_SIDE; j++) {
            moments->sums[i][j] = nlds_doubles_sum(by_lane[i][j]);
            moments->sums[j][i] = moments->sums[i][j];
        }
    }
}

static double sum_rightward(const nlds_plane_shape *shape, const float *u, const float *v,
                            const nlds_region *region)
{
    double total = 0;
    for (const nlds_run *run = region->runs; run < region->runs + region->count; run++) {
        const size_t end = run->y * shape->stride + run->end;
        nlds_floats sum = {0};
        for (size_t i = run->y * shape->stride + run->first; i < end; i += NLDS_FLOAT_LANES) {
            const nlds_floats rightward = nlds_floats_load_up_to(u + i, end - i);
            const nlds_ints known = nlds_floats_both_within(rightward, nlds_floats_load(v + i),
                                                            NLDS_LARGEST_KNOWN_FLOW);
            sum += (nlds_floats)((nlds_ints)rightward & known);
        }
        total += nlds_floats_sum(sum);
    }
    return total;
}

NLDS_DEFINE_LOOPS(nlds_covariance_loops) = {sum_moments, sum_rightward};
