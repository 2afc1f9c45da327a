#include "cuboid/maxima.h"

#include "core/memory.h"

#include <math.h>

nlds_status nlds_maxima_allocate(nlds_maxima *maxima, nlds_plane_shape shape)
{
    const size_t pixels = shape.width * shape.height;
    maxima->shape = shape;
    NLDS_TRY(NLDS_NEW(maxima->found, nlds_maxima_most(&shape)));
    NLDS_TRY(NLDS_NEW(maxima->peaks, pixels));
    NLDS_TRY(NLDS_NEW(maxima->earlier_peaks, pixels));
    NLDS_TRY(NLDS_NEW(maxima->plateau, pixels));
    return NLDS_NEW_ZEROED(maxima->unclaimed, (shape.height + 2) * (shape.width + 2));
}

void nlds_maxima_free(nlds_maxima *maxima)
{
    nlds_free(maxima->found);
    nlds_free(maxima->peaks);
    nlds_free(maxima->earlier_peaks);
    nlds_free(maxima->plateau);
    nlds_free(maxima->unclaimed);
}

/* A border of flags that are never set surrounds the frame. */
static bool *flag_at(const nlds_maxima *maxima, int x, int y)
{
    return maxima->unclaimed + (size_t)(y + 1) * (maxima->shape.width + 2) + (size_t)(x + 1);
}

static size_t claim_neighbours(nlds_maxima *maxima, nlds_pixel centre, size_t count)
{
    for (int y = centre.y - 1; y <= centre.y + 1; y++) {
        for (int x = centre.x - 1; x <= centre.x + 1; x++) {
            bool *unclaimed = flag_at(maxima, x, y);
            if (*unclaimed) {
                *unclaimed = false;
                maxima->plateau[count++] = (nlds_pixel){(uint16_t)x, (uint16_t)y};
            }
        }
    }
    return count;
}

/* Lists in `plateau` the unclaimed peaks that are connected with a pixel; returns their number. */
static size_t claim_plateau(nlds_maxima *maxima, nlds_pixel seed)
{
    size_t count = claim_neighbours(maxima, seed, 0);
    for (size_t next = 0; next < count; next++) {
        const nlds_pixel member = maxima->plateau[next];
        if (member.x != seed.x || member.y != seed.y) {
            count = claim_neighbours(maxima, member, count);
        }
    }
    return count;
}

static nlds_pixel most_central(const nlds_pixel *pixels, size_t count)
{
    double sum_x = 0;
    double sum_y = 0;
    for (size_t i = 0; i < count; i++) {
        sum_x += pixels[i].x;
        sum_y += pixels[i].y;
    }
    nlds_pixel best = pixels[0];
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double dx = (double)count * pixels[i].x - sum_x;
        const double dy = (double)count * pixels[i].y - sum_y;
        if (dx * dx + dy * dy < least) {
            least = dx * dx + dy * dy;
            best = pixels[i];
        }
    }
    return best;
}

void nlds_maxima_find(nlds_maxima *maxima, const nlds_context *context,
                      const float *const *responses, const nlds_region *mask)
{
    nlds_pixel *peaks = maxima->peaks;
    const size_t count =
        nlds_response_loops_for(context)->find_peaks(&maxima->shape, responses, mask, peaks);
    for (size_t i = 0; i < count; i++) {
        *flag_at(maxima, peaks[i].x, peaks[i].y) = true;
    }

    /* A plateau that began earlier has had its maximum. */
    for (size_t i = 0; i < maxima->earlier_count; i++) {
        claim_plateau(maxima, maxima->earlier_peaks[i]);
    }
    maxima->found_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (*flag_at(maxima, peaks[i].x, peaks[i].y)) {
            const nlds_pixel at = most_central(maxima->plateau, claim_plateau(maxima, peaks[i]));
            const float strength = responses[NLDS_PEAK_REACH][at.y * maxima->shape.stride + at.x];
            maxima->found[maxima->found_count++] = (nlds_cuboid_maximum){at.x, at.y, strength};
        }
    }
    maxima->peaks = maxima->earlier_peaks;
    maxima->earlier_peaks = peaks;
    maxima->earlier_count = count;
}

void nlds_maxima_scroll(nlds_maxima *maxima, ptrdiff_t dx, ptrdiff_t dy)
{
    for (size_t i = 0; i < maxima->earlier_count; i++) {
        nlds_pixel *peak = &maxima->earlier_peaks[i];
        peak->x = (uint16_t)nlds_clamped(peak->x, dx, maxima->shape.width);
        peak->y = (uint16_t)nlds_clamped(peak->y, dy, maxima->shape.height);
    }
    maxima->found_count = 0;
}
