#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS]
# Fuzzes the loaders, starting from the fixtures and from fresh clips and models, and then
# nlds-video's readers, each for that long under ASan and UBSan. Fails on any finding, and leaves
# its input in build-checks/fuzz.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"
folder=$root/build-checks/fuzz

need_packages "${library_packages[@]}" "${video_packages[@]}" check clang libclang-rt-dev
flags='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
CC=clang CXX=clang++ configure "$folder" -Dtests=enabled -Dexamples=enabled -Dvideo=enabled \
    -Dbuildtype=debugoptimized -Db_sanitize=address,undefined -Db_lundef=false \
    -Dc_args="$flags" -Dcpp_args="$flags"
build "$folder" tests/fuzz/crafted tests/fuzz/fuzzer tests/fuzz/reader-fuzzer
options=(-max_total_time="${1:-600}" -timeout=20 -malloc_limit_mb=256 -artifact_prefix="$folder/")
export OPENBLAS_NUM_THREADS=1

mkdir -p "$folder/corpus"
NLDS_SEED_FOLDER=$folder/corpus "$folder/tests/fuzz/crafted"
"$folder/tests/fuzz/fuzzer" "${options[@]}" "$folder/corpus" "$root/tests/formats"

seeds=$folder/reader-corpus
mkdir -p "$seeds"
printf 'path,label,group,start,end,flow\r\n"a b.mp4",caf\xc3\xa9,x,1,2.5,a\n' >"$seeds/list"
printf 'PIEH\1\0\0\0\2\0\0\0%016d' 0 >"$seeds/flo"
echo 'dis finest=1 alpha=0.5' >"$seeds/settings"
# Fields of 16 bytes and none: two frames without damage, one histogram of two bins, and no more.
printf '\20%14s@%16s\20%47s' '' '' '' | tr ' ' '\0' >"$seeds/features"
"$folder/tests/fuzz/reader-fuzzer" "${options[@]}" -close_fd_mask=2 "$seeds"
