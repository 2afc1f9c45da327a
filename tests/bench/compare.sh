#!/usr/bin/env bash
# Times libnlds beside the fastest peers, on one thread, and prints a Markdown table.
# The exit status is not 0 if two answers disagree or a ratio is under its floor.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"

usage() {
    cat <<END
usage: $0 [-r ROW]... [-s SECONDS] [FOLDER_OF_CLIPS]
  -r ROW      only this row; * is a wildcard
  -s SECONDS  the least time that a row is given (2)
Without a folder the clips are generated. From the environment:
  NLDS_PEERS  a conda-forge environment to use (else micromamba makes one)
  NLDS_AEON   another, with aeon
  NLDS_SERIES a folder with NATOPS and GunPoint as .ts files (else they are generated)
  NLDS_BUILD  a configured build folder to use
  NLDS_CLIPS  where frames and flow are kept between runs (about 1.3 GB)
END
}

selection=()
seconds=2
while getopts hr:s: option; do
    case $option in
    r) selection+=("$OPTARG") ;;
    s) seconds=$OPTARG ;;
    h) usage && exit 0 ;;
    *) usage >&2 && exit 2 ;;
    esac
done
shift $((OPTIND - 1))
if [ $# -gt 1 ] || { [ $# -eq 1 ] && [ ! -d "$1" ]; }; then
    say "$*: not a folder"
    exit 2
fi

need_packages "${library_packages[@]}" check python3-numpy python3-opencv libvlfeat-dev
python=$(command -v /usr/bin/python3 || command -v python3)

peers=${NLDS_PEERS:-$root/build-peers/environment}
need_conda_packages "$peers" numpy scipy scikit-learn pot 'pyriemann>=0.12'
# aeon needs an older NumPy than pyRiemann does.
aeon=${NLDS_AEON:-$root/build-peers/aeon}
need_conda_packages "$aeon" aeon

folder=${NLDS_BUILD:-$root/build-peers/release}
[ -n "${NLDS_BUILD:-}" ] || configure "$folder" -Dexamples=disabled -Dtests=enabled
build "$folder" peer-libraries
folder=$(cd "$folder" && pwd)

# Named after the videos' paths, sizes and times, so that a changed folder is decoded afresh.
clips=${NLDS_CLIPS:-$root/build-peers/clips}/generated
if [ $# -eq 1 ]; then
    clips=${clips%/*}/$(find -L "$(realpath "$1")" -type f -printf '%p %s %T@\n' | sort | cksum |
        cut -d ' ' -f 1)
fi
if [ ! -d "$clips" ]; then
    say "Computing Farneback flow into $clips"
    rm -rf "$clips.partial"
    mkdir -p "$clips.partial"
    "$python" "$root/tests/bench/clips.py" "$clips.partial" "$@"
    mv "$clips.partial" "$clips"
fi

export PYTHONPATH=$root/examples/python
export NLDS_LIBRARY=$folder/lib/libnlds.so.1 NLDS_STAGES=$folder/tests/libstages.so
exec "$python" "$root/tests/bench/compare.py" --clips "$clips" --seconds "$seconds" \
    --peer-python "$peers/bin/python" --aeon-python "$aeon/bin/python" "${selection[@]}"
