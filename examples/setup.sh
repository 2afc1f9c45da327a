# shellcheck shell=bash
# What the project's scripts share: installing missing packages, and building. Source it.
# All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034
library_packages=(gcc libc6-dev meson ninja-build pkg-config libopenblas-dev liblapacke-dev)

say() {
    echo "$*" >&2
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Whether a Debian package, or what it provides on another system, is here.
is_present() {
    if command -v apt-get >/dev/null; then
        dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
        return
    fi
    case $1 in
    gcc | libc6-dev) command -v "${CC:-cc}" ;;
    g++) command -v "${CXX:-c++}" ;;
    ninja-build) command -v ninja ;;
    libopenblas-dev | liblapacke-dev) pkg-config --exists openblas ;;
    libopencv*) pkg-config --exists opencv4 ;;
    check) pkg-config --exists check ;;
    libopenmpi-dev | openmpi-bin) command -v mpirun ;;
    libsvm-dev) command -v svm-train ;;
    abigail-tools) command -v abidiff ;;
    python3-opencv) python3 -c 'import cv2' ;;
    python3-pot) python3 -c 'import ot' ;;
    python3-*) python3 -c "import ${1#python3-}" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# Installs those of the named Debian packages that are missing; elsewhere, names them and fails.
need_packages() {
    local package missing=()
    for package in "$@"; do
        is_present "$package" || missing+=("$package")
    done
    if [ ${#missing[@]} -eq 0 ]; then
        return
    fi
    if ! command -v apt-get >/dev/null; then
        say "Install what these Debian packages are called on this system: ${missing[*]}"
        return 1
    fi
    if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
        say "Run this as root, and then try again: apt-get install ${missing[*]}"
        return 1
    fi
    say "Installing ${missing[*]}"
    # One unreachable source fails the update, though the packages may come from another.
    as_root apt-get update -qq >&2 </dev/null || say "Not every package list could be updated."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        --no-remove -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "${missing[@]}" >&2 </dev/null
}

# configure FOLDER [MESON OPTIONS]: does nothing if neither options nor packages have changed.
configure() {
    local folder=$1 wanted again=()
    shift
    wanted="$root $* $(cksum /var/lib/dpkg/status 2>/dev/null || true)"
    if [ -f "$folder/build.ninja" ]; then
        [ "$wanted" != "$(cat "$folder/configured" 2>/dev/null)" ] || return 0
        again=(--reconfigure)
    fi
    say "Configuring $folder"
    local log
    if ! log=$(meson setup "${again[@]}" "$@" "$folder" "$root" 2>&1); then
        say "$log"
        return 1
    fi
    echo "$wanted" >"$folder/configured"
}

# build FOLDER [NINJA TARGETS]: says nothing if all is up to date.
build() {
    local folder=$1
    shift
    if ! ninja -C "$folder" -n "$@" 2>/dev/null | grep -q 'no work to do'; then
        ninja -C "$folder" "$@" >&2
    fi
}
