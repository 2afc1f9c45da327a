#!/usr/bin/env bash
# Builds nlds-accuracy and runs it with these arguments: see --help, and docs/accuracy.md.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"

folder=$root/build-accuracy
need_packages "${library_packages[@]}" "${video_packages[@]}" check ffmpeg
configure "$folder" -Dtests=enabled -Dexamples=enabled -Dvideo=enabled
build "$folder" tests/accuracy/nlds-accuracy
exec "$folder/tests/accuracy/nlds-accuracy" "$@"
