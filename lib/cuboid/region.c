#include "cuboid/region.h"

#include "core/memory.h"
#include "core/size.h"
#include "core/view.h"

nlds_status nlds_region_allocate(nlds_region *region, size_t width, size_t height)
{
    *region = (nlds_region){.width = width, .height = height};
    NLDS_TRY(NLDS_NEW(region->runs, nlds_region_most_runs(width, height)));
    nlds_region_read(region, NULL, NULL);
    return NLDS_OK;
}

void nlds_region_free(nlds_region *region)
{
    nlds_free(region->runs);
}

void nlds_region_add(nlds_region *region, ptrdiff_t y, ptrdiff_t first, ptrdiff_t end)
{
    const nlds_run run = {(uint16_t)y, (uint16_t)nlds_clamped(0, first, region->width + 1),
                          (uint16_t)nlds_clamped(0, end, region->width + 1)};
    if (y >= 0 && (size_t)y < region->height && run.first < run.end) {
        region->runs[region->count++] = run;
    }
}

static void add_positive_runs(nlds_region *region, ptrdiff_t y, const float *row)
{
    const ptrdiff_t width = (ptrdiff_t)region->width;
    for (ptrdiff_t x = 0; x < width; x++) {
        const ptrdiff_t first = x;
        while (x < width && row[x] > 0) {
            x++;
        }
        if (x > first) {
            nlds_region_add(region, y, first, x);
        }
    }
}

void nlds_region_read(nlds_region *region, const nlds_image *mask, float *row)
{
    region->count = 0;
    for (size_t y = 0; y < region->height; y++) {
        if (mask == NULL) {
            nlds_region_add(region, (ptrdiff_t)y, 0, (ptrdiff_t)region->width);
        } else {
            nlds_image_read_row(mask, y, row);
            add_positive_runs(region, (ptrdiff_t)y, row);
        }
    }
}

void nlds_region_scroll(nlds_region *region, ptrdiff_t dx, ptrdiff_t dy)
{
    const size_t count = region->count;
    region->count = 0;
    for (size_t i = 0; i < count; i++) {
        const nlds_run run = region->runs[i];
        nlds_region_add(region, run.y + dy, run.first + dx, run.end + dx);
    }
}

static void widen(nlds_run *span, nlds_run run)
{
    span->first = (uint16_t)nlds_min(span->first, run.first);
    span->end = (uint16_t)nlds_max(span->end, run.end);
}

void nlds_region_enclose(nlds_region *hull, const nlds_region *const *regions, size_t count)
{
    const nlds_run empty = {0, UINT16_MAX, 0};
    nlds_run *rows = hull->runs;
    for (size_t y = 0; y < hull->height; y++) {
        rows[y] = empty;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < regions[i]->count; j++) {
            widen(&rows[regions[i]->runs[j].y], regions[i]->runs[j]);
        }
    }
    hull->count = 0;
    nlds_run above = empty;
    for (size_t y = 0; y < hull->height; y++) {
        nlds_run span = above;
        above = rows[y];
        widen(&span, rows[y]);
        widen(&span, y + 1 < hull->height ? rows[y + 1] : empty);
        nlds_region_add(hull, (ptrdiff_t)y, span.first, span.end);
    }
}
