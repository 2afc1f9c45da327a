/** @file
 *  Size limits that hold for every call. Larger input is refused at once with #NLDS_ERROR_LIMIT.
 *  A limit that concerns one object stands in that object's header. */
#ifndef NLDS_LIMITS_H
#define NLDS_LIMITS_H

/** The most pixels along either side of an image or a flow field. */
#define NLDS_MAX_FRAME_SIDE 16384

/** The most numbers in one histogram, frame, point or signature. */
#define NLDS_MAX_DIMENSION 16777216

/** The most members of one set: rows of a matrix, systems, frames of a series. */
#define NLDS_MAX_COUNT 100000000

/** The most numbers in one input or output matrix (512 GiB of doubles). */
#define NLDS_MAX_ELEMENTS 68719476736

/** The most threads in a context. */
#define NLDS_MAX_THREADS 1024

#endif
