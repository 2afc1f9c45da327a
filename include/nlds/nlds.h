/** @file
 *  The whole interface of libnlds. */
#ifndef NLDS_NLDS_H
#define NLDS_NLDS_H

#include <nlds/context.h>
#include <nlds/limits.h>
#include <nlds/status.h>
#include <nlds/system.h>
#include <nlds/version.h>
#include <nlds/view.h>

#endif
