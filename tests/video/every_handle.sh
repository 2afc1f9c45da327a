#!/bin/sh
# Fails unless nlds.hpp has a handle for exactly the objects that the headers in $1 can destroy.
set -eu
destroyed=$(sed -n 's/^NLDS_API void nlds_\([a-z_]*\)_destroy(.*/\1/p' "$1"/*.h | sort)
wrapped=$(sed -n 's/^NLDS_HANDLE(\([a-z_]*\));/\1/p' "$1/nlds.hpp" | sort)
printf '%s\n' "$destroyed" "$wrapped" | sort | uniq -u
[ -n "$wrapped" ] && [ "$destroyed" = "$wrapped" ]
