#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to `meson test`,
# and NLDS_MESON_OPTIONS to `meson setup`.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../examples/setup.sh"
# shellcheck source=tests/tally.sh
source "$root/tests/tally.sh"

need_packages "${library_packages[@]}" check
need_packages "${optional_test_packages[@]}" || say "The tests that need those are left out."

folder=$root/build-tests
read -ra options <<<"${NLDS_MESON_OPTIONS:-}"
configure "$folder" -Dtests=enabled "${options[@]}"
build "$folder"

status=0
run_tests "$folder" "$@" || status=$?
echo "$(count_passed "$folder") passed, $(count_failed "$folder") failed"
exit "$status"
