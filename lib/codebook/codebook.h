/* A codebook as part of a larger stored object. */
#ifndef NLDS_CODEBOOK_CODEBOOK_H
#define NLDS_CODEBOOK_CODEBOOK_H

#include "core/record.h"

#include <nlds/codebook.h>

void nlds_codebook_write(nlds_writer *writer, const void *object);
nlds_status nlds_codebook_read(nlds_reader *reader, nlds_codebook **out);

/* Word count x dimension, owned by the codebook. */
const double *nlds_codebook_words(const nlds_codebook *codebook);

#endif
