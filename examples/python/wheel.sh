#!/usr/bin/env bash
# Makes a wheel for Linux that carries libnlds and its BLAS, in the given folder or in build-wheel.
# It leaves out libnlds-video, which would bring all of FFmpeg and its codecs' licences with it.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../setup.sh"

need_packages "${library_packages[@]}" python3-pip python3-setuptools python3-wheel
python=$(command -v /usr/bin/python3 || command -v python3)
if ! command -v auditwheel >/dev/null; then
    say "auditwheel is not on the PATH; \`pip install auditwheel patchelf\` would put it there."
    need_conda_packages "$root/build-wheel/tools" auditwheel patchelf
    PATH=$PATH:$root/build-wheel/tools/bin
fi

plain=$(mktemp -d)
trap 'rm -rf "$plain"' EXIT
NLDS_MESON_OPTIONS="-Dvideo=disabled ${NLDS_MESON_OPTIONS:-}" "$python" -m pip wheel --no-deps \
    --no-build-isolation --wheel-dir "$plain" "$root/examples/python"
auditwheel repair --wheel-dir "${1:-$root/build-wheel}" "$plain"/nlds-*.whl
