#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS]
# Fuzzes the loaders under ASan and UBSan, starting from the fixtures. Fails on any finding, and
# leaves the input that caused it in build-checks/fuzz.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"
folder=$root/build-checks/fuzz

need_packages "${library_packages[@]}" check clang libclang-rt-dev
CC=clang configure "$folder" -Dtests=enabled -Dexamples=disabled -Dbuildtype=debugoptimized \
    -Db_sanitize=address,undefined -Db_lundef=false \
    -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
build "$folder" tests/fuzz/fuzzer
mkdir -p "$folder/corpus"
OPENBLAS_NUM_THREADS=1 "$folder/tests/fuzz/fuzzer" -max_total_time="${1:-600}" -timeout=20 \
    -malloc_limit_mb=256 -artifact_prefix="$folder/" "$folder/corpus" "$root/tests/fixtures"
