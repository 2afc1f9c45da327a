/* Where two pictures differ by more than their noise. It needs no flow, so it can tell where flow
 * is worth computing. */
#ifndef NLDS_FEED_CHANGES_H
#define NLDS_FEED_CHANGES_H

#include "feed/picture.h"
#include "motion/box.h"

#include <nlds/context.h>

enum {
    NLDS_CHANGE_BLOCK = 4 /* pixels a side, over which change is averaged */
};

typedef struct nlds_changes {
    const nlds_image
        *mask; /* NULL, or packed bytes of any size: no change counts where they are 0 */

    nlds_frame_size size; /* of the pictures last measured */
    size_t columns;       /* of their blocks */
    size_t rows;
    float *means; /* of each block's absolute differences, as shares of the whole range */
    size_t count;
    nlds_box *boxes; /* in pixels, with a margin of one block */

    int32_t *column_sums;
    bool *is_taken;
    uint32_t *queue;
} nlds_changes;

/* Fills a struct that is zeroed but for its mask, for pictures up to this size. After a failure
 * too, it is to be released. */
nlds_status nlds_changes_init(nlds_changes *changes, nlds_frame_size largest);
void nlds_changes_release(nlds_changes *changes);

/* Sets the means. The pictures are packed, of one size, and both of 8 bits or of 16. */
void nlds_changes_measure(nlds_changes *changes, const nlds_context *context,
                          const nlds_image *earlier, const nlds_image *later);

/* Then sets the boxes. `range` is the share of the whole range that the pictures use. */
void nlds_changes_find(nlds_changes *changes, const double *options, float range);

/* The box of all blocks whose mean reaches `least`, as does that of a neighbour in its row. */
nlds_box nlds_changes_enclose(const nlds_changes *changes, float least);

/* The mean that the few blocks which change most all reach. */
float nlds_changes_get_strongest(const nlds_changes *changes);

#endif
