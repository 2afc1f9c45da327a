#include "feed/sparse_flow.h"

#include "core/memory.h"
#include "core/size.h"
#include "feed/options.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A strip is a multiple of this wide, since flow functions halve their frames. */
    STRIP_STEP = 4,
    /* In a narrower one, a flow function has too few patches and scales to find a limb. */
    LEAST_STRIP = 64
};

/* A part of the picture whose flow is computed in one call. */
typedef struct flow_patch {
    nlds_box change;
    size_t shrinkage; /* a whole factor, which is several times faster than any other */
} flow_patch;

void nlds_flow_source_release(nlds_flow_source *source)
{
    nlds_free(source->pixels);
    nlds_free(source->pairs);
    nlds_free(source->columns);
}

nlds_status nlds_flow_field_clear(nlds_flow_field *field, nlds_frame_size size)
{
    if (!nlds_same_size(field->size, size)) {
        NLDS_TRY(NLDS_RESERVE(field->pairs, field->capacity, 2 * nlds_pixel_count(size)));
        field->size = size;
        field->region_count = 1;
        field->regions[0] = (nlds_viewport){0, 0, size.width, size.height};
    }
    for (; field->region_count > 0; field->region_count--) {
        const nlds_viewport region = field->regions[field->region_count - 1];
        for (size_t y = region.top; y < region.top + region.height; y++) {
            memset(field->pairs + 2 * (y * size.width + region.left), 0,
                   2 * region.width * sizeof *field->pairs);
        }
    }
    return NLDS_OK;
}

nlds_status nlds_flow_field_scale(nlds_flow_field *field, const nlds_flow_field *whole, float share)
{
    NLDS_TRY(nlds_flow_field_clear(field, whole->size));
    for (size_t i = 0; i < whole->region_count; i++) {
        const nlds_viewport region = field->regions[field->region_count++] = whole->regions[i];
        for (size_t y = region.top; y < region.top + region.height; y++) {
            const size_t first = 2 * (y * whole->size.width + region.left);
            for (size_t at = first; at < first + 2 * region.width; at++) {
                field->pairs[at] = share * whole->pairs[at];
            }
        }
    }
    return NLDS_OK;
}

/* One side of a patch's surroundings: whole multiples of the shrinkage, centred if there is room.
 */
static void fit_side(float start, float end, float least, size_t limit, size_t shrinkage,
                     size_t *first, size_t *length)
{
    const size_t wanted = nlds_min((size_t)fmaxf(end - start, least), limit);
    *length = wanted >= shrinkage ? wanted / shrinkage * shrinkage : wanted;
    const float centred = start + truncf((end - start - (float)*length) / 2);
    *first = (size_t)fminf(fmaxf(centred, 0), (float)(limit - *length));
}

/* At least as tall as a training clip, so that the flow function treats both alike. */
static nlds_viewport find_surroundings(const nlds_flow_source *self, flow_patch patch,
                                       nlds_frame_size frame)
{
    const float unit = self->working_height * (float)patch.shrinkage;
    const nlds_box box =
        nlds_box_padded(patch.change, ceilf((float)self->options[NLDS_FEED_FLOW_SURROUND] * unit));
    nlds_viewport seen;
    fit_side(box.left, box.right, 0, frame.width, patch.shrinkage, &seen.left, &seen.width);
    fit_side(box.top, box.bottom, unit, frame.height, patch.shrinkage, &seen.top, &seen.height);
    return seen;
}

/* In squares of the working height. */
static float cost_of(const nlds_flow_source *self, nlds_box change, size_t shrinkage,
                     nlds_frame_size frame)
{
    const float unit = self->working_height * (float)shrinkage;
    const nlds_viewport seen = find_surroundings(self, (flow_patch){change, shrinkage}, frame);
    return (float)(seen.width * seen.height) / (unit * unit);
}

