/* What only the library asks of a collection. */
#ifndef NLDS_SYSTEM_COLLECTION_H
#define NLDS_SYSTEM_COLLECTION_H

#include <nlds/collection.h>

/* From one system to the first `count` members, in time that follows their number. */
nlds_status nlds_collection_distances_to_first(const nlds_collection *collection,
                                               nlds_context *context, nlds_system *query,
                                               size_t count, double *out);

#endif
