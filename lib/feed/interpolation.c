#include "feed/interpolation.h"

#include "core/size.h"
#include "core/view.h"
#include "feed/options.h"

#include <string.h>

/* Bilinear. A place beyond the picture has the value of the nearest pixel. */
static inline float sample_at(const nlds_byte_picture *picture, float x, float y)
{
    const int last_x = (int)picture->size.width - 1;
    const int last_y = (int)picture->size.height - 1;
    x = x < 0 ? 0 : x > (float)last_x ? (float)last_x : x;
    y = y < 0 ? 0 : y > (float)last_y ? (float)last_y : y;
    const int left = (int)x;
    const int top = (int)y;
    const int right = left < last_x;
    const unsigned char *upper = picture->pixels + (size_t)top * picture->size.width + left;
    const unsigned char *lower = top < last_y ? upper + picture->size.width : upper;
    const float above = (float)upper[0] + (x - (float)left) * (float)(upper[right] - upper[0]);
    const float below = (float)lower[0] + (x - (float)left) * (float)(lower[right] - lower[0]);
    return above + (y - (float)top) * (below - above);
}

/* Writes, for each pixel of the region, by how much the flow's squared error passes its allowance.
 */
static void measure_excess(nlds_flow_field *flow, nlds_viewport region,
                           const nlds_byte_picture *earlier, const nlds_byte_picture *later,
                           float most_unexplained, float *excess)
{
    for (size_t y = region.top; y < region.top + region.height; y++) {
        for (size_t x = region.left; x < region.left + region.width; x++) {
            const size_t at = y * flow->size.width + x;
            float *pair = flow->pairs + 2 * at;
            if (!nlds_flow_is_known(pair[0], pair[1])) {
                pair[0] = pair[1] = 0;
            }
            const float before = earlier->pixels[at];
            const float change = (float)later->pixels[at] - before;
            const float error =
                sample_at(later, (float)(int)x + pair[0], (float)(int)y + pair[1]) - before;
            *excess++ = error * error - most_unexplained * change * change;
        }
    }
}

static void add_row(float *restrict sums, const float *restrict row, float sign, size_t width)
{
    for (size_t x = 0; x < width; x++) {
        sums[x] += sign * row[x];
    }
}

static void drop_in_row(const float *column_sums, size_t width, size_t reach, float *pairs)
{
    float sum = 0;
    for (size_t x = 0; x < nlds_min(reach, width); x++) {
        sum += column_sums[x];
    }
    for (size_t x = 0; x < width; x++) {
        sum += (x + reach < width ? column_sums[x + reach] : 0) -
               (x > reach ? column_sums[x - reach - 1] : 0);
        if (sum >= 0) {
            pairs[2 * x] = pairs[2 * x + 1] = 0;
        }
    }
}

void nlds_drop_untrusted_flow(nlds_flow_field *flow, const nlds_byte_picture *earlier,
                              const nlds_byte_picture *later, const double *options, float *scratch)
{
    const float most_unexplained = (float)options[NLDS_FEED_MOST_UNEXPLAINED];
    const size_t reach = (size_t)options[NLDS_FEED_TRUST_REACH];
    for (size_t i = 0; i < flow->region_count; i++) {
        const nlds_viewport region = flow->regions[i];
        const size_t width = region.width;
        float *column_sums = scratch + width * region.height;
        measure_excess(flow, region, earlier, later, most_unexplained, scratch);
        memset(column_sums, 0, width * sizeof *column_sums);
        for (size_t y = 0; y < nlds_min(reach, region.height); y++) {
            add_row(column_sums, scratch + y * width, 1, width);
        }
        for (size_t y = 0; y < region.height; y++) {
            if (y + reach < region.height) {
                add_row(column_sums, scratch + (y + reach) * width, 1, width);
            }
            if (y > reach) {
                add_row(column_sums, scratch + (y - reach - 1) * width, -1, width);
            }
            drop_in_row(column_sums, width, reach,
                        flow->pairs + 2 * ((region.top + y) * flow->size.width + region.left));
        }
    }
}

static void blend(const unsigned char *earlier, const unsigned char *later, size_t count,
                  float share, unsigned char *restrict out)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = (unsigned char)((float)earlier[i] + share * (float)(later[i] - earlier[i]) + 0.5F);
    }
}

void nlds_interpolate_pictures(const nlds_flow_field *flow, const nlds_byte_picture *earlier,
                               const nlds_byte_picture *later, float share, unsigned char *out)
{
    blend(earlier->pixels, later->pixels, nlds_pixel_count(flow->size), share, out);
    for (const nlds_viewport *region = flow->regions; region < flow->regions + flow->region_count;
         region++) {
        for (size_t y = region->top; y < region->top + region->height; y++) {
            for (size_t x = region->left; x < region->left + region->width; x++) {
                const size_t at = y * flow->size.width + x;
                const float u = flow->pairs[2 * at];
                const float v = flow->pairs[2 * at + 1];
                if (u != 0 || v != 0) {
                    const nlds_shift from = {(float)(int)x - share * u, (float)(int)y - share * v};
                    const float before = sample_at(earlier, from.x, from.y);
                    const float after = sample_at(later, from.x + u, from.y + v);
                    out[at] = (unsigned char)(before + share * (after - before) + 0.5F);
                }
            }
        }
    }
}
