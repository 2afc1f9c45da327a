# shellcheck shell=bash
# What the project's scripts share: installing missing packages, and building. Source it.
# All that it prints goes to standard error.

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034
{
    library_packages=(gcc libc6-dev meson ninja-build pkg-config libopenblas-dev liblapacke-dev)
    video_packages=(g++ libopencv-video-dev libavformat-dev libavcodec-dev libswscale-dev
        libutf8proc-dev libcsv-dev libcli11-dev nlohmann-json3-dev)
    # Without one of these, the tests of what uses it are left out.
    optional_test_packages=("${video_packages[@]}" ffmpeg libopenmpi-dev openmpi-bin libsvm-dev
        libopenblas0-openmp python3-numpy python3-scipy python3-pot python3-sklearn python3-pandas)
}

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
    libopencv-video-dev) pkg-config --exists opencv4 || pkg-config --exists opencv5 ;;
    libav*-dev | libswscale-dev | libutf8proc-dev) pkg-config --exists "${1%-dev}" ;;
    libcsv-dev) "${CC:-cc}" -E -include csv.h - </dev/null ;;
    libcli11-dev) pkg-config --exists CLI11 ;;
    nlohmann-json3-dev) pkg-config --exists nlohmann_json ;;
    check) pkg-config --exists check ;;
    libopenmpi-dev | openmpi-bin) command -v mpirun ;;
    libsvm-dev) command -v svm-train ;;
    libvlfeat-dev) cc -E -include vl/fisher.h - </dev/null ;;
    libclang-rt-dev) command -v clang ;;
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

# need_conda_packages FOLDER PACKAGE...: makes a conda-forge environment, unless it is there.
need_conda_packages() {
    local folder=$1
    shift
    if compgen -G "$folder/conda-meta/*.json" >/dev/null; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        say "Install micromamba, which is to fetch these from conda-forge: $*"
        return 1
    fi
    say "Installing $* from conda-forge in $folder"
    micromamba create -qy -p "$folder" --override-channels -c conda-forge "$@" >&2
}

# configure FOLDER [MESON OPTIONS]: does nothing if neither options nor packages have changed.
configure() {
    local folder=$1 wanted log
    shift
    wanted="$root $* ${CC:-} $(cksum /var/lib/dpkg/status 2>/dev/null || true)"
    if [ "$wanted" = "$(cat "$folder/configured" 2>/dev/null)" ] && command -v dpkg >/dev/null; then
        return
    fi
    say "Configuring $folder"
    # --reconfigure would remember missing headers, and --wipe would compile everything again.
    rm -f "$folder/configured" "$folder"/meson-private/{coredata.dat,cmd_line.txt}
    if ! log=$(meson setup "$@" "$folder" "$root" 2>&1); then
        say "$log"
        return 1
    fi
    echo "$wanted" >"$folder/configured"
}

# build FOLDER [NINJA TARGETS]: says nothing if all is up to date.
build() {
    local folder=$1
    shift
    if [[ $(ninja -C "$folder" -n "$@" 2>&1) != *'no work to do'* ]]; then
        ninja -C "$folder" "$@" >&2 </dev/null
    fi
}
