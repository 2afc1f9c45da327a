#!/usr/bin/env bash
# Installs what is missing, builds, and runs the demo; or, given arguments, nlds-video with them.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/setup.sh"

folder=$root/build-examples
if [ $# -eq 0 ]; then
    need_packages "${library_packages[@]}"
    program=examples/demo/nlds-demo
else
    need_packages "${library_packages[@]}" "${video_packages[@]}"
    program=examples/video/nlds-video
fi
configure "$folder" -Dtests=disabled -Dexamples=enabled
build "$folder" "$program"
exec "$folder/$program" "$@"