static int compare_tallest_first(const void *first, const void *second)
{
    const nlds_box *a = first;
    const nlds_box *b = second;
    const float differences[] = {nlds_box_height(*b) - nlds_box_height(*a), a->top - b->top,
                                 a->left - b->left, a->right - b->right};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

/* Adds a change to the first patch in which it costs less than it would apart. */
static bool join_patch(const nlds_flow_source *self, nlds_box change, nlds_frame_size frame,
                       flow_patch *patches, size_t count)
{
    for (flow_patch *patch = patches; patch < patches + count; patch++) {
        const nlds_box both = nlds_box_union(patch->change, change);
        if (cost_of(self, both, patch->shrinkage, frame) <=
            cost_of(self, patch->change, patch->shrinkage, frame) +
                cost_of(self, change, patch->shrinkage, frame)) {
            patch->change = both;
            return true;
        }
    }
    return false;
}

static size_t plan_patches(const nlds_flow_source *self, nlds_frame_size frame, flow_patch *patches)
{
    nlds_changes *changes = self->changes;
    const float tallest = (float)self->options[NLDS_FEED_TALLEST_BODY] * self->working_height;
    float most_area = (float)self->options[NLDS_FEED_MOST_FLOW_AREA];
    nlds_box all = NLDS_EMPTY_BOX;
    float area = 0;
    size_t count = 0;
    qsort(changes->boxes, changes->count, sizeof *changes->boxes, compare_tallest_first);
    for (const nlds_box *box = changes->boxes; box < changes->boxes + changes->count; box++) {
        all = nlds_box_union(all, *box);
        /* Shrinking a crowd would lose its limbs. */
        if (nlds_box_height(*box) >= self->options[NLDS_FEED_LEAST_BODY] * self->working_height) {
            most_area += (float)self->options[NLDS_FEED_AREA_PER_BODY];
        }
        if (count < NLDS_MOST_FLOW_REGIONS && !join_patch(self, *box, frame, patches, count)) {
            patches[count++] = (flow_patch){*box, (size_t)ceilf(nlds_box_height(*box) / tallest)};
        }
    }
    for (size_t i = 0; i < count; i++) {
        area += cost_of(self, patches[i].change, patches[i].shrinkage, frame);
    }
    /* Where all changes, as under a moving camera, small actors still need fine flow. */
    const bool fills_frame =
        count > 0 && 2 * nlds_box_area(patches->change) > (float)nlds_pixel_count(frame);
    if (area <= most_area && count < NLDS_MOST_FLOW_REGIONS && !fills_frame) {
        return count;
    }
    all = fills_frame ? (nlds_box){0, 0, (float)frame.width, (float)frame.height} : all;
    patches[0] = (flow_patch){
        all, (size_t)ceilf(sqrtf(nlds_box_area(all) / most_area) / self->working_height)};
    return 1;
}

/* Averages areas of the picture's part into packed rows of the given size. */
static void shrink(const nlds_byte_picture *picture, nlds_viewport seen, nlds_frame_size size,
                   uint32_t *restrict sums, unsigned char *restrict out)
{
    const size_t across = seen.width / size.width;
    const size_t down = seen.height / size.height;
    const float scale = 1 / (float)(across * down);
    const unsigned char *row = picture->pixels + seen.top * picture->size.width + seen.left;
    for (size_t y = 0; y < size.height; y++, out += size.width) {
        if (across * down == 1) {
            memcpy(out, row + y * picture->size.width, size.width);
            continue;
        }
        memset(sums, 0, seen.width * sizeof *sums);
        for (size_t i = 0; i < down; i++, row += picture->size.width) {
            for (size_t x = 0; x < seen.width; x++) {
                sums[x] += row[x];
            }
        }
        for (size_t x = 0; x < size.width; x++) {
            uint32_t sum = 0;
            for (size_t i = 0; i < across; i++) {
                sum += sums[x * across + i];
            }
            out[x] = (unsigned char)(scale * (float)sum + 0.5F);
        }
    }
}

/* A place between two neighbouring samples. */
typedef struct nlds_sample_place {
    size_t first;
    size_t second;
    float share; /* of the second */
} sample_place;

static sample_place locate_sample(size_t pixel, float step, size_t count)
{
    const float place = ((float)(int)pixel + 0.5F) * step - 0.5F;
    const float inside = place > 0 ? place : 0;
    const size_t first = (size_t)(int)inside;
    return (sample_place){first, nlds_min(first + 1, count - 1), inside - (float)(int)first};
}

/* Interpolates a patch's flow, of the given size, into the kept part of the field. */
static void enlarge(const nlds_flow_source *self, nlds_frame_size size, nlds_viewport seen,
                    nlds_viewport kept, nlds_flow_field *field)
{
    const float *pairs = self->pairs;
    float *restrict row = self->pairs + 2 * nlds_pixel_count(size);
    sample_place *columns = self->columns;
    const float step_x = (float)size.width / (float)seen.width;
    const float step_y = (float)size.height / (float)seen.height;
    for (size_t x = 0; x < kept.width; x++) {
        columns[x] = locate_sample(kept.left + x - seen.left, step_x, size.width);
    }
    for (size_t y = kept.top; y < kept.top + kept.height; y++) {
        const sample_place down = locate_sample(y - seen.top, step_y, size.height);
        const float *upper = pairs + 2 * down.first * size.width;
        const float *lower = pairs + 2 * down.second * size.width;
        float *out = field->pairs + 2 * (y * field->size.width + kept.left);
        if (size.width == seen.width && size.height == seen.height) {
            memcpy(out, upper + 2 * (kept.left - seen.left), 2 * kept.width * sizeof *out);
            continue;
        }
        for (size_t i = 0; i < 2 * size.width; i += 2) {
            row[i] = (upper[i] + down.share * (lower[i] - upper[i])) / step_x;
            row[i + 1] = (upper[i + 1] + down.share * (lower[i + 1] - upper[i + 1])) / step_y;
        }
        for (size_t x = 0; x < kept.width; x++) {
            const sample_place across = columns[x];
            for (size_t part = 0; part < 2; part++) {
                const float left = row[2 * across.first + part];
                out[2 * x + part] = left + across.share * (row[2 * across.second + part] - left);
            }
        }
    }
}

static nlds_status call_function(const nlds_flow_source *self, const unsigned char *earlier,
                                 const unsigned char *later, nlds_frame_size size, float *pairs)
{
    const nlds_image views[] = {nlds_image_u8(earlier, size.width, size.height, 0),
                                nlds_image_u8(later, size.width, size.height, 0)};
    const unsigned serial = nlds_error_get_serial();
    return nlds_explain_callback(self->function(self->user_data, &views[0], &views[1], pairs),
                                 serial, "the flow function");
}

/* Computes the flow of what is seen, shrunk by a whole factor, and keeps a part of it. */
static nlds_status compute_region(nlds_flow_source *self, nlds_viewport seen, size_t shrinkage,
                                  nlds_viewport kept, const nlds_byte_picture *earlier,
                                  const nlds_byte_picture *later, nlds_flow_field *out)
{
    const nlds_frame_size size = {nlds_max(seen.width / shrinkage, 1),
                                  nlds_max(seen.height / shrinkage, 1)};
    const size_t count = nlds_pixel_count(size);
    NLDS_TRY(NLDS_RESERVE(self->pixels, self->pixel_capacity, 2 * count));
    NLDS_TRY(NLDS_RESERVE(self->pairs, self->pair_capacity, 2 * (count + size.width)));
    NLDS_TRY(NLDS_RESERVE(self->columns, self->column_capacity, kept.width));
    uint32_t *sums = (uint32_t *)self->changes->column_sums;
    shrink(earlier, seen, size, sums, self->pixels);
    shrink(later, seen, size, sums, self->pixels + count);
    NLDS_TRY(call_function(self, self->pixels, self->pixels + count, size, self->pairs));
    out->regions[out->region_count++] = kept;
    enlarge(self, size, seen, kept, out);
    return NLDS_OK;
}

static nlds_viewport find_kept(const nlds_flow_source *self, flow_patch patch, nlds_viewport seen)
{
    const float reach =
        (float)self->options[NLDS_FEED_FLOW_REACH] * self->working_height * (float)patch.shrinkage;
    const nlds_box box =
        nlds_box_clipped(nlds_box_padded(patch.change, ceilf(reach)), nlds_viewport_box(seen));
    return (nlds_viewport){(size_t)box.left, (size_t)box.top, (size_t)nlds_box_width(box),
                           (size_t)nlds_box_height(box)};
}

/* All rows, so that the flow function works at its usual scale. A moving camera changes blocks all
 * over, and so gets all columns too. */
static nlds_viewport find_strip(const nlds_flow_source *self, nlds_frame_size frame)
{
    const nlds_viewport whole = {0, 0, frame.width, frame.height};
    const nlds_box changed =
        nlds_changes_enclose(self->changes, (float)self->options[NLDS_FEED_STILL_CHANGE]);
    const float margin = (float)(self->options[NLDS_FEED_FLOW_REACH] * (double)frame.height);
    nlds_viewport strip = whole;
    if (nlds_box_width(changed) > 0) {
        fit_side(changed.left - margin, changed.right + margin, LEAST_STRIP, frame.width,
                 STRIP_STEP, &strip.left, &strip.width);
    }
    return (double)strip.width < self->options[NLDS_FEED_WIDEST_STRIP] * (double)frame.width
               ? strip
               : whole;
}

nlds_status nlds_compute_sparse_flow(nlds_flow_source *source, const nlds_context *context,
                                     const nlds_byte_picture *earlier,
                                     const nlds_byte_picture *later, nlds_flow_field *out)
{
    const nlds_frame_size size = later->size;
    NLDS_TRY(nlds_flow_field_clear(out, size));
    if (memcmp(earlier->pixels, later->pixels, nlds_pixel_count(size)) == 0) {
        return NLDS_OK;
    }
    const nlds_image views[] = {nlds_byte_picture_view(earlier), nlds_byte_picture_view(later)};
    const bool has_blocks = nlds_min(size.width, size.height) >= (size_t)2 * NLDS_CHANGE_BLOCK;
    nlds_changes_measure(source->changes, context, &views[0], &views[1]);
    if (has_blocks &&
        nlds_changes_get_strongest(source->changes) < source->options[NLDS_FEED_STILL_CHANGE]) {
        return NLDS_OK;
    }
    if (!has_blocks ||
        (double)size.height <= source->options[NLDS_FEED_SPARSE_HEIGHT] * source->working_height) {
        const nlds_viewport strip = find_strip(source, size);
        if (strip.width < size.width) {
            return compute_region(source, strip, 1, strip, earlier, later, out);
        }
        out->regions[out->region_count++] = strip;
        return call_function(source, earlier->pixels, later->pixels, size, out->pairs);
    }
    flow_patch patches[NLDS_MOST_FLOW_REGIONS];
    nlds_changes_find(source->changes, source->options, 1);
    const size_t count = plan_patches(source, size, patches);
    for (size_t i = 0; i < count; i++) {
        const nlds_viewport seen = find_surroundings(source, patches[i], size);
        NLDS_TRY(compute_region(source, seen, patches[i].shrinkage,
                                find_kept(source, patches[i], seen), earlier, later, out));
    }
    return NLDS_OK;
}
