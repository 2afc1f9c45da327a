/* The stored fields of a system that was given as matrices. system.h has an identified one's. */
#ifndef NLDS_SYSTEM_PAYLOAD_H
#define NLDS_SYSTEM_PAYLOAD_H

#include "system/system.h"

void nlds_system_write_given(nlds_writer *writer, const void *object);
nlds_status nlds_system_read_given(nlds_reader *reader, nlds_system **out);

#endif
