/* A part of a frame as runs of pixels, so that the work on a mask grows with what it holds. */
#ifndef NLDS_CUBOID_REGION_H
#define NLDS_CUBOID_REGION_H

#include <nlds/status.h>
#include <nlds/view.h>

#include <stdint.h>

/* From `first` up to, but without, `end`; never empty. */
typedef struct nlds_run {
    uint16_t y;
    uint16_t first;
    uint16_t end;
} nlds_run;

/* The runs go row by row and rightwards, and do not touch. */
typedef struct nlds_region {
    size_t width; /* of the frame */
    size_t height;
    nlds_run *runs;
    size_t count;
} nlds_region;

static inline size_t nlds_region_most_runs(size_t width, size_t height)
{
    return (width + 1) / 2 * height;
}

/* It starts as the whole frame, with room for any region. */
nlds_status nlds_region_allocate(nlds_region *region, size_t width, size_t height);
void nlds_region_free(nlds_region *region);

/* Appends what the frame holds of a run, which must come after the last and not touch it. */
void nlds_region_add(nlds_region *region, ptrdiff_t y, ptrdiff_t first, ptrdiff_t end);

/* Takes the pixels of a mask that are above 0, or all if it is NULL. `row` is scratch for one. */
void nlds_region_read(nlds_region *region, const nlds_image *mask, float *row);

/* What leaves the frame is lost. */
void nlds_region_scroll(nlds_region *region, ptrdiff_t dx, ptrdiff_t dy);

/* One run in each row, which spans the regions' runs in that row and in those next to it. */
void nlds_region_enclose(nlds_region *hull, const nlds_region *const *regions, size_t count);

#endif
