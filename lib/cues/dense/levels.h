/* Fisher vectors in signed bytes. A coarse one takes only 15 values, so a file holds two numbers in
 * a byte. Over thousands of numbers, that rounding hardly moves a cosine. */
#ifndef NLDS_CUES_DENSE_LEVELS_H
#define NLDS_CUES_DENSE_LEVELS_H

#include "core/record.h"

/* Keeps the vector's direction, not its length. */
void nlds_levels_round(const float *vector, size_t size, bool is_coarse, int8_t *out);

/* `size` is a multiple of NLDS_DOT_STEP. */
void nlds_levels_write(nlds_writer *writer, const int8_t *levels, size_t size, bool is_coarse);
nlds_status nlds_levels_read(nlds_reader *reader, size_t size, bool is_coarse, int8_t *out);

#endif
